"""Every way to prune, under the name that `pruning=` takes."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from .compact.budget import prune_to_budget
from .compact.chance import cut_if_chance
from .compact.prices import prune_compact
from .compact.worth import prune_by_worth
from .pruning.best_first import prune_best_first
from .pruning.chi_squared import prune_chi_squared
from .pruning.cost_complexity import prune_cost_complexity
from .pruning.cross_validation import prune_cross_validation
from .pruning.draft import Draft
from .pruning.pessimistic import collapse, prune_pessimistic
from .pruning.validation import prune_early, prune_reduced_error
from .training import Training


@dataclass(frozen=True)
class Method:
    prune: Callable[[Draft, Training], None]
    parameters: dict[str, Any] = field(default_factory=dict)  # the learner's, that tune it; with their defaults
    limit: str | None = None  # the learner's limit on size that it enforces, whatever other method has run
    is_general: bool = True  # whether learners offer it as `pruning=`
    needs_classes: bool = False
    needs_validation: bool = False
    needs_folds: bool = False
    counts_rows: bool = False  # whether it reads a weight as a number of rows
    along_with: str | None = None  # another method, which always runs if this one does


_BY_VALIDATION = {"validation_fraction": 0.25, "keep_ties": False}
_BY_PRICE = {"confidence": 0.02}

# Every method, under the name that a node's `pruning.method` gives. A learner that uses several
# takes them in this order.
METHODS = {
    "collapse": Method(collapse, is_general=False),
    "pessimistic": Method(
        prune_pessimistic, {"confidence": 0.25}, needs_classes=True, counts_rows=True, along_with="collapse"
    ),
    "reduced_error": Method(prune_reduced_error, _BY_VALIDATION, needs_validation=True),
    "early": Method(prune_early, _BY_VALIDATION, needs_validation=True),
    "cross_validation": Method(prune_cross_validation, needs_folds=True),
    "chi_squared": Method(prune_chi_squared, {"significance": 0.05}, needs_classes=True, counts_rows=True),
    "compact": Method(prune_compact, _BY_PRICE, is_general=False, along_with="chance"),
    "worth": Method(prune_by_worth, is_general=False, along_with="chance"),
    "budget": Method(prune_to_budget, _BY_PRICE, is_general=False, along_with="chance"),
    "chance": Method(cut_if_chance, is_general=False),
    "best_first": Method(prune_best_first, limit="max_leaf_nodes"),
    "cost_complexity": Method(prune_cost_complexity, limit="ccp_alpha"),  # last, so its path can start from the rest
}

# Each parameter that tunes a method, and each limit on size.
TUNING = list(dict.fromkeys(name for method in METHODS.values() for name in method.parameters))
LIMITS = {method.limit: name for name, method in METHODS.items() if method.limit}
