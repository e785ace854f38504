"""The figures in a box, in words: how a split scored against its rivals, and the estimates that pruned one.

An impurity or a way of pruning that has no words of its own in the catalogue gets general ones, which are still true.
"""

from math import isclose

from ..._support.language import catalogue, say, spoken
from ..._support.wording import counted, joined, printable, shortened, width
from ...information import ENTROPY, IMPURITIES
from ...pruning import METHODS
from ...tree import Candidate, Node, Pruning, Split, Tree
from ..standings import merit_name, ranked, standings

_ONE_LINE = 44  # columns


def impurity_name(criterion: str) -> str:
    name = IMPURITIES[criterion].name
    return say(f"diagram_impurity.{name}") if name in catalogue(spoken())["diagram_impurity"] else name


def score_name(tree: Tree, candidate: Candidate) -> str:
    """What the candidates were compared by."""
    if IMPURITIES[tree.criterion] is ENTROPY:
        return merit_name(tree, candidate)
    return say("diagram.fall_in", impurity=impurity_name(tree.criterion))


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
    scores = say("joined.comma").join(entries)
    return say("diagram_note.every_score", name=score_name(tree, competing[0]), node=node.origin, scores=scores)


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
