"""Score every feature at every node of a level.

`counting` makes the count `tables`; `thresholds`, `categories` and `groups` score them; `selection` picks the winners.
"""

import numpy as np

from ..arrays import BLOCK, Array
from ..inputs.table import Table
from ..level import Level
from ..settings import Settings
from .categories import score_categories
from .counting import Band, Pieces, count
from .groups import score_groups
from .scores import Scores, Totals
from .tables import CountTables
from .thresholds import score_thresholds

__all__ = ["Scores", "Search"]

_FEW_VALUES = 64
_SMALL_TABLE = 20_000  # cells: below this the time goes into calling NumPy, so all columns go into the same calls


class Search:
    """Works through a level in blocks of columns and nodes that fit the processor's cache."""

    def __init__(self, table: Table, settings: Settings) -> None:
        self.table, self.settings = table, settings
        usable = [at for at, values in enumerate(table.values) if len(values) > 1 and not table.features[at].identifier]
        alike: dict[tuple[bool, bool], list[int]] = {}
        for at in usable:
            alike.setdefault((table.features[at].categories is None, len(table.values[at]) > _FEW_VALUES), []).append(
                at
            )
        self.usable = usable
        self.bands = (
            [Band(table, columns) for columns in alike.values()] if len(table.y) * len(usable) > _SMALL_TABLE else None
        )
        self.all_in_one: list[Band] = self.bands if self.bands and len(self.bands) == 1 else []

    def score(self, level: Level) -> Scores:
        scores = Scores(len(self.table.features), len(level.nodes), self.settings)
        parts = Pieces.of(self.table, level)
        step = max(1, BLOCK // len(level.rows))
        for band in self._bands(len(level.rows)):
            for first in range(0, len(band.columns), step):
                block = slice(first, first + step)
                for pieces in parts:
                    tables = count(band, block, pieces, self.settings)
                    totals = self._score(tables, band, block)
                    known = tables.known() if band.has_missing else None
                    scores.enter(band.columns[block], pieces.nodes, totals, tables.count, tables.weight, known)
        return scores

    def _bands(self, n_pieces: int) -> list[Band]:
        if self.bands is not None and (n_pieces * len(self.usable) > _SMALL_TABLE // 2 or len(self.table.y) > BLOCK):
            return self.bands
        if not self.all_in_one and self.usable:
            self.all_in_one = [Band(self.table, self.usable)]
        return self.all_in_one

    def _score(self, tables: CountTables, band: Band, block: slice) -> Totals:
        settings = self.settings
        if not band.any_categorical:
            totals = score_thresholds(tables, settings)
        else:
            numeric = band.numeric[block].repeat(len(tables.starts) // len(band.numeric[block]))
            totals = score_categories(tables, settings)
            if settings.group_values:
                score_groups(tables, totals, ~numeric, settings)
            if band.any_numeric:
                _overlay(totals, score_thresholds(tables, settings), numeric)
        if band.has_missing:
            # Where only rows with no value have another class, splitting would peel off the known rows one by one.
            np.putmask(totals.gain, tables.class_entropy() == 0, -np.inf)
        return totals


def _overlay(totals: Totals, cuts: Totals, numeric: Array) -> None:
    np.putmask(totals.gain, numeric, cuts.gain)
    np.putmask(totals.split_information, numeric, cuts.split_information)
    totals.upper = cuts.upper * numeric
    if not isinstance(cuts.choices, int):
        totals.choices = np.where(numeric, cuts.choices, totals.choices)
