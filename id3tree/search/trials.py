"""The search's working at one node, with nothing left out, for those who explain it."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from .._support.arrays import Array
from ..growth.rows import Batch, Rows
from ..information import TIE, without_round_off
from ..inputs.features import Feature
from ..inputs.table import Table
from ..tree import Candidate, Split, ThresholdSplit
from . import candidates_of, every_threshold, gain_of, merits, score_features
from .blocks import usable_columns
from .counting import count_table
from .splits import split_between, splits_of
from .tables import CountTables


class SkipReason(StrEnum):
    """Why a feature is not a candidate."""

    NO_VALUE = "no_value"
    ONE_VALUE = "one_value"
    ONE_CLASS = "one_class"  # among the rows that have a value
    TOO_SMALL = "too_small"  # no split leaves large enough branches
    NO_GAIN = "no_gain"  # after the penalty


@dataclass(eq=False)
class Thresholds:
    """Every threshold that was tried on one feature, in order."""

    table: Table
    column: int
    lower: Array  # the codes on either side of each
    upper: Array
    gains: Array  # before any penalty
    left: Array  # (thresholds, classes)
    best: int

    def split(self, at: int) -> Split:
        return split_between(self.table, self.column, self.gains.item(at), self.lower.item(at), self.upper.item(at))


@dataclass(eq=False)
class Trial:
    """One feature's best split of one node."""

    feature: Feature
    column: int
    codes: Array  # (values,): the values that the rows have, as codes of the training table
    value_counts: Array  # (values, classes): the feature's count table
    skip_reason: SkipReason | None = None
    candidate: Candidate | None = None  # None if the feature is skipped
    split: Split | None = (
        None  # None if the feature is skipped for another reason than NO_GAIN. Its gain is before the penalty
    )
    penalty: float = 0.0
    thresholds: Thresholds | None = None
    counts: Array | None = None  # (branches, classes), of the rows that have a value; an empty branch is left out


def trials(rows: Rows, columns: Collection[int] | None = None) -> list[Trial]:
    """A trial for each feature that the search looks at, or for those among some columns."""
    batch = rows.alone()
    scores = score_features(batch)
    (candidates,) = candidates_of(batch, scores, merits(scores, batch.settings))
    by_column, found = {candidate.column: candidate for candidate in candidates}, []
    for column in [at for at in usable_columns(batch.table) if columns is None or at in columns]:
        tables, classes = count_table(batch, column)
        values = tables.by_value()[0].nonzero()[0]
        counts = np.zeros((len(values), len(batch.table.classes)))
        counts[:, classes] = tables.counts_of(values).T * (rows.summary.weight / tables.n.item())
        trial = Trial(batch.table.features[column], column, tables.codes(values, values * 0), counts)
        trial.candidate, trial.skip_reason = by_column.get(column), _skip_reason(counts)
        trial.penalty = 0.0 if scores.penalty is None else scores.penalty.item(column)
        if not trial.skip_reason and tables.takes_thresholds is True:
            trial.thresholds = _thresholds(batch, tables, trial, scores.upper.item(column))
            trial.split = trial.thresholds.split(trial.thresholds.best) if trial.thresholds else None
        elif not trial.skip_reason and (trial.candidate or trial.penalty > TIE):
            scores.gain[column] = 0.0  # `splits_of` would pass over a split that the penalty has ruled out
            (trial.split,) = splits_of(batch, scores, np.array([column]))
        if trial.split:
            trial = with_split(rows, trial, trial.split)
        if not trial.skip_reason and not trial.candidate:
            trial.skip_reason = SkipReason.NO_GAIN if trial.split else SkipReason.TOO_SMALL
        found.append(trial)
    return found


def with_split(rows: Rows, trial: Trial, split: Split) -> Trial:
    """The trial of one given split of its feature. The split gets its gain, before any penalty."""
    table, impurity = rows.batch.table, rows.batch.settings.impurity
    if isinstance(split, ThresholdSplit):
        branches = (table.values[trial.column][trial.codes].astype(float) > split.threshold).astype(np.intp)
    else:
        branches = np.array([split.branch_of[code] for code in trial.codes.tolist()])
    counts = np.zeros((max(branches.max() + 1, 2), len(table.classes)))
    np.add.at(counts, branches, trial.value_counts)
    gain = gain_of(impurity, counts.sum(axis=0), impurity.total(counts.T).sum(), np.array(rows.summary.weight))
    split.penalty, split.gain = 0.0, float(without_round_off(gain))
    return replace(trial, split=split, counts=counts)


def _skip_reason(counts: Array) -> SkipReason | None:
    if len(counts) < 2:
        return SkipReason.ONE_VALUE if len(counts) else SkipReason.NO_VALUE
    return SkipReason.ONE_CLASS if np.count_nonzero(counts.sum(axis=0)) == 1 else None


def _thresholds(batch: Batch, tables: CountTables, trial: Trial, best_upper: int) -> Thresholds | None:
    remainder = every_threshold(tables)[1]
    tried = (remainder < np.inf).nonzero()[0]
    if not len(tried):
        return None
    lower, upper, left = trial.codes[tried], trial.codes[tried + 1], trial.value_counts.cumsum(axis=0)[tried]
    gain = without_round_off(gain_of(batch.settings.impurity, tables.known_counts(), remainder[tried], tables.n))
    return Thresholds(batch.table, trial.column, lower, upper, gain, left, int(upper.searchsorted(best_upper)))
