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
    """Some columns of a sheet. The user (`text`), a tree (`features`) or the file may say a type; else the cells do."""
    columns = dict(zip(sheet.names, sheet.columns))
    frame = Frame({}, len(sheet.lines))
    unsure: dict[str, tuple[Feature, Numerals]] = {}  # these wait until the other columns have shown the decimal mark
    marks = set()  # the decimal marks that some column leaves no doubt about
    known = {name for name in names if name in features or sheet.declared.get(name) == "numbers"}
    for name in names:
        feature = features.get(name) or Feature(name, () if sheet.declared.get(name) == "categories" else None)
        joined = columns[name]
        decimal = "." if name in sheet.declared else conventions.decimal
        is_text = name in text or feature.categories is not None
        is_text = is_text or (name not in features and _has_long_codes(name, joined))
        mark = decimal or ("," if "," in joined else ".")
        if not joined.strip("\0 ?") and name not in features and sheet.line_word == "line":  # a workbook has its own
            report("input.no_values", column=name)
        doubtful = not decimal and mark in joined and _LIKE_THOUSANDS.fullmatch(joined)
        if not (is_text or feature.time or doubtful) and (numbers := plain_numbers(joined, mark)) is not None:
            frame.data[feature.name] = numbers
            frame.notations[feature.name] = Notation(mark if mark in joined else ".")
            marks.add(mark if mark in joined and not decimal else None)
            continue
        cells = frame.data[feature.name] = frame.spellings[feature.name] = factorize(joined.split("\0"))
        time_reader = TimeReader(name, conventions.date_order, feature.time_format, sheet.place)
        if is_text:
            frame.data[feature.name] = text_column(sheet, name, tidied(cells), conventions)
        elif feature.time:
            frame.data[feature.name] = time_reader.times(cells)
        elif name not in known and (times := time_reader.if_times(cells)):
            frame.data[feature.name] = times
        else:
            unsure[name] = feature, (numerals := Numerals(name, tidied(cells), decimal or ".,"))
            marks.add(None if decimal else numerals.proven_mark)
    for name, (feature, numerals) in unsure.items():
        mark = numerals.proven_mark or numerals.likely_mark(sheet.origin, sheet.sep, marks, feature.notation)
        if (numbers := numerals.column(mark, sheet.place, required=name in known)) is None:
            check_no_units(name, numerals.cells)
            frame.data[feature.name] = text_column(sheet, name, numerals.cells, conventions)
        else:
            frame.data[feature.name] = numbers
            frame.notations[feature.name] = Notation.of(frame.spellings.pop(feature.name).values, mark)
    return frame


def _has_long_codes(name: str, joined: str) -> bool:
    """Whether a column has different whole numbers that are too long for floats to tell apart."""
    codes = set(re.findall(r"\0 *(\d{16,}) *(?![^\0])", "\0" + joined))
    if merged := len(set(map(float, codes))) < len(codes):
        report("input.long_codes", column=name)
    return merged


def text_column(sheet: Sheet, name: str, cells: Coded, conventions: Conventions) -> Coded:
    if sheet.declared.get(name) == "categories":
        return cells.renamed([value or None for value in cells.values])
    return categories_of(name, cells, conventions.keep_case, conventions.keep_na)
