"""The other forms in which a table may hold a category: one CSV reader gives True and 7, another "TRUE" and "7"."""

from collections.abc import Iterator
from typing import TypeGuard

import numpy as np

from ..inputs.features import Feature, Value, category
from ..inputs.matching import reader
from ..inputs.numerals import to_number


def other_forms(feature: Feature) -> dict[Value, list[Value]]:
    """For each category, the other cells that `predict` takes for it. The training file's own spellings come first."""
    read, categories = reader(feature), feature.categories or ()
    forms: dict[Value, list[Value]] = {value: [] for value in categories}
    guesses = ((cell, value) for value in categories for cell in _retyped(value))
    for cell, value in dict.fromkeys([*feature.spellings, *guesses]):
        if value in forms and cell not in feature.code_of and read(cell) == feature.code_of[value]:
            forms[value].append(cell)
    return forms


def is_number(value: Value) -> TypeGuard[float]:
    return type(value) in (int, float)


def is_numeral(value: Value) -> bool:
    return isinstance(value, str) and to_number(value.strip(), ".") is not None


def _retyped(value: Value) -> Iterator[Value]:
    if value is None:
        yield ""
    elif isinstance(value, bool):
        yield from (str(value), str(value).lower(), str(value).upper())
    elif not isinstance(value, str):
        yield str(value)
        if isinstance(value, float) and abs(value) < 1e38:
            yield float(np.float32(value))
    elif (number := to_number(value.strip(), ".")) is not None:
        yield category(number)
    elif value.lower() in ("true", "false"):
        yield value.lower() == "true"
