"""Measurements typed with their unit, such as `4.9 cm`.

They are refused, not read as numbers: a model knows no units, so it would take `49 mm` in a new row for 49, and a
database would compare the cells as text. Prices and percentages are read as numbers from a file, which records their
notation, and are refused as text in a frame.
"""

import re

import numpy as np

from .columns import MISSING, Coded
from .identifiers import is_unique_text

# 1st and 12A are left alone, since they are a rank and a seat.
_MEASUREMENT = (
    r"[-+]?(?P<currency>[$€£¥] ?)?\d+(?:,\d{3})*(?P<fraction>[.,]\d+)?(?!(?:st|nd|rd|th|[A-Z])$) ?"
    r"(?P<unit>(?(currency)|(?:[^\W\d_]|[°℃/²³%$€£¥]){1,12}))\.?"
)
_MOST_UNITS = 3  # more words than this are not units, but streets or the like
_FEW_SIZES = 10  # as in `36 months` and `60 months`, which serve well as categories


def check_no_units(name: object, cells: Coded) -> None:
    """`cells` has only the values that its rows hold, in sorted order."""
    values = cells.values
    if len(values) < 3 or not _measurement(values[len(values) // 2]):
        return
    found = [match for match in map(_measurement, values) if match]
    if 3 * len(found) < 2 * len(values) or len({match["unit"] for match in found}) > _MOST_UNITS:
        return
    is_varied = len(found) > _FEW_SIZES or is_unique_text(len(values), int(np.sum(cells.codes != MISSING)))
    if is_varied or any(match["fraction"] for match in found):
        raise ValueError(
            f"column {name!r} holds numbers with units, such as {found[0][0]!r}: write bare numbers, all in one unit, "
            f"or pass --categorical {name!r} (categorical= in Python)"
        )


def _measurement(value: object) -> re.Match[str] | None:
    return re.fullmatch(_MEASUREMENT, value.strip()) if isinstance(value, str) else None
