"""The checks for the tasks in the notebooks. A check prints what is wrong, and never stops a notebook."""

from collections.abc import Callable
from typing import Any

from ..._support.messages import check_choice
from . import formulas, trees
from .trying import NotDone, Wrong

__all__ = ["check"]

_CHECKS: dict[str, Callable[..., None]] = {
    "entropy": formulas.check_entropy,
    "conditional_entropy": formulas.check_conditional_entropy,
    "information_gain": formulas.check_information_gain,
    "gini": formulas.check_gini,
    "gain_ratio": formulas.check_gain_ratio,
    "best_columns": formulas.check_best_columns,
    "thresholds": formulas.check_thresholds,
    "best_threshold": formulas.check_best_threshold,
    "keep_split": formulas.check_keep_split,
    "majority": trees.check_majority,
    "best_feature": trees.check_best_feature,
    "id3": trees.check_id3,
    "predict": trees.check_predict,
    "chosen_root": trees.check_chosen_root,
    "cart": trees.check_cart,
    "xor": trees.check_xor,
    "pruned": trees.check_pruned,
}


def check(task: str, answer: Any, *given: Any) -> None:
    """Print whether the answer to a task is right and, if it is not, the likely mistake.

    Some tasks are also `given` the tables that the answer was worked out from.
    """
    check_choice("task", task, tuple(_CHECKS))
    try:
        _CHECKS[task](answer, *given)
    except NotDone:
        print(f"○ {task}: not done yet. Replace each ... with your own code, and run the cell again.")
    except Wrong as fault:
        print(f"✗ {task}: {fault}")
    else:
        print(f"✓ {task}: right.")
