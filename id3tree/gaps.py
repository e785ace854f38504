"""Whether new rows lack a column's values far more often than the training rows did.

A missing value takes the default branch. So if a broken export has blanked a column, the predictions are poor, and
nothing in them shows it.
"""

from math import exp2, log2

import numpy as np

from ._support.language import say
from ._support.notices import keyed
from ._support.numbers import percent
from .inputs.columns import MISSING
from .inputs.table import Table
from .tree import Node, Tree

_CHANCE = 0.001  # of a false alarm in one batch of rows; it is small because a model predicts many batches
_LEAST_ODDS_RATIO = 2  # "far more often" means that the odds of a gap have at least doubled,
_LEAST_RISE = 0.05  # and that the share of gaps has risen by this much


def missing_shares(table: Table, tree: Tree) -> dict[int, float]:
    """For each column that the tree tests and that has gaps, the share of the table's rows that have no value."""
    shares = {}
    for at in tree.tested_columns():
        feature = table.features[at]
        if feature.has_missing:
            code = feature.code_of.get(None, MISSING)
            shares[at] = int(np.count_nonzero(table.codes[at] == code)) / len(table.y)
    return shares


def gap_notices(tree: Tree, tested: list[int], n_missing: dict[int, int], n_rows: int) -> list[str]:
    """`n_missing` has the gaps that some new rows have in each column. Only those that the tree has `tested` matter."""
    notices = []
    for at in tested:
        n = n_missing.get(at, 0)
        if n < 2:  # one gap is no pattern
            continue
        feature = tree.features[at]
        then = _share_in_training(tree, at)
        now = n / n_rows
        if now == 1 and then == 0:
            notices.append(_message("input.all_missing", column=feature.name))
        elif _is_far_above(now, then) and _chance_of(tree, now, n_rows, then) < _CHANCE / len(tested):
            key = "gaps.far_more" if at in tree.missing_shares or then == 0 else "gaps.far_more_than_bound"
            notices.append(_message(key, column=feature.name, n=n, total=n_rows, now=percent(now), then=percent(then)))
    return notices


def _message(key: str, **values: object) -> str:
    return keyed(key, say(key, **values), **values)


def _is_far_above(now: float, then: float) -> bool:
    if now == 1:
        return then < 1
    return now - then >= _LEAST_RISE and now * (1 - then) >= _LEAST_ODDS_RATIO * then * (1 - now)


def _chance_of(tree: Tree, now: float, n_rows: int, then: float) -> float:
    """A cautious figure for the chance that two samples of the same rows differ so much: the G-test.

    Take the gaps as the class, and split all the rows into old and new. Luck gives n rows a gain of g bits with a
    chance of about 2^(−n g) at most. A group's rows tend to lack values together, so each group counts as one row.
    """
    n_then = tree.root.rows
    n_both = n_then + n_rows
    both = (then * n_then + now * n_rows) / n_both
    total_gain = n_both * _entropy(both) - n_then * _entropy(then) - n_rows * _entropy(now)
    rows_per_group: float = 1.0 if tree.evidence is None else tree.evidence.item(0, 1)
    return exp2(-total_gain / rows_per_group)


def _entropy(share: float) -> float:
    """Of two classes. For a single figure, NumPy would take longer than predicting a few rows does."""
    return -sum(p * log2(p) for p in (share, 1 - share) if p > 0)


def _share_in_training(tree: Tree, column: int) -> float:
    """Older model files and imported trees do not record it. For those, it is the most that their nodes allow."""
    if not (tree.features[column].has_missing or tree.is_imported):
        return 0.0
    if column in tree.missing_shares:
        return tree.missing_shares[column]
    known = max(_least_known(tree, node) for node in tree.nodes if node.split and node.split.column == column)
    return max(1 - known / tree.root.rows, 0.0)


def _least_known(tree: Tree, node: Node) -> float:
    """The fewest of a node's training rows that can have had a value for its split."""
    split = node.split
    assert split is not None
    if tree.learns_missing:  # the rows without one all took the same branch
        code = tree.features[split.column].code_of.get(None, np.nan)
        return node.rows - node.branches[split.branch(code)].rows
    if tree.is_regression or tree.is_weighted:
        return 0.0
    # The gain was multiplied by the share of rows that had a value, and before that it was at most log₂ of the classes.
    return node.rows * split.gain / log2(max(len(tree.classes), 2))
