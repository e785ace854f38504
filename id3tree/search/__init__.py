"""Score every feature at every node of a level.

`counting` makes the count `tables`; `thresholds`, `categories` and `groups` score them; `selection` picks the winners.
"""

import numpy as np

from .._support.arrays import BLOCK, Array, sort_with_order
from ..inputs.table import Table
from ..level import Level
from ..settings import Settings
from .bands import Band, bands_of
from .categories import score_categories
from .counting import count
from .groups import score_groups
from .pieces import blocks_of
from .scores import Scores, Totals
from .tables import CountTables
from .thresholds import score_thresholds

__all__ = ["Scores", "Search"]

_FEW_CELLS = 8000  # below this the time goes into calling NumPy, so all columns go into the same calls


class Search:
    """Works through a level in blocks of columns and nodes that fit the processor's cache."""

    def __init__(self, table: Table, settings: Settings) -> None:
        self.table, self.settings = table, settings
        self.usable = [at for at, f in enumerate(table.features) if len(table.values[at]) > 1 and not f.identifier]
        self.bands = bands_of(table, self.usable)
        can_join = len(self.bands) > 1 and len(table.y) <= BLOCK
        self.for_small_levels = [Band(table, self.usable)] if can_join else self.bands
        self.is_regrouped = False

    def score(self, level: Level) -> Scores:
        scores = Scores(len(self.table.features), len(level.nodes), self.settings)
        bands = self.bands if len(level.rows) * len(self.usable) > _FEW_CELLS else self.for_small_levels
        if not self.is_regrouped and 4 * BLOCK < len(level.rows) < len(level.nodes) * BLOCK // 4:
            self._regroup(level)
        for pieces in blocks_of(self.table, level):
            for band in bands:
                for tables in count(band, pieces, self.settings):
                    scores.enter(tables, self._score(tables, band), pieces.first, band.has_missing)
        return scores

    def _regroup(self, level: Level) -> None:
        """Store each node's rows side by side, so that from here down a block reads one small stretch of memory."""
        node, place = np.zeros((2, len(self.table.y)), np.intp)
        node[level.rows] = level.node
        order = sort_with_order(node, len(level.nodes))[1]
        place[order] = np.arange(len(order))
        for band in self.bands:
            band.place = place
            for column in band.keys:
                column[:] = column.take(order)
        self.is_regrouped = True

    def _score(self, tables: CountTables, band: Band) -> Totals:
        settings, n_classes = self.settings, len(self.table.classes)
        cuts = score_thresholds(tables, settings, n_classes) if band.any_numeric else None
        if cuts and not band.any_categorical:
            return cuts
        totals, numeric = score_categories(tables, settings), self.table.numeric[tables.lines.column]
        if settings.group_values:
            score_groups(tables, totals, ~numeric, settings, n_classes)
        if cuts:
            _overlay(totals, cuts, numeric)
        return totals


def _overlay(totals: Totals, cuts: Totals, numeric: Array) -> None:
    np.putmask(totals.gain, numeric, cuts.gain)
    if totals.split_information is not None and cuts.split_information is not None:
        np.putmask(totals.split_information, numeric, cuts.split_information)
    totals.lower, totals.upper = cuts.lower, cuts.upper * numeric
    if not isinstance(cuts.choices, int):
        totals.choices = np.where(numeric, cuts.choices, totals.choices)
