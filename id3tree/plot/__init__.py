"""Plots, drawn by matplotlib from the extra `plot`. Each takes `ax=` and `lang=`, and returns the Axes."""

from .accuracy import pruning_curve
from .plane import regions
from .scores import gains

__all__ = ["gains", "pruning_curve", "regions"]
