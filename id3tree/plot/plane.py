"""Decision regions: what a tree predicts everywhere in the plane of two features, or along one."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from .._support.arrays import Array
from .._support.language import joined, say, speaking
from .._support.numbers import counted
from .._support.text import width
from ..export.diagram.colours import chosen_colours, class_colours, key_names, rgb, tint
from ..export.phrases import value_text
from ..inputs.coding import code_columns
from ..inputs.features import Feature
from ..inputs.matching import find_columns, read_feature, reader
from ..inputs.source import to_source
from ..inputs.target import known_targets
from ..inputs.weights import sample_weights
from ..model import Model
from ..predict import leaves_of, predictor_of
from ..tree import Tree
from .canvas import (
    BLUE,
    ORANGE,
    WIDE,
    as_typed,
    axes,
    feature_position,
    label_axes,
    legend,
    mark_ticks,
    places,
    short_name,
    tick_names,
    weight_notes,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis

_MOST_CATEGORIES = 30
_MOST_STEPS = 20
_MOST_POINTS = 5000
_MOST_HELD_NAMED = 4
_MOST_CELLS = 400  # along an axis; finer ones could not be seen
_MARGIN = 0.05  # the share of an axis that is added beyond the least and the greatest value
_STRIP = 0.15  # the share that is added for missing values
_ROWS_PER_STEP = 10  # whole numbers are drawn as steps only if there are more rows than this for each
_JITTER = 0.3  # rows of one category or step are scattered this far, so that they do not hide each other
_BESIDE = {"loc": "upper left", "bbox_to_anchor": (1, 1), "frameon": False}  # the legend, in a figure of our own
_KEY_DOT_AREA = 36  # in the legend, whatever the rows weigh
_NUMBERS = "YlGnBu"  # a scale of several hues, on which near values can be told apart
_LEAST_AREA = 0.15  # of a dot, beside that of a row of average weight. A smaller one could not be seen
_HIGH = 4.4  # inches
_INCHES_PER_NAME = 0.24  # along an axis of categories
_INCHES_PER_COLUMN = 0.08  # of such a name
_NAMES_THAT_FIT = 12
_MARKERS = "os^Dv<>PXp"  # so that classes differ in more than colour


class Column:
    """A feature's values as prediction reads them: numbers, seconds or codes, with NaN for missing or new."""

    def __init__(self, tree: Tree, X: Any, at: int) -> None:
        source = to_source(X)
        feature = tree.features[at]
        (position,) = find_columns(X, source, tree.features, tree.named, [at], "the tree")
        if feature.categories is not None and at not in tree.tested_columns():  # the model has not kept its values
            (feature,), _, _ = code_columns(to_source({"": source.data(position)}), [feature.name], slice(None), {0})
        self.feature = feature
        self.at = at
        self.n_categories = len(feature.categories or ())
        self.values = read_feature(feature, source, position, reader(feature)).astype(float)
        known = np.sort(self.values[np.isfinite(self.values)])
        self.known = known
        self.typical: Any = np.nan  # a value that some row has, so that a date is a whole day and a count is whole
        if len(known):
            self.typical = np.bincount(known.astype(int)).argmax() if self.n_categories else known[len(known) // 2]


class Cells(Column):
    """A column laid along an axis, in cells that no split divides. Missing values have a strip at its end."""

    def __init__(self, tree: Tree, X: Any, at: int) -> None:
        super().__init__(tree, X, at)
        feature = self.feature
        known = self.known
        n = self.n_categories
        advice = "choose others with features="
        if n > _MOST_CATEGORIES:
            raise ValueError(f"{feature.name!r} has {n:,} categories; an axis can show {_MOST_CATEGORIES}, so {advice}")
        if not len(known):
            raise ValueError(f"no row has a value of {feature.name!r} to draw; {advice}")
        are_whole = not feature.time and not np.any(known % 1)
        are_grades = are_whole and np.ptp(known) < min(_MOST_STEPS, len(known) / _ROWS_PER_STEP)
        self.has_steps = bool(n or are_grades)
        edges = np.arange(n + 1) - 0.5 if n else self._edges_at_thresholds(tree)
        self.middles = (edges[:-1] + edges[1:]) / 2
        self.edges = places(feature, edges)
        self.end = self.edges[-1]
        self.strip = _STRIP * np.ptp(self.edges) if np.isnan(self.values).any() else 0
        if self.strip:
            self.middles = np.append(self.middles, np.nan)
            self.edges = np.append(self.edges, self.end + self.strip)

    def _edges_at_thresholds(self, tree: Tree) -> Array:
        known = self.known
        span = np.ptp(known)
        if not span:  # every row has the same value, but the axis still needs a length
            span = 1 if self.feature.time or known[0] == 0 else abs(known[0])
        margin = 0.5 if self.has_steps else _MARGIN * span
        low = known[0] - margin
        high = known[-1] + margin
        cuts = [node.split.threshold or 0 for node in tree.nodes if node.split and node.split.column == self.at]
        edges: Array = np.unique(np.clip([low, *cuts, high], low, high))
        return edges if len(edges) <= _MOST_CELLS else np.linspace(low, high, _MOST_CELLS)

    def points(self, rows: Array, random: np.random.Generator) -> Array:
        """Where some rows go."""
        values = self.values[rows]
        jitter = random.uniform(-_JITTER, _JITTER, len(rows))
        in_strip = self.end + self.strip * (0.5 + jitter)
        return np.where(np.isnan(values), in_strip, places(self.feature, values) + jitter * self.has_steps)

    def mark(self, axis: "Axis") -> None:
        ax = axis.axes
        is_across = axis is axis.axes.xaxis
        ax.set(**{"xlim" if is_across else "ylim": self.edges[[0, -1]]})
        mark_ticks(axis, self.feature, self.has_steps)
        if self.strip:
            last = self.end - (0 if self.has_steps else self.strip / 2)  # a later tick would overlap "missing"
            axis.set_ticks([tick for tick in axis.get_majorticklocs() if self.edges[0] <= tick < last])
            axis.set_ticks([self.end + self.strip / 2], [say("condition.missing")], minor=True, **as_typed())
            draw_line = ax.axvline if is_across else ax.axhline
            draw_line(self.end, color="black", linewidth=0.8)


def regions(
    model: Model,
    X: Any,
    y: Any = None,
    features: Sequence[Any] | None = None,
    *,
    sample_weight: Any = None,
    colours: Mapping[Any, str] | None = None,
    ax: "Axes | None" = None,
    lang: str | None = None,
) -> "Axes":
    """Shade each leaf of a fitted model by what it predicts and, given y, draw the rows on top.

    features: the names or positions of the two to show. By default, the root's and the most important other. Any
        other that the tree uses is held at its median or commonest value in X. A regressor also takes one feature,
        and draws a step function over it.
    sample_weight: gives each row's dot its area.
    """
    if not isinstance(model, Model):
        raise TypeError("regions takes a fitted model first: regions(ID3Classifier().fit(X, y), X, y)")
    tree = model.tree_
    tested = tree.tested_columns()
    shown = _shown(tree, features)
    cells = [Cells(tree, X, at) for at in shown]
    chosen = chosen_colours(tree, colours)
    held = [Column(tree, X, at) for at in _by_importance(tree) if at in tested and at not in shown]
    middles = np.meshgrid(*(each.middles for each in cells))  # of the cells, each of which is predicted as a row
    rows = np.zeros((middles[0].size, len(tree.features)))
    rows[:, [column.at for column in held]] = [column.typical for column in held]
    rows[:, shown] = np.column_stack(list(map(np.ravel, middles)))
    leaves = leaves_of(tree, rows).reshape(middles[0].shape)

    is_own = ax is None
    ax = axes(ax, *_figure_size(cells))
    with speaking(lang):
        points, targets, areas, notes = _rows_to_draw(tree, cells, y, sample_weight)
        predicted = predictor_of(tree).answers
        size = float(np.clip(300 / np.sqrt(len(targets) + 1), 9, 45))
        dots: dict[str, Any] = {"s": size * areas, "edgecolors": "#333333", "linewidths": max(size / 80, 0.3)}
        if len(cells) == 1:
            step_ends = cells[0].edges.repeat(2)[1:-1]  # each cell's left edge, and then its right
            ax.plot(step_ends, predicted[leaves].repeat(2), color=ORANGE, linewidth=2.5)
            ax.scatter(points[0], targets, color=tint(BLUE, 0.5), **dots)
        elif tree.is_regression:
            mesh = _shade(ax, cells, leaves, predicted)
            on_scale = np.append(predicted[leaves], targets)  # rows spread much wider than the means of leaves
            mesh.set_clim(on_scale.min(), on_scale.max())
            ax.figure.colorbar(mesh, ax=ax).set_label(short_name(tree.target_name), **as_typed())
            ax.scatter(points[0], points[1], c=targets, cmap=mesh.cmap, norm=mesh.norm, **dots)
        else:
            from matplotlib.legend_handler import HandlerPathCollection

            palette = class_colours(tree, chosen=chosen)
            _shade(ax, cells, leaves, rgb(*(tint(colour, 0.3) for colour in palette))[predicted] / 255)
            handles = {}
            for label in (-tree.root.counts).argsort(kind="stable").tolist():  # the rarest go on top
                dots.update(
                    s=size * areas[targets == label], color=palette[label], marker=_MARKERS[label % len(_MARKERS)]
                )
                handles[palette[label]] = ax.scatter(*points[:, targets == label], **dots)
            names = key_names(list(map(short_name, tree.classes.tolist())), palette)
            entries = [(handles[colour], name) for colour, name in names.items()]
            placing = _BESIDE if is_own else {}
            one_size = dict.fromkeys(handles.values(), HandlerPathCollection(sizes=[_KEY_DOT_AREA]))
            legend(ax, entries, short_name(tree.target_name), labelspacing=0.2, handler_map=one_size, **placing)
        for each, axis in zip(cells, (ax.xaxis, ax.yaxis)):
            each.mark(axis)
        across = short_name(tree.features[shown[0]].name)
        up = short_name(tree.features[shown[1]].name if len(shown) == 2 else tree.target_name)
        label_axes(ax, across, up, _held_notes(held) + notes)
    return ax


def _figure_size(cells: list[Cells]) -> tuple[float, float]:
    """Its height and width. Categories need room along their axis, and their names need room beside it."""
    size = [WIDE, _HIGH]
    for at, each in enumerate(cells):
        names = tick_names(each.feature)
        size[at] += _INCHES_PER_NAME * max(len(names) - _NAMES_THAT_FIT, 0)
        size[1 - at] += _INCHES_PER_COLUMN * max(map(width, names), default=0)
    return size[1], size[0]


def _by_importance(tree: Tree) -> list[int]:
    """The root's feature is first, since holding it still would hide all but one of the root's branches."""
    importance = tree.importances()
    if tree.root.split:
        importance[tree.root.split.column] = np.inf
    return [at for at in (-importance).argsort(kind="stable").tolist() if not tree.features[at].identifier]


def _shown(tree: Tree, wanted: Sequence[Any] | None) -> list[int]:
    """The features that the user named; or else the most important, in the order of the table's columns."""
    if wanted is None:
        order = _by_importance(tree)
        n = 1 if tree.is_regression and len(tree.tested_columns()) < 2 else 2
        order.sort(key=lambda at: _is_hard_to_draw(tree.features[at]))
        shown = sorted(order[:n])
    else:
        names = [wanted] if isinstance(wanted, str) else wanted
        shown = [feature_position(tree.features, name) for name in names]
    is_usable = len(set(shown)) == len(shown) and not any(tree.features[at].identifier for at in shown)
    if not is_usable or len(shown) not in ((1, 2) if tree.is_regression else (2,)):
        raise ValueError("regions need two different features that are not identifiers, or for a regressor one")
    return shown


def _is_hard_to_draw(feature: Feature) -> bool:
    """It has too many categories, or the model has not kept them."""
    return feature.categories is not None and not 0 < len(feature.categories) <= _MOST_CATEGORIES


def _rows_to_draw(tree: Tree, cells: list[Cells], y: Any, sample_weight: Any) -> tuple[Array, Array, Array, list[str]]:
    """Their places, as (axes, rows); their targets; their weights over the mean weight; and any notes on them."""
    if y is None:
        return np.empty((len(cells), 0)), np.empty(0, int), np.empty(0), []
    targets, is_known = known_targets(y, len(cells[0].values), tree.classes, "plotted")
    rows = np.flatnonzero(is_known & (tree.is_regression | (targets >= 0)))
    random = np.random.default_rng(0)
    notes = weight_notes(sample_weight, "plot.weighted_dots")
    if len(rows) < len(targets):
        notes.append(say("plot.not_drawn", rows=counted(len(targets) - len(rows), "row")))
    if len(rows) > _MOST_POINTS:
        notes.append(say("plot.sample", n=f"{_MOST_POINTS:,}", rows=counted(len(rows), "row")))
        rows = random.choice(rows, _MOST_POINTS, replace=False)
    weights = sample_weights(sample_weight, len(targets))
    if weights is not None:  # so that no large dot hides a small one
        rows = rows[(-weights[rows]).argsort(kind="stable")]
    areas = np.ones(len(rows)) if weights is None else weights[rows] / weights.mean()
    areas = np.where(areas > 0, np.maximum(areas, _LEAST_AREA), 0)
    return np.array([each.points(rows, random) for each in cells]), targets[rows], areas, notes


def _shade(ax: "Axes", cells: list[Cells], leaves: Array, shades: Array) -> Any:
    """Each node has a number or a colour in `shades`. A white line runs between neighbours in different leaves."""
    xs, ys = (each.edges for each in cells)
    mesh = ax.pcolormesh(xs, ys, shades[leaves], cmap=_NUMBERS)
    style: dict[str, Any] = {"colors": "white", "linewidths": min(1.0, 10 / np.sqrt(len(shades))), "zorder": 1}
    up, across = np.diff(leaves, axis=1).nonzero()
    ax.vlines(xs[across + 1], ys[up], ys[up + 1], **style)
    up, across = np.diff(leaves, axis=0).nonzero()
    ax.hlines(ys[up + 1], xs[across], xs[across + 1], **style)
    return mesh


def _held_notes(held: list[Column]) -> list[str]:
    settings = []
    for column in held[:_MOST_HELD_NAMED]:
        feature = column.feature
        text = None
        value = column.typical
        if not np.isnan(value):
            text = feature.categories[int(value)] if feature.categories else value_text(feature, value)
        settings.append(f"{short_name(feature.name)} = {short_name(text)}")
    if len(held) > len(settings):
        settings.append(say("plot.more", n=len(held) - len(settings)))
    return [say("plot.held", settings=joined(settings))] if held else []
