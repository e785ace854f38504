"""The box for each node, with its scores and the estimates that pruned it; and the legend that explains them.

An impurity or a way of pruning that has no words of its own in the catalogue gets general ones, which are still true.
"""

from math import isclose

from ..._support.language import catalogue, joined, say, spoken
from ..._support.numbers import amount, counted
from ..._support.text import printable, shortened, width
from ...information import ENTROPY, IMPURITIES
from ...predict import predictor_of
from ...pruning_methods import METHODS
from ...tree import Node, Pruning, Split, Stop, Tree
from ..phrases import class_names, cutoff_notes, support
from ..standings import merit_name, ranked, standings
from . import labels
from .charts import Chart, Sample, class_bar
from .labels import BLACK, FADED, GREY_TEXT, MARK, MID_GREY, Attributes, class_colours, line, stack, tint
from .view import View

DASHED = "rounded,filled,dashed"
_ONE_LINE = 44  # columns
_MOST_CLASSES_IN_TOOLTIP = 20
_MOST_SCORES_IN_LEGEND = 6


def named_with_target(tree: Tree) -> list[str]:
    return [f"{shortened(printable(tree.target_name), 24)} = {name}" for name in class_names(tree)]


class Boxes:
    def __init__(self, view: View, samples: dict[Node, Sample], style: str, chosen: dict[int, str]) -> None:
        """There is a sample for each split whose rows are known. The user has `chosen` the colours of some classes."""
        self.view = view
        self.samples = samples
        tree = view.final
        self.plain = style == "plain"
        self.is_report = style == "report"
        self.names = class_names(tree)
        self.colours = [] if tree.is_regression else class_colours(tree, self.plain, chosen)
        self.knows_class_rows = not tree.is_regression and tree.root.summary.by_class.knows_class_rows
        if not all(isinstance(label, str) for label in tree.classes.tolist()):  # a bare 1 or True says little
            self.names = named_with_target(tree)

    def box(self, at: int) -> Attributes:
        node = self.view.node(at)
        box = self.split(at, node, node.split) if node.split and at in self.view.opened else self.end(at, node)
        if self.view.is_gone(at):
            box |= {"style": DASHED, "fillcolor": "#F7F7F7", "color": FADED}
        return box | ({"color": MARK, "penwidth": "2.5"} if at in self.view.path else {})

    def more(self, hidden: list[int]) -> Attributes:
        """One box for all the branches of a split that there is no room for."""
        heading = line(say("diagram.more_branches", n=f"{len(hidden):,}"), 11, bold=True)
        texts = self.folded_leaves(hidden), counted(sum(self.view.node(at).rows for at in hidden), "row")
        return {"label": stack([heading, *map(line, texts)]), "style": "rounded,dashed", "tooltip": " "}

    def end(self, at: int, node: Node) -> Attributes:
        """A leaf, or a subtree that is folded away."""
        bar = class_bar(node.class_rows, self.colours_at(at))
        if node.split:
            mostly = say("diagram.mostly", label=shortened(self.names[node.class_rows.argmax()], 24))
            parts = [self.title(at, f"{printable(node.split.feature)} …"), bar]
            parts += map(line, [mostly, self.folded_leaves([at]), counted(node.rows, "row")])
            return self.finished(at, parts) | {"style": DASHED, "color": MID_GREY}
        colour = self.colours[node.label]
        stop = node.stop or Stop.PRUNED
        parts = [self.title(at, self.names[node.label])]
        if node.rows and not self.plain:
            parts.append(bar)
        texts = labels.wrapped_list(support(node), 26) + self.probability(node)
        if stop in (Stop.INSEPARABLE, Stop.CHOSEN):
            texts.append(say("diagram.chosen_leaf" if stop is Stop.CHOSEN else "diagram.inseparable"))
        box = self.finished(at, [*parts, *map(line, texts + self.history(at, node))], stop.reason)
        if self.plain:
            return box | {"style": "solid", "color": "black", "penwidth": "1.5"}
        dashed = {} if node.rows else {"style": DASHED}
        return box | {"fillcolor": tint(colour, 0.2 if node.rows else 0.07), "color": colour} | dashed

    def split(self, at: int, node: Node, split: Split) -> Attributes:
        parts = [self.title(at, printable(split.feature))]
        if sample := self.samples.get(node):
            parts += self.chart(at, node, split, sample).parts()
            if not isclose(given := sample.parts.sum(), node.rows, rel_tol=1e-5):  # they are not the training rows
                parts.append(line(say("diagram.chart_of", rows=counted(given, "row")), 9))
        elif not self.is_report and not self.view.final.is_regression:
            parts.append(class_bar(node.class_rows, self.colours_at(at), 140))
        parts += map(line, self.figures(node, split) + self.history(at, node))
        box = self.finished(at, parts, "" if self.is_report else every_score(self.tree_of(node), node))
        return box | ({"color": "black"} if self.plain else {})

    def chart(self, at: int, node: Node, split: Split, sample: Sample) -> Chart:
        return Chart(split, self.view.tree.features[split.column], sample, self.colours_at(at))

    def figures(self, node: Node, split: Split) -> list[str]:
        return split_lines(self.tree_of(node), node, split)

    def probability(self, node: Node) -> list[str]:
        """Where there is a cut-off: which side of it a leaf is on."""
        tree = self.view.final
        if tree.cutoff is None or tree.positive is None or self.tree_of(node) is not tree:
            return []
        p = predictor_of(tree).probabilities[node.number, tree.positive]
        label = shortened(class_names(tree)[tree.positive], 16)
        sign = "≥" if node.label == tree.positive else "<"
        return [f"P({label}) = {p:.3g} {sign} {tree.cutoff:.3g}"]

    def folded_leaves(self, places: list[int]) -> str:
        return say("diagram.folded", leaves=counted(sum(map(self.view.leaves_under, places)), "leaf"))

    def title(self, at: int, text: str) -> str:
        return line(shortened(text, 40), 12, MID_GREY if self.view.is_gone(at) else BLACK, bold=True)

    def colours_at(self, at: int) -> list[str]:
        return [tint(colour, 0.3) for colour in self.colours] if self.view.is_gone(at) else self.colours

    def history(self, at: int, node: Node) -> list[str]:
        """For a split that is now a leaf, or gave way to its branch: what decided that.

        The grey edges below such a leaf need their feature's name.
        """
        was_cut = self.view.is_cut(at)
        pruning = node.pruning
        texts = []
        if was_cut and (split := self.view.tree.nodes[at].split):
            texts.append(say("diagram.was_split", name=_name(split.feature)))
        if pruning and not self.is_report and not rows_before_raising(self.view.tree, node):
            was_raised_over = self.view.is_gone(at) and pruning.outcome == "raised"
            if was_raised_over or (was_cut and pruning.outcome == "cut"):
                texts += estimate_lines(self.view.tree, pruning)
        return texts

    def contents(self, node: Node) -> str:
        present = node.class_rows.nonzero()[0][:_MOST_CLASSES_IN_TOOLTIP]
        return ", ".join(f"{self.names[label]}: {amount(node.class_rows.item(label))}" for label in present)

    def finished(self, at: int, parts: list[str], note: str = "", colour: str = GREY_TEXT) -> Attributes:
        """With the node's number as its last line. A report numbers only leaves, as the table of leaves does."""
        node = self.view.node(at)
        numbers = []
        if not self.is_report:
            numbers = ["diagram.node_and_leaf" if self.has_leaf_number(node) else "diagram.node"]
        elif not node.split and self.tree_of(node) is self.view.final:
            numbers = ["report.leaf"]
        label = stack(parts + [line(say(key, node=node.origin, leaf=node.number), 9, colour) for key in numbers])
        return {"label": label, "tooltip": labels.tooltip("; ".join(filter(None, [self.contents(node), note])))}

    def has_leaf_number(self, node: Node) -> bool:
        """Pruning renumbers the leaves that `apply` returns, while `--node` goes by the tree as it was grown."""
        return not node.split and node.number != node.origin and self.tree_of(node) is self.view.final

    def tree_of(self, node: Node) -> Tree:
        final = self.view.final
        return final if node.number < len(final.nodes) and final.nodes[node.number] is node else self.view.tree

    def key(self) -> str:
        names = labels.key_names(self.names, self.colours)
        return labels.colour_key(list(names.values()), list(names))

    def counting_notes(self) -> list[str]:
        """What decides a leaf's class, if it is not simply the commonest."""
        tree = self.view.final
        notes = cutoff_notes(self.view.final)
        if not self.knows_class_rows:
            notes.append(say("diagram_note.only_weights"))
        elif tree.is_weighted:
            notes.append(say("diagram_note.weights" if tree.costs is None else "diagram_note.late_weights"))
        return notes

    def notes(self) -> list[str]:
        """A sentence for each thing in this picture that would puzzle a reader."""
        view = self.view
        tree = self.view.tree
        notes = []
        nodes = list(map(view.node, view.shown))
        splits = [split for at in view.opened if (split := view.node(at).split) and not self.is_report]
        if splits and len(tree.root.candidates) > 2:  # the root's own box names two
            notes.append(every_score(tree, tree.root, _MOST_SCORES_IN_LEGEND))
        if any(split.penalty for split in splits):
            notes.append(say("diagram_note.penalty"))
        if splits and tree.criterion == "gain_ratio" and view.final.shrinkage:
            notes.append(say("diagram_note.score"))
        if any(map(self.has_leaf_number, nodes)) and not self.is_report:
            notes.append(say("diagram_note.leaf_numbers"))
        notes += self.counting_notes()
        if self.knows_class_rows and any((node.class_rows.round(6) % 1).any() for node in nodes):
            notes.append(say("diagram_note.parts_of_rows"))
        if any(map(view.is_gone, view.shown)):
            notes.append(say("diagram_note.pruned"))
        if folded := view.tree.n_leaves - sum(view.tree.nodes[at].split is None for at in view.shown):
            key = "diagram_note.folded" if view.tree is view.final else "diagram_note.folded_unpruned"
            notes.append(say(key, folded=f"{folded:,}", leaves=f"{view.tree.n_leaves:,}", depth=f"{view.tree.depth:,}"))
        return list(filter(None, notes))


def _name(feature: object) -> str:
    return shortened(printable(feature), 28)


def impurity_name(criterion: str) -> str:
    name = IMPURITIES[criterion].name if criterion in IMPURITIES else criterion
    return say(f"diagram_impurity.{name}") if name in catalogue(spoken())["diagram_impurity"] else name


def figure(tree: Tree, number: float) -> str:
    """An impurity of classes is about 1, but a squared error can be of any size."""
    if not tree.is_regression:
        return f"{number:.3f}"
    return f"{number:,.0f}" if 1000 <= abs(number) < 1e6 else f"{number:.3g}"


def _score(tree: Tree, node: Node, score: float | None) -> str:
    """A fall in squared error is easier to read as a share of the node's own."""
    return f"{(score or 0) / tree.impurity(node):.1%}" if tree.is_regression else f"{score or 0:.3f}"


def rows_before_raising(tree: Tree, node: Node) -> float | None:
    """If pruning has sent a node more rows: how many it had when it was scored."""
    rows = (tree.grown or tree).nodes[node.origin].rows
    return None if isclose(rows, node.rows) else rows


def side_by_side(*texts: str) -> list[str]:
    """One line if they fit on it, or else a line for the last."""
    present = [text for text in texts if text]
    if len(present) > 1 and width(" · ".join(present)) > _ONE_LINE:
        return [*side_by_side(*present[:-1]), present[-1]]
    return [" · ".join(present)] if present else []


def split_lines(tree: Tree, node: Node, split: Split) -> list[str]:
    """Its rows and scores, how it came to be picked, and the best of the other features."""
    rows = counted(node.rows, "row")
    impurity = f"{impurity_name(tree.criterion)} {figure(tree, tree.impurity(node))}"
    if before := rows_before_raising(tree, node):  # its scores are of other rows, so they are left out
        return [*side_by_side(rows, impurity), say("diagram.raised", rows=counted(before, "row"))]
    key = "diagram.gain" if IMPURITIES.get(tree.criterion) is ENTROPY else "diagram.reduced_by"
    gain = say(key, amount=_score(tree, node, split.gain))

    # Then what was compared, if it was not the gain; who picked the split, if it was not simply best; and its rival.
    found = standings(node)
    words = []
    merit = _score(tree, node, found.winner.merit or found.winner.gain_ratio)
    if tree.criterion == "gain_ratio":
        words.append(f"{merit_name(tree, found.winner)} {merit}")
    if split.chosen:
        words.append(say("diagram.chosen_and_best" if found.is_best else "diagram.chosen"))
    elif not found.is_best:
        words.append(say("diagram.looked_ahead"))

    if len(tied := [_name(each.feature) for each in found.tied]) > 2:
        words.append(say("diagram.tied_with_many", name=tied[0], n=f"{len(tied) - 1:,}", amount=merit))
    elif tied:
        words.append(say("diagram.tied", names=joined(tied), amount=merit))
    elif found.rival:
        key = "diagram.runner_up" if found.is_best else "diagram.best" if split.chosen else "diagram.passed_over"
        words.append(say(key, name=_name(found.rival.feature), amount=_score(tree, node, found.rival.merit)))
    elif len(node.candidates) > 1:
        words.append(say("diagram.others_below_average"))
    return side_by_side(rows, impurity, gain) + side_by_side(*words)


def every_score(tree: Tree, node: Node, most: int = 12) -> str:
    """The features that competed for a node, best first."""
    competing = [candidate for candidate in ranked(node) if candidate.merit is not None]
    if not competing or rows_before_raising(tree, node):
        return ""
    entries = [f"{_name(candidate.feature)} {_score(tree, node, candidate.merit)}" for candidate in competing[:most]]
    if len(competing) > most:
        entries.append(say("plot.more", n=f"{len(competing) - most:,}"))
    name = say("diagram.fall_in", impurity=impurity_name(tree.criterion))
    if IMPURITIES.get(tree.criterion) is ENTROPY:
        name = merit_name(tree, competing[0])
    return say("diagram_note.every_score", name=name, node=node.origin, scores=say("joined.comma").join(entries))


def estimate_lines(grown: Tree, pruning: Pruning) -> list[str]:
    """What was estimated, and then the figures that were compared."""
    if pruning.method in catalogue(spoken())["diagram_reason"]:
        level = f"{pruning.as_leaf:.3g}"
        found = f"{pruning.as_subtree:.3g}"
        return say(f"diagram_reason.{pruning.method}", as_leaf=level, as_subtree=found).splitlines()
    method = METHODS.get(pruning.method)  # a saved model may name one that is not here
    name = pruning.method if pruning.method in catalogue(spoken())["diagram_unit"] else "other"
    errors = say("diagram.squared_errors" if grown.is_regression else "diagram.errors")
    unit = say(f"diagram_unit.{name}", errors=errors, impurity=impurity_name(grown.criterion))
    if grown.is_weighted and not (method and method.needs_validation):  # the user's validation rows have no weights
        unit = say("diagram.by_weight", unit=unit)
    heading = say("diagram.estimates", unit=unit)
    was_raised = pruning.outcome == "raised"

    compared = (pruning.as_raised or 0.0) if was_raised else pruning.as_leaf, pruning.as_subtree
    decimals = 0 if all(round(estimate, 9) % 1 == 0 for estimate in compared) else 2
    simpler, as_subtree = (figure(grown, x) if grown.is_regression else f"{x:,.{decimals}f}" for x in compared)
    if was_raised:
        return [say("diagram.raised_over"), heading, say("diagram.if_raised", as_raised=simpler, as_subtree=as_subtree)]
    lines = [heading, say("diagram.if_cut", as_leaf=simpler, as_subtree=as_subtree)]
    if method and method.parameter == "max_leaf_nodes" and pruning.as_subtree < pruning.as_leaf:
        lines.append(say("diagram.over_the_limit"))
    return lines
