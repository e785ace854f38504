"""The figures in a box: a split's scores and rivals, and the estimates that pruned it.

An impurity or a way of pruning that has no words of its own in the catalogue gets general ones, which are still true.
"""

from math import isclose

from ..._support.language import catalogue, joined, say, spoken
from ..._support.numbers import counted
from ..._support.text import printable, shortened, width
from ...information import ENTROPY, IMPURITIES
from ...pruning_methods import METHODS
from ...tree import Node, Pruning, Split, Tree
from ..standings import merit_name, ranked, standings

_ONE_LINE = 44  # columns


def short_name(feature: object) -> str:
    return shortened(printable(feature), 28)


def weights_title(name: str | None) -> str:
    """Sample weights go by the name of their column, if they have one."""
    return say("diagram.sample_weights") if name is None else say("diagram.named_weights", name=short_name(name))


def impurity_name(criterion: str) -> str:
    name = IMPURITIES[criterion].name if criterion in IMPURITIES else criterion
    return say(f"diagram_impurity.{name}") if name in catalogue(spoken())["diagram_impurity"] else name


def deviation(tree: Tree, node: Node) -> str:
    """A regression node's error, in the target's own units. Its square would mean little to a reader."""
    error = tree.impurity(node) ** 0.5
    return say("diagram.deviation", amount=f"{error:,.0f}" if 100 <= error < 1e15 else f"{error:.3g}")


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


def split_lines(tree: Tree, node: Node, split: Split, mean: str = "") -> list[str]:
    """Its rows, any `mean`, and scores; how it came to be picked; and the best of the other features."""
    rows = counted(node.rows, "row")
    if tree.is_imported and not (tree.knows_impurity and tree.impurity(node)):  # round-off may split a pure node
        return side_by_side(rows, mean)
    if tree.is_regression:
        impurity = deviation(tree, node)
        key = "diagram.variance_reduced_by"
    else:
        impurity = f"{impurity_name(tree.criterion)} {tree.impurity(node):.3f}"
        key = "diagram.gain" if IMPURITIES.get(tree.criterion) is ENTROPY else "diagram.reduced_by"
    if before := rows_before_raising(tree, node):  # its scores are of other rows, so they are left out
        return [*side_by_side(rows, mean, impurity), say("diagram.raised", rows=counted(before, "row"))]
    gain = say(key, amount=_score(tree, node, split.gain))

    return side_by_side(rows, mean, impurity, gain) + side_by_side(*_how_it_won(tree, node, split))


def _how_it_won(tree: Tree, node: Node, split: Split) -> list[str]:
    """What was compared, if it was not the gain; who picked the split, if it was not simply best; and its rival."""
    found = standings(node)
    words = []
    merit = _score(tree, node, found.winner.merit or found.winner.gain_ratio)
    if tree.criterion == "gain_ratio":
        words.append(f"{merit_name(tree, found.winner)} {merit}")
    if split.chosen:
        words.append(say("diagram.chosen_and_best" if found.is_best else "diagram.chosen"))
    elif not found.is_best:
        words.append(say("diagram.looked_ahead"))

    tied = [short_name(each.feature) for each in found.tied]
    if len(tied) > 2:
        words.append(say("diagram.tied_with_many", name=tied[0], n=f"{len(tied) - 1:,}", amount=merit))
    elif tied:
        words.append(say("diagram.tied", names=joined(tied), amount=merit))
    elif found.rival:
        if found.is_best:
            key = "diagram.runner_up"
        elif split.chosen:
            key = "diagram.best"
        else:
            key = "diagram.passed_over"
        words.append(say(key, name=short_name(found.rival.feature), amount=_score(tree, node, found.rival.merit)))
    elif len(node.candidates) > 1:
        words.append(say("diagram.others_below_average"))
    return words


def has_tempered_score(tree: Tree, node: Node) -> bool:
    """Whether a split's box gives a score in place of the gain ratio."""
    return not rows_before_raising(tree, node) and merit_name(tree, standings(node).winner) == say("merit.score")


def every_score(tree: Tree, node: Node, number: int, most: int = 12) -> str:
    """The features that competed for a node, best first. The node has this `number` in the picture."""
    competing = [candidate for candidate in ranked(node) if candidate.merit is not None]
    if not competing or rows_before_raising(tree, node):
        return ""
    entries = [
        f"{short_name(candidate.feature)} {_score(tree, node, candidate.merit)}" for candidate in competing[:most]
    ]
    if len(competing) > most:
        entries.append(say("plot.more", n=f"{len(competing) - most:,}"))
    name = say("diagram.fall_in", impurity=impurity_name(tree.criterion))
    if IMPURITIES.get(tree.criterion) is ENTROPY:
        name = merit_name(tree, competing[0])
    return say("diagram_note.every_score", name=name, node=number, scores=say("joined.comma").join(entries))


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

    if_pruned = (pruning.as_raised or 0.0) if was_raised else pruning.as_leaf
    compared = if_pruned, pruning.as_subtree
    decimals = 0 if all(round(estimate, 9) % 1 == 0 for estimate in compared) else 2
    simpler, as_subtree = (f"{x:,.{decimals}f}" for x in compared)
    if grown.is_regression:  # a sum of squares is in no unit that a reader knows, so each is a share of the larger
        simpler, as_subtree = (f"{x / (max(compared) or 1):.1%}" for x in compared)
    if was_raised:
        return [say("diagram.raised_over"), heading, say("diagram.if_raised", as_raised=simpler, as_subtree=as_subtree)]
    lines = [heading, say("diagram.if_cut", as_leaf=simpler, as_subtree=as_subtree)]
    if pruning.method in ("best_first", "budget") and pruning.as_subtree < pruning.as_leaf:
        lines.append(say("diagram.over_the_limit"))
    return lines
