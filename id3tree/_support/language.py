"""The package's sentences, in the user's language.

Each language has a catalogue, the folder `languages/<code>`. A sentence there has a {blank} for each value. One with a
`one` and an `other` form depends on the blank {n}.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any

from .checks import check_choice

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


def joined(items: Sequence[str], last: str = "and") -> str:
    """A list in the language being spoken. `last` is "and" or "or"."""
    if len(items) < 2:
        return "".join(items)
    return say(f"joined.{last}", others=say("joined.comma").join(items[:-1]), last=items[-1])
