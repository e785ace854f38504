"""What the columns of a sheet hold: numbers, times or categories."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from ..._support.checks import check_choice
from ..columns import Coded, factorize
from ..features import Feature
from ..frame import Frame
from ..messages import report
from ..numerals import Notation, Numerals, check_no_units, plain_numbers
from ..spelling import categories_of, tidied
from ..times import DATE_ORDERS
from ..timetext import TimeReader
from .sheet import Sheet

# A column whose every mark could be for thousands as well as for decimals, as in 1,234.
_LIKE_THOUSANDS = re.compile(r"(?:(?: *-?(?:[1-9]\d{0,2}[.,]\d{3}|\d{0,3}|\?) *)(?:\0|$))*+")


@dataclass(frozen=True)
class Conventions:
    """What the user has said about how the cells are written."""

    decimal: str | None = None
    date_order: str | None = None
    keep_case: bool = False
    keep_na: bool = False

    def __post_init__(self) -> None:
        check_choice("--decimal", self.decimal, (None, ".", ","))
        check_choice("--date-order", self.date_order, (None, *DATE_ORDERS))


def typed_frame(
    sheet: Sheet, names: list[str], conventions: Conventions, text: Collection[str], features: Mapping[str, Feature]
) -> Frame:
    """Some columns of a sheet, each as numbers, times or categories.

    A column's type may be given: by the user, who names `text` columns; by a fitted tree's `features`; or by the file.
    Otherwise its cells decide.
    """
    columns = dict(zip(sheet.names, sheet.columns))
    frame = Frame({}, len(sheet.lines))
    unsure: dict[str, tuple[Feature, Numerals]] = {}  # these wait until the other columns have shown the decimal mark
    proven_marks = set()  # the decimal marks that some column leaves no doubt about
    known = {name for name in names if name in features or sheet.declared.get(name) == "numbers"}
    for name in names:
        feature = features.get(name) or Feature(name, () if sheet.declared.get(name) == "categories" else None)
        joined = columns[name]
        decimal = "." if name in sheet.declared else conventions.decimal
        is_text = name in text or feature.categories is not None
        is_text = is_text or (name not in features and _has_long_codes(name, joined))
        if not joined.strip("\0 ?") and name not in features:
            report("input.no_values" if sheet.line_word == "line" else "input.uncalculated", column=name)

        # Most columns of numbers can be read at one go.
        mark = decimal or ("," if "," in joined else ".")
        has_mark = mark in joined
        is_doubtful = has_mark and not decimal and _LIKE_THOUSANDS.fullmatch(joined)
        numbers = None if is_text or feature.time or is_doubtful else plain_numbers(joined, mark)
        if numbers is not None:
            frame.data[feature.name] = numbers
            frame.notations[feature.name] = Notation(mark if has_mark else ".")
            if has_mark and not decimal:
                proven_marks.add(mark)
            continue

        cells = factorize(joined.split("\0"))
        frame.spellings[feature.name] = cells
        time_reader = TimeReader(name, conventions.date_order, feature.time_format, sheet.place)
        if is_text:
            frame.data[feature.name] = text_column(sheet, name, tidied(cells), conventions)
        elif feature.time:
            frame.data[feature.name] = time_reader.times(cells)
        elif name not in known and (times := time_reader.if_times(cells)):
            frame.data[feature.name] = times
        else:
            frame.data[feature.name] = cells  # for now, to keep the column's place
            numerals = Numerals(name, tidied(cells), decimal or ".,")
            unsure[name] = feature, numerals
            if numerals.proven_mark and not decimal:
                proven_marks.add(numerals.proven_mark)

    for name, (feature, numerals) in unsure.items():
        mark = numerals.proven_mark or numerals.likely_mark(sheet.origin, sheet.sep, proven_marks, feature.notation)
        numbers = numerals.column(mark, sheet.place, required=name in known)
        if numbers is None:
            check_no_units(name, numerals.cells)
            frame.data[feature.name] = text_column(sheet, name, numerals.cells, conventions)
        else:
            frame.data[feature.name] = numbers
            frame.notations[feature.name] = Notation.of(frame.spellings.pop(feature.name).values, mark)
    return frame


def _has_long_codes(name: str, joined: str) -> bool:
    """Whether a column has different whole numbers that are too long for floats to tell apart."""
    codes = set(re.findall(r"\0 *(\d{16,}) *(?![^\0])", "\0" + joined))
    merged = len(set(map(float, codes))) < len(codes)
    if merged:
        report("input.long_codes", column=name)
    return merged


def text_column(sheet: Sheet, name: str, cells: Coded, conventions: Conventions) -> Coded:
    """The cells as categories. If the file declared them, each spelling is meant, and none is merged with another."""
    if sheet.declared.get(name) == "categories":
        return cells.renamed([value or None for value in cells.values])
    return categories_of(name, cells, conventions.keep_case, conventions.keep_na)
