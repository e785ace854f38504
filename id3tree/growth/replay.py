"""Send rows down a finished tree as training did, to find the rows at its nodes."""

from collections.abc import Container
from dataclasses import replace
from typing import Any

import numpy as np

from ..inputs.columns import MISSING
from ..inputs.table import Table
from ..inputs.target import class_positions, to_labels
from ..predict.predictor import predictor_of
from ..tree import Node, Tree
from .partition import partition
from .rows import Rows, root_rows
from .rules import Rules
from .scheduler import each, run


def rows_at_nodes(root: Node, rows: Rows, opened: Container[Node] | None = None) -> dict[Node, Rows]:
    """The rows at the root, and on the branches of each split that is `opened`: by default, of all."""
    found: dict[Node, Rows] = {}
    run([_follow(root, rows, opened, found)])
    return found


async def _follow(node: Node, rows: Rows, opened: Container[Node] | None, found: dict[Node, Rows]) -> None:
    found[node] = rows
    if node.split and (opened is None or node in opened):
        subsets = await partition(rows, node.split)
        await each([_follow(child, subset, opened, found) for child, subset in zip(node.branches, subsets)])


def rows_like_training(tree: Tree, X: Any, y: Any) -> Rows:
    """The rows of any table, read as a fitted tree reads them and weighted by class as its own were.

    They can be partitioned, but not searched: only the tree's own columns are read, and numbers are not ranked.
    """
    predictor = predictor_of(tree)
    matrix = predictor.values(X)[2]
    classes = class_positions(to_labels(y, matrix.shape[1]), tree.classes)
    codes = np.full((len(tree.features), len(classes)), MISSING, np.int32)
    values: list[Any] = [feature.categories or () for feature in tree.features]
    for column, read in zip(predictor.router.used, matrix):
        known = np.isfinite(read).nonzero()[0]
        if tree.features[column].categories is None:
            codes[column, known], values[column] = known, read
        else:
            codes[column, known] = read[known]
    table = Table(
        [replace(feature, has_missing=True) for feature in tree.features], codes, values, tree.classes, classes, None
    )
    table.has_missing = True
    rows, root, weights = (classes != MISSING).nonzero()[0], tree.root, None
    if tree.costs is None and root.class_rows is not None and root.class_rows is not root.counts:
        weights = (root.counts / np.maximum(root.class_rows, 1))[classes[rows]]
    return root_rows(table, Rules(smallest_to_share=tree.smallest_to_share), [(rows, weights)])[0]
