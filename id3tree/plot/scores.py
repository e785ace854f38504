"""The gains at the root: of every feature, or of every threshold on one."""

from typing import TYPE_CHECKING, Any

import numpy as np

from .._support.language import say, speaking
from .._support.messages import listing
from ..classifiers import ID3Classifier
from ..estimator import TreeClassifier
from ..export.phrases import cut_text
from ..growth.rows import Rows
from ..information import TIE
from ..inputs.frame import Name
from ..measures.ranking import rank_features
from ..search.trials import trials
from ..tree import Candidate, ThresholdSplit
from .canvas import BLUE, ORANGE, as_typed, axes, label_axes, legend, short_name
from .scales import feature_position, mark_ticks, places

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_BARS = 25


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
            return _thresholds(ax, _root_rows(model or ID3Classifier(**ranking), X, y), feature)
        if model is None:
            return _ranking_bars(ax, X, y, ranking)
        if X is None:
            tree = model.tree_.grown or model.tree_
            return _candidate_bars(ax, list(tree.root.candidates), tree.criterion)
        candidates = [trial.candidate for trial in trials(_root_rows(model, X, y)) if trial.candidate]
        return _candidate_bars(ax, candidates, model.criterion)


def _root_rows(model: TreeClassifier, X: Any, y: Any) -> Rows:
    return model.prepare(X, y, None).root_rows()


def _ranking_bars(ax: "Axes | None", X: Any, y: Any, options: dict[str, Any]) -> "Axes":
    rows = rank_features(X, y, **options)
    by_ratio = rows.criterion == "gain_ratio"
    scores = [(row.feature, (row.gain_ratio or 0.0) if by_ratio else row.gain) for row in rows]
    return _bars(ax, scores, rows.criterion, [row.chance for row in rows])


def _candidate_bars(ax: "Axes | None", candidates: list[Candidate], criterion: str) -> "Axes":
    """Those that below-average gain puts out of the running for the best ratio come last."""
    # The compact tree adds a constant to the split information. Any candidate in the running shows how much.
    offset = next((c.gain / c.merit - c.split_information for c in candidates if c.merit and c.split_information), 0.0)

    def score(candidate: Candidate) -> float:
        if candidate.split_information is None:
            return candidate.gain
        return candidate.gain / max(candidate.split_information + offset, TIE)

    candidates.sort(key=lambda candidate: (candidate.merit is None, -round(score(candidate), 10)))
    ax = _bars(ax, [(c.feature, score(c)) for c in candidates], "tempered" if offset > 1e-6 else criterion, [])
    if out := [bar for bar, c in zip(ax.containers[-1], candidates) if c.merit is None]:
        for bar in out:
            bar.set_alpha(0.3)
        legend(ax, [(out[0], say("plot.below_average"))], loc="best")
    return ax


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
    label_axes(ax, say(f"plot_score.{criterion}"), "", notes)
    if chance:
        (marks,) = ax.plot(chance, range(len(names)), "|", color="black", markersize=13, markeredgewidth=2)
        legend(ax, [(marks, say("plot.chance"))], loc="best")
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
    label_axes(ax, short_name(feature.name), say(f"plot_score.{criterion}"))
    words = say("plot.best_threshold", gain=f"{best.gain:.3f}", threshold=cut_text(best, feature))
    legend(ax, [(mark, words)], loc="upper right", frameon=False)
    return ax
