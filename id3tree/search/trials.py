"""The search's working at one node, with nothing left out, for those who explain it."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

import numpy as np

from .._support.arrays import Array
from ..growth.rows import Batch, Rows
from ..information import SQUARED_ERROR, TIE, without_round_off
from ..inputs.features import Feature
from ..inputs.table import Table
from ..split_arrays import branches_of
from ..targets import Summary
from ..tree import Candidate, Split
from .best_split import candidates_of, merits
from .counting.blocks import usable_columns
from .counting.count import count_table
from .counting.node_blocks import node_blocks
from .counting.tables import CountTables
from .gain import gain_of, score_features, scored_counts
from .scores import NOT_LEARNED, Scores
from .splits import cuts_between, learn_missing_side, split_at, splits_of
from .thresholds import every_threshold


class SkipReason(StrEnum):
    """Why a feature is not a candidate."""

    NO_VALUE = "no_value"
    ONE_VALUE = "one_value"
    ONE_CLASS = "one_class"  # among the rows that have a value
    TOO_SMALL = "too_small"  # no split leaves large enough branches
    NO_GAIN = "no_gain"  # after the penalty


@dataclass(eq=False)
class Thresholds:
    """Every threshold that was tried on one feature, in order.

    If the split learns where missing values go, each threshold has them on its better side. The last may then be the
    split on missing itself.
    """

    table: Table
    column: int
    lower: Array  # the codes on either side of each; past the last code for missing values
    upper: Array
    gains: Array  # before any penalty
    left: Array  # (thresholds, classes), including any rows with no value that go left
    missing_side: Array  # the branch learned for those rows, or NOT_LEARNED
    best: int

    @cached_property
    def _cuts(self) -> Array:
        return cuts_between(self.table, self.column, self.lower, self.upper)

    def split(self, at: int) -> Split:
        split = split_at(self.table, self.column, self.gains.item(at), self._cuts[:, at].tolist())
        learn_missing_side(split, self.missing_side.item(at))
        return split


@dataclass(eq=False)
class Trial:
    """One feature's best split of one node.

    For a target of numbers, the counts are of the search's two stand-in classes, and only their sums mean anything.
    `branch_summaries` gives the means and squared errors.
    """

    feature: Feature
    column: int
    codes: Array  # (values,): the values that the rows have, as codes of the training table
    value_counts: Array  # (values, classes): the feature's count table
    missing_counts: Array | None  # (classes,): the rows with no value, if there are any and a split learns their side
    skip_reason: SkipReason | None = None
    candidate: Candidate | None = None  # None if the feature is skipped
    split: Split | None = None  # None if it is skipped for another reason than NO_GAIN. Its gain is before the penalty
    penalty: float = 0.0
    choice_bits: float = 0.0  # what the penalty is for
    thresholds: Thresholds | None = None
    counts: Array | None = None  # (branches, classes), of the rows that were scored; an empty branch is left out


def trials(rows: Rows, columns: Collection[int] | None = None) -> list[Trial]:
    """A trial for each feature that the search looks at, or for those among some columns."""
    batch = rows.alone()
    scores = score_features(batch)
    (candidates,) = candidates_of(batch, scores, merits(scores, batch.settings))
    by_column = {candidate.column: candidate for candidate in candidates}
    wanted = [at for at in usable_columns(batch.table, batch.settings) if columns is None or at in columns]
    return [_trial(rows, batch, scores, column, by_column.get(column)) for column in wanted]


def _trial(rows: Rows, batch: Batch, scores: Scores, column: int, candidate: Candidate | None) -> Trial:
    tables, trial = _counted(batch, column)
    trial.candidate = candidate
    if scores.penalty is not None and scores.choice_bits is not None:
        trial.penalty = scores.penalty.item(column)
        trial.choice_bits = scores.choice_bits.item(column)
    trial.skip_reason = _skip_reason(trial)
    if trial.skip_reason:
        return trial

    split = None
    if tables.are_all_thresholds:
        trial.thresholds = _thresholds(batch, tables, trial, scores)
        if trial.thresholds:
            split = trial.thresholds.split(trial.thresholds.best)
    elif candidate or trial.choice_bits > TIE:
        scores.gain[column] = 0.0  # `splits_of` would pass over a split that the penalty has ruled out
        (split,) = splits_of(batch, scores, np.array([column]))
    if split:
        trial = with_split(rows, trial, split)
    if not candidate:
        trial.skip_reason = SkipReason.NO_GAIN if split else SkipReason.TOO_SMALL
    return trial


def with_split(rows: Rows, trial: Trial, split: Split) -> Trial:
    """The trial of one given split of its feature. The split gets its gain, before any penalty."""
    table = rows.batch.table
    settings = rows.batch.settings
    branches = branches_of(split, table.values_at(split.column, trial.codes))
    counts = np.zeros((max(branches.max() + 1, 2), trial.value_counts.shape[1]))
    np.add.at(counts, branches, trial.value_counts)
    if trial.missing_counts is not None:
        counts[split.default] += trial.missing_counts
    impurity = settings.impurity
    weight = np.array(rows.summary.weight)
    gain = without_round_off(gain_of(impurity, counts.sum(axis=0), impurity.total(counts.T).sum(), weight))
    if settings.criterion == SQUARED_ERROR:
        (nodes,) = node_blocks(rows.alone())
        gain = gain * nodes.unit
    split.penalty = 0.0
    split.gain = gain.item()
    return replace(trial, split=split, counts=counts)


def branch_summaries(rows: Rows, split: Split) -> list[Summary]:
    """The rows that a split is scored on, summed up for each branch. The split need not be in a tree."""
    batch = rows.alone()
    table = batch.table
    values = table.column(split.column, batch.row)
    branch = branches_of(split, values)
    if not split.learns_missing:  # the rows with no value are not scored, so put them on a spare branch
        branch[np.isnan(values)] = split.n_branches
    summaries, _, _ = table.target.summarise(
        table.y.take(batch.row), branch, split.n_branches + 1, batch.weights, batch.part, batch.settings.preferred_class
    )
    return summaries[:-1]


def _counted(batch: Batch, column: int) -> tuple[CountTables, Trial]:
    """A feature's count table, as the search holds it and in the table's own classes and weights."""
    tables, classes = count_table(batch, column)
    values = np.arange(tables.n_values().item())
    missing = tables.node_counts() - tables.known_counts
    counts = np.zeros((len(values) + 1, len(batch.table.classes) or 2))
    counts[:, classes] = np.hstack([tables.counts_of(values), missing]).T * (tables.weight / tables.n).item()
    missing_counts = counts[-1] if batch.settings.learns_missing and missing.any() else None
    codes = tables.layout.codes(values, np.zeros_like(values))
    return tables, Trial(batch.table.features[column], column, codes, counts[:-1], missing_counts)


def _skip_reason(trial: Trial) -> SkipReason | None:
    counts = trial.value_counts
    if not len(counts):
        return SkipReason.NO_VALUE
    if trial.missing_counts is not None:
        return None
    if len(counts) == 1:
        return SkipReason.ONE_VALUE
    has_classes = counts.shape[1] > 1  # a target of numbers is counted as one class
    return SkipReason.ONE_CLASS if has_classes and np.count_nonzero(counts.sum(axis=0)) == 1 else None


def _thresholds(batch: Batch, tables: CountTables, trial: Trial, scores: Scores) -> Thresholds | None:
    every = every_threshold(tables)
    tried = (every.remainder < np.inf).nonzero()[0]
    if not len(tried):
        return None
    codes = np.append(trial.codes, len(batch.table.values[trial.column]))
    left = trial.value_counts.cumsum(axis=0)[tried]
    side = np.full(len(tried), NOT_LEARNED)
    if every.missing_side is not None and trial.missing_counts is not None:
        side = every.missing_side[tried]
        left[side == 0] += trial.missing_counts
    gains = gain_of(batch.settings.impurity, scored_counts(tables), every.remainder[tried], tables.n)
    gains = without_round_off(gains) * scores.unit
    best = int(codes[tried + 1].searchsorted(min(scores.upper.item(trial.column), codes[-1])))
    return Thresholds(batch.table, trial.column, codes[tried], codes[tried + 1], gains, left, side, best)
