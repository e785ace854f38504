"""What branches and leaves are called, so that every output says the same, in the language being spoken."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from operator import attrgetter

import numpy as np

from .._support.arrays import Array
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
from ..inputs.features import Feature, Value
from ..inputs.times import time_text
from ..tree import CategorySplit, Node, Split, ThresholdSplit, Tree

_MOST_UNUSED_VALUES = 8  # an empty branch with more says only how many it has
_MOST_ORDERED_VALUES = 12  # a longer run of ordered categories is named by its ends
_THRESHOLD = attrgetter("threshold")
_COMMAS = frozenset(",，、")


@dataclass(slots=True)
class Condition:
    """What one branch, or several on one feature, asks of a row. `holds` tests it, and `str()` words it in full."""

    feature: Feature
    column: int
    above: ThresholdSplit | None = None
    at_most: ThresholdSplit | None = None
    values: tuple[Value, ...] = ()  # the categories that pass, in the feature's order
    excludes: bool = False  # if so, `values` are the categories that fail: the others would be too many to list
    missing: bool = False  # whether a missing value passes
    unseen: bool = False  # whether a category that training never saw passes

    def holds(self, column: Array) -> Array:
        """Which rows pass. Each is given as the router reads it: a number, a category's code, or NaN."""
        code_of, is_nan = self.feature.code_of, np.isnan(column)
        if self.feature.categories is None:
            passes = column > self.above.threshold if self.above else ~is_nan
            passes &= column <= (self.at_most.threshold if self.at_most else np.inf)
        else:
            passes = np.isin(column, [code_of[value] for value in self.values], invert=self.excludes)
        if None in code_of:  # a missing value is a category here, so NaN can only be one that was never seen
            return np.where(is_nan, self.unseen, np.where(column == code_of[None], self.missing, passes))
        return np.where(is_nan, self.missing, passes)

    def categories(self) -> list[Value]:
        """Every category of the feature that passes. None stands for a missing value, where that is a category."""
        code_of, named = self.feature.code_of, set(self.values)
        passing = _known(value for value in code_of if value not in named) if self.excludes else self.values
        return [*passing, None] if self.missing and None in code_of else list(passing)

    def __and__(self, later: "Condition") -> "Condition":
        both = replace(self, missing=self.missing and later.missing, unseen=self.unseen and later.unseen)
        if self.feature.categories is None:
            both.above = max(filter(None, (self.above, later.above)), key=_THRESHOLD, default=None)
            both.at_most = min(filter(None, (self.at_most, later.at_most)), key=_THRESHOLD, default=None)
        elif self.excludes and later.excludes:
            both.values = tuple(sorted({*self.values, *later.values}, key=self.feature.code_of.__getitem__))
        else:
            listed, other = (later, self) if self.excludes else (self, later)
            named, both.excludes = set(other.values), False
            both.values = tuple(value for value in listed.values if (value in named) != other.excludes)
        return both

    @property
    def notes_missing(self) -> bool:
        """Missing values are mentioned only where training had any."""
        return self.missing and self.feature.has_missing

    def value_texts(self) -> list[str]:
        """The categories, or one phrase that stands for many."""
        values, code_of = self.values, self.feature.code_of
        if self.excludes and not self.unseen:  # an empty branch
            return [say("condition.other_values", n=f"{len(code_of) - len(values) - (None in code_of):,}")]
        is_long_run = len(values) > _MOST_ORDERED_VALUES and code_of[values[-1]] - code_of[values[0]] < len(values)
        if self.feature.ordered and is_long_run:
            ends = {"first": category_text(values[0]), "last": category_text(values[-1])}
            return [say("condition.first_to_last", **ends, n=f"{len(values):,}")]
        return list(map(category_text, values))

    def short(self, most: int | None = None) -> str:
        """Without the feature's name, as on an edge of a picture. A list of values is cut to about `most` columns."""
        if self.feature.categories is None:
            text = f"≤ {self._cut(self.at_most)}" if self.at_most else f"> {self._cut(self.above)}"
        else:
            text = value_list(self.value_texts(), most)
        return joined([*filter(None, [text]), say("condition.missing")], "or") if self.notes_missing else text

    def text(self, most: int | None = None, values_as: str | None = None) -> str:
        """With the feature's name. The name, and a list of values, are each cut to about `most` columns.

        `values_as` names the list, if it is written out somewhere else.
        """
        name, values = printable(self.feature.name), self.value_texts()
        name = name if most is None else shortened(name, most)
        if self.above and self.at_most:
            text = f"{self._cut(self.above)} < {name} <= {self._cut(self.at_most)}"
        elif self.feature.categories is None:
            text = f"{name} <= {self._cut(self.at_most)}" if self.at_most else f"{name} > {self._cut(self.above)}"
        elif not values and not self.excludes:
            return say("condition.is_missing" if self.missing else "condition.is_new", name=name)
        elif len(values) == 1 and not (self.excludes and self.unseen):
            text = f"{name} = {value_list(values, most)}"
        else:
            listed = values_as or "{" + value_list(values, most) + "}"
            text = say("condition.not_among" if self.excludes else "condition.among", name=name, values=listed)
        return say("condition.or_missing", condition=text) if self.notes_missing else text

    def _cut(self, split: ThresholdSplit | None) -> str:
        return cut_text(split, self.feature)

    def __str__(self) -> str:
        return self.text()


def condition(tree: Tree, node: Node, branch: int) -> Condition:
    """What sends a row down one of a node's branches. It mentions a missing value only if one can get here."""
    assert node.split is not None
    feature = tree.features[node.split.column]
    test = branch_condition(feature, node.split, branch)
    code, child = feature.code_of.get(None, math.nan), node.branches[branch]
    test.missing, test.unseen = node.split.branch(code) == branch, node.split.default == branch
    while test.notes_missing and child.depth:
        split = (parent := tree.parents[child.number]).split
        if split and split.column == test.column:
            test.missing = parent.branches[split.branch(code)] is child
        child = parent
    return test


def branch_condition(feature: Feature, split: Split, branch: int) -> Condition:
    """The same for a split that is in no tree, such as a candidate, and so has no default branch for missing values."""
    if isinstance(split, ThresholdSplit):
        return Condition(feature, split.column, split if branch else None, None if branch else split)
    if branch == len(split.groups):
        return the_rest(feature, split)
    group = split.groups[branch]
    return Condition(feature, split.column, values=_known(group), missing=None in group)


def the_rest(feature: Feature, split: CategorySplit) -> Condition:
    """For the branch that takes the categories that no training row brought to this split."""
    rest, codes = split.otherwise, range(len(split.categories))
    excludes = len(codes) - len(split.branch_of) > _MOST_UNUSED_VALUES
    named = (
        code for code in (sorted(split.branch_of) if excludes else codes) if (split.branch(code) != rest) == excludes
    )
    missing = None in feature.code_of and split.branch(feature.code_of[None]) == rest
    values = _known(split.categories[code] for code in named)
    return Condition(feature, split.column, values=values, excludes=excludes, missing=missing)


def _known(values: Iterable[Value]) -> tuple[Value, ...]:
    return tuple(value for value in values if value is not None)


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
