"""Run the check for a task, and print its verdict. What is said of each known mistake is in advice.toml."""

import tomllib
from pathlib import Path
from typing import Any

from ..._support.checks import check_choice
from . import fitted, many_trees, own_id3, scores
from .comparing import Function, NotDone, Wrong

_ADVICE = tomllib.loads(Path(__file__).with_name("advice.toml").read_text("utf-8"))
_ADVICE["gain"] = _ADVICE["information_gain"] | _ADVICE["gain"]  # the two tasks share their mistakes
_CHECKS: dict[str, Function] = {
    "entropy": scores.check_entropy,
    "gini": scores.check_gini,
    "conditional_entropy": scores.check_conditional_entropy,
    "information_gain": scores.check_information_gain,
    "gain_ratio": scores.check_gain_ratio,
    "best_columns": scores.check_best_columns,
    "thresholds": scores.check_thresholds,
    "best_threshold": scores.check_best_threshold,
    "keep_split": scores.check_keep_split,
    "majority": own_id3.check_majority,
    "gain": scores.check_gain,
    "best_feature": own_id3.check_best_feature,
    "id3": own_id3.check_id3,
    "predict": own_id3.check_predict,
    "chosen_root": fitted.check_chosen_root,
    "cart": fitted.check_cart,
    "xor": fitted.check_xor,
    "pruned": fitted.check_pruned,
    "bootstrap": many_trees.check_bootstrap,
    "bag": many_trees.check_bag,
    "average": many_trees.check_average,
    "oob_error": many_trees.check_oob_error,
    "boost": many_trees.check_boost,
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
        text, *mistakes = fault.args
        advice = [_ADVICE[task][name] for name in mistakes if name in _ADVICE[task]]
        print(f"✗ {task}: {text}", *advice, sep="\n  ")
    else:
        print(f"✓ {task}: right.")


def ready(**answers: Any) -> bool:
    """Whether these answers, given under their tasks' names, are all right. If not, print which a cell waits for."""
    waiting = []
    for task, answer in answers.items():
        check_choice("task", task, tuple(_CHECKS))
        try:
            _CHECKS[task](answer)
        except (NotDone, Wrong):
            waiting.append(task)
    if waiting:
        print(f"Run this cell again when these tasks are right: {', '.join(waiting)}.")
    return not waiting
