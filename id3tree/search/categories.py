"""Categorical features: one branch for each value."""

import numpy as np

from ..information import total_entropy
from ..settings import Settings
from .scores import Totals
from .tables import CountTables


def score_categories(tables: CountTables, settings: Settings) -> Totals:
    """Gain = H(class) - Σ p(value) H(class | value). Split information is the entropy of the branches' sizes."""
    counts, entropies = tables.lines()
    gain = tables.class_entropy() - np.add.reduceat(entropies, tables.starts)
    large_enough = (
        counts >= tables.least(settings.min_branch).repeat(tables.sizes) if settings.min_branch else counts > 0
    )
    np.putmask(gain, np.add.reduceat(large_enough, tables.starts, dtype=np.intp) < 2, -np.inf)
    return Totals(gain, total_entropy(counts, tables.starts))
