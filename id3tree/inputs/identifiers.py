"""Columns that say which row this is, or whose. They have high gain and predict nothing, so they are left out."""

import re
from functools import lru_cache
from typing import Any

import numpy as np

from .._support.arrays import Array
from .._support.language import say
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
    "subject": r"(?i)subject( ?name)?",
    "person": rf"(?i)id|e ?mail|({_PERSON}) ?(id|no|nr|number|code|name|email)?|(患者|客户|用户)(编号|id)?",
    "id": r"(?i)|unnamed.*|id .*|(.* )?(id|uu?id|rid|row ?(id|index|names?))|.*(编号|序号|編號|番号|번호)",
    "index": r"(?i)index|(.* )?(idx|serial)",
    "counter": r"X|(?i:day|(.* )?(no|nr|num|number|index|row|example|sample|case|record|obs|instance|\w+id))",
    "measure": rf"[txy]\d*|(?i:(.* )?({_MEASURE})s?( .*)?)|年龄",
}


def mark_identifiers(features: list[Feature], codes: Array, values: list[Any], keep: set[int], count: object) -> None:
    """Mark each, and say why. `count` is the name of a file's first column, if that `counts_rows`."""
    for at, (feature, distinct) in enumerate(zip(features, values)):
        # Labels have no fractions, and a look at two values rules out most measurements.
        may_be = len(distinct) >= 3 and (feature.categories or not (distinct.item(0) % 1 or distinct.item(1) % 1))
        if may_be and at not in keep and not feature.time and not feature.ordered:
            n_rows = int(np.count_nonzero(codes[at] != MISSING)) if feature.has_missing else codes.shape[1]
            if why := _reason(distinct, n_rows, _hint(feature.name), feature.name == count and len(features) > 1):
                feature.identifier = True
                feature.spellings = ()
                feature.names_groups = len(distinct) < _NEARLY_ALL * n_rows
                report("input.identifiers", column=feature.name, why=say(f"input_identifier.{why}"))


def names_groups(name: Name, text: Coded) -> bool:
    """Whether a column of text is an identifier that repeats."""
    n_rows = text.counts().sum()
    return 3 <= len(text.values) < _NEARLY_ALL * n_rows and bool(_reason(text.values, n_rows, _hint(name), False))


def counts_rows(column: Array, n_rows: int) -> bool:
    """Whether it holds each of 1 to n once. Up to half of the file's `n_rows` may have been set aside."""
    is_in_range = _LONG_COUNT <= len(column) <= column.max() <= min(n_rows, 2 * len(column)) and column.min() >= 1
    return bool(is_in_range and len(np.unique(column)) == len(column))


def _reason(distinct: Any, n_rows: int, hint: str | None, counts_a_file: bool) -> str | None:
    """Why a column's values are labels, if they are. It sees only the distinct ones, so row order cannot matter."""
    n_values = len(distinct)
    is_text = isinstance(distinct[-1], str)
    if is_text and is_unique_text(n_values, n_rows):
        return "unique"
    if not (hint or counts_a_file) or (not is_text and np.any(np.array(distinct, float) % 1)):
        return None
    if not is_text and n_values >= _NEARLY_ALL * n_rows:
        # A count skips few numbers. It starts near 1, or else too high to be an age or a year.
        starts_well = 0 <= distinct[0] <= 1 + n_values / 20 or distinct[0] > 2100 or distinct[0] == 1001
        counts = starts_well and distinct[-1] - distinct[0] < 1.5 * n_values
        is_label = counts if hint == "counter" else hint != "measure"
        return ("named" if hint else "row_numbers") if is_label else None
    are_small = n_values**2 >= n_rows  # such groups will not come again in new rows, as a few shops would
    are_words = is_text and not any(map(str.isdigit, "".join(map(str, distinct))))  # such as the subjects at a school
    if hint == "person" or (hint == "subject" and not are_words):
        return "groups" if n_values >= (6 if are_small else 10) and (are_small or not are_words) else None
    return "groups" if hint == "id" and are_small and n_values >= 10 else None


@lru_cache(1024)
def _hint(name: Name) -> str | None:
    words = " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(name))))
    return next((hint for hint, pattern in _HINTS.items() if re.fullmatch(pattern, words)), None)
