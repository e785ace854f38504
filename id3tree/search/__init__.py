"""Score every feature at every node of a level.

`counting` makes the count tables; `thresholds`, `categories` and `groups` score them; `selection` picks the winners.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ..arrays import BLOCK, Array
from ..inputs.table import Table
from ..level import Level
from ..settings import Settings
from ..tree import Candidates
from .categories import score_categories
from .counting import Pieces, count, pieces_of
from .groups import score_groups
from .scores import Scores
from .thresholds import cuts_to_keep, score_thresholds

__all__ = ["Scores", "Search"]

_FEW_VALUES = 64
_SMALL = 6000  # cells: below this the time goes into calling NumPy, so all columns go into one call


class Search:
    """Works through a level in blocks of columns and nodes that fit the processor's cache."""

    def __init__(self, table: Table, settings: Settings) -> None:
        self.table, self.settings = table, settings
        self.n_values = [len(values) for values in table.values]
        usable = [at for at, feature in enumerate(table.features) if not feature.identifier and self.n_values[at] > 1]
        alike: dict[tuple[bool, bool], list[int]] = {}
        for at in usable:
            alike.setdefault((table.features[at].categories is None, self.n_values[at] > _FEW_VALUES), []).append(at)
        self.n_usable = len(usable)
        self.together = [self._band(usable)] if usable else []
        self.apart = self.together if len(alike) < 2 else [self._band(columns) for columns in alike.values()]

    def score(self, level: Level) -> Scores:
        table, settings = self.table, self.settings
        scores = Scores.blank(len(table.features), level)
        small = len(level.rows) * self.n_usable < _SMALL
        parts = list(_parts(level))
        for band, n_values, numeric, categorical in self.together if small else self.apart:
            step = max(1, BLOCK // len(level.rows))
            for first in range(0, len(band), step):
                for pieces in parts:
                    keep = None if small or categorical else cuts_to_keep(pieces, table.has_missing, settings)
                    tally = count(table, pieces, band[first : first + step], n_values, keep)
                    if not len(tally.weights):
                        continue
                    if numeric:
                        score_thresholds(tally, scores, settings)
                    if categorical:
                        score = score_groups if settings.group_values else score_categories
                        score(tally.only(~table.numeric) if numeric else tally, scores, settings)
        scores.finish(table.has_missing, settings)
        for at, node in enumerate(level.nodes):
            node.candidates = Candidates(table.features, scores.recorded, at)
        return scores

    def _band(self, columns: list[int]) -> tuple[Array, int, bool, bool]:
        """Columns that are counted together; the most values of any; whether any is numeric; and any categorical."""
        kinds = {self.table.features[at].categories is None for at in columns}
        return np.array(columns), max(self.n_values[at] for at in columns), True in kinds, False in kinds


def _parts(level: Level) -> Iterator[Pieces]:
    """The level in runs of whole nodes that hold about a block of pieces each."""
    everything = pieces_of(level)
    if len(level.rows) <= BLOCK:
        yield everything
        return
    ends = level.sizes.cumsum()
    bounds = [0, *(np.diff(ends // BLOCK).nonzero()[0] + 1).tolist(), len(ends)]
    for first, last in pairwise(bounds):
        yield everything.part(slice(first, last), slice(ends[first] - level.sizes[first], ends[last - 1]))
