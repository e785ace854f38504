"""Errors and notices as the page shows them: in its language, and naming its controls in place of options."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from ..._support.language import catalogue, say, spoken
from ..._support.notices import DataNotice, Message
from ..._support.text import printable


def key_of(problem: BaseException) -> str:
    """Such as "input.encoding". It is empty for a message that has none."""
    return problem.args[0].key if problem.args and isinstance(problem.args[0], Message) else ""


def worded(problem: BaseException) -> str:
    """The workbench's own sentence for it; or else its cause from the catalogue, and what to do about it."""
    known = catalogue(spoken())
    key = key_of(problem)
    section, _, name = key.rpartition(".")
    if key == "range":
        return say(f"workbench_range.{problem.args[0].values['name']}")
    if name in known["workbench_error"]:
        return printable(say(f"workbench_error.{name}", **problem.args[0].values))
    if name in known.get(section, ()):
        advice = say(f"workbench_advice.{name}") if name in known["workbench_advice"] else ""
        return printable(say(key, **problem.args[0].values) + advice)
    return say("workbench.no_reason")


@contextmanager
def noting() -> Iterator[list[str]]:
    """Collect what the command line would print as notes."""
    notes: list[str] = []
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", DataNotice)
        yield notes
    notes += dict.fromkeys(worded(found.message) for found in caught if isinstance(found.message, DataNotice))
