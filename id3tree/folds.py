"""The one dealer of folds, for `evaluate`, for the table of sizes and for pruning.

The rows are shuffled, sorted by their target, and dealt like cards, so that the folds are alike. Where rows come in
groups, such as a patient's visits, a card is a whole group. The shuffle goes by what the rows hold, so the order of the
table's rows and columns does not matter.
"""

import numpy as np

from ._support.arrays import Array, changes, places_in_runs
from .inputs.columns import MISSING
from .inputs.table import Table

N_FOLDS = 10
_SCRAMBLER = np.uint64(0x9E3779B97F4A7C15)  # 2⁶⁴ over the golden ratio: multiplying by it mixes a number's bits well


def deal(table: Table, rows: Array, n_folds: int = N_FOLDS, seed: int = 0) -> Array:
    """The fold of each of these rows. With fewer cards than folds, the last folds get none."""
    return places_in_deck(table, rows, seed) % n_folds


def places_in_deck(table: Table, rows: Array, seed: int = 0) -> Array:
    """Each row's place in the shuffled and sorted deck, from 0. The rows of a group share one place."""
    y = _ranks(table.y[rows])
    places = _places_of_rows(table, rows, y, seed)
    if table.groups is None:
        return places

    codes = table.groups.codes[rows]
    group = _ranks(np.where(codes == MISSING, codes.max() + 1 + places, codes))  # a row with no group is one of its own
    mean_target = np.bincount(group, y) / np.bincount(group)
    shuffle = _scrambled(_scrambled(np.arange(len(mean_target))) + _seeded(seed))
    return np.asarray(np.lexsort((shuffle, mean_target)).argsort()[group])


def _places_of_rows(table: Table, rows: Array, y: Array, seed: int) -> Array:
    fingerprint, tie_breaker = _fingerprints(table, rows, y)
    if seed:
        fingerprint = _scrambled(fingerprint + _seeded(seed))
    weights = np.ones(len(rows)) if table.weights is None else table.weights[rows]
    order = np.lexsort((weights, tie_breaker, fingerprint, y))

    # Equal rows now lie side by side. Dealt so, every fold would hold its exact share of them, and test rows would
    # mirror training rows as no new rows do. So send each repeat of a row to a place of its own.
    is_first = changes(fingerprint[order]) | changes(y[order])
    if not is_first.all():
        repeat = places_in_runs(np.diff(is_first.nonzero()[0], append=len(order)))
        scattered = _scrambled(fingerprint[order] + _scrambled(repeat))
        order = order[np.lexsort((np.where(repeat > 0, scattered, fingerprint[order]), y[order]))]
    return order.argsort()


def _fingerprints(table: Table, rows: Array, y: Array) -> tuple[Array, Array]:
    """For each row, a number that is as good as random, and depends only on the row's values.

    The first does not depend on the order of the columns. The second does, and serves only to break its rare ties.
    """
    in_any_order = np.zeros(len(rows), np.uint64)
    in_column_order = np.zeros(len(rows), np.uint64)
    for column in table.varying_columns(rows):  # any other should change no score
        # The codes in use become 1, 2, 3, ..., so that a fold is shuffled as it would be if it were a table of its own.
        codes = table.codes[column].take(rows) - MISSING
        codes = np.cumsum(np.append(0, np.bincount(codes)[1:] > 0))[codes]
        # Identify the column by its contents, so that the order of the columns does not matter.
        of_column = _scrambled(codes * len(rows) + y).sum()
        in_any_order += _scrambled(codes.astype(np.uint64) + of_column)
        in_column_order = _scrambled(in_column_order + codes.astype(np.uint64))
    return in_any_order, in_column_order


def _ranks(values: Array) -> Array:
    return np.unique(values, return_inverse=True)[1]


def _seeded(seed: int) -> Array:
    return _scrambled(np.array([seed % 2**63]))


def _scrambled(numbers: Array) -> Array:
    bits = numbers.astype(np.uint64) * _SCRAMBLER
    scrambled: Array = (bits ^ (bits >> 29)) * _SCRAMBLER
    return scrambled ^ (scrambled >> 32)
