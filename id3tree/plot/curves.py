"""Plots of scores: the gains at the root, and how well a tree does at each size."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from .._support.arrays import Array
from .._support.language import say, speaking
from .._support.messages import listing
from .._support.wording import counted
from ..builder import step
from ..classifiers import ID3Classifier
from ..estimator import TreeClassifier
from ..evaluation.folds import deal
from ..export.diagram.boxes import impurity_name
from ..export.phrases import cut_text
from ..export.standings import ranked
from ..growth.rows import Rows
from ..growth.scheduler import run
from ..information import TIE
from ..inputs.frame import Name
from ..measures.ranking import rank_features
from ..pruning.cost_complexity import pruning_path, weakest_links
from ..search.trials import trials
from ..training import Training, Validation
from ..tree import Node, ThresholdSplit, Tree
from .canvas import BLUE, ORANGE, as_typed, axes, feature_position, label_axes, legend, mark_ticks, places, short_name

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_BARS = 25
_MOST_LINEAR = 20  # more leaves than this go on a logarithmic axis, since the best tree is usually among the smallest


def gains(
    model: Any = None,
    X: Any = None,
    y: Any = None,
    *,
    feature: Name | None = None,
    ax: "Axes | None" = None,
    lang: str | None = None,
    **ranking: Any,
) -> "Axes":
    """A bar for each feature or, given a numeric `feature`, the gain of every threshold on it.

    `gains(X, y)` shows `rank_features`, whose options it takes, with a mark at what each would gain by chance.
    `gains(model, X, y)` shows what that classifier compares at the root. A fitted model needs no X and y for bars.
    """
    if model is not None and not isinstance(model, TreeClassifier):
        model, X, y = None, model, y if X is None else X
    if model is not None and ranking:
        raise TypeError(f"a model has its own options, so gains does not take {listing(ranking)} with one")
    if X is None and (model is None or feature is not None):
        raise TypeError("gains needs the table: gains(X, y), or gains(model, X, y)")
    with speaking(lang):
        if feature is not None:
            return _thresholds(ax, (model or ID3Classifier(**ranking)).prepare(X, y).root_rows(), feature)
        if model is None:
            rows = rank_features(X, y, **ranking)
            scores = [(r.feature, (r.gain_ratio or 0.0) if rows.criterion == "gain_ratio" else r.gain) for r in rows]
            return _bars(ax, scores, rows.criterion, [row.chance for row in rows])
        if X is None:
            return _candidate_bars(ax, (model.tree_.grown or model.tree_).root, model.tree_.criterion)
        training = model.prepare(X, y)
        ((root, _),) = run([step(training.root_rows(), training.settings)])
        return _candidate_bars(ax, root, training.settings.criterion)


def _candidate_bars(ax: "Axes | None", root: Node, criterion: str) -> "Axes":
    """Those that below-average gain puts out of the running for the best ratio come last, and are pale."""
    candidates = ranked(root)
    # The compact tree adds a constant to the split information. Any candidate in the running shows how much.
    offset = next((c.gain / c.merit - c.split_information for c in candidates if c.merit and c.split_information), 0.0)
    scores = [(c.feature, c.merit or c.gain / max((c.split_information or 0) + offset, TIE)) for c in candidates]
    ax = _bars(ax, scores, "tempered" if offset > 1e-6 else criterion, [])
    if out := [bar for bar, candidate in zip(ax.containers[-1], candidates) if candidate.merit is None]:
        for bar in out:
            bar.set_alpha(0.3)
        legend(ax, [(out[0], say("plot.below_average"))])
    return ax


def _score_name(criterion: str) -> str:
    if criterion in ("information_gain", "gain_ratio", "tempered"):
        return say(f"plot_score.{criterion}")
    return say("diagram.fall_in", impurity=impurity_name(criterion))


def _bars(ax: "Axes | None", scores: list[tuple[Name, float]], criterion: str, chance: list[float]) -> "Axes":
    if not scores:
        raise ValueError("there are no gains to plot: no feature was scored at the root")
    names, lengths = zip(*scores[:_MOST_BARS])
    ax, chance = axes(ax, 1.3 + 0.3 * len(names)), chance[:_MOST_BARS]
    ax.barh(range(len(names)), lengths, color="#56B4E9")
    ends = np.maximum(lengths, chance or 0)
    for place, (length, end) in enumerate(zip(lengths, ends)):
        ax.annotate(f"{length:.3f}", (end, place), (5, 0), textcoords="offset points", va="center", fontsize="small")
    ax.set_yticks(range(len(names)), list(map(short_name, names)), **as_typed())
    ax.set(xlim=(0, 1.15 * ends.max() or 1), ylim=(len(names) - 0.4, -0.6))
    notes = [say("plot.best_features", n=len(names), total=f"{len(scores):,}")] if len(scores) > len(names) else []
    label_axes(ax, _score_name(criterion), "", notes)
    if chance:
        (marks,) = ax.plot(chance, range(len(names)), "|", color="black", markersize=13, markeredgewidth=2)
        legend(ax, [(marks, say("plot.chance"))])
    return ax


def _thresholds(ax: "Axes | None", rows: Rows, name: Name) -> "Axes":
    table, criterion = rows.batch.table, rows.batch.settings.criterion
    column = feature_position(table.features, name)
    feature, tried = table.features[column], next((trial.thresholds for trial in trials(rows, [column])), None)
    best = tried and tried.split(tried.best)
    if not tried or not isinstance(best, ThresholdSplit):
        raise ValueError(f"{feature.name!r} has no thresholds to try: that takes different numbers, dates or times")
    ax, values = axes(ax, 3.2), places(feature, table.values[column].astype(float))
    # The gain is the same anywhere between two neighbouring values.
    ax.plot(values[[*tried.lower, tried.upper[-1]]], [*tried.gains, tried.gains[-1]], BLUE, drawstyle="steps-post")
    (mark,) = ax.plot(places(feature, np.array([best.threshold])), [best.gain], "o", color=ORANGE)
    ax.update_datalim([(values[0], 0), (values[0], 1.25 * best.gain)])  # room for the legend
    ax.autoscale_view()
    mark_ticks(ax.xaxis, feature)
    criterion = "information_gain" if criterion == "gain_ratio" else criterion  # a threshold is picked by its gain
    label_axes(ax, short_name(feature.name), _score_name(criterion))
    words = say("plot.best_threshold", gain=f"{best.gain:.3f}", threshold=cut_text(best, feature))
    legend(ax, [(mark, words)], loc="upper right", frameon=False)
    return ax


def pruning_curve(
    model: TreeClassifier,
    X: Any,
    y: Any,
    folds: int = 10,
    *,
    test: tuple[Any, Any] | None = None,
    ax: "Axes | None" = None,
    lang: str | None = None,
) -> "Axes":
    """Grow an unpruned copy of the model, and plot the accuracy of each subtree that weakest-link pruning leaves.

    The unseen rows are `test=(X, y)`, or else those of cross-validation. If the model is fitted, its size is marked.
    """
    if not isinstance(model, TreeClassifier):
        raise TypeError("pruning_curve takes a model first, one of id3tree's: pruning_curve(ID3Classifier(), X, y)")
    unpruned = model.unfitted_copy().set_params(pruning=None, ccp_alpha=0.0, max_leaf_nodes=None)
    whole = unpruned.prepare(X, y)
    trainings = [replace(whole, validation=test)] if test else _folds(unpruned, whole, folds)
    tree, *others = unpruned.grow([whole, *trainings])
    path = pruning_path(tree.root)
    alphas, sizes = path.ccp_alphas, path.n_leaves
    # Each subtree is best over a range of alphas. As Breiman does, let the geometric middle of the range stand for it.
    alphas = np.append(np.sqrt(alphas[:-1] * alphas[1:]), np.inf)
    if sizes[0] < tree.n_leaves:  # even an alpha of 0 cuts the splits that mend no error
        alphas, sizes = np.append(-np.inf, alphas), np.append(tree.n_leaves, sizes)
    own = _accuracies(tree, replace(whole, held_out=(whole.rows, None)).validation_on(tree), alphas)
    held = [training.validation_on(other) for training, other in zip(trainings, others)]
    each = [_accuracies(other, rows, alphas) for other, rows in zip(others, held)]
    unseen = np.average(each, axis=0, weights=[rows.weights.sum() for rows in held])

    ax = axes(ax)
    with speaking(lang):
        unseen_name = say("plot.cross_validated", n=folds) if test is None else say("plot.test_rows")
        _draw(ax, sizes, own, unseen, unseen_name, model.get_n_leaves() if "tree_" in vars(model) else None)
    return ax


def _folds(model: TreeClassifier, whole: Training, folds: int) -> list[Training]:
    fold_of, trainings = deal(whole.table.y, folds), []
    for held in (fold_of == fold for fold in range(folds)):
        weights = None if whole.weights is None else whole.weights[~held]
        trainings.append(model.prepare_rows(whole.table, whole.rows[~held], weights))
        trainings[-1].held_out = whole.rows[held], None
    return trainings


def _accuracies(tree: Tree, rows: Validation, alphas: Array) -> Array:
    """At each alpha, the errors are those of the root as a leaf, less what each split that is still there saves."""
    errors, links = rows.errors(tree), {link.origin: link.alpha for link in weakest_links(tree.root)}
    cut_at, saved = np.full(len(errors), np.inf), np.zeros(len(errors))
    for node, parent in zip(tree.nodes, tree.parents):
        cut_at[node.number] = min(links.get(node.origin, np.inf), cut_at[parent.number])  # it goes when its parent does
        if node.split:
            saved[node.number] = errors[node.number] - sum(errors[child] for child in node.children)
    order = cut_at.argsort()
    lost = np.append(0, saved[order].cumsum())[cut_at[order].searchsorted(alphas + TIE, "right")]
    accuracies: Array = 1 - (errors[0] - saved.sum() + lost) / rows.weights.sum()
    return accuracies


def _draw(ax: "Axes", sizes: Array, own: Array, unseen: Array, unseen_name: str, model_size: int | None) -> None:
    from matplotlib import ticker

    best = len(unseen) - 1 - int((unseen[::-1] >= unseen.max() - TIE).argmax())  # the smallest of any that tie
    best_name = say("plot.best_size", leaves=counted(sizes.item(best), "leaf"), accuracy=f"{unseen[best]:.1%}")
    entries = [
        (ax.plot(sizes, own, "o-", color=ORANGE, markersize=3)[0], say("plot.training_rows")),
        (ax.plot(sizes, unseen, "s-", color=BLUE, markersize=3)[0], unseen_name),
        (ax.plot(sizes[best], unseen[best], "o", color="black", markersize=11, fillstyle="none")[0], best_name),
    ]
    if model_size:
        name = say("plot.model_size", leaves=counted(model_size, "leaf"))
        entries.append((ax.axvline(model_size, color="dimgrey", linestyle=":"), name))
    ax.xaxis.set_major_locator(ticker.MaxNLocator(integer=True, min_n_ticks=1))
    if sizes[0] > _MOST_LINEAR:
        ax.set_xscale("log")
        ax.xaxis.set_major_formatter("{x:,.0f}")
    ax.yaxis.set_major_formatter(ticker.PercentFormatter(1))
    ax.grid(axis="y", alpha=0.3)
    label_axes(ax, say("plot.leaves"), say("plot.accuracy"))
    legend(ax, entries)
