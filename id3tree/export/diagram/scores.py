"""The figures in a box, in words: how a split scored against its rivals, and the estimates that pruned one."""

from math import isclose

from ..._support.language import say
from ..._support.wording import amount, counted, joined, printable, shortened, width
from ...information import IMPURITIES
from ...tree import Candidate, Node, Pruning, Tree
from ..standings import merit_name, standings

_ONE_LINE = 44  # columns
_BY_VALIDATION = ("early", "reduced_error")
_COUNTED_ERRORS = ("collapse", *_BY_VALIDATION)  # the other methods' estimates are not whole numbers
_METHODS = (*_COUNTED_ERRORS, "pessimistic", "cost_complexity", "best_first", "compact", "budget")


def impurity(tree: Tree, node: Node) -> str:
    """Such as "entropy 0.940" or "Gini 0.459"."""
    return say(f"diagram_impurity.{IMPURITIES[tree.criterion].name}", amount=f"{tree.impurity(node):.3f}")


def gain(tree: Tree, node: Node) -> str:
    assert node.split is not None
    return say(f"diagram_gain.{IMPURITIES[tree.criterion].name}", amount=f"{node.split.gain:.3f}")


def side_by_side(*texts: str) -> list[str]:
    """One line if they fit on it, or else a line for the last."""
    present = [text for text in texts if text]
    if len(present) > 1 and width(" · ".join(present)) > _ONE_LINE:
        return [*side_by_side(*present[:-1]), present[-1]]
    return [" · ".join(present)] if present else []


def split_lines(tree: Tree, node: Node) -> list[str]:
    """Its rows and scores, how it came to be picked, and the best of the other features."""
    lines = side_by_side(counted(node.rows, "row"), impurity(tree, node), gain(tree, node))
    return lines + side_by_side(ratio(tree, node), how_picked(node), _rivals(node)) + raising(tree, node)


def ratio(tree: Tree, node: Node) -> str:
    """What was compared, if it was not the gain."""
    if tree.criterion != "gain_ratio":
        return ""
    winner = standings(node).winner
    merit = winner.gain_ratio if winner.merit is None else winner.merit
    return say("diagram.merit", name=merit_name(tree, winner), amount=f"{merit or 0:.3f}")


def how_picked(node: Node) -> str:
    """Nothing for a split that simply scored best."""
    assert node.split is not None
    if standings(node).is_best:
        return say("diagram.chosen_and_best") if node.split.chosen else ""
    return say("diagram.chosen") if node.split.chosen else say("diagram.looked_ahead")


def raising(tree: Tree, node: Node) -> list[str]:
    """A split that pruning raised has taken in the rows of other branches, but keeps the scores that it had."""
    grown = (tree.grown or tree).nodes[node.origin]
    if isclose(grown.rows, node.rows):
        return []
    return [say("diagram.scored_before_raising", rows=counted(grown.rows, "row"))]


def _rivals(node: Node) -> str:
    found = standings(node)
    if found.tied:
        names, merit = list(map(_name, found.tied)), f"{found.winner.merit:.3f}"
        if len(names) > 2:
            return say("diagram.tied_with_many", name=names[0], n=f"{len(names) - 1:,}", amount=merit)
        return say("diagram.tied", names=joined(names), amount=merit)
    if found.rival:
        ahead = "diagram.best" if node.split and node.split.chosen else "diagram.passed_over"  # by looking ahead
        key = "diagram.runner_up" if found.is_best else ahead
        return say(key, name=_name(found.rival), amount=f"{found.rival.merit:.3f}")
    return say("diagram.others_below_average") if len(node.candidates) > 1 else ""


def every_gain(tree: Tree, node: Node, most: int = 12) -> str:
    """The features that offered a split of a node, best first. Of tied ones, the leftmost column is first."""
    ranked = sorted(node.candidates, key=lambda candidate: -round(candidate.gain, 10))
    if not ranked:
        return ""
    entries = [f"{_name(candidate)} {candidate.gain:.3f}" for candidate in ranked[:most]]
    entries += [say("working.more", n=f"{len(ranked) - most:,}")] * (len(ranked) > most)
    key = f"diagram_every_gain.{IMPURITIES[tree.criterion].name}"
    return say(key, node=node.origin, scores=say("joined.comma").join(entries))


def _name(candidate: Candidate) -> str:
    return shortened(printable(candidate.feature), 28)


def estimate_lines(grown: Tree, pruning: Pruning) -> list[str]:
    """What was estimated, with its unit, and then the figures that were compared."""
    method = pruning.method if pruning.method in _METHODS else "other"  # as version 1 models have
    unit = say(f"diagram_unit.{IMPURITIES[grown.criterion].name if method == 'best_first' else method}")
    if grown.is_weighted and method not in _BY_VALIDATION:  # the user's own validation rows have no weights
        unit = say("diagram.by_weight", unit=unit)

    def figure(estimate: float) -> str:
        return amount(round(estimate, 9)) if method in _COUNTED_ERRORS else f"{estimate:,.2f}"

    as_leaf, as_subtree = figure(pruning.as_leaf), figure(pruning.as_subtree)
    if pruning.outcome == "raised" and pruning.as_raised is not None:
        figures = say("diagram.raised_or_subtree", as_raised=figure(pruning.as_raised), as_subtree=as_subtree)
        return [say("diagram.raised_over"), say("diagram.estimates", unit=unit), figures]
    key = "diagram.leaf_or_split" if method in ("early", "best_first") else "diagram.leaf_or_subtree"
    lines = [say("diagram.estimates", unit=unit), say(key, as_leaf=as_leaf, as_subtree=as_subtree)]
    if method in ("best_first", "budget") and pruning.as_subtree < pruning.as_leaf:
        lines.append(say("diagram.over_the_limit"))
    return lines
