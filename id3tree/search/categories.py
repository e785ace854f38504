"""Categorical features: one branch for each value."""

import numpy as np

from ..information import total_entropy
from ..settings import Settings
from .scores import Totals
from .tables import CountTables


def score_categories(tables: CountTables, settings: Settings) -> Totals:
    """Gain = H(class) - Σ p(value) H(class | value). Split information is the entropy of the branches' sizes."""
    counts, entropies = tables.each_line()
    gain = tables.known()[1] - np.add.reduceat(entropies, tables.starts)
    if settings.min_branch:
        large_enough = counts >= tables.least(settings.min_branch).repeat(tables.sizes)
        unsplit = np.add.reduceat(large_enough, tables.starts, dtype=np.intp) < 2
    else:
        unsplit = counts[tables.starts] == tables.known()[0]  # the first value has all the rows
    np.putmask(gain, unsplit, -np.inf)
    return Totals(gain, total_entropy(counts, tables.starts, tables.known()[0]) if settings.by_ratio else None)
