"""Plots, drawn by matplotlib from the extra `plot`. Each takes `ax=` and `lang=`, and returns the Axes."""

from .curves import learning_curve, pruning_curve
from .gain_plots import gains
from .plane import regions

__all__ = ["gains", "learning_curve", "pruning_curve", "regions"]
