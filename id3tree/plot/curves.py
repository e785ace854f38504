"""Plots of how well a tree does on unseen rows: by its size, and by its number of training rows."""

from typing import TYPE_CHECKING, Any

import numpy as np

from .._support.arrays import Array
from .._support.language import say, speaking
from .._support.numbers import counted
from ..evaluation.sizes import size_table
from ..inputs.weights import labelled_rows
from .canvas import BLUE, ORANGE, axes, label_axes, legend, weight_notes
from .learning import learning_scores

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_MARKED = 40
_LOG_TICKS = (1, 2, 5, 10, 20, 50, 100, 300, 1000, 10_000, 100_000)
_MOST_LINEAR = 20  # more leaves than this go on a logarithmic axis, since the best tree is usually among the smallest


def pruning_curve(
    model: Any, X: Any, y: Any, folds: Any = 10, *, ax: "Axes | None" = None, lang: str | None = None, **how: Any
) -> "Axes":
    """Draw `size_table`, whose options it takes, such as `sample_weight` and `test`. A fitted model's size is marked.

    The Axes has the accuracy or R² of each size. For classes, a panel under it has the loss that picks the size.
    """
    table = size_table(model, X, y, folds, **how)
    columns = {}
    for name in table[0]:
        columns[name] = np.array([size[name] for size in table])
    leaves = columns["leaves"]
    picked = columns["chosen"].argmax()
    score = "r2" if "r2" in columns else "accuracy"
    ax = axes(ax, 4.0 if score == "r2" else 5.6)
    marker = 3 if len(leaves) <= _MOST_MARKED else 0
    panels = {score: ax}
    if score != "r2":
        panels["loss"] = _panel_under(ax)
    with speaking(lang):
        is_test_unweighted = how.get("test") and labelled_rows(how["test"], "test")[2] is None
        notes = weight_notes(
            how.get("sample_weight"), "plot.weighted_training" if is_test_unweighted else "plot.weighted"
        )
        for name, panel in panels.items():
            unseen = columns[name]
            panel.plot(leaves, columns[f"training_{name}"], "o-", color=ORANGE, markersize=marker)
            panel.plot(leaves, unseen, "s-", color=BLUE, markersize=marker)
            _band(panel, leaves, unseen, columns[f"{name}_se"])
            panel.plot(leaves[picked], unseen[picked], "o", color="black", markersize=11, fillstyle="none")
            measure = table.measure if name == "loss" else name
            if panel is [*panels.values()][-1]:
                _label(panel, say("plot.leaves"), measure, notes)
            else:
                _label(panel, "", measure, [])
        names = [say("plot.training_rows"), say("plot.test_rows" if how.get("test") else "plot.cross_validated")]
        names.append(say("plot.picked_size", leaves=counted(leaves.item(picked), "leaf")))
        if "tree_" in vars(model):
            ax.axvline(model.get_n_leaves(), color="dimgrey", linestyle=":")
            names.append(say("plot.model_size", leaves=counted(model.get_n_leaves(), "leaf")))
        legend(ax, list(zip(ax.lines[-len(names) :], names)))
    if leaves[-1] > _MOST_LINEAR:
        ax.set_xscale("log")
        ticks = [n for n in _LOG_TICKS if n <= leaves[-1]]
        ax.set_xticks(ticks, [f"{n:,}" for n in ticks])
    return ax


def learning_curve(
    model: Any,
    X: Any,
    y: Any,
    folds: Any = 10,
    *,
    repeats: int | None = None,
    ax: "Axes | None" = None,
    lang: str | None = None,
    **how: Any,
) -> "Axes":
    """Draw the accuracy or R² on unseen rows against the number of training rows, with a band of one standard error.

    Each fold trains on larger and larger random samples of its rows. The folds are those of `evaluate`, with its
    `seed`, `sample_weight`, `group_by` and `order_by`.
    repeats: how many cross-validations to average. By default enough to make 2,000 predictions, but at most 10.
    """
    curve = learning_scores(model, X, y, folds, repeats, **how)
    ax = axes(ax)
    ax.plot(curve.sizes, curve.scores, "s-", color=BLUE, markersize=4)
    with speaking(lang):
        notes = [say("plot.mean_of_trees", trees=f"{curve.n_trees:,}")] if curve.n_trees > 1 else []
        if curve.standard_errors is not None:
            _band(ax, curve.sizes, curve.scores, curve.standard_errors)
            notes.append(say("plot.band"))
        notes += weight_notes(how.get("sample_weight"))
        _label(ax, say("plot.n_training_rows"), f"unseen_{curve.measure}", notes)
    return ax


def _band(ax: "Axes", across: Array, scores: Array, errors: Array) -> None:
    ax.fill_between(across, scores - errors, scores + errors, color=BLUE, alpha=0.15, linewidth=0)


def _panel_under(ax: "Axes") -> "Axes":
    """The two share the place that `ax` had. Both are on the figure's grid, so its layout leaves room for labels."""
    left, bottom, right, top = ax.get_position().extents
    place = ax.get_subplotspec() or ax.figure.add_gridspec(left=left, bottom=bottom, right=right, top=top)[0]
    grid = place.subgridspec(2, 1, height_ratios=(10, 7), hspace=0.06)
    ax.set_subplotspec(grid[0])
    ax.tick_params(labelbottom=False)
    return ax.figure.add_subplot(grid[1], sharex=ax)


def _label(ax: "Axes", count: str, score: str, notes: list[str]) -> None:
    from matplotlib import ticker

    ax.xaxis.set_major_locator(ticker.MaxNLocator(integer=True, min_n_ticks=1))
    if score.endswith("accuracy"):
        ax.yaxis.set_major_formatter(ticker.PercentFormatter(1))
    ax.grid(axis="y", alpha=0.3)
    label_axes(ax, count, say(f"plot_score.{score}"), notes)
