"""Try a student's function on some cases, beside the right answers, and look for a known mistake that fits."""

import math
import warnings
from collections.abc import Callable, Mapping
from copy import deepcopy
from typing import Any

import numpy as np

from ..._support.text import shortened
from ...inputs.columns import is_number, plain

Function = Callable[..., Any]
Case = tuple[Any, ...]  # the arguments of one call

_LONGEST_VALUE = 160
_TOLERANCE = 6e-4  # so that rounding to three decimals passes
UNFINISHED = "some ... is still in it, or in an earlier task that it uses."


class NotDone(Exception):
    """The task still has its placeholder."""


class Wrong(Exception):
    """Its arguments are what is wrong with an answer, and perhaps the name of some advice in advice.toml."""


class AnyOf(frozenset[Any]):
    """Answers that tie, and so are all right."""


def compare(
    answer: Any, right: Function, cases: Mapping[str, Case] | list[Case], mistakes: dict[str, Function]
) -> None:
    """Raise `Wrong` at the first case on which the answer is not right.

    cases: simplest first. Those too long to print in full are given under a description.
    mistakes: for each known mistake, a function that makes it.
    """
    check_function(answer)
    if not isinstance(cases, Mapping):
        cases = {" and ".join(map(shown, case)): case for case in cases}
    for description, case in cases.items():
        result = result_of(answer, case, description)
        expected = right(*case)
        if not is_same(result, expected):
            text = f"on {description} it gave {shown(result)}, but should give {shown(expected)}."
            raise Wrong(text, _likely(mistakes, cases, answer) or "hint")


def check_function(answer: Any) -> None:
    if answer is ... or answer is None:
        raise NotDone
    if not callable(answer):
        raise Wrong("give the check the function itself, with no brackets after its name.")


def result_of(answer: Function, case: Case, description: str) -> Any:
    """What the answer gives on one case. Raise `NotDone` or `Wrong` if it gives nothing."""
    result = _tried(answer, case)
    if result is ...:
        raise NotDone
    if isinstance(result, Exception):
        if "ellipsis" in str(result).lower():
            raise Wrong(UNFINISHED)
        error = type(result).__name__
        raise Wrong(f"on {description} it raised {error}: {result}", error)
    if result is None:
        raise Wrong(f"on {description} it gave None. Is a `return` missing?", "None")
    return result


def _likely(mistakes: Mapping[str, Function], cases: Mapping[str, Case], answer: Function) -> str | None:
    """The first mistake that explains every result. Crashes and NaNs are passed over, as they may be a second one."""
    results = [(case, _tried(answer, case)) for case in cases.values()]
    # Only NaN differs from itself.
    clear = [(case, result) for case, result in results if not isinstance(result, Exception) and result == result]
    if not clear:
        return None
    for name, mistake in mistakes.items():
        if all(is_same(result, _tried(mistake, case)) for case, result in clear):
            return name
    return None


def _tried(function: Function, case: Case) -> Any:
    """What a call returns, or else the error that it raises."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return _as_python(function(*deepcopy(case)))
    except Exception as error:
        return error


def _as_python(value: Any) -> Any:
    """NumPy's values as Python's, which print plainly and compare as a whole."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, dict):
        return {plain(key): _as_python(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_as_python, value))
    return tuple(map(_as_python, value)) if isinstance(value, tuple) else value


def is_same(one: Any, other: Any) -> bool:
    if isinstance(other, AnyOf):
        return any(is_same(one, each) for each in other)
    if is_number(one) and is_number(other):
        return math.isclose(one, other, abs_tol=_TOLERANCE)
    if isinstance(one, list | tuple) and isinstance(other, list | tuple):
        return len(one) == len(other) and all(map(is_same, one, other))
    return type(one) is type(other) and bool(one == other)


def shown(value: Any) -> str:
    if isinstance(value, AnyOf):
        return " or ".join(sorted(map(shown, value)))
    value = _as_python(value)
    if isinstance(value, float):
        return f"{value + 0:.4g}"  # adding 0 turns -0.0 into 0.0
    if isinstance(value, list):
        value = [round(item, 4) if isinstance(item, float) else item for item in value]
    return shortened(repr(value), _LONGEST_VALUE)
