"""The checks for the tasks in the notebooks. A check prints what is wrong, and never stops a notebook."""

import tomllib
from pathlib import Path
from typing import Any

from ..._support.messages import check_choice
from . import tasks

__all__ = ["check"]

# The task "gini" is checked by the function `check_gini`, and so on.
_TASKS = tuple(name.removeprefix("check_") for name in vars(tasks) if name.startswith("check_"))
_ADVICE = tomllib.loads(Path(__file__).with_name("advice.toml").read_text("utf-8"))


def check(task: str, answer: Any, *given: Any) -> None:
    """Print whether the answer to a task is right and, if it is not, the likely mistake.

    Some tasks are also `given` the tables that the answer was worked out from.
    """
    check_choice("task", task, _TASKS)
    try:
        getattr(tasks, f"check_{task}")(answer, *given)
    except tasks.NotDone:
        print(f"○ {task}: not done yet. Replace each ... with your own code, and run the cell again.")
    except tasks.Wrong as fault:
        text, *mistakes = fault.args
        print(f"✗ {task}: {text}", *(_ADVICE[task][name] for name in mistakes if name in _ADVICE[task]), sep="\n  ")
    else:
        print(f"✓ {task}: right.")
