"""How the package talks to people: sentences in their language; numbers, their own text and tables; and notices.

Each language has a catalogue, the folder `languages/<code>`. A sentence there has a {blank} for each value. One with a
`one` and an `other` form depends on the blank {n}.
"""

import math
import re
import sys
import time
import unicodedata
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from math import inf
from numbers import Integral, Real
from pathlib import Path
from typing import Any

import numpy as np

_FOLDER = Path(__file__).parents[1] / "languages"
_spoken = ContextVar("language", default="en")


def languages() -> list[str]:
    return sorted(path.name for path in _FOLDER.iterdir() if path.is_dir())


@cache
def catalogue(lang: str) -> dict[str, dict[str, Any]]:
    """A language's sentences, by section and name."""
    import tomllib

    return tomllib.loads("\n".join(path.read_text("utf-8") for path in sorted((_FOLDER / lang).glob("*.toml"))))


@contextmanager
def speaking(lang: str | None) -> Iterator[None]:
    """Within this block, and in this thread alone, `say` uses that language. None keeps the present one."""
    if lang is not None:
        check_choice("lang", lang, tuple(languages()))
    token = _spoken.set(lang or spoken())
    try:
        yield
    finally:
        _spoken.reset(token)


def spoken() -> str:
    return _spoken.get()


def say(key: str, /, **values: object) -> str:
    """The sentence "section.name" with its blanks filled in. It may have a form for `one` and a form for `other` n."""
    section, _, name = key.partition(".")
    sentence = catalogue(_spoken.get())[section][name]
    if isinstance(sentence, dict):
        sentence = sentence["one" if str(values["n"]) == "1" else "other"]
    filled: str = sentence.format_map(values)
    return filled


# Control characters, line separators, direction overrides, and what XML or UTF-8 cannot hold.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
# What a line may not break within: a word, or one Chinese character, with the punctuation and spaces that cling to it.
_CHINESE, _OPENING, _CLOSING = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uff60", "（“《「", "，。、；：？！）”》」…,.:;)"
_WORD = f"[{_OPENING}]*(?:[{_CHINESE}]|[^ {_CHINESE}]+)[{_CLOSING}]* *"


def printable(value: object) -> str:
    """A name or value on one line, with anything that a terminal or viewer would act on spelled out."""
    if value is None:
        return say("condition.gap")
    text = str(value)
    if text.isprintable():
        return text if text.strip() else f'"{text}"'
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def shortened(text: str, most: int) -> str:
    """At most so many columns. Cut in the middle, since long names often differ only at their ends."""
    if width(text) <= most:
        return text
    return f"{_start(text, most * 2 // 3)}…{_start(text[::-1], most // 3 - 1)[::-1]}"


def wrapped(text: str, most: int) -> list[str]:
    """Lines of at most so many columns. They break at spaces and, as Chinese has none, between wide characters."""
    lines = [""]
    for word in re.findall(_WORD, text):
        if lines[-1] and width(lines[-1] + word.rstrip(" ")) > most:
            lines.append("")
        while width(word.rstrip(" ")) > most and len(word) > 1:
            start = _start(word, most) or word[0]
            lines[-1:], word = [start, ""], word[len(start) :]
        lines[-1] += word
    return [line.rstrip(" ") for line in lines if line] or [text]


def _start(text: str, most: int) -> str:
    """As much as fits in so many columns."""
    for at, character in enumerate(text):
        if (most := most - width(character)) < 0:
            return text[:at]
    return text


def threshold_text(threshold: float, gap: float) -> str:
    """Four digits, or more if rounding would move it over a twentieth of the way to a training value."""
    for digits in range(4, 17):
        if abs((rounded := float(f"{threshold:.{digits}g}")) - threshold) <= min(gap, 1e308) / 40:
            return number_text(rounded)
    return number_text(threshold)


def number_text(number: float) -> str:
    """Exactly, and without a needless .0."""
    return repr(float(number) + 0.0).removesuffix(".0")


def amount(weight: float) -> str:
    """A count of rows or a weight: whole if it is, else to about three digits."""
    if weight >= 1e12 or 0 < weight < 0.01:
        return f"{weight:.3g}"
    if weight >= 100 or math.isclose(weight, round(weight), abs_tol=1e-9):
        return f"{weight:,.0f}"
    return f"{weight:.{1 if weight >= 10 else 2}f}".rstrip("0").rstrip(".")


def counted(number: float, noun: str, plural: str = "") -> str:
    """In the language being spoken, if the catalogue's [counted] section has the noun. Messages may count others."""
    text = amount(number)
    if noun in catalogue(spoken())["counted"]:
        return say(f"counted.{noun}", n=text)
    return f"{text} {noun if text == '1' else plural or noun + 's'}"


def joined(items: Sequence[str], last: str = "and") -> str:
    """A list in the language being spoken. `last` is "and" or "or"."""
    if len(items) < 2:
        return "".join(items)
    return say(f"joined.{last}", others=say("joined.comma").join(items[:-1]), last=items[-1])


def width(text: str) -> int:
    """The columns that text takes in a terminal: two for a Chinese character, none for an accent."""
    if text.isascii():
        return len(text)
    return sum(0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)


def numeric_columns(cells: Sequence[Sequence[str]]) -> list[bool]:
    """Which columns, under their headings, hold only numbers, and so are aligned right."""
    return [all(re.fullmatch(r"[-+\d.,e%]*", cell) for cell in column[1:]) for column in zip(*cells)]


def text_table(cells: Sequence[Sequence[str]]) -> str:
    """Aligned columns. The first row is the heading."""
    layout = list(zip([max(map(width, column)) for column in zip(*cells)], numeric_columns(cells)))
    lines = []
    for row in cells:
        padded = [(cell, " " * (size - width(cell)), right) for cell, (size, right) in zip(row, layout)]
        lines.append("  ".join(pad + cell if right else cell + pad for cell, pad, right in padded))
    return "\n".join(line.rstrip() for line in lines)


def html_table(cells: Sequence[Sequence[str]]) -> str:
    from html import escape

    aligns = ["right" if numeric else "left" for numeric in numeric_columns(cells)]
    rows = [
        "".join(f'<{tag} style="text-align:{align}">{escape(cell)}</{tag}>' for cell, align in zip(row, aligns))
        for tag, row in zip(["th"] + ["td"] * len(cells), cells)
    ]
    return '<table class="tex2jax_ignore mathjax_ignore">' + "".join(f"<tr>{row}</tr>" for row in rows) + "</table>"


def percent(share: float) -> str:
    """Two digits or so, however rare the class. Only none is 0%, and only all is 100%."""
    if 0.995 <= share < 1 - 1e-9:
        return f"{min(share, 0.999):.1%}"
    if share >= 0.0995 or share < 1e-12:
        return f"{share:.0%}"
    return np.format_float_positional(100 * share, precision=2, fractional=False, trim="0") + "%"


# What the package tells its user on the side: notices about their data, and the progress of long work.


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
