"""What a branch asks of a row: a condition that can be tested on rows, joined to another, and put into words."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from operator import attrgetter

import numpy as np

from .._support.arrays import Array
from .._support.language import say
from .._support.text import printable, shortened
from ..inputs.features import Feature, Value
from ..tree import Node, Split, ThresholdSplit, Tree
from .phrases import (
    category_text,
    cut_text,
    value_list,
)

_MOST_UNUSED_VALUES = 8  # an empty branch with more says only how many it has
_THRESHOLD = attrgetter("threshold")


@dataclass(slots=True)
class Condition:
    """What one branch, or several on one feature, asks of a row. `holds` tests it, and `str()` words it in full."""

    feature: Feature
    column: int
    above: ThresholdSplit | None = None  # for numbers: the split whose threshold a value must exceed
    at_most: ThresholdSplit | None = None  # and the one whose threshold it must not
    values: tuple[Value, ...] = ()  # the categories that pass, in the feature's order
    excludes: bool = False  # if so, `values` are the categories that fail: the others would be too many to list
    missing: bool = False  # whether a missing value passes
    unseen: bool = False  # whether a category that training never saw passes

    def holds(self, column: Array) -> Array:
        """Which rows pass. Each is given as `predict` reads it: a number, a category's code, or NaN."""
        if self.feature.categories is not None:
            codes = [self.feature.code_of[value] for value in self.categories()]
            passes: Array = column == codes[0] if len(codes) == 1 else np.isin(column, codes)  # == is far quicker
        elif self.above and self.at_most:
            passes = (column > self.above.threshold) & (column <= self.at_most.threshold)
        elif self.above:
            passes = column > self.above.threshold
        else:
            passes = column <= (self.at_most.threshold if self.at_most else np.inf)
        if self.passes_nan:  # so far it has failed, as it fails every comparison
            passes |= np.isnan(column)
        return passes

    @property
    def passes_nan(self) -> bool:
        """Where a missing value is a category, NaN can only stand for one that was never seen."""
        return self.unseen if None in self.feature.code_of else self.missing

    def ends(self) -> list["Condition"]:
        """A range as two conditions, one for each end. Any other condition stays as it is."""
        if self.above and self.at_most:
            return [replace(self, at_most=None), replace(self, above=None)]
        return [self]

    def categories(self) -> list[Value]:
        """Every category of the feature that passes. None stands for a missing value, where that is a category."""
        code_of = self.feature.code_of
        passing = list(self.values)
        if self.excludes:
            failing = {*self.values, None}
            passing = [value for value in code_of if value not in failing]
        if self.missing and None in code_of:
            passing.append(None)
        return passing

    def __and__(self, later: "Condition") -> "Condition":
        """The one condition that a row meets if it meets both. They must be on the same feature."""
        both = replace(self, missing=self.missing and later.missing, unseen=self.unseen and later.unseen)
        if self.feature.categories is None:
            both.above = max(filter(None, (self.above, later.above)), key=_THRESHOLD, default=None)
            both.at_most = min(filter(None, (self.at_most, later.at_most)), key=_THRESHOLD, default=None)
        elif self.excludes and later.excludes:
            both.values = tuple(sorted({*self.values, *later.values}, key=self.feature.code_of.__getitem__))
        else:
            listed, other = (later, self) if self.excludes else (self, later)  # `listed` names the values that pass
            named = set(other.values)
            both.excludes = False
            if other.excludes:
                both.values = tuple(value for value in listed.values if value not in named)
            else:
                both.values = tuple(value for value in listed.values if value in named)
        return both

    @property
    def notes_missing(self) -> bool:
        """Missing values are mentioned only where training had any."""
        return self.missing and self.feature.has_missing

    @property
    def is_only_missing(self) -> bool:
        if self.feature.categories is None:
            return self.above is not None and self.above.is_on_missing
        return self.missing and not self.values and not self.excludes

    @property
    def is_any_value(self) -> bool:
        """Whether it asks only that there is a value."""
        if self.feature.categories is None:
            return self.above is None and self.at_most is not None and self.at_most.is_on_missing
        return len(self.values) > 1 and len(self.values) == _n_known(self.feature) and not self.excludes

    def value_texts(self) -> list[str]:
        """The categories, or one phrase that stands for many."""
        if self.excludes and not self.unseen:  # an empty branch
            n_others = _n_known(self.feature) - len(self.values)
            return [say("condition.other_values", n=f"{n_others:,}")]
        return list(map(category_text, self.values))

    def whole_numbers(self) -> tuple[int, int] | None:
        """For a column of whole numbers: the least and the greatest that pass, within what training had."""
        feature = self.feature
        if not (feature.whole and feature.span) or feature.time or self.is_only_missing or self.is_any_value:
            return None
        least, greatest = feature.span
        if self.above:
            least = max(least, math.floor(self.above.threshold) + 1)
        if self.at_most:
            greatest = min(greatest, self.at_most.threshold)
        return math.floor(least), math.floor(greatest)

    def plainly(self, most: int | None = None) -> str:
        """As `short`, but whole numbers read "0", "4 to 7" or "8 or more", instead of "> 7.5"."""
        whole = self.whole_numbers()
        if whole is None:
            return self.short(most)
        least, greatest = (f"{end:,}" if abs(end) >= 10_000 else str(end) for end in whole)
        is_from_zero = self.feature.span is not None and self.feature.span[0] == 0  # as a count or a flag is
        has_two_ends = self.above and self.at_most and not self.at_most.is_on_missing
        if least == greatest and (is_from_zero or has_two_ends):
            return say("joined.or", others=least, last=say("condition.missing")) if self.notes_missing else least
        if has_two_ends:
            text = say("condition.from_to", least=least, greatest=greatest)
        else:
            text = say("condition.or_more", n=least) if self.above else say("condition.or_less", n=greatest)
        return say("condition.or_missing", condition=text) if self.notes_missing else text

    def short(self, most: int | None = None) -> str:
        """Without the feature's name, as on an edge of a picture. A list of values is cut to about `most` columns."""
        if self.is_only_missing or self.is_any_value:
            return say("condition.missing" if self.is_only_missing else "condition.known")
        split = self.at_most or self.above
        if split is None:
            text = value_list(self.value_texts(), most)
        else:
            text = f"{'≤' if self.at_most else '>'} {cut_text(split, self.feature)}"
        return say("joined.or", others=text, last=say("condition.missing")) if self.notes_missing else text

    def text(self, most: int | None = None, values_as: str | None = None, name: str | None = None) -> str:
        """With the feature's name. The name, and a list of values, are each cut to about `most` columns.

        `values_as` names the list, if it is written out somewhere else. `name` stands in for the feature's.
        """
        name = name or printable(self.feature.name)
        values = self.value_texts()
        name = name if most is None else shortened(name, most)
        if self.is_only_missing or self.is_any_value:
            return say("condition.is_missing" if self.is_only_missing else "condition.is_known", name=name)
        if self.feature.categories is None:
            text = self._range_text(name)
        elif not values and not self.excludes:
            return say("condition.is_new", name=name)
        elif len(values) == 1 and not (self.excludes and self.unseen):
            text = f"{name} = {value_list(values, most)}"
        else:
            listed = values_as or "{" + value_list(values, most) + "}"
            text = say("condition.not_among" if self.excludes else "condition.among", name=name, values=listed)
        return say("condition.or_missing", condition=text) if self.notes_missing else text

    __str__ = text

    def _range_text(self, name: str) -> str:
        if self.at_most is None or self.at_most.is_on_missing:  # "<= inf" would say nothing
            return f"{name} > {cut_text(self.above, self.feature)}"
        text = f"{name} <= {cut_text(self.at_most, self.feature)}"
        return f"{cut_text(self.above, self.feature)} < {text}" if self.above else text


def condition(tree: Tree, node: Node, branch: int, in_full: bool = False) -> Condition:
    """What sends a row down one of a node's branches. It mentions a missing value only if one can get here."""
    assert node.split is not None
    feature = tree.features[node.split.column]
    test = branch_condition(feature, node.split, branch, in_full)
    missing_code = feature.code_of.get(None, math.nan)
    test.missing = node.split.branch(missing_code) == branch
    test.unseen = node.split.default == branch
    child = node.branches[branch]
    while test.notes_missing and child.depth:  # a split further up may have sent missing values another way
        parent = tree.parents[child.number]
        if parent.split and parent.split.column == test.column:
            test.missing = parent.branches[parent.split.branch(missing_code)] is child
        child = parent
    return test


def with_those_above(tree: Tree, node: Node, branch: int) -> Condition:
    """A branch's condition on a number, narrowed by the splits on that number further up."""
    test = condition(tree, node, branch)
    while node.depth and test.feature.categories is None:
        parent = tree.parents[node.number]
        if parent.split and parent.split.column == test.column:
            test &= condition(tree, parent, parent.branches.index(node))
        node = parent
    return test


def branch_condition(feature: Feature, split: Split, branch: int, in_full: bool = False) -> Condition:
    """The same for a split that is in no tree, such as a candidate. It mentions missing values if it learned them.

    With `in_full`, the default branch also names the categories that take it because no training row brought them here.
    """
    missing = split.learns_missing and split.default == branch
    if isinstance(split, ThresholdSplit):
        if branch == 0:
            return Condition(feature, split.column, at_most=split, missing=missing)
        return Condition(feature, split.column, above=split, missing=missing)
    if branch < len(split.groups) and not (in_full and branch == split.otherwise):
        group = split.groups[branch]
        return Condition(feature, split.column, values=_known(group), missing=missing or None in group)

    # This branch takes the categories that no training row brought here. If those are many, name the others.
    excludes = len(split.categories) - len(split.branch_of) > _MOST_UNUSED_VALUES
    if excludes:
        codes = [code for code in sorted(split.branch_of) if split.branch(code) != branch]
    else:
        codes = [code for code in range(len(split.categories)) if split.branch(code) == branch]
    values = _known(split.categories[code] for code in codes)
    missing = None in feature.code_of and split.branch(feature.code_of[None]) == branch
    return Condition(feature, split.column, values=values, excludes=excludes, missing=missing)


def _n_known(feature: Feature) -> int:
    """The number of categories, not counting the one that stands for missing values."""
    return len(feature.code_of) - 1 if None in feature.code_of else len(feature.code_of)


def _known(values: Iterable[Value]) -> tuple[Value, ...]:
    return tuple(value for value in values if value is not None)
