"""Columns that name rows instead of describing them. They have the highest gain, and predict nothing."""

import re
from typing import TYPE_CHECKING, Any

import numpy as np

from .._support.arrays import Array
from .._support.messages import listing, notice
from .columns import MISSING
from .spelling import Name

if TYPE_CHECKING:
    from .features import Feature

_ID_WORDS = {"id", "idx", "index", "uid", "rid", "rowid", "serial"}
_ID_ENDINGS = ("编号", "序号", "編號", "番号", "번호")
# These may also name a measurement, so the column must count up in steps of one.
_COUNTER_WORDS = {"no", "nr", "num", "number", "row", "day", "example", "sample", "case", "record", "obs", "instance"}


def is_unique_text(n_distinct: int, n_known: int) -> bool:
    """Unique or nearly so, among enough rows to tell."""
    return n_distinct == n_known >= 6 or (n_distinct >= 10 and 3 * n_distinct >= 2 * n_known)


def is_row_counter(name: Name, distinct: Array, n_rows: int) -> bool:
    """Whole numbers, a different one in each row, under an ID-like or empty name. `distinct` is sorted."""
    if len(distinct) < max(n_rows, 3) or not isinstance(name, str) or distinct[0] % 1:
        return False
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())
    named = not words or words[0] in ("id", "unnamed") or words[-1] in _ID_WORDS or name.endswith(_ID_ENDINGS)
    counting = distinct[-1] - distinct[0] == n_rows - 1 and distinct[0] <= 1
    if not named and counting:
        named = words[-1] in _COUNTER_WORDS or words[-1].endswith("id")
    return named and not np.any(distinct % 1)


def mark_identifiers(features: list["Feature"], codes: Array, values: list[Any], keep: set[int]) -> None:
    for at, (feature, distinct) in enumerate(zip(features, values)):
        if at in keep or len(distinct) < 3 or feature.time or feature.ordered:
            continue
        if feature.categories is None:
            feature.identifier = is_row_counter(feature.name, distinct, codes.shape[1])
        elif isinstance(distinct[-1], str):
            known = np.count_nonzero(codes[at] != MISSING) if feature.has_missing else codes.shape[1]
            feature.identifier = is_unique_text(len(distinct), int(known))
        else:
            feature.identifier = is_row_counter(feature.name, np.array(distinct, float), codes.shape[1])
        if feature.identifier:
            feature.spellings = ()
    if dropped := [feature.name for feature in features if feature.identifier]:
        notice(f"left out as identifiers: {listing(dropped)} (set identifiers to 'keep' to use them)")
