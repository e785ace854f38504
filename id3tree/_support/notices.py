"""What the package tells its user about their data, and how it words an error."""

import sys
import warnings
from collections.abc import Iterable


class DataNotice(UserWarning):
    """Something was left out, merged or assumed while reading a table."""


class Message(str):
    """An error or a notice in English. Its key and values let the workbench word it again, in another language."""

    key: str
    values: dict[str, object]


def keyed(key: str, text: str, /, **values: object) -> Message:
    message = Message(text)
    message.key = key
    message.values = values
    return message


def notice(message: str) -> None:
    """Warn with one line, attributed to the first caller outside this package."""
    frame = sys._getframe()
    level = 1
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("id3tree."):
        frame = frame.f_back
        level = level + 1
    warnings.warn(message, DataNotice, stacklevel=level)


def listing(values: Iterable[object], most: int = 8) -> str:
    """Quoted values for a message, cut short when there are many."""
    quoted = [repr(value) for value in values]
    return ", ".join(quoted[:most]) + (f" and {len(quoted) - most:,} more" if len(quoted) > most else "")
