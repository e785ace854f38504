"""The table of leaves: who is in each, how risky it is, and whether that still holds on new rows."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from math import expm1, hypot, isclose, nan, sqrt
from statistics import NormalDist
from typing import Any

import numpy as np

from .._support.arrays import Array
from .._support.notices import listing
from .._support.numbers import amount, counted, percent
from .._support.text import printable
from ..export.phrases import mean_text
from ..export.records import Record, Records, measured
from ..export.rules import rules_of
from ..inputs.target import known_targets
from ..inputs.times import time_text
from ..predict import predictor_of
from ..split_arrays import branches_of
from ..tree import Node, Tree

_CHANCE = 0.05  # that an interval misses the truth; also that anything is pointed out when nothing has changed
_MANY_OUTSIDE = 0.05  # of the new rows
_FAR_OUTSIDE = 10  # times the width of the training range


@dataclass
class _Estimate:
    """A rate or a mean, from so many rows."""

    total: float  # the positive rows, or the sum of the numbers
    rows: float
    squared_error: float | None = None  # only for a mean

    @property
    def value(self) -> float:
        return self.total / self.rows if self.rows else nan

    def interval(self, chance: float = _CHANCE, slack: float = 0.0) -> tuple[float, float]:
        """Wilson's interval for a rate, with `slack` more rows either way; or Student's for a mean."""
        n = self.rows
        z = NormalDist().inv_cdf(1 - chance / 2)
        if self.squared_error is None and n:
            return _wilson(max(self.total - slack, 0), n, -z), _wilson(min(self.total + slack, n), n, z)
        if self.squared_error is None or n < 2:
            return nan, nan
        t = sqrt((n - 1) * expm1((z * (8 * n - 5) / (8 * n - 7)) ** 2 / (n - 1)))  # Wallace's approximation
        reach = t * sqrt(self.squared_error / (n - 1) / n)
        return self.value - reach, self.value + reach

    def differs_from(self, other: "_Estimate", chance: float) -> bool:
        """Newcombe's test: whether they are further apart than their two intervals reach towards each other.

        Counts move in whole steps, so half a row of slack keeps a single odd row from raising an alarm.
        """
        lower, upper = sorted([self, other], key=lambda estimate: estimate.value)
        reach = hypot(lower.interval(chance, 0.5)[1] - lower.value, upper.value - upper.interval(chance, 0.5)[0])
        return upper.value - lower.value > reach and not isclose(upper.value, lower.value, rel_tol=1e-13)


def _wilson(positives: float, n: float, z: float) -> float:
    bound = (positives + z * z / 2 + z * sqrt(max(positives * (n - positives), 0) / n + z * z / 4)) / (n + z * z)
    return min(max(round(bound, 12), 0.0), 1.0)


def leaf_table(tree: Tree, X: Any = None, y: Any = None, positive: Any = None) -> Records:
    """See `Model.leaf_table`. With more than two classes and none named, a leaf's rate is that of its own class."""
    if X is None and y is not None:
        raise ValueError("leaf_table was given labels, but not their rows")
    has_positive = positive is not None or tree.positive is not None or len(tree.classes) == 2
    at = tree.class_named(positive) if has_positive else None
    figure = "mean" if tree.is_regression else "rate"
    rules = {rule.leaf: rule.premise() for rule in rules_of(tree)}
    then = {leaf: _in_training(tree, leaf, at) for leaf in rules}
    table = Records()
    predictor = predictor_of(tree)
    rows_so_far = total_so_far = 0.0
    for leaf in sorted(rules, key=lambda leaf: (-then[leaf].value if leaf.rows else np.inf, -leaf.rows)):
        rows_so_far = rows_so_far + leaf.rows
        total_so_far = total_so_far + then[leaf].total
        record = Record(leaf=leaf.number, rule=rules[leaf], prediction=predictor.predictions.item(leaf.number))
        record |= _figures("", figure, then[leaf], tree.root.rows) | {"running_share": rows_so_far / tree.root.rows}
        if at is not None:
            record["probability"] = predictor.probabilities.item(leaf.number, at)  # what a cut-off is compared with
            record["running_positives"] = total_so_far / (tree.root.class_rows.item(at) or nan)
        table.append(record)
    if X is not None:
        _compare(table, tree, then, X, y, at)
    of = printable(tree.target_name) if tree.is_regression else "the class that each predicts"
    of = of if at is None else printable(tree.classes.item(at))
    table.title = f"Leaves by {figure} of {of}, with its 95% interval"
    written = partial(mean_text, tree=tree) if tree.is_regression else percent
    printed: dict[str, Any] = {"leaf": str, "rows": amount, "share": percent}
    printed |= dict.fromkeys([figure, "low", "high"], written)
    if X is None:  # beside new rows there is no room for these
        printed |= {"running_share": percent, "running_positives": percent, "probability": "{:.3f}".format}
    printed |= {"new_rows": amount, "new_share": percent, f"new_{figure}": written, "moved": str}
    printed |= {"prediction": written if tree.is_regression else printable, "rule": printable}
    table.printed = {name: write for name, write in printed.items() if name in table[0]}
    return table


def _in_training(tree: Tree, leaf: Node, positive: int | None) -> _Estimate:
    if tree.is_regression:
        return _Estimate(leaf.mean * leaf.rows, leaf.rows, leaf.summary.by_number.variance * leaf.rows)
    return _Estimate(leaf.class_rows.item(leaf.label if positive is None else positive), leaf.rows)


def _figures(prefix: str, figure: str, estimate: _Estimate, all_rows: float) -> dict[str, Any]:
    low, high = estimate.interval()
    rows = int(estimate.rows) if estimate.rows % 1 == 0 else estimate.rows
    figures = {"rows": rows, "share": rows / all_rows, figure: estimate.value, "low": low, "high": high}
    return {prefix + name: value for name, value in figures.items()}


def _compare(table: Records, tree: Tree, then: dict[Node, _Estimate], X: Any, y: Any, positive: int | None) -> None:
    """Add each leaf's figures on the new rows, and notes on what has moved."""
    source, positions, matrix = predictor_of(tree).values(X)
    if not source.n_rows:
        raise ValueError("there are no new rows to compare with the training rows")
    columns = dict(zip(positions, matrix))
    figure = "mean" if tree.is_regression else "rate"
    targets = None if y is None else known_targets(y, source.n_rows, tree.classes, "new")
    # Each leaf is a test of its own, so each gets a part of the chance of a false alarm (Bonferroni's rule).
    chance = _CHANCE / (len(table) * (1 if y is None else 2))
    records = {record.leaf: record for record in table}
    for leaf, rows, parts in _sent_down(tree, columns, source.n_rows):
        record = records[leaf.number]
        share = _Estimate(float(parts.sum()), source.n_rows)
        moved = ["share"] if share.differs_from(_Estimate(leaf.rows, tree.root.rows), chance) else []
        if targets:
            actual = targets[0][rows]
            parts = parts * targets[1][rows]  # a row with no label counts for nothing
            if tree.is_regression:
                now = _Estimate(float(parts @ actual), float(parts.sum()))
                now.squared_error = float(parts @ (actual - now.value) ** 2)
            else:
                now = _Estimate(float(parts @ (actual == (leaf.label if positive is None else positive))), parts.sum())
            record |= _figures("new_", figure, now, source.n_rows)
            if now.differs_from(then[leaf], chance):
                moved.append(figure)
        record |= {"new_rows": share.total, "new_share": share.value, "moved": " and ".join(moved)}
    numbers = [record.leaf for record in table if record.moved]
    table.notes.append(f"Leaves that moved by more than chance explains: {listing(numbers, 20) or 'none'}.")
    table.notes += _outside_range(tree, columns)


def _sent_down(tree: Tree, columns: dict[int, Array], n_rows: int) -> Iterator[tuple[Node, Array, Array]]:
    """Each leaf, its new rows, and how much of each is there.

    ID3 and C4.5 share a training row with a missing value among the branches. So do we, to compare like with like.
    """
    stack = [(tree.root, np.arange(n_rows), np.ones(n_rows))]
    while stack:
        node, rows, parts = stack.pop()
        if not (split := node.split):
            yield node, rows, parts
            continue
        values = columns[split.column][rows]
        branches = branches_of(split, values)
        shared = np.zeros(len(rows), bool)
        if not tree.learns_missing and tree.features[split.column].lacks_codes:
            shared = np.isnan(values) & (parts >= tree.smallest_to_share)
        for branch, child in enumerate(node.branches):
            here = parts * np.where(shared, child.weight / node.weight, branches == branch)
            stack.append((child, rows[here > 0], here[here > 0]))


def _outside_range(tree: Tree, columns: dict[int, Array]) -> Iterator[str]:
    """A few rows just outside are to be expected. Many of them, or one far outside, suggest new units or a new era."""
    for at, values in columns.items():
        feature = tree.features[at]
        values = values[~np.isnan(values)]
        if feature.span is None or not len(values):
            continue
        least, greatest = feature.span
        beyond = np.maximum(least - values, values - greatest)
        outside = _Estimate(int(np.sum(beyond > 0)), len(values))
        by_chance = _Estimate(2, tree.root.rows)  # as often as a training row was the least or the greatest
        are_many = outside.value > max(_MANY_OUTSIDE, by_chance.value) and outside.differs_from(by_chance, _CHANCE)
        if are_many or beyond.max() > _FAR_OUTSIDE * (greatest - least) > 0:
            ends = [least, greatest, values.min(), values.max()]
            texts = [time_text(end, feature.time) if feature.time else measured(end) for end in ends]
            yield (
                f"{printable(feature.name)} is outside its training range ({texts[0]} to {texts[1]}) "
                f"in {counted(outside.total, 'new row')} of {len(values):,}: it now runs from {texts[2]} to {texts[3]}."
            )
