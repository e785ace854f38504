"""How the rows at a split are spread over its feature. They are counted as rows, never by weight."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from ..._support.arrays import Array
from ..._support.language import say
from ..._support.wording import amount, printable
from ...growth.partition import rows_at_nodes
from ...growth.rows import Rows, root_rows
from ...growth.settings import Settings
from ...inputs.columns import MISSING
from ...inputs.features import Feature
from ...inputs.table import Table
from ...inputs.target import class_positions, to_labels
from ...predict.predictor import predictor_of
from ...tree import CategorySplit, Node, Split, Tree
from ..phrases import value_text
from . import charts
from .histogram import histogram
from .labels import line


@dataclass
class Distribution:
    """The three arrays have an element for each row that has a value."""

    values: Array
    classes: Array
    parts: Array  # how much of the row is at this node
    unknown: float  # the rows with no value
    class_rows: Array  # (classes,): all the rows, with a value or not

    @classmethod
    def of(cls, rows: Rows, split: Split) -> "Distribution":
        batch = rows.alone()
        values = batch.table.column(split.column, batch.row)
        known, parts = np.isfinite(values), np.ones(len(values)) if batch.part is None else batch.part
        classes = batch.table.y[batch.row[known]]
        return cls(values[known], classes, parts[known], float(parts[~known].sum()), rows.summary.by_class.class_rows)

    def chart(
        self, split: Split, feature: Feature, colours: list[str], remark: Callable[[Array], str] | None = None
    ) -> list[str]:
        """Parts of a label. `remark` words one category's rows of each class, to go after its bar."""
        if isinstance(split, CategorySplit):
            chart = self._value_bars(split, colours, remark)
        else:
            written = partial(_axis_texts, feature)
            chart = histogram(self.values, self.classes, self.parts, split.threshold, colours, written)
        return [chart, line(say("diagram.no_value", n=amount(self.unknown)), 9)] if self.unknown else [chart]

    def _value_bars(self, split: CategorySplit, colours: list[str], remark: Callable[[Array], str] | None) -> str:
        """Values that share a branch are next to each other."""
        codes, value = np.unique(self.values.astype(int), return_inverse=True)
        cells = np.bincount(value * len(colours) + self.classes, self.parts, len(codes) * len(colours))
        branches = np.array([split.branch(code) for code in codes.tolist()])
        order = branches.argsort(kind="stable")
        counts: Array = cells.reshape(len(codes), -1)[order]
        names = [printable(split.categories[code]) for code in codes[order]]
        return charts.value_bars(names, branches[order], counts, colours, list(map(remark, counts)) if remark else None)


def distributions(root: Node, rows: Rows, origins: Collection[int]) -> dict[Node, Distribution]:
    """Send the root's rows down as training did, through the splits whose `origin` is given."""
    opened = {node: node.split for node in root.subtree() if node.split and node.origin in origins}
    found = rows_at_nodes(root, rows, opened)
    return {node: Distribution.of(found[node], split) for node, split in opened.items() if node in found}


def _axis_texts(feature: Feature, numbers: list[float]) -> list[str]:
    """Rounded, unless that would make two alike. Times lose their parts of a second."""
    rounded = [float(np.floor(number)) if feature.time else _rounded(number) for number in numbers]
    can_round = len(set(rounded)) == len(numbers) and np.isfinite(rounded).all()
    return [value_text(feature, number) for number in (rounded if can_round else numbers)]


def _rounded(number: float) -> float:
    """To four digits, but with all those before the point."""
    return float(f"{number:.0f}" if abs(number) >= 1000 else f"{number:.4g}")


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
    if tree.costs is None and root.summary.by_class.knows_class_rows and root.class_rows is not root.counts:
        weights = (root.counts / np.maximum(root.class_rows, 1))[classes[rows]]
    return root_rows(table, Settings(smallest_to_share=tree.smallest_to_share), [(rows, weights)])[0]
