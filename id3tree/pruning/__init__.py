"""Cutting a grown tree back. Each method works on a `Draft`, a copy, so that what was cut can still be shown."""

from collections.abc import Callable
from dataclasses import dataclass

from ..training import Training
from .best_first import keep_best_first
from .compact import prune_compact, prune_to_budget
from .cost_complexity import prune_cost_complexity
from .draft import Draft
from .pessimistic import collapse, prune_pessimistic
from .validation import prune_early, prune_reduced_error


@dataclass(frozen=True)
class Method:
    prune: Callable[[Draft, Training], None]
    parameter: str | None = None  # the learner's parameter that says how much it prunes
    is_general: bool = True  # whether every learner offers it as `pruning=`
    needs_validation: bool = False
    after: str | None = None  # another method, which clears the way for it


# Every method, under the name that a node's `pruning.method` gives. A learner that uses several
# takes them in this order.
METHODS = {
    "collapse": Method(collapse, is_general=False),
    "pessimistic": Method(prune_pessimistic, "confidence", after="collapse"),
    "reduced_error": Method(prune_reduced_error, needs_validation=True),
    "early": Method(prune_early, needs_validation=True),
    "cost_complexity": Method(prune_cost_complexity, "ccp_alpha"),
    "compact": Method(prune_compact, "confidence", is_general=False),
    "budget": Method(prune_to_budget, "max_leaf_nodes", is_general=False),
    "best_first": Method(keep_best_first, "max_leaf_nodes", is_general=False),
}
