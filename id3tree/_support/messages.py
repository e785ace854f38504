"""What the package tells its user on the side: notices about their data, and the progress of long work."""

import sys
import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from math import inf
from numbers import Integral, Real
from typing import Any


class DataNotice(UserWarning):
    """Something was left out, merged or assumed while reading a table."""


class Message(str):
    """An error or a notice in English. Its key and values let the workbench word it again, in another language."""

    key: str
    values: dict[str, object]


def keyed(key: str, text: str, /, **values: object) -> Message:
    message = Message(text)
    message.key, message.values = key, values
    return message


def notice(message: str) -> None:
    """Warn with one line, attributed to the first caller outside this package."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("id3tree."):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, DataNotice, stacklevel=level)


def listing(values: Iterable[object], most: int = 8) -> str:
    """Quoted values for a message, cut short when there are many."""
    quoted = [repr(value) for value in values]
    return ", ".join(quoted[:most]) + (f" and {len(quoted) - most:,} more" if len(quoted) > most else "")


def check_choice(name: str, value: object, choices: tuple[object, ...]) -> None:
    if not isinstance(value, str | None) or value not in choices:
        raise ValueError(f"{name} must be one of {listing(choices)}, not {value!r}")


@contextmanager
def progress(template: str) -> Iterator[Callable[..., None]]:
    """Yield a function that fills in and shows one status line: on a terminal only, and only after a second."""
    due, shown = time.monotonic() + 1, False

    def report(*values: object) -> None:
        nonlocal due, shown
        if time.monotonic() > due and sys.stderr and sys.stderr.isatty():
            print(f"\r{template.format(*values)}\033[K", end="", file=sys.stderr, flush=True)
            due, shown = time.monotonic() + 0.2, True

    try:
        yield report
    finally:
        if shown:
            print("\r\033[K", end="", file=sys.stderr, flush=True)


def check_range(name: str, value: Any, least: float, most: float = inf, whole: bool = False) -> None:
    is_number = type(value) is int or (not isinstance(value, bool) and isinstance(value, Integral if whole else Real))
    if not (is_number and least <= value <= most and value != inf):
        limits = f"of at least {least:g}" if most == inf else f"from {least:g} to {most:g}"
        text = f"{name} must be a {'whole number' if whole else 'number'} {limits}, not {value!r}"
        raise ValueError(keyed("range", text, name=name, least=least, most=most, whole=whole))
