"""The rows that reach each split of a picture, for its charts."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ..._support.arrays import Array
from ...growth.partition import rows_at_nodes
from ...growth.rows import root_rows
from ...growth.settings import Settings
from ...inputs.columns import MISSING
from ...inputs.table import Table
from ...inputs.target import known_targets
from ...inputs.weights import sample_weights
from ...predict import predictor_of
from ...tree import Node, Tree


class Sample(NamedTuple):
    """The rows at one split. Each array has an element for each row."""

    values: Array  # of the split's feature: a number, a category's code, or NaN if it is missing
    y: Array
    parts: Array  # how much of the row is here
    weights: Array  # that part, times the row's sample weight

    def where(self, wanted: Array) -> "Sample":
        return Sample(*(array[wanted] for array in self))

    def known(self) -> "Sample":
        """The rows that have a value."""
        return self.where(np.isfinite(self.values))


def samples(tree: Tree, X: Any, y: Any, sample_weight: Any, origins: Collection[int]) -> dict[Node, Sample]:
    """Send a table's rows down as training did, through the splits whose `origin` is given.

    They are read as the tree reads them, and weighted by class as its own were. That is enough to partition them.
    """
    table, is_known = _as_table(tree, X, y)
    y = table.y
    given = sample_weights(sample_weight, len(y))
    row_weights = np.ones(len(y)) if given is None else given
    rows = np.flatnonzero((is_known if tree.is_regression else y != MISSING) & (row_weights > 0))
    weights = None
    if not tree.learns_missing and tree.costs is None and tree.is_weighted:  # a missing value is shared by weight
        unweighted = tree.root.class_rows if given is None else tree.sample_counts(tree.root)
        class_weights = tree.root.counts / np.where(unweighted > 0, unweighted, 1)
        weights = class_weights[y[rows]] * row_weights[rows]
    (at_root,) = root_rows(
        table, Settings(learns_missing=tree.learns_missing, smallest_to_share=tree.smallest_to_share), [(rows, weights)]
    )

    opened = {node for node in tree.nodes if node.origin in origins}
    found = {}
    for node, here in rows_at_nodes(tree.root, at_root, opened).items():
        if node.split and node in opened and here.summary.rows:
            batch = here.alone()
            parts = np.ones(len(batch.row)) if batch.part is None else batch.part
            values = batch.table.column(node.split.column, batch.row)
            found[node] = Sample(values, y[batch.row], parts, parts * row_weights[batch.row])
    return found


def _as_table(tree: Tree, X: Any, y: Any) -> tuple[Table, Array]:
    """The columns that the tree tests, in its own codes; and whether each row has a target."""
    predictor = predictor_of(tree)
    source, _, matrix = predictor.values(X)
    y, is_known = known_targets(y, source.n_rows, tree.classes, "given")
    codes = np.full((len(tree.features), len(y)), MISSING, np.int32)
    values: list[Any] = [feature.categories or () for feature in tree.features]
    for column, read in zip(predictor.router.used, matrix):
        known = np.isfinite(read).nonzero()[0]
        if tree.features[column].categories is None:  # nothing is searched, so a row's number will do for its rank
            codes[column, known] = known
            values[column] = read
        else:
            codes[column, known] = read[known]
    features = [replace(feature, has_missing=True) for feature in tree.features]
    table = Table(features, codes, values, tree.classes, y, None)
    table.has_missing = True
    return table, is_known
