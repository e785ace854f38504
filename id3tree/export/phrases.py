"""What branches, leaves and scores are called, so that every output says the same."""

import math
from dataclasses import dataclass

from .._support.wording import amount, counted, joined, printable, threshold_text
from ..information import TIE
from ..inputs.features import Feature, Value
from ..tree import Candidate, Node, ThresholdSplit, Tree

_MOST_UNUSED_VALUES = 8


@dataclass(slots=True)
class Condition:
    """What one branch, or several on one feature, asks of a row."""

    feature: Feature
    missing: bool  # whether a missing value passes
    above: ThresholdSplit | None = None
    at_most: ThresholdSplit | None = None
    values: tuple[Value, ...] = ()
    unused: bool = False  # whether these are the values that no training row had at the node

    def __and__(self, later: "Condition") -> "Condition":
        missing = self.missing and later.missing
        if self.feature.categories is not None:
            allowed = set(self.values)
            return Condition(self.feature, missing, values=tuple(value for value in later.values if value in allowed))
        lows, highs = (filter(None, pair) for pair in ((self.above, later.above), (self.at_most, later.at_most)))
        above = max(lows, key=lambda split: split.threshold, default=None)
        return Condition(self.feature, missing, above, min(highs, key=lambda split: split.threshold, default=None))

    @property
    def notes_missing(self) -> bool:
        """Missing values are mentioned only where training had any."""
        return self.missing and self.feature.has_missing

    def value_texts(self) -> list[str]:
        texts = [printable(value) for value in self.values if value is not None]
        return [f"one of {len(texts):,} other values"] if self.unused and len(texts) > _MOST_UNUSED_VALUES else texts

    def short(self) -> str:
        """For an edge of a picture, where the feature is named just above."""
        if self.feature.categories is None:
            text = f"≤ {cut_text(self.at_most)}" if self.at_most else f"> {cut_text(self.above)}"
        else:
            text = ", ".join(self.value_texts())
        return joined([part for part in (text, "missing" * self.notes_missing) if part], "or")

    def __str__(self) -> str:
        name, values = printable(self.feature.name), self.value_texts()
        if self.above and self.at_most:
            text = f"{cut_text(self.above)} < {name} <= {cut_text(self.at_most)}"
        elif self.feature.categories is None:
            text = f"{name} <= {cut_text(self.at_most)}" if self.at_most else f"{name} > {cut_text(self.above)}"
        elif not values:
            return f"{name} is {'missing' if self.missing else 'a new value'}"
        else:
            text = f"{name} = {values[0]}" if len(values) == 1 else f"{name} in {{{', '.join(values)}}}"
        return f"{text} (or missing)" if self.notes_missing else text


def condition(tree: Tree, node: Node, branch: int) -> Condition:
    split = node.split
    assert split is not None
    feature, default = tree.features[split.column], branch == split.default
    if isinstance(split, ThresholdSplit):
        return Condition(feature, default, split if branch else None, None if branch else split)
    if branch < len(split.groups):
        values = split.groups[branch]
        own_branch = None in feature.code_of and any(None in group for group in split.groups)
        return Condition(feature, None in values if own_branch else default, values=values)
    used = {value for group in split.groups for value in group}
    return Condition(feature, False, values=tuple(v for v in feature.categories or () if v not in used), unused=True)


def cut_text(split: ThresholdSplit | None) -> str:
    assert split is not None
    return threshold_text(split.threshold, split.margin)


def class_names(tree: Tree) -> list[str]:
    return [printable(label) for label in tree.classes.tolist()]


def support(node: Node) -> str:
    """How many of a node's training rows have its class."""
    weight, right = node.weight, node.counts.item(node.label)
    if not weight:
        return "no rows"
    if math.isclose(weight, node.rows):
        return f"{amount(right)} of {counted(weight, 'row')}"
    return f"{counted(node.rows, 'row')}, {right / weight:.0%} by weight"


def standings(node: Node) -> tuple[Candidate, list[Candidate], Candidate | None]:
    """At a split: the winner, the candidates that tied with it, and the best of the rest that were in the running."""
    assert node.split is not None
    merits = {candidate: candidate.merit for candidate in node.candidates if candidate.merit is not None}
    split = node.split
    winner = next(
        (c for c in merits if c.column == split.column),
        Candidate(split.feature, split.column, split.gain, None, split.gain),
    )
    best = merits.pop(winner, split.gain)
    tied = [c for c in merits if abs(merits[c] - best) <= TIE]
    rest = [c for c in merits if c not in tied]
    top = max((merits[c] for c in rest), default=0.0)
    return winner, tied, next((c for c in rest if merits[c] >= top - TIE), None)


def merit_name(tree: Tree, candidate: Candidate) -> str:
    """Refined C4.5 compares something a little different from the gain ratio, which is then called a score."""
    if tree.criterion != "gain_ratio":
        return "gain"
    return "gain ratio" if math.isclose(candidate.merit or 0, candidate.gain_ratio or 0, abs_tol=TIE) else "score"
