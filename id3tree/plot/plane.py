"""Decision regions: what a tree predicts everywhere in the plane of two features."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from .._support.arrays import Array
from .._support.language import say, speaking
from .._support.wording import counted, joined
from ..export.diagram.labels import OTHER, class_colours, tint
from ..export.phrases import value_text
from ..inputs.columns import MISSING
from ..inputs.features import Feature
from ..inputs.frame import to_source
from ..inputs.matching import find_columns, read_feature, reader
from ..inputs.target import class_positions, to_labels
from ..model import Model
from ..predict import leaves_of
from ..tree import Tree
from .canvas import axes, feature_position, label_axes, legend, mark_ticks, places, short_name

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_CATEGORIES, _MOST_STEPS, _MOST_POINTS, _MOST_HELD_NAMED = 30, 20, 5000, 4
_MOST_CELLS = 400  # along an axis; finer ones could not be seen
_MARGIN = 0.05  # beyond the least and the greatest value, as a share of the range
_JITTER = 0.3  # rows of one category or step are scattered this far, so that they do not hide each other
_MARKERS = "os^Dv<>PXp"  # so that classes differ in more than colour


@dataclass
class Column:
    """A feature, and its values as prediction reads them: numbers, seconds or codes, with NaN for missing or new."""

    feature: Feature
    values: Array

    def __post_init__(self) -> None:
        self.known: Array = np.sort(self.values[np.isfinite(self.values)])

    @property
    def has_steps(self) -> bool:
        """Categories, or a few whole numbers that many rows share, such as grades."""
        if self.feature.categories or self.feature.time:
            return bool(self.feature.categories)
        return not np.any(self.known % 1) and bool(np.ptp(self.known) < min(_MOST_STEPS, len(self.known) / 10))

    def typical(self) -> float:
        """A value that some row has, so that a date is a whole day and a count is a whole number."""
        if not len(known := self.known):
            return np.nan
        return float(np.bincount(known.astype(int)).argmax() if self.feature.categories else known[len(known) // 2])

    def edges(self, thresholds: list[float]) -> Array:
        """Its axis, cut into cells that no split divides. A category's cell is its code ± 0.5."""
        name, n, advice = self.feature.name, len(self.feature.categories or ()), "choose other columns with features="
        if n > _MOST_CATEGORIES:
            raise ValueError(f"{name!r} has {n:,} categories, and an axis can show {_MOST_CATEGORIES}; {advice}")
        if n:
            return np.arange(n + 1) - 0.5
        if not len(self.known):
            raise ValueError(f"no row has a value of {name!r} to draw; {advice}")
        least, greatest = self.known[[0, -1]].tolist()
        extent = (greatest - least) or (1 if self.feature.time else abs(least)) or 1
        margin = 0.5 if self.has_steps else _MARGIN * extent
        low, high = least - margin, greatest + margin
        edges = np.unique(np.clip([low, *thresholds, high], low, high))
        return edges if len(edges) <= _MOST_CELLS else np.linspace(low, high, _MOST_CELLS)


def regions(
    model: Model,
    X: Any,
    y: Any = None,
    features: Sequence[Any] | None = None,
    *,
    ax: "Axes | None" = None,
    lang: str | None = None,
) -> "Axes":
    """Shade each leaf of a fitted model in its class's colour and, given y, draw the rows on top.

    features: the names or positions of the two to show. By default, the root's and the most important other. Any
        other that the tree uses is held at its median or commonest value in X.
    """
    if not isinstance(model, Model):
        raise TypeError("regions takes a fitted model first: regions(ID3Classifier().fit(X, y), X, y)")
    tree = model.tree_
    shown = _most_important(tree) if features is None else _named(tree, features)
    splits = [node.split for node in tree.nodes if node.split]
    columns = _read(tree, X, sorted({*shown, *(split.column for split in splits)}))
    held = {at: column.typical() for at, column in columns.items() if at not in shown}
    edges = {at: columns[at].edges([split.threshold or 0 for split in splits if split.column == at]) for at in shown}
    across, up = (columns[at] for at in shown)

    is_own_figure, ax = ax is None, axes(ax, 4.4)
    with speaking(lang):
        _shade(ax, tree, edges, held)
        notes = [_held_note(tree, held)] if held else []
        if y is not None:
            notes += _scatter(ax, tree, [across, up], class_positions(to_labels(y, len(up.values)), tree.classes))
        mark_ticks(ax.xaxis, across.feature, across.has_steps)
        mark_ticks(ax.yaxis, up.feature, up.has_steps)
        label_axes(ax, short_name(across.feature.name), short_name(up.feature.name), notes)
        _class_legend(ax, tree, beside=is_own_figure)
    return ax


def _most_important(tree: Tree) -> list[int]:
    """In the order of the table's columns."""
    usable = [at for at, feature in enumerate(tree.features) if not feature.identifier]
    if len(usable) < 2:
        raise ValueError(f"decision regions need a model with two features or more, and this has {len(usable)}")
    importance = tree.importances()
    if tree.root.split:
        importance[tree.root.split.column] = np.inf  # holding it still would hide all but one of the root's branches
    usable.sort(key=lambda at: (len(tree.features[at].categories or ()) > _MOST_CATEGORIES, -importance[at]))
    return sorted(usable[:2])


def _named(tree: Tree, wanted: Sequence[Any]) -> list[int]:
    shown = [] if isinstance(wanted, str) else [feature_position(tree.features, name) for name in wanted]
    if len(shown) != 2 or shown[0] == shown[1] or any(tree.features[at].identifier for at in shown):
        raise ValueError(f"features must name two columns that are different and are not identifiers, not {wanted!r}")
    return shown


def _read(tree: Tree, X: Any, wanted: list[int]) -> dict[int, Column]:
    source, columns = to_source(X), {}
    for at, position in zip(wanted, find_columns(X, source, tree.features, tree.named, wanted, "the tree")):
        feature = tree.features[at]
        columns[at] = Column(feature, read_feature(feature, source, position, reader(feature)).astype(float))
    return columns


def _shade(ax: "Axes", tree: Tree, edges: dict[int, Array], held: dict[int, float]) -> None:
    """Predict the middle of each cell, and draw a white line wherever two neighbours are in different leaves."""
    from matplotlib.colors import to_rgba_array

    middles = np.meshgrid(*((each[:-1] + each[1:]) / 2 for each in edges.values()))
    rows = np.zeros((middles[0].size, len(tree.features)))
    for at, values in [*held.items(), *zip(edges, map(np.ravel, middles))]:
        rows[:, at] = values
    leaves = leaves_of(tree, rows).reshape(middles[0].shape)

    xs, ys = (places(tree.features[at], each) for at, each in edges.items())
    tints = to_rgba_array([tint(colour, 0.3) for colour in class_colours(tree)])
    ax.pcolormesh(xs, ys, tints[[node.label for node in tree.nodes]][leaves])
    style: dict[str, Any] = {"colors": "white", "linewidths": min(1.0, 10 / np.sqrt(tree.n_leaves)), "zorder": 1}
    up, across = np.diff(leaves, axis=1).nonzero()
    ax.vlines(xs[across + 1], ys[up], ys[up + 1], **style)
    up, across = np.diff(leaves, axis=0).nonzero()
    ax.hlines(ys[up + 1], xs[across], xs[across + 1], **style)
    ax.set(xlim=xs[[0, -1]], ylim=ys[[0, -1]])


def _scatter(ax: "Axes", tree: Tree, columns: list[Column], classes: Array) -> list[str]:
    """Draw the rows, and return a note on any that are left out."""
    random, notes = np.random.RandomState(0), []
    points = np.array([places(column.feature, column.values) for column in columns])
    rows = (np.isfinite(points).all(axis=0) & (classes != MISSING)).nonzero()[0]
    if len(rows) < len(classes):
        notes.append(say("plot.not_drawn", rows=counted(len(classes) - len(rows), "row")))
    if len(rows) > _MOST_POINTS:
        notes.append(say("plot.sample", n=f"{_MOST_POINTS:,}", rows=counted(len(rows), "row")))
        rows = random.choice(rows, _MOST_POINTS, replace=False)
    jitter = [random.uniform(-_JITTER, _JITTER, len(rows)) * column.has_steps for column in columns]
    points, classes = points[:, rows] + jitter, classes[rows]
    colours, size = class_colours(tree), float(np.clip(300 / np.sqrt(len(rows) + 1), 4, 45))
    style: dict[str, Any] = {"s": size, "edgecolors": "#333333", "linewidths": size / 80}
    counts = np.bincount(classes)
    for label in (-counts).argsort(kind="stable")[: np.count_nonzero(counts)].tolist():  # the rarest go on top
        across, up = points[:, classes == label]
        ax.scatter(across, up, color=colours[label], marker=_MARKERS[label % len(_MARKERS)], **style)
    return notes


def _held_note(tree: Tree, held: dict[int, float]) -> str:
    importance, settings = tree.importances(), []
    for at in sorted(held, key=lambda at: -importance[at])[:_MOST_HELD_NAMED]:
        feature, value, text = tree.features[at], held[at], None
        if not np.isnan(value):
            text = feature.categories[int(value)] if feature.categories else value_text(feature, value)
        settings.append(f"{short_name(feature.name)} = {short_name(text)}")
    if len(held) > len(settings):
        settings.append(say("plot.more", n=len(held) - len(settings)))
    return say("plot.held", settings=joined(settings))


def _class_legend(ax: "Axes", tree: Tree, beside: bool) -> None:
    from matplotlib.lines import Line2D

    entries, colours = [], class_colours(tree)
    for at, (label, colour) in enumerate(zip(tree.classes.tolist(), colours)):
        if colour != OTHER:
            marker = Line2D([], [], color=colour, marker=_MARKERS[at % len(_MARKERS)], linestyle="")
            entries.append((marker, short_name(label)))
    if n_others := colours.count(OTHER):
        entries.append((Line2D([], [], color=OTHER, marker="o", linestyle=""), say("plot.more", n=n_others)))
    placing: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (1, 1), "frameon": False} if beside else {}
    legend(ax, entries, short_name(tree.target_name), labelspacing=0.2, **placing)
