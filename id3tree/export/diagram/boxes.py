"""The box for each node, with its scores and the estimates that pruned it; and the legend that explains them.

An impurity or a way of pruning that has no words of its own in the catalogue gets general ones, which are still true.
"""

from math import isclose

import numpy as np

from ..._support.language import catalogue, say, spoken
from ..._support.wording import amount, counted, joined, printable, shortened, width
from ...information import ENTROPY, IMPURITIES
from ...pruning import METHODS
from ...tree import Candidate, Node, Pruning, Split, Stop, Tree
from ..phrases import class_names, support
from ..standings import merit_name, ranked, standings
from . import labels
from .charts import Chart, Sample, class_bar
from .labels import BLACK, FADED, GREY_TEXT, MARK, MID_GREY, Attributes, class_colours, line, lines, stack, tint
from .view import View

DASHED = "rounded,filled,dashed"
_ONE_LINE = 44  # columns
_MOST_CLASSES_IN_TOOLTIP = 20
_MOST_SCORES_IN_LEGEND = 6


def named_with_target(tree: Tree) -> list[str]:
    return [f"{shortened(printable(tree.target_name), 24)} = {name}" for name in class_names(tree)]


class Boxes:
    def __init__(self, view: View, samples: dict[Node, Sample], plain: bool = False) -> None:
        """There is a sample for each split whose rows are known."""
        self.view, self.samples, self.plain, tree = view, samples, plain, view.final
        self.names, self.colours = class_names(tree), class_colours(tree, plain)
        self.knows_class_rows = tree.root.summary.by_class.knows_class_rows
        if not all(isinstance(label, str) for label in tree.classes.tolist()):  # a bare 1 or True says little
            self.names = named_with_target(tree)

    def box(self, at: int) -> Attributes:
        node = self.view.node(at)
        if node.split is None:
            box = self.leaf(at, node)
        else:
            box = self.split(at, node, node.split) if at in self.view.opened else self.folded(at, node, node.split)
        if self.view.is_gone(at):
            box |= {"style": DASHED, "fillcolor": "#F7F7F7", "color": FADED}
        return box | ({"color": MARK, "penwidth": "2.5"} if at in self.view.path else {})

    def more(self, hidden: list[int]) -> Attributes:
        """One box for all the branches of a split that there is no room for."""
        heading = line(say("diagram.more_branches", n=f"{len(hidden):,}"), 11, bold=True)
        parts = [heading, self.folded_leaves(hidden), line(counted(sum(self.view.node(h).rows for h in hidden), "row"))]
        return {"label": stack(parts), "style": "rounded,dashed", "tooltip": " "}

    def leaf(self, at: int, node: Node) -> Attributes:
        colour, stop = self.colours[node.label], node.stop or Stop.PRUNED
        parts = [self.title(at, self.names[node.label])]
        if node.rows and not self.plain:
            parts.append(class_bar(node.class_rows, self.colours_at(at)))
        parts += map(line, labels.wrapped_list(support(node), 26))
        if stop in (Stop.INSEPARABLE, Stop.CHOSEN):
            parts.append(line(say("diagram.chosen_leaf" if stop is Stop.CHOSEN else "diagram.inseparable")))
        box = self.finished(at, parts + self.former_split(at) + self.estimates(at, node), stop.reason)
        if self.plain:
            return box | {"style": "solid", "color": "black", "penwidth": "1.5"}
        dashed = {} if node.rows else {"style": DASHED}
        return box | {"fillcolor": tint(colour, 0.2 if node.rows else 0.07), "color": colour} | dashed

    def split(self, at: int, node: Node, split: Split) -> Attributes:
        parts = [self.title(at, printable(split.feature))]
        if node in self.samples:
            chart = Chart(split, self.view.tree.features[split.column], self.colours_at(at))
            parts += chart.parts(self.samples[node])
        else:
            parts.append(class_bar(node.class_rows, self.colours_at(at), 140))
        parts += map(line, split_lines(self.tree_of(node), node, split))
        box = self.finished(at, parts + self.estimates(at, node), every_score(self.view.tree, node))
        return box | ({"color": "black"} if self.plain else {})

    def folded(self, at: int, node: Node, split: Split) -> Attributes:
        parts = [self.title(at, f"{printable(split.feature)} …"), class_bar(node.class_rows, self.colours_at(at))]
        key = "diagram.mostly" if node.class_rows[node.label] == node.class_rows.max() else "diagram.mostly_by_weight"
        parts.append(line(say(key, label=shortened(self.names[node.label], 24))))
        parts += [self.folded_leaves([at]), line(counted(node.rows, "row"))]
        return self.finished(at, parts) | {"style": DASHED, "color": MID_GREY}

    def folded_leaves(self, places: list[int], colour: str = GREY_TEXT) -> str:
        return line(say("diagram.folded", leaves=counted(sum(map(self.view.leaves_under, places)), "leaf")), 10, colour)

    def title(self, at: int, text: str) -> str:
        return line(shortened(text, 40), 12, MID_GREY if self.view.is_gone(at) else BLACK, bold=True)

    def colours_at(self, at: int) -> list[str]:
        return [tint(colour, 0.3) for colour in self.colours] if self.view.is_gone(at) else self.colours

    def former_split(self, at: int, colour: str = GREY_TEXT) -> list[str]:
        """The grey edges below a pruned leaf need their feature's name."""
        if split := self.view.tree.nodes[at].split:
            return [line(say("diagram.was_split", name=shortened(printable(split.feature), 28)), colour=colour)]
        return []

    def estimates(self, at: int, node: Node) -> list[str]:
        """Only where the decision shows: on a split that is now a leaf, or one that gave way to its branch."""
        pruning = node.pruning
        if pruning is None or pruning.outcome == "kept":
            return []
        shows = self.view.is_gone(at) if pruning.outcome == "raised" else self.view.is_cut(at)
        return list(map(line, estimate_lines(self.view.tree, pruning))) if shows else []

    def finished(self, at: int, parts: list[str], note: str = "", colour: str = GREY_TEXT) -> Attributes:
        """With the node's number as its last line, and its rows of each class as its tooltip."""
        node = self.view.node(at)
        present = node.class_rows.nonzero()[0][:_MOST_CLASSES_IN_TOOLTIP]
        counts = ", ".join(f"{self.names[label]}: {amount(node.class_rows.item(label))}" for label in present)
        key = "diagram.node_and_leaf" if self.has_leaf_number(node) else "diagram.node"
        label = stack([*parts, line(say(key, node=node.origin, leaf=node.number), 9, colour)])
        return {"label": label, "tooltip": labels.tooltip("; ".join(filter(None, [counts, note])))}

    def has_leaf_number(self, node: Node) -> bool:
        """Pruning renumbers the leaves that `apply` returns, while `--node` goes by the tree as it was grown."""
        return not node.split and node.number != node.origin and self.tree_of(node) is self.view.final

    def tree_of(self, node: Node) -> Tree:
        final = self.view.final
        return final if node.number < len(final.nodes) and final.nodes[node.number] is node else self.view.tree

    def heading(self, title: str | None) -> list[str]:
        """The lines above the tree."""
        return lines(shortened(printable(title), 300), 60, 18, BLACK, bold=True) if title else []

    def key(self) -> str:
        own = {colour: name for name, colour in zip(self.names, self.colours)}
        for colour in own:
            if (sharing := self.colours.count(colour)) > 1:
                own[colour] = say("diagram.other_classes", n=f"{sharing:,}")
        return labels.colour_key(list(own.values()), list(own))

    def scoring_notes(self) -> list[str]:
        """The scores at the root, to compare with the order of splits; and why a figure is not the book's."""
        tree, final, notes = self.view.tree, self.view.final, []
        splits = [split for at in self.view.opened if (split := self.view.node(at).split)]
        if splits and len(tree.root.candidates) > 2:  # the root's own box names two
            notes.append(every_score(tree, tree.root, _MOST_SCORES_IN_LEGEND))
        if any(split.penalty for split in splits):
            notes.append(say("diagram_note.penalty"))
        if splits and tree.criterion == "gain_ratio" and final.shrinkage:
            notes.append(say("diagram_note.score"))
        if not self.knows_class_rows:
            notes.append(say("diagram_note.only_weights"))
        elif final.is_weighted:
            notes.append(say("diagram_note.weights" if final.costs is None else "diagram_note.late_weights"))
        return notes

    def notes(self) -> list[str]:
        """A sentence for each thing in this picture that would puzzle a reader."""
        view, notes = self.view, self.scoring_notes()
        nodes = list(map(view.node, view.shown))
        if self.knows_class_rows and any((node.class_rows.round(6) % 1).any() for node in nodes):
            notes.append(say("diagram_note.parts_of_rows"))
        given = {node: self.samples[node].parts.sum() for node in nodes if node in self.samples}
        if not np.allclose(list(given.values()), [node.rows for node in given]):
            given_rows, trained = counted(max(given.values()), "row"), counted(view.final.root.rows, "row")
            notes.append(say("diagram_note.other_rows", given=given_rows, trained=trained))
        if any(map(self.has_leaf_number, nodes)):
            notes.append(say("diagram_note.leaf_numbers"))
        if any(map(view.is_gone, view.shown)):
            notes.append(say("diagram_note.pruned"))
        if folded := view.tree.n_leaves - sum(view.tree.nodes[at].split is None for at in view.shown):
            key = "diagram_note.folded" if view.tree is view.final else "diagram_note.folded_unpruned"
            notes.append(say(key, folded=f"{folded:,}", leaves=f"{view.tree.n_leaves:,}", depth=f"{view.tree.depth:,}"))
        return notes


def impurity_name(criterion: str) -> str:
    name = IMPURITIES[criterion].name
    return say(f"diagram_impurity.{name}") if name in catalogue(spoken())["diagram_impurity"] else name


def side_by_side(*texts: str) -> list[str]:
    """One line if they fit on it, or else a line for the last."""
    present = [text for text in texts if text]
    if len(present) > 1 and width(" · ".join(present)) > _ONE_LINE:
        return [*side_by_side(*present[:-1]), present[-1]]
    return [" · ".join(present)] if present else []


def split_lines(tree: Tree, node: Node, split: Split) -> list[str]:
    """Its rows and scores, how it came to be picked, and the best of the other features."""
    impurity = f"{impurity_name(tree.criterion)} {tree.impurity(node):.3f}"
    key = "diagram.gain" if IMPURITIES[tree.criterion] is ENTROPY else "diagram.reduced_by"
    lines = side_by_side(counted(node.rows, "row"), impurity, say(key, amount=f"{split.gain:.3f}"))
    lines += side_by_side(*_comparison(tree, node, split))
    if not isclose(rows := (tree.grown or tree).nodes[node.origin].rows, node.rows):
        lines.append(say("diagram.scored_before_raising", rows=counted(rows, "row")))
    return lines


def _comparison(tree: Tree, node: Node, split: Split) -> list[str]:
    """What was compared, if it was not the gain; who picked the split, if it was not simply best; and its rival."""
    found, words = standings(node), []
    merit = f"{found.winner.merit or found.winner.gain_ratio or 0:.3f}"
    if tree.criterion == "gain_ratio":
        words.append(f"{merit_name(tree, found.winner)} {merit}")
    if split.chosen:
        words.append(say("diagram.chosen_and_best" if found.is_best else "diagram.chosen"))
    elif not found.is_best:
        words.append(say("diagram.looked_ahead"))

    if len(tied := list(map(_name, found.tied))) > 2:
        words.append(say("diagram.tied_with_many", name=tied[0], n=f"{len(tied) - 1:,}", amount=merit))
    elif tied:
        words.append(say("diagram.tied", names=joined(tied), amount=merit))
    elif found.rival:
        key = "diagram.runner_up" if found.is_best else "diagram.best" if split.chosen else "diagram.passed_over"
        words.append(say(key, name=_name(found.rival), amount=f"{found.rival.merit:.3f}"))
    elif len(node.candidates) > 1:
        words.append(say("diagram.others_below_average"))
    return words


def every_score(tree: Tree, node: Node, most: int = 12) -> str:
    """The features that competed for a node, best first."""
    competing = [candidate for candidate in ranked(node) if candidate.merit is not None]
    if not competing:
        return ""
    entries = [f"{_name(candidate)} {candidate.merit:.3f}" for candidate in competing[:most]]
    if len(competing) > most:
        entries.append(say("plot.more", n=f"{len(competing) - most:,}"))
    name = say("diagram.fall_in", impurity=impurity_name(tree.criterion))
    if IMPURITIES[tree.criterion] is ENTROPY:
        name = merit_name(tree, competing[0])
    return say("diagram_note.every_score", name=name, node=node.origin, scores=say("joined.comma").join(entries))


def _name(candidate: Candidate) -> str:
    return shortened(printable(candidate.feature), 28)


def estimate_lines(grown: Tree, pruning: Pruning) -> list[str]:
    """What was estimated, and then the figures that were compared."""
    method = METHODS.get(pruning.method)  # a saved model may name one that is not here
    name = pruning.method if pruning.method in catalogue(spoken())["diagram_unit"] else "other"
    unit = say(f"diagram_unit.{name}", impurity=impurity_name(grown.criterion))
    if grown.is_weighted and not (method and method.needs_validation):  # the user's validation rows have no weights
        unit = say("diagram.by_weight", unit=unit)
    heading, was_raised = say("diagram.estimates", unit=unit), pruning.outcome == "raised"

    compared = (pruning.as_raised or 0.0) if was_raised else pruning.as_leaf, pruning.as_subtree
    are_whole = all(round(estimate, 9) % 1 == 0 for estimate in compared)
    simpler, as_subtree = (f"{estimate:,.{0 if are_whole else 2}f}" for estimate in compared)
    if was_raised:
        return [say("diagram.raised_over"), heading, say("diagram.if_raised", as_raised=simpler, as_subtree=as_subtree)]
    lines = [heading, say("diagram.if_cut", as_leaf=simpler, as_subtree=as_subtree)]
    if method and method.parameter == "max_leaf_nodes" and pruning.as_subtree < pruning.as_leaf:
        lines.append(say("diagram.over_the_limit"))
    return lines
