"""What a sheet's cells hold: numbers, dates and times, or categories."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..._support.arrays import Array
from ..._support.messages import check_choice, notice
from ..columns import EXACT_INTEGERS, MISSING, Coded, Column, Times, factorize
from ..features import Feature
from ..frame import Frame
from ..numerals import BARE, Notation, Readings, check_no_units, is_no_number, plain_numbers
from ..spelling import Name, categories_of, may_be_gap, narrow, spelled_as, tidied
from ..target import Labels, class_array
from ..times import DATE_ORDERS
from ..timetext import TimeReader
from .sheet import Declared, Sheet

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


def typed_frame(sheet: Sheet, names: list[str], conventions: Conventions, text: Collection[str] = ()) -> Frame:
    """Some columns of a sheet, each of the type that its cells or the file declare, unless it is listed in `text`."""
    declared = sheet.declared.items()
    text = {*text, *(name for name, kind in declared if kind is Declared.CATEGORIES)}
    numeric = {name for name, kind in declared if kind is Declared.NUMBERS}.difference(text)
    return _frame(sheet, names, conventions, text, numeric, {})


def frame_for(sheet: Sheet, features: Mapping[str, Feature], conventions: Conventions) -> Frame:
    """The column for each of a tree's features, under the feature's name and of the type that it had in training."""
    text = {name for name, feature in features.items() if feature.categories is not None}
    numeric = {name for name, feature in features.items() if not feature.time} - text
    # The tree's own categories decide which spellings are alike, so nothing is merged here.
    conventions = replace(conventions, keep_case=True, keep_na=True)
    frame = _frame(sheet, list(features), conventions, text, numeric, features)

    def renamed(by_column: dict[Name, Any]) -> dict[Name, Any]:
        return {features[str(name)].name: value for name, value in by_column.items()}

    return Frame(renamed(frame.data), frame.n_rows, renamed(frame.spellings), renamed(frame.notations))


def _frame(
    sheet: Sheet,
    names: list[str],
    conventions: Conventions,
    text: Collection[str],
    numeric: Collection[str],
    features: Mapping[str, Feature],
) -> Frame:
    times = {name: feature for name, feature in features.items() if feature.time}
    columns = dict(zip(sheet.names, sheet.columns))
    data: dict[Name, Column | Times] = {}
    typed: dict[Name, Coded] = {}
    notations: dict[Name, Notation] = {}
    unsure: dict[str, Readings] = {}  # these wait until the other columns have shown the decimal mark
    marks = set()  # the decimal marks that some column leaves no doubt about
    for name in names:
        joined, decimal = columns[name], _known_mark(sheet, name, conventions)
        mark = decimal or ("," if "," in joined else ".")
        doubtful = not decimal and mark in joined and _LIKE_THOUSANDS.fullmatch(joined)
        if not (name in text or name in times or doubtful) and (numbers := plain_numbers(joined, mark)) is not None:
            data[name], notations[name] = numbers, Notation(mark if mark in joined else ".")
            marks.add(mark if mark in joined and not decimal else None)
            continue
        cells = typed[name] = factorize(joined.split("\0"))
        time_reader = TimeReader(name, conventions.date_order, place=sheet.place)
        if name in text:
            data[name] = _categories(sheet, name, tidied(cells), conventions)
        elif name in times:
            data[name] = replace(time_reader, known_format=times[name].time_format).times(cells)
        elif name not in numeric and (found := time_reader.if_times(cells)):
            data[name] = found
        else:
            unsure[name] = Readings.of(tidied(cells), decimal or ".,")
            marks.add(None if decimal else unsure[name].proven_mark())
    for name, readings in unsure.items():
        trained = features[name].notation if name in features else BARE
        mark = readings.proven_mark() or _decimal_mark(sheet, name, readings.doubtful_cell(), marks, trained)
        numbers = readings.column(name, mark, sheet.place, required=name in numeric)
        if numbers is None:
            check_no_units(name, readings.cells)
            data[name] = _categories(sheet, name, readings.cells, conventions)
        else:
            data[name], notations[name] = numbers, Notation.of(typed.pop(name).values, mark)
    return Frame({name: data[name] for name in names}, len(sheet.lines), typed, notations)


def _categories(sheet: Sheet, name: str, cells: Coded, conventions: Conventions) -> Coded:
    if sheet.declared.get(name) is Declared.CATEGORIES:
        return cells.renamed([None if value in ("", "?") else value for value in cells.values])
    return categories_of(name, cells, conventions.keep_case, conventions.keep_na)


def _known_mark(sheet: Sheet, name: str, conventions: Conventions) -> str | None:
    return "." if name in sheet.declared else conventions.decimal


def _decimal_mark(sheet: Sheet, name: str, doubtful: str | None, marks: set[str | None], trained: Notation) -> str:
    if doubtful is None:
        return "."
    if ("." in marks) != ("," in marks):
        return "." if "." in marks else ","
    if re.match("[-+]?[$£¥].*,", narrow(doubtful)):  # these currencies are written with a decimal point
        return "."
    # Semicolons go with decimal commas, and other separators with points. Any other pairing could be either,
    # unless the training file settles it. Where that file and the separator disagree, the user must say.
    mark, other, called = (",", ".", "comma") if "," in narrow(doubtful) else (".", ",", "point")
    is_usual = (sheet.sep == ";") == (mark == ",")
    if mark == trained.thousands and not is_usual:
        return other
    if mark != trained.thousands and (is_usual or mark == trained.decimal == ","):
        return mark
    raise ValueError(
        f"{sheet.origin}: in column {name!r}, the {called} in {doubtful!r} may mark decimals or thousands; "
        f"pass --decimal '{mark}' if it marks decimals, and --decimal '{other}' if it does not"
    )


def _cells(sheet: Sheet, name: str) -> Coded:
    return tidied(factorize(sheet.cells(sheet.names.index(name))))


def without_unlabelled(sheet: Sheet, target: str, conventions: Conventions) -> Sheet:
    """Done before the columns are typed, so that a row of totals or notes cannot spoil them."""
    cells = _cells(sheet, target)
    words = [value for value in cells.values if not is_no_number(value)]
    if (
        words
        and sheet.declared.get(target) is not Declared.CATEGORIES
        and plain_numbers("\0".join(words), ".") is not None
    ):
        labelled = np.array([not may_be_gap(value) for value in cells.values])[cells.codes]
    else:
        labelled = _categories(sheet, target, cells, replace(conventions, keep_case=True)).codes != MISSING
    rows = labelled.nonzero()[0].tolist()
    if not rows:
        raise ValueError(f"{sheet.origin}: the target column {target!r} is empty; choose another with --target")
    if len(rows) == len(labelled):
        return sheet
    notice(f"set aside {len(labelled) - len(rows):,} of {len(labelled):,} rows that have no label")
    columns = ["\0".join(map(sheet.cells(at).__getitem__, rows)) for at in range(len(sheet.names))]
    return replace(sheet, columns=columns, lines=type(sheet.lines)("q", [sheet.lines[row] for row in rows]))


def labels_of(
    sheet: Sheet, target: str, conventions: Conventions, as_text: bool, classes: Iterable[object] = ()
) -> Labels:
    """The target column, as numbers if all are. Another spelling of one of the known `classes` is that class."""
    cells = _cells(sheet, target)
    joined = "\0".join(cells.values)
    decimal, keep_case = _known_mark(sheet, target, conventions), conventions.keep_case
    as_text = as_text or sheet.declared.get(target) is Declared.CATEGORIES
    as_text = as_text or any(re.match(r"0\d", value) for value in cells.values)  # 007 is a code, and is not 7
    numbers = None if as_text else plain_numbers(joined, decimal or ("," if "," in joined else "."))
    if numbers is None:
        known = [str(label) for label in classes]
        cells = cells.renamed([(not keep_case and spelled_as(value, known)) or value for value in cells.values])
        cells = _categories(
            sheet, target, cells, replace(conventions, keep_case=keep_case or bool(known), keep_na=True)
        )
        values: Array = class_array(cells.values)
    else:
        is_whole = (np.abs(numbers) < EXACT_INTEGERS).all() and not (numbers % 1).any()
        values = numbers.astype(np.int64) if is_whole else numbers
    labels = values[cells.codes].view(Labels)
    labels.name = target
    return labels
