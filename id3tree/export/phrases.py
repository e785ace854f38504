"""What branches, leaves and scores are called, so that every output says the same, in the language being spoken."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from .._support.language import say
from .._support.wording import (
    amount,
    counted,
    joined,
    number_text,
    percent,
    printable,
    shortened,
    threshold_text,
    width,
)
from ..information import ENTROPY, TIE
from ..inputs.features import Feature, Value
from ..inputs.times import time_text
from ..tree import Candidate, CategorySplit, Node, Split, ThresholdSplit, Tree

_MOST_UNUSED_VALUES = 8  # an empty branch with more says only how many it has
_MOST_ORDERED_VALUES = 12  # a longer run of ordered categories is named by its ends
_COMMAS = frozenset(",，、")


@dataclass(slots=True)
class Condition:
    """What one branch, or several on one feature, asks of a row. `str()` words it in full."""

    feature: Feature
    missing: bool  # whether a missing value passes
    above: ThresholdSplit | None = None
    at_most: ThresholdSplit | None = None
    values: tuple[Value, ...] = ()  # in the feature's order
    unused: CategorySplit | None = None  # in place of many `values`: those that have no branch of their own here

    def __and__(self, later: "Condition") -> "Condition":
        missing = self.missing and later.missing
        if self.feature.categories is not None:
            listed, other = (self, later) if later.unused else (later, self)
            if other.unused:
                kept = [v for v in listed.values if self.feature.code_of[v] not in other.unused.branch_of]
            else:
                kept = list(filter(set(other.values).__contains__, listed.values))
            return Condition(self.feature, missing, values=tuple(kept))
        lows, highs = (filter(None, pair) for pair in ((self.above, later.above), (self.at_most, later.at_most)))
        above = max(lows, key=lambda split: split.threshold, default=None)
        return Condition(self.feature, missing, above, min(highs, key=lambda split: split.threshold, default=None))

    @property
    def notes_missing(self) -> bool:
        """Missing values are mentioned only where training had any."""
        return self.missing and self.feature.has_missing

    def value_texts(self) -> list[str]:
        """The categories, or one phrase that stands for many."""
        if self.unused:
            return [say("condition.other_values", n=f"{_count_unused(self.feature, self.unused):,}")]
        known = [value for value in self.values if value is not None]
        if self.feature.ordered and len(known) > _MOST_ORDERED_VALUES:
            first, last = known[0], known[-1]
            if self.feature.code_of[last] - self.feature.code_of[first] + 1 == len(known):
                ends = {"first": category_text(first), "last": category_text(last)}
                return [say("condition.first_to_last", **ends, n=f"{len(known):,}")]
        return list(map(category_text, known))

    def short(self, most: int | None = None) -> str:
        """Without the feature's name, as on an edge of a picture. A list of values is cut to about `most` columns."""
        if self.feature.categories is None:
            text = f"≤ {self._cut(self.at_most)}" if self.at_most else f"> {self._cut(self.above)}"
        else:
            text = value_list(self.value_texts(), most)
        return joined([part for part in (text, say("condition.missing") * self.notes_missing) if part], "or")

    def text(self, most: int | None = None) -> str:
        """With the feature's name. The name, and a list of values, are each cut to about `most` columns."""
        name, values = printable(self.feature.name), self.value_texts()
        name = name if most is None else shortened(name, most)
        if self.above and self.at_most:
            text = f"{self._cut(self.above)} < {name} <= {self._cut(self.at_most)}"
        elif self.feature.categories is None:
            text = f"{name} <= {self._cut(self.at_most)}" if self.at_most else f"{name} > {self._cut(self.above)}"
        elif not values:
            return say("condition.is_missing", name=name) if self.missing else say("condition.is_new", name=name)
        elif len(values) == 1:
            text = f"{name} = {value_list(values, most)}"
        else:
            text = say("condition.among", name=name, values=value_list(values, most))
        return self.or_missing(text)

    def or_missing(self, text: str) -> str:
        return say("condition.or_missing", condition=text) if self.notes_missing else text

    def _cut(self, split: ThresholdSplit | None) -> str:
        return cut_text(split, self.feature)

    def __str__(self) -> str:
        return self.text()


def condition(tree: Tree, node: Node, branch: int) -> Condition:
    """What a row must meet to take one of a node's branches."""
    assert node.split is not None
    feature = tree.features[node.split.column]
    takes_missing = node.split.branch(feature.code_of.get(None, math.nan)) == branch
    return replace(branch_condition(feature, node.split, branch), missing=takes_missing)


def branch_condition(feature: Feature, split: Split, branch: int) -> Condition:
    """The same for a split that is in no tree, such as a candidate, and so has no default branch for missing values."""
    if isinstance(split, ThresholdSplit):
        return Condition(feature, False, split if branch else None, None if branch else split)
    if branch < len(split.groups):
        return Condition(feature, None in split.groups[branch], values=split.groups[branch])
    if _count_unused(feature, split) > _MOST_UNUSED_VALUES:
        return Condition(feature, False, unused=split)
    unused = tuple(value for code, value in enumerate(split.categories) if code not in split.branch_of)
    return Condition(feature, False, values=unused)


def _count_unused(feature: Feature, split: CategorySplit) -> int:
    gap_is_unused = None in feature.code_of and feature.code_of[None] not in split.branch_of
    return len(split.categories) - len(split.branch_of) - gap_is_unused


def cut_text(split: ThresholdSplit | None, feature: Feature) -> str:
    """A threshold: a date or time, or a number rounded as far as the training values allow."""
    assert split is not None
    if feature.time:
        return time_text(split.threshold, feature.time)
    return threshold_text(split.threshold, split.margin)


def value_text(feature: Feature, number: float) -> str:
    """One value of a column of numbers or times, exactly."""
    return time_text(number, feature.time) if feature.time and math.isfinite(number) else number_text(number)


def category_text(value: object) -> str:
    """Quoted, as in a CSV file, if it could otherwise be read as several values of a list."""
    text = printable(value)
    if _COMMAS.isdisjoint(text) and not str(value).startswith('"'):
        return text
    return '"' + text.replace('"', '""') + '"'


def value_list(texts: list[str], most: int | None = None) -> str:
    """Values between commas. If they need more than `most` columns: the first few, and how many there are."""
    comma = say("joined.comma")
    if most is None or width(comma.join(texts[: most + 1])) <= most:
        return comma.join(texts)
    if len(texts) == 1:
        return shortened(texts[0], most)
    n = f"{len(texts):,}"
    room = max(most - width(say("condition.shortened", values="", n=n)), most // 2)
    shown = shortened(texts[0], room)
    for text in texts[1:-1]:
        if width(shown + comma + text) > room:
            break
        shown += comma + text
    return say("condition.shortened", values=shown, n=n)


def class_names(tree: Tree) -> list[str]:
    return [printable(label) for label in tree.classes.tolist()]


def support(node: Node) -> str:
    """How many of a node's training rows have its class; and its share of the weight, if that is another figure."""
    if not node.weight:
        return say("support.none")
    rows, share = counted(node.rows, "row"), node.counts.item(node.label) / node.weight
    if node.summary.by_class.knows_class_rows:
        right = node.class_rows.item(node.label)
        rows = say("support.rows", right=amount(right), rows=rows)
        if math.isclose(share * node.rows, right):
            return rows
    return say("support.weighted", rows=rows, share=percent(share))


class Standings(NamedTuple):
    """How the split that a node has compares with the other candidates."""

    winner: Candidate  # the split that was made
    tied: list[Candidate]  # those that share first place with it
    rival: Candidate | None  # the best of the rest that were in the running

    @property
    def is_best(self) -> bool:
        """False if the user, or look-ahead, passed over a better split: the `rival`, maybe of the same feature."""
        merit = self.winner.merit
        return merit is not None and (self.rival is None or (self.rival.merit or 0) <= merit + TIE)


def standings(node: Node) -> Standings:
    """The winner's `merit` is None if below-average gain had put it out of the running."""
    winner = _as_candidate(node)
    merits = {c: c.merit for c in node.candidates if c.merit is not None and c != winner}
    tied = []
    if winner.merit is not None and max(merits.values(), default=0.0) <= winner.merit + TIE:
        tied = [c for c in merits if merits[c] >= winner.merit - TIE]
    for candidate in tied:
        del merits[candidate]
    top = max(merits.values(), default=0.0)
    return Standings(winner, tied, next((c for c in merits if merits[c] >= top - TIE), None))


def _as_candidate(node: Node) -> Candidate:
    """The score of a node's split. Its feature's candidate has another, if the threshold is not that feature's best."""
    split = node.split
    assert split is not None
    candidates = list(node.candidates)
    for candidate in candidates:
        if candidate.column == split.column and math.isclose(candidate.gain, split.gain, abs_tol=TIE):
            return candidate
    if all(candidate.split_information is None for candidate in candidates):
        return Candidate(split.feature, split.column, split.gain, None, split.gain)
    information = float(ENTROPY.of(np.array([branch.weight for branch in node.branches])))
    return Candidate(split.feature, split.column, split.gain, information, information and split.gain / information)


def merit_name(tree: Tree, candidate: Candidate) -> str:
    """Some version 1 models compared something a little different from the gain ratio, which is called a score."""
    if tree.criterion != "gain_ratio":
        return say("merit.gain")
    if candidate.merit is None or math.isclose(candidate.merit, candidate.gain_ratio or 0, abs_tol=TIE):
        return say("merit.gain_ratio")
    return say("merit.score")
