"""Checks of a parameter's value, with errors that name the parameter."""

from math import inf
from numbers import Integral, Real
from typing import Any

from .notices import keyed, listing


def check_choice(name: str, value: object, choices: tuple[object, ...]) -> None:
    if not isinstance(value, str | None) or value not in choices:
        raise ValueError(f"{name} must be one of {listing(choices)}, not {value!r}")


def check_range(name: str, value: Any, least: float, most: float = inf, whole: bool = False) -> None:
    is_number = type(value) is int or (not isinstance(value, bool) and isinstance(value, Integral if whole else Real))
    if not (is_number and least <= value <= most and value != inf):
        limits = f"of at least {least:g}" if most == inf else f"from {least:g} to {most:g}"
        text = f"{name} must be a {'whole number' if whole else 'number'} {limits}, not {value!r}"
        raise ValueError(keyed("range", text, name=name, least=least, most=most, whole=whole))
