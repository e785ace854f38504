"""Plots of the gains at the root: a bar for each feature, or a curve over one feature's thresholds."""

from typing import TYPE_CHECKING, Any

import numpy as np

from .._support.language import say, speaking
from .._support.notices import listing
from ..builder import step
from ..estimator import TreeLearner
from ..export.diagram.scores import impurity_name, weights_title
from ..export.phrases import cut_text
from ..export.standings import ranked
from ..growth.rows import Rows
from ..growth.scheduler import run
from ..information import TIE
from ..inputs.frame import Name
from ..learners import ID3Classifier
from ..measures.ranking import rank_features
from ..search.trials import trials
from ..targets import Mean, Summary
from ..tree import Candidate, Node, ThresholdSplit
from .canvas import (
    BLUE,
    ORANGE,
    as_typed,
    axes,
    feature_position,
    label_axes,
    legend,
    mark_ticks,
    places,
    short_name,
    weight_notes,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_BARS = 25
_LEAST_OFFSET = 1e-6  # a smaller one is round-off


def gains(
    model: Any = None,
    X: Any = None,
    y: Any = None,
    *,
    feature: Name | None = None,
    sample_weight: Any = None,
    group_by: Any = None,
    ax: "Axes | None" = None,
    lang: str | None = None,
    **ranking: Any,
) -> "Axes":
    """A bar for each feature or, given a numeric `feature`, the gain of every threshold on it.

    `gains(X, y)` shows `rank_features`, whose options it takes, with a mark at what each would gain by chance.
    `gains(model, X, y)` shows what that learner compares at the root. A fitted model needs no X and y for bars.
    `sample_weight` and `group_by` are as in `fit`.
    """
    if model is not None and not isinstance(model, TreeLearner):
        # Called as gains(X, y), so each argument given by position belongs one place to the right.
        if X is not None:
            y = X
        X = model
        model = None
    if model is not None and ranking:
        raise TypeError(f"a model has its own options, so gains does not take {listing(ranking)} with one")
    if X is None and (model is None or feature is not None):
        raise TypeError("gains needs the table: gains(X, y), or gains(model, X, y)")
    with speaking(lang):
        notes = weight_notes(sample_weight)
        if feature is not None:
            learner = model or ID3Classifier(**ranking)
            return _thresholds(ax, learner.prepare(X, y, sample_weight, group_by=group_by).root_rows(), feature, notes)
        if model is None:
            rows = rank_features(X, y, sample_weight=sample_weight, group_by=group_by, **ranking)
            if rows.criterion == "gain_ratio":
                scores = [(row.feature, row.gain_ratio or 0.0) for row in rows]
            else:
                scores = [(row.feature, row.gain) for row in rows]
            return _bars(ax, scores, rows.criterion, [row.chance for row in rows], notes)
        if X is None:
            tree = model.tree_
            if tree.is_imported:
                raise ValueError("scikit-learn grew this tree and kept no scores of other features: use gains(X, y)")
            weights = weights_title(tree.sampling.weights_name)
            notes = [say("plot.weighted", weights=weights)] if tree.sampling.weights_are else []
            return _candidate_bars(ax, (tree.grown or tree).root, tree.criterion, notes)
        training = model.prepare(X, y, sample_weight, group_by=group_by)
        ((root, _, _),) = run([step(training.root_rows(), training.settings)])
        return _candidate_bars(ax, root, training.settings.criterion, notes)


def _candidate_bars(ax: "Axes | None", root: Node, criterion: str, notes: list[str]) -> "Axes":
    """A candidate with below-average gain cannot win on its ratio. Such candidates come last, and are pale."""
    candidates = ranked(root)
    offset = _ratio_offset(candidates)
    scores = []
    for candidate in candidates:
        divisor = max((candidate.split_information or 0) + offset, TIE)
        scores.append((candidate.feature, (candidate.merit or candidate.gain / divisor) / _unit(root.summary)))
    ax = _bars(ax, scores, "tempered" if offset > _LEAST_OFFSET else criterion, [], notes)
    out = [bar for bar, candidate in zip(ax.containers[-1], candidates) if candidate.merit is None]
    if out:
        for bar in out:
            bar.set_alpha(0.3)
        legend(ax, [(out[0], say("plot.below_average"))])
    return ax


def _ratio_offset(candidates: list[Candidate]) -> float:
    """The compact tree's merit is gain / (split information + offset). Solve that for the offset."""
    for candidate in candidates:
        if candidate.merit and candidate.split_information:
            return candidate.gain / candidate.merit - candidate.split_information
    return 0.0


def _unit(summary: Summary) -> float:
    """A fall in squared error is given as a share of the variance, as in a ranking and a diagram."""
    is_varied = isinstance(summary, Mean) and summary.loss > 0
    return summary.loss / summary.weight if is_varied else 1.0


def _score_name(criterion: str) -> str:
    if criterion in ("information_gain", "gain_ratio", "tempered", "squared_error"):
        return say(f"plot_score.{criterion}")
    return say("diagram.fall_in", impurity=impurity_name(criterion))


def _bars(
    ax: "Axes | None", scores: list[tuple[Name, float]], criterion: str, chance: list[float], notes: list[str]
) -> "Axes":
    if not scores:
        raise ValueError("there are no gains to plot: no feature was scored at the root")
    names, lengths = zip(*scores[:_MOST_BARS])
    ax = axes(ax, 1.3 + 0.3 * len(names))
    chance = chance[:_MOST_BARS]
    ax.barh(range(len(names)), lengths, color="#56B4E9")
    ends = np.maximum(lengths, chance or 0)
    for place, (length, end) in enumerate(zip(lengths, ends)):
        ax.annotate(f"{length:.3g}", (end, place), (5, 0), textcoords="offset points", va="center", fontsize="small")
    ax.set_yticks(range(len(names)), list(map(short_name, names)), **as_typed())
    ax.set(xlim=(0, 1.15 * ends.max() or 1), ylim=(len(names) - 0.4, -0.6))
    if len(scores) > len(names):
        notes = [say("plot.best_features", n=len(names), total=f"{len(scores):,}"), *notes]
    label_axes(ax, _score_name(criterion), "", notes)
    if chance:
        (marks,) = ax.plot(chance, range(len(names)), "|", color="black", markersize=13, markeredgewidth=2)
        legend(ax, [(marks, say("plot.chance"))])
    return ax


def _thresholds(ax: "Axes | None", rows: Rows, name: Name, notes: list[str]) -> "Axes":
    table = rows.batch.table
    criterion = rows.batch.settings.criterion
    column = feature_position(table.features, name)
    feature = table.features[column]
    tried = next((trial.thresholds for trial in trials(rows, [column])), None)
    best = tried.split(tried.best) if tried else None
    if not tried or not isinstance(best, ThresholdSplit):
        raise ValueError(f"{feature.name!r} has no thresholds to try: that takes different numbers, dates or times")
    ax = axes(ax, 3.2)
    values = places(feature, table.values[column].astype(float))
    # The gain is the same anywhere between two neighbouring values.
    ends = values.take([*tried.lower, tried.upper[-1]], mode="clip")  # a split on missing is past the last value
    unit = _unit(rows.summary)
    best_gain = best.gain / unit
    ax.plot(ends, np.append(tried.gains, tried.gains[-1]) / unit, BLUE, drawstyle="steps-post")
    best_place = np.minimum(places(feature, np.array([best.threshold])), ends[-1])
    (mark,) = ax.plot(best_place, [best_gain], "o", color=ORANGE)
    ax.update_datalim([(values[0], 0), (values[0], 1.25 * best_gain)])  # room for the legend
    ax.autoscale_view()
    mark_ticks(ax.xaxis, feature)
    criterion = "information_gain" if criterion == "gain_ratio" else criterion  # a threshold is picked by its gain
    label_axes(ax, short_name(feature.name), _score_name(criterion), notes)
    key = "plot.best_on_missing" if best.is_on_missing else "plot.best_threshold"
    words = say(key, gain=f"{best_gain:.3g}", threshold="" if best.is_on_missing else cut_text(best, feature))
    legend(ax, [(mark, words)], loc="upper right", frameon=False)
    return ax
