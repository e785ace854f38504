"""What branches and leaves are called, so that every output says the same, in the language being spoken."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from operator import attrgetter

import numpy as np

from .._support.arrays import Array
from .._support.language import say
from .._support.numbers import amount, counted, number_text, percent, threshold_text
from .._support.text import printable, shortened, width
from ..inputs.features import Feature, Value
from ..inputs.times import time_text
from ..predict import predictor_of
from ..targets import Mean
from ..tree import Node, Split, ThresholdSplit, Tree

_MOST_UNUSED_VALUES = 8  # an empty branch with more says only how many it has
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
        """Which rows pass. Each is given as `predict` reads it: a number, a category's code, or NaN."""
        if self.feature.categories is None:
            passes = column <= (self.at_most.threshold if self.at_most else np.inf)
            if self.above:
                passes &= column > self.above.threshold
        else:
            passes = np.isin(column, [self.feature.code_of[value] for value in self.categories()])
        return np.where(np.isnan(column), self.passes_nan, passes)

    @property
    def passes_nan(self) -> bool:
        """Where a missing value is a category, NaN can only stand for one that was never seen."""
        return self.unseen if None in self.feature.code_of else self.missing

    def ends(self) -> list["Condition"]:
        """A range as two conditions, one for each end. Any other condition stays as it is."""
        return [replace(self, at_most=None), replace(self, above=None)] if self.above and self.at_most else [self]

    def categories(self) -> list[Value]:
        """Every category of the feature that passes. None stands for a missing value, where that is a category."""
        code_of = self.feature.code_of
        named = set(self.values)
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
            named = set(other.values)
            both.excludes = False
            both.values = tuple(value for value in listed.values if (value in named) != other.excludes)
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
        n_known = len(self.feature.code_of) - (None in self.feature.code_of)
        return 1 < len(self.values) == n_known and not self.excludes

    def value_texts(self) -> list[str]:
        """The categories, or one phrase that stands for many."""
        values = self.values
        code_of = self.feature.code_of
        if self.excludes and not self.unseen:  # an empty branch
            return [say("condition.other_values", n=f"{len(code_of) - len(values) - (None in code_of):,}")]
        return list(map(category_text, values))

    def short(self, most: int | None = None, whole: bool = False) -> str:
        """Without the feature's name, as on an edge of a picture. A list of values is cut to about `most` columns.

        With `whole`, a column of whole numbers reads "4 or more" instead of "> 3.5".
        """
        if self.is_only_missing or self.is_any_value:
            return say("condition.missing" if self.is_only_missing else "condition.known")
        if not (split := self.at_most or self.above):
            text = value_list(self.value_texts(), most)
        elif whole and self.feature.whole and not self.feature.time:
            below = math.floor(split.threshold)
            text = say("condition.or_less", n=below) if self.at_most else say("condition.or_more", n=below + 1)
            return say("condition.or_missing", condition=text) if self.notes_missing else text
        else:
            text = f"{'≤' if self.at_most else '>'} {cut_text(split, self.feature)}"
        return say("joined.or", others=text, last=say("condition.missing")) if self.notes_missing else text

    def text(self, most: int | None = None, values_as: str | None = None) -> str:
        """With the feature's name. The name, and a list of values, are each cut to about `most` columns.

        `values_as` names the list, if it is written out somewhere else.
        """
        name = printable(self.feature.name)
        values = self.value_texts()
        name = name if most is None else shortened(name, most)
        if self.is_only_missing or self.is_any_value:
            return say("condition.is_missing" if self.is_only_missing else "condition.is_known", name=name)
        if self.feature.categories is None:
            at_most = None if self.at_most and self.at_most.is_on_missing else self.at_most  # "<= inf" says nothing
            text = f"{name} {'<=' if at_most else '>'} {cut_text(at_most or self.above, self.feature)}"
            if self.above and at_most:
                text = f"{cut_text(self.above, self.feature)} < {text}"
        elif not values and not self.excludes:
            return say("condition.is_new", name=name)
        elif len(values) == 1 and not (self.excludes and self.unseen):
            text = f"{name} = {value_list(values, most)}"
        else:
            listed = values_as or "{" + value_list(values, most) + "}"
            text = say("condition.not_among" if self.excludes else "condition.among", name=name, values=listed)
        return say("condition.or_missing", condition=text) if self.notes_missing else text

    __str__ = text


def condition(tree: Tree, node: Node, branch: int, in_full: bool = False) -> Condition:
    """What sends a row down one of a node's branches. It mentions a missing value only if one can get here."""
    assert node.split is not None
    feature = tree.features[node.split.column]
    test = branch_condition(feature, node.split, branch, in_full)
    code = feature.code_of.get(None, math.nan)
    child = node.branches[branch]
    test.missing = node.split.branch(code) == branch
    test.unseen = node.split.default == branch
    while test.notes_missing and child.depth:  # a split further up may have sent missing values another way
        parent = tree.parents[child.number]
        if parent.split and parent.split.column == test.column:
            test.missing = parent.branches[parent.split.branch(code)] is child
        child = parent
    return test


def branch_condition(feature: Feature, split: Split, branch: int, in_full: bool = False) -> Condition:
    """The same for a split that is in no tree, such as a candidate. It mentions missing values if it learned them.

    With `in_full`, the default branch also names the categories that take it because no training row brought them here.
    """
    missing = split.learns_missing and split.default == branch
    if isinstance(split, ThresholdSplit):
        return Condition(feature, split.column, split if branch else None, None if branch else split, missing=missing)
    if branch < len(split.groups) and not (in_full and branch == split.otherwise):
        group = split.groups[branch]
        return Condition(feature, split.column, values=_known(group), missing=missing or None in group)
    excludes = len(split.categories) - len(split.branch_of) > _MOST_UNUSED_VALUES
    codes = sorted(split.branch_of) if excludes else range(len(split.categories))
    values = _known(split.categories[code] for code in codes if (split.branch(code) == branch) != excludes)
    missing = None in feature.code_of and split.branch(feature.code_of[None]) == branch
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


def prediction_text(tree: Tree, node: Node) -> str:
    """The class or the number that a node predicts."""
    return mean_text(node.summary.prediction, tree) if tree.is_regression else printable(tree.classes.item(node.label))


def mean_text(number: float, tree: Tree) -> str:
    """Four digits, and more if the number is large beside the target's spread. Whole digits are not rounded away."""
    last_digit = min(math.sqrt(tree.impurity(tree.root)) / 10 or 1, 1)
    digits = math.floor(math.log10(abs(number) or 1)) - math.floor(math.log10(last_digit)) + 1
    return number_text(float(f"{number:.{min(max(digits, 4), 15)}g}"))


def support(node: Node) -> str:
    """How many of a node's training rows have its class; and its share of the weight, if that is another figure."""
    if not node.weight:
        return say("support.none")
    if isinstance(node.summary, Mean):
        return counted(node.rows, "row")
    rows = counted(node.rows, "row")
    share = node.counts.item(node.label) / node.weight
    if node.summary.by_class.knows_class_rows:
        right = node.class_rows.item(node.label)
        rows = say("support.rows", right=amount(right), rows=rows)
        if math.isclose(share * node.rows, right):
            return rows
    return say("support.weighted", rows=rows, share=percent(share))


def rates(tree: Tree, node: Node, positive: int | None) -> list[str]:
    """The share of a node's rows that have the positive class, and the probability that any cut-off is applied to."""
    if positive is None:
        return []
    found = []
    label = printable(tree.classes.item(positive))
    if node.rows and node.summary.by_class.knows_class_rows:
        found.append(say("support.rate", label=label, rate=percent(node.class_rows.item(positive) / node.rows)))
    if tree.cutoff is not None:
        probability = predictor_of(tree).probabilities[node.number, positive]
        found.append(say("support.probability", label=label, p=f"{probability:.3g}"))
    return found


def cutoff_notes(tree: Tree) -> list[str]:
    if tree.cutoff is None:
        return []
    return [say("note.cutoff", label=class_names(tree)[tree.class_named(None)], cutoff=f"{tree.cutoff:.4g}")]


def notes(tree: Tree) -> list[str]:
    """What someone who is handed only the predictions should know: any cut-off, and whether they are all the same."""
    leaves = tree.root.leaves()
    found = cutoff_notes(tree)
    if len({leaf.summary.prediction for leaf in leaves}) == 1:
        found.append(say("note.constant", label=prediction_text(tree, leaves[0])))
        if len(tree.classes) == 2:
            positive = tree.class_named(None)
            shares = predictor_of(tree).probabilities[[leaf.number for leaf in leaves], positive]
            span = {"least": f"{shares.min():.3g}", "greatest": f"{shares.max():.3g}"}
            key = "note.try_cutoff" if np.ptp(shares) else "note.one_probability"
            found.append(say(key, label=printable(tree.classes.item(positive)), **span))
    return found
