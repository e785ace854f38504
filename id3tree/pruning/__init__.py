"""Cutting a grown tree back. Each method marks its decisions on a `Draft`, which then yields the pruned tree."""

from .cost_complexity import PruningPath, prune_cost_complexity, prune_globally, pruning_path
from .draft import Draft
from .pessimistic import estimated_errors, prune_pessimistic
from .raising import Raiser
from .reduced_error import hold_out, prune_reduced_error

__all__ = [
    "Draft",
    "PruningPath",
    "Raiser",
    "estimated_errors",
    "hold_out",
    "prune_cost_complexity",
    "prune_globally",
    "prune_pessimistic",
    "prune_reduced_error",
    "pruning_path",
]
