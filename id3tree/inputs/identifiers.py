"""Columns that say which row this is, or whose. They have high gain and predict nothing, so they are left out."""

import re
from functools import lru_cache
from typing import Any

import numpy as np

from .._support.arrays import Array
from .._support.notices import listing
from .columns import MISSING, Coded, is_unique_text
from .features import Feature
from .frame import Name
from .messages import report

_NEARLY_ALL = 0.8  # the share of rows with a value of their own; the rest may be slips, or rows entered twice
_LONG_COUNT = 30  # a shorter run of 1, 2, 3, ... may well be a real feature
_PERSON = "subject|subj|patient|participant|person|customer|client|user|student|member|employee"
_MEASURE = "age|year|month|week|day|hour|minute|time|date|period|dose|size|count|score|rank"
# What a column's name may suggest, by the first pattern that fits its words. R calls a column with no name X.
_HINTS = {
    "person": rf"(?i)id|e ?mail|({_PERSON}) ?(id|no|nr|number|code|name|email)?|(患者|客户|用户)(编号|id)?",
    "id": r"(?i)|unnamed.*|id .*|(.* )?(id|uu?id|rid|row ?(id|index|names?))|.*(编号|序号|編號|番号|번호)",
    "index": r"(?i)index|(.* )?(idx|serial)",
    "counter": r"X|(?i:(.* )?(no|nr|num|number|index|row|example|sample|case|record|obs|instance|\w+id))",
    "day": r"(?i)day",
    "measure": rf"[txy]\d*|(?i:(.* )?({_MEASURE})s?( .*)?)|年龄",
}


def mark_identifiers(features: list[Feature], codes: Array, values: list[Any], keep: set[int]) -> None:
    """Leave out the columns that say which row this is, or whose. They have the highest gain, and predict nothing."""
    leads = True  # only identifiers stand before the column
    for at, (feature, distinct) in enumerate(zip(features, values)):
        # Labels have no fractions, and a look at two values rules out most measurements.
        may_be = len(distinct) >= 3 and (feature.categories or not (distinct.item(0) % 1 or distinct.item(1) % 1))
        if may_be and at not in keep and not feature.time and not feature.ordered:
            known = codes[at][codes[at] != MISSING] if feature.has_missing else codes[at]
            hint = _hint(feature.name) or ("measure" if len(features) == 1 else None)
            if _are_labels(distinct, known, hint, leads):
                feature.identifier = True
                feature.spellings = ()
                feature.names_groups = len(distinct) < _NEARLY_ALL * len(known)
        leads = leads and feature.identifier
    if dropped := [feature.name for feature in features if feature.identifier]:
        report("input.identifiers", names=listing(dropped))


def names_groups(name: Name, text: Coded) -> bool:
    """Whether a column of text is an identifier that repeats."""
    known = text.codes[text.codes != MISSING]
    return 3 <= len(text.values) < _NEARLY_ALL * len(known) and _are_labels(text.values, known, _hint(name), False)


def _are_labels(distinct: Any, codes: Array, hint: str | None, leads: bool) -> bool:
    """Labels are text or whole numbers. The less a column's name says, the more its values must look like labels."""
    n_values = len(distinct)
    n_rows = len(codes)
    has_small_groups = n_values**2 >= n_rows  # such groups will not come again in new rows, as a few shops would
    fewest = 6 if hint == "person" and has_small_groups else 10
    is_named_group = n_values >= fewest and (hint == "person" or (hint == "id" and has_small_groups))
    if isinstance(distinct[-1], str):
        return is_named_group or is_unique_text(n_values, n_rows)
    least = float(distinct[0])
    greatest = float(distinct[-1])
    is_unique = n_values >= _NEARLY_ALL * n_rows
    # A count skips few numbers. It starts near 1, or else too high to be an age or a year.
    counts = greatest - least < 2 * n_values and (0 <= least <= 1 + n_values / 20 or least > 2100 or least == 1001)
    if is_named_group or (is_unique and hint in ("person", "id", "index")):
        found = True
    elif hint == "day":  # the textbooks number their rows by day, but a day may also be a time
        found = counts and n_values == n_rows >= _NEARLY_ALL * (greatest - least)
    elif hint == "counter" and is_unique:
        found = counts
    else:  # a long count down the rows needs no name. With repeats, it may be a real feature that rows are sorted by
        is_long = n_values >= _LONG_COUNT and has_small_groups and (is_unique or bool(hint) or (leads and least > 0))
        found = counts and is_long and hint != "measure" and int((np.diff(codes) < 0).sum()) <= n_values / 20
    return found and not np.any(np.array(distinct, float) % 1)


@lru_cache(1024)
def _hint(name: Name) -> str | None:
    words = " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(name))))
    return next((hint for hint, pattern in _HINTS.items() if re.fullmatch(pattern, words)), None)
