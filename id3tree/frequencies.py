"""A table of frequencies has one row for each kind of case, and a weight that counts the cases.

Its rows cannot be held out whole. If "women in first class who survived" is held out, a tree learns only of those who
died, and gets every one of them wrong. So the cases are dealt into folds, as if each had a row of its own.
"""

from dataclasses import replace

import numpy as np

from ._support.notices import notice
from .inputs.table import Table

_MOST_CASES = 2_000_000


def as_cases(table: Table) -> Table:
    """A table of frequencies with a row for each case. Any other table stays as it is."""
    if not holds_frequencies(table):
        return table
    assert table.weights is not None
    if table.weights.sum() > _MOST_CASES:
        notice(
            f"the weights count over {_MOST_CASES:,} cases, so each row is held out whole, and the scores will be "
            "too low: divide the counts by 10 or more, and round them"
        )
        return table
    rows = np.arange(len(table.y)).repeat(np.rint(table.weights).astype(np.intp))
    codes = table.codes.take(rows, axis=1)
    return replace(
        table,
        codes=codes,
        y=table.y[rows],
        weights=None,
        weights_are_counts=True,
        source_rows=table.rows_in_source[rows],
    )


def holds_frequencies(table: Table) -> bool:
    """No two rows are the same, but most have a twin that differs only in its class, and most kinds have most classes.

    A survey's weights may be whole numbers too, but there a row is one person, who must not be on both sides of a fold.
    If many of its rows had twins, some would also share their class.
    """
    if table.weights is None or (table.weights % 1).any():
        return False
    if table.groups is not None or not len(table.classes):
        return False
    used = [at for at, feature in enumerate(table.features) if not feature.identifier]
    kind = np.zeros(len(table.y), np.int64)  # rows that agree in every column so far have the same number
    for at in used:
        _, kind, sizes = np.unique(kind * (len(table.y) + 1) + table.codes[at], return_inverse=True, return_counts=True)
        if 2 * np.count_nonzero(sizes[kind] > 1) < len(kind):
            return False
    n_cells = (kind.max() + 1) * len(table.classes)
    return bool(2 * len(kind) > n_cells) and len(np.unique(kind * len(table.classes) + table.y)) == len(kind)
