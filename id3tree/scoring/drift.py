"""Whether a tree's leaves still hold on new rows: their shares, their rates or means, and the ranges of the columns."""

from collections.abc import Iterator
from math import nan
from typing import Any

import numpy as np

from .._support.arrays import Array
from .._support.language import say
from .._support.notices import listing
from .._support.text import printable, sentence
from ..export.records import Records, measured
from ..inputs.target import known_targets
from ..inputs.times import time_text
from ..predict import predictor_of
from ..split_arrays import branches_of
from ..tree import Node, Tree
from .estimates import CHANCE, Estimate
from .fitted import group_effect, weights_of_new_rows, worth_of_new_rows
from .formulas import variance

_MANY_OUTSIDE = 0.05  # of the new rows
_FAR_OUTSIDE = 10  # times the width of the training range


def compare(
    table: Records, tree: Tree, then: dict[Node, Estimate], X: Any, y: Any, sample_weight: Any, positive: int | None
) -> list[str]:
    """Add to the table of leaves each one's figures on the new rows. Return notes on the columns that have changed."""
    gaps: list[str] = []
    source, positions, matrix = predictor_of(tree).values(X, gaps)
    if not source.n_rows:
        raise ValueError("there are no new rows to compare with the training rows")
    columns = dict(zip(positions, matrix))
    figure = "mean" if tree.is_regression else "rate"
    actual, is_known = None, np.ones(source.n_rows, bool)
    if y is not None:
        actual, is_known = known_targets(y, source.n_rows, tree.classes, "new")
    given = weights_of_new_rows(sample_weight, is_known)
    weights = np.ones(source.n_rows) if given is None else given
    all_rows = worth_of_new_rows(tree, tree.root, given, source.n_rows) * group_effect(tree, tree.root)

    # Each leaf is a test of its own, so each gets a part of the chance of a false alarm (Bonferroni's rule).
    chance = CHANCE / (len(table) * (1 if y is None else 2))
    records = {record.leaf: record for record in table}
    for leaf, rows, parts in _sent_down(tree, columns, source.n_rows):
        record = records[leaf.number]
        record["new_rows"] = float(parts.sum())
        record["new_share"] = float(parts @ weights[rows] / weights.sum())
        moved = ["share"] if _share_moved(tree, leaf, record.share, record.new_share, all_rows, chance) else []
        if actual is not None:
            counts = is_known[rows] & (weights[rows] > 0)
            rows, parts = rows[counts], parts[counts]
            n = worth_of_new_rows(tree, leaf, None if given is None else given[rows], len(rows)) * _mean_or_0(parts)
            values = (
                actual[rows] if tree.is_regression else actual[rows] == (leaf.label if positive is None else positive)
            )
            now = _estimate(values, parts * weights[rows], n, then[leaf])
            record[f"new_{figure}"] = now.value
            record["new_low"], record["new_high"] = now.interval()
            if tree.knows_impurity and now.differs_from(then[leaf], chance):
                moved.append(figure)
        record["moved"] = " and ".join(moved)
    numbers = [record.leaf for record in table if record.moved]
    table.notes.append(f"Leaves that moved by more than chance explains: {listing(numbers, 20) or 'none'}.")
    return [*map(sentence, gaps), *_outside_range(tree, columns)]


def _mean_or_0(parts: Array) -> float:
    return float(parts.mean()) if len(parts) else 0.0


def _share_moved(tree: Tree, leaf: Node, then: float, now: float, n_new: float, chance: float) -> bool:
    """A group's rows tend to go to one leaf together, so here each group counts as one row."""
    n_then, rows_per_group = tree.root.rows, 1.0
    if tree.evidence is not None:
        n_then = tree.evidence.item(0, 0)
        rows_per_group = tree.evidence.item(leaf.number, 1)
    return Estimate(now, n_new / rows_per_group).differs_from(Estimate(then, n_then / rows_per_group), chance)


def _estimate(values: Array, weights: Array, n: float, then: Estimate) -> Estimate:
    """A few new rows of a skewed target often lack its large values, so they get at least the training variance."""
    if not len(values):
        return Estimate(nan, 0, then.variance)
    own_variance = None if then.variance is None else max(variance(values, weights), then.variance)
    never_negative = then.never_negative and bool(values.min() >= 0)
    return Estimate(float(np.average(values, weights=weights)), n, own_variance, never_negative=never_negative)


def _sent_down(tree: Tree, columns: dict[int, Array], n_rows: int) -> Iterator[tuple[Node, Array, Array]]:
    """Each leaf, its new rows, and how much of each is there.

    ID3 and C4.5 share a training row with a missing value among the branches. So do we, to compare like with like.
    """
    stack = [(tree.root, np.arange(n_rows), np.ones(n_rows))]
    while stack:
        node, rows, parts = stack.pop()
        if not node.split:
            yield node, rows, parts
            continue
        values = columns[node.split.column][rows]
        branches = branches_of(node.split, values)
        is_shared = np.zeros(len(rows), bool)
        if not tree.learns_missing and tree.features[node.split.column].lacks_codes:
            is_shared = np.isnan(values) & (parts >= tree.smallest_to_share)
        for branch, child in enumerate(node.branches):
            here = parts * np.where(is_shared, child.weight / node.weight, branches == branch)
            stack.append((child, rows[here > 0], here[here > 0]))


def _outside_range(tree: Tree, columns: dict[int, Array]) -> Iterator[str]:
    """A few rows just outside are to be expected. Many of them, or one far outside, suggest new units or a new era."""
    for at, column in columns.items():
        feature = tree.features[at]
        values = column[~np.isnan(column)]
        if feature.span is None or not len(values):
            continue
        least, greatest = feature.span
        beyond = np.maximum(least - values, values - greatest)
        n_outside = np.count_nonzero(beyond > 0)
        outside = Estimate(n_outside / len(values), len(values))
        by_chance = Estimate(min(2 / tree.root.rows, 1), tree.root.rows)  # as a training row was the least or greatest
        are_many = outside.value > max(_MANY_OUTSIDE, by_chance.value) and outside.differs_from(by_chance, CHANCE)
        if are_many or beyond.max() > _FAR_OUTSIDE * (greatest - least) > 0:
            ends = [least, greatest, values.min(), values.max()]
            texts = [time_text(end, feature.time) if feature.time else measured(end) for end in ends]
            yield say(
                "test_rows.outside",
                name=printable(feature.name),
                n=f"{n_outside:,}",
                total=f"{len(values):,}",
                **dict(zip(("least", "greatest", "low", "high"), texts)),
            )
