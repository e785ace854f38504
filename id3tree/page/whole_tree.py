"""The whole of a fitted tree, for a reader who wants to know what it says, and not how it was grown."""

from collections.abc import Callable, Mapping
from functools import cache, partial
from math import isclose, isnan
from typing import Any, NamedTuple

from .._support.arrays import Array
from .._support.language import joined, say
from .._support.numbers import amount, counted, percent
from .._support.text import printable, shortened
from ..export.conditions import Condition, condition
from ..export.phrases import prediction_notes, with_commas
from ..export.records import Record
from ..export.rules import conditions_down_to
from ..scoring.leaves import LeafTable, leaf_figures
from ..tree import Node, Tree
from .assets import Json
from .charts import Images, charted_rows, paintings
from .page_tree import PageTree, with_unit

_WIDEST_CLASS = 24  # columns


class Column(NamedTuple):
    """Of the table of leaves."""

    heading: str
    sorts_by: str  # a field of a leaf's record
    text: Callable[[Record], str]


class Added(NamedTuple):
    """What a node's rule adds to its parent's. It takes the place of any earlier condition on the same feature."""

    place: int
    condition: Condition


class WholeTree(PageTree):
    def __init__(self, tree: Tree, positive: Any = None, colours: Mapping[Any, str] | None = None) -> None:
        super().__init__(tree, colours)
        self.positive = tree.positive_class(positive)
        self.label = None if self.positive is None else tree.classes.item(self.positive)
        self.leaves = leaf_figures(tree, positive=self.label)
        self.tested: LeafTable | None = None  # the same table, with the figures of some unseen rows
        self.added = _added_conditions(tree)
        self.charts: dict[Node, Json] = {}
        self.images = Images()
        self.chart_key = ""
        self._mean_text = cache(partial(with_commas, tree=tree))  # a leaf's number is written in several places

    def add_charts(self, X: Any, y: Any, sample_weight: Any) -> None:
        rows = charted_rows(self.tree, X, y, sample_weight)
        painted = paintings(self.tree, rows, self.positive, self.colours)
        self.charts = {node: self.images.chart(painting) for node, painting in painted.items()}
        if self.charts:
            kind = "means" if self.tree.is_regression else "classes" if self.positive is None else "rates"
            self.chart_key = say(f"whole_tree_charts.{kind}", label=self._subject)
        if not all(isclose(sample.parts.sum(), node.rows) for node, sample in rows.items()):
            self.chart_key += " " + say("whole_tree.other_rows")

    def data(self) -> Json:
        tree = self.tree
        columns = self._columns()
        nodes = [self.box(node) | self.routing(node) for node in tree.nodes]
        for number, (place, test) in self.added.items():
            nodes[number]["rule"] = place, _worded(test)
        for node, view, n_leaves in zip(tree.nodes, nodes, tree.leaves_under()):
            if node.split:
                view |= {"leaves": counted(n_leaves, "leaf"), "cells": self._cells_of_split(node)}
            if node in self.charts:
                view["chart"] = self.charts[node]
        tested = {record["leaf"]: record for record in self.tested or ()}
        records = [Record(tested.get(record["leaf"], {}) | record) for record in self.leaves]
        for record in records:
            nodes[record["leaf"]]["cells"] = [column.text(record) for column in columns]
        return self.legend() | {
            "nodes": nodes,
            "headings": [column.heading for column in columns],
            "orders": [self._order(records, column.sorts_by) for column in columns],
            # A leaf of a few rows may be high by luck. Going by the low end of the interval puts the sure ones first.
            "first_order": next((at for at, column in enumerate(columns) if column.sorts_by == "low"), 0),
            "images": list(self.images.numbers),
            "fields": self.fields(),
        }

    def notes(self) -> list[str]:
        """What the boxes show, and anything that would puzzle a reader."""
        tree = self.tree
        found = [say("whole_tree.training")]
        if tree.target_unit:
            found.append(say("whole_tree.unit", target=self._subject, unit=tree.target_unit))
        if tree.sampling.weights_are:
            found.append(say("whole_tree.weighted"))
            if tree.is_imported and not tree.is_regression:
                found.append(say("whole_tree.imported_weights"))
        if self.chart_key:
            found.append(self.chart_key)
        if tree.costs is not None or tree.sampling.class_weights is not None:
            found.append(say("whole_tree.class_weights"))
        return [*found, *prediction_notes(tree)]

    # The boxes.

    def counts(self, node: Node) -> Array:
        return self.tree.sample_counts(node) if node.summary.by_class.knows_class_rows else node.counts

    def conditions(self, node: Node) -> list[Condition]:
        """Whole numbers are named by their range, which the splits further up may narrow."""
        narrowed = [self.added[child.number].condition for child in node.branches]
        return [test if test.whole_numbers() else condition(self.tree, node, at) for at, test in enumerate(narrowed)]

    def edge(self, test: Condition, most: int | None = None) -> str:
        return test.plainly(most)

    def fields(self) -> list[Json]:
        """Those that are tested nearest the root come first, since most rows need only them."""
        order = list(dict.fromkeys(node.split.column for node in self.tree.nodes if node.split))
        return sorted(super().fields(), key=lambda field: order.index(field["column"]))

    def prediction(self, node: Node) -> str:
        return self._figure(node.summary.prediction) if self.tree.is_regression else self.classes[node.label]

    def box(self, node: Node) -> Json:
        box = self.split_box(node, self.conditions(node)) if node.split else self.leaf_box(node)
        box["rows"] = counted(node.rows, "row")
        is_a_number = self.tree.is_regression and not node.split  # its title is its figure
        if is_a_number or not (node.rows and self.tree.describes_rows):
            return box
        figure = self._figure(self._value(node))
        if self.tree.is_regression:
            return box | {"figure": say("page_mean.mean", mean=figure)}
        label = shortened(self.classes[node.label if self.positive is None else self.positive], _WIDEST_CLASS)
        return box | {"figure": say("whole_tree.rate", rate=figure, label=label)}

    def _value(self, node: Node) -> float:
        """Its mean; or its rate of the positive class, or else of its own."""
        if self.tree.is_regression:
            return node.mean
        counts = self.counts(node)
        return float(counts[node.label if self.positive is None else self.positive] / (counts.sum() or 1))

    def _figure(self, value: float) -> str:
        if isnan(value):
            return "–"
        return self._mean_text(value) if self.tree.is_regression else percent(value)

    @property
    def _subject(self) -> str:
        """What the rate or the mean is of."""
        name = self.tree.target_name if self.positive is None else self.classes[self.positive]
        return shortened(printable(name), _WIDEST_CLASS)

    # The table of leaves. The panel beside the tree gives the same figures for the node that is chosen.

    @property
    def has_probabilities(self) -> bool:
        """Whether the leaves' probabilities of the positive class are other than their rates."""
        tree = self.tree
        return self.positive is not None and (tree.probabilities is not None or tree.sampling.class_weights is not None)

    def _columns(self) -> list[Column]:
        tree = self.tree
        figure = "mean" if tree.is_regression else "rate"
        name = "right" if self.positive is None and not tree.is_regression else figure

        def column(key: str, field: str, write: Callable[[Any], str]) -> Column:
            return Column(say(f"leaf_column.{key}", label=self._subject), field, lambda leaf: write(leaf[field]))

        def between(key: str, low: str, high: str) -> Column:
            return Column(say(f"leaf_column.{key}"), low, lambda leaf: self._between(leaf[low], leaf[high]))

        columns = [
            Column(say("leaf_column.prediction"), "prediction", lambda leaf: self.prediction(tree.nodes[leaf.leaf])),
            column("rows", "rows", amount),
            column("share", "share", percent),
            column(name, figure, self._figure),
            between("interval", "low", "high"),
        ]
        if tree.is_regression:
            columns.append(between("range", "range_low", "range_high"))
        elif self.has_probabilities:
            columns.append(column("probability", "probability", "{:.3g}".format))
        if self.tested:
            columns += [column("new_rows", "new_rows", amount), column(f"new_{figure}", f"new_{figure}", self._figure)]
            columns.append(column("moved", "moved", _what_moved))
        known = self.leaves[0] | (self.tested[0] if self.tested else {})  # an imported tree lacks some figures
        return [column for column in columns if column.sorts_by in known]

    def _between(self, low: float, high: float) -> str:
        return "–" if isnan(low) else say("condition.from_to", least=self._figure(low), greatest=self._figure(high))

    def _cells_of_split(self, node: Node) -> list[str]:
        """The first few of a leaf's. A split predicts nothing, but its leaves' numbers have a range."""
        tree = self.tree
        prediction = self.classes[node.label] if self.positive is None and not tree.is_regression else ""
        if tree.is_regression:
            predictions = [leaf.summary.prediction for leaf in node.leaves()]
            prediction = self._between(min(predictions), max(predictions))
        share = percent(tree.sample_size(node) / tree.sample_size(tree.root))
        figure = self._figure(self._value(node)) if tree.describes_rows else ""
        return [prediction, amount(node.rows), share, figure]

    @staticmethod
    def _order(records: list[Record], field: str) -> list[int]:
        """The leaves, highest first. Those with no figure come last."""
        figures = {record["leaf"]: record[field] for record in records}
        known = [leaf for leaf, figure in figures.items() if figure == figure]
        unknown = [leaf for leaf, figure in figures.items() if figure != figure]
        return [*sorted(known, key=figures.__getitem__, reverse=True), *unknown]


def _what_moved(moved: str) -> str:
    return joined([say(f"leaf_moved.{figure}") for figure in moved.split(" and ")]) if moved else "–"


def _added_conditions(tree: Tree) -> dict[int, Added]:
    """For each node but the root. The page then need not hold every rule in full."""
    paths = conditions_down_to(tree)
    added = {}
    for number in range(1, len(paths)):
        above = paths[tree.parents[number].number]
        place = next(at for at, test in enumerate(paths[number]) if at == len(above) or test is not above[at])
        added[number] = Added(place, paths[number][place])
    return added


def _worded(test: Condition) -> str:
    """In full, and in the units of the user's own table."""
    name = with_unit(test.feature.name, test.feature.notation.unit)
    if test.whole_numbers():
        return say("whole_tree.is", name=name, value=test.plainly())
    if test.feature.categories is not None:
        return test.text()
    return test.text(name="{}").replace("<=", "≤").format(name)  # the name may hold a <= of its own
