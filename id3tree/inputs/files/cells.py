"""What a sheet's cells hold: numbers, dates and times, or categories."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from ..._support.arrays import Array
from ..._support.messages import check_choice
from .. import refusal, report
from ..columns import EXACT_INTEGERS, MISSING, Coded, factorize
from ..features import Feature
from ..frame import Frame
from ..numerals import Notation, Numerals, check_no_units, is_no_number, plain_numbers
from ..spelling import categories_of, may_mean_missing, narrow, spelled_as, tidied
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


def frame_for(sheet: Sheet, features: Mapping[str, Feature], conventions: Conventions) -> Frame:
    """The column for each of a tree's features, under the feature's name and of the type that it had in training."""
    # The tree's own categories decide which spellings are alike, so nothing is merged here.
    return typed_frame(sheet, list(features), replace(conventions, keep_case=True, keep_na=True), (), features)


def typed_frame(
    sheet: Sheet, names: list[str], conventions: Conventions, text: Collection[str], features: Mapping[str, Feature]
) -> Frame:
    """Some columns of a sheet. The user (`text`), a tree (`features`) or the file may say a type; else the cells do."""
    columns, frame = dict(zip(sheet.names, sheet.columns)), Frame({}, len(sheet.lines))
    unsure: dict[str, tuple[Feature, Numerals]] = {}  # these wait until the other columns have shown the decimal mark
    marks = set()  # the decimal marks that some column leaves no doubt about
    for name in names:
        feature = features.get(name) or Feature(name, () if sheet.declared.get(name) is Declared.CATEGORIES else None)
        is_text = name in text or feature.categories is not None
        joined, decimal = columns[name], _known_mark(sheet, name, conventions)
        mark = decimal or ("," if "," in joined else ".")
        doubtful = not decimal and mark in joined and _LIKE_THOUSANDS.fullmatch(joined)
        if not (is_text or feature.time or doubtful) and (numbers := plain_numbers(joined, mark)) is not None:
            frame.data[feature.name], frame.notations[feature.name] = numbers, Notation(mark if mark in joined else ".")
            marks.add(mark if mark in joined and not decimal else None)
            continue
        cells = frame.data[feature.name] = frame.spellings[feature.name] = factorize(joined.split("\0"))
        time_reader = TimeReader(name, conventions.date_order, feature.time_format, sheet.place)
        if is_text:
            frame.data[feature.name] = _categories(sheet, name, tidied(cells), conventions)
        elif feature.time:
            frame.data[feature.name] = time_reader.times(cells)
        elif not _is_numeric(sheet, name, features) and (times := time_reader.if_times(cells)):
            frame.data[feature.name] = times
        else:
            unsure[name] = feature, (numerals := Numerals.of(tidied(cells), decimal or ".,"))
            marks.add(None if decimal else numerals.proven_mark())
    for name, (feature, numerals) in unsure.items():
        mark = numerals.proven_mark() or _decimal_mark(sheet, name, numerals.doubtful_cell(), marks, feature.notation)
        if (numbers := numerals.column(name, mark, sheet.place, _is_numeric(sheet, name, features))) is None:
            check_no_units(name, numerals.cells)
            frame.data[feature.name] = _categories(sheet, name, numerals.cells, conventions)
        else:
            frame.data[feature.name] = numbers
            frame.notations[feature.name] = Notation.of(frame.spellings.pop(feature.name).values, mark)
    return frame


def _is_numeric(sheet: Sheet, name: str, features: Mapping[str, Feature]) -> bool:
    """For a column that is not known to hold text or times: whether it must hold numbers."""
    return name in features or sheet.declared.get(name) is Declared.NUMBERS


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
    mark, other = (",", ".") if "," in narrow(doubtful) else (".", ",")
    is_usual = (sheet.sep == ";") == (mark == ",")
    if mark == trained.thousands and not is_usual:
        return other
    if mark != trained.thousands and (is_usual or mark == trained.decimal == ","):
        return mark
    key = "input.doubtful_comma" if mark == "," else "input.doubtful_point"
    raise refusal(key, origin=sheet.origin, column=name, cell=doubtful)


def _cells(sheet: Sheet, name: str) -> Coded:
    return tidied(factorize(sheet.cells(sheet.names.index(name))))


def without_unlabelled(sheet: Sheet, target: str, conventions: Conventions) -> Sheet:
    """Done before the columns are typed, so that a row of totals or notes cannot spoil them."""
    cells = _cells(sheet, target)
    words = [value for value in cells.values if not is_no_number(value)]
    is_numeric = bool(words) and plain_numbers("\0".join(words), ".") is not None
    if is_numeric and sheet.declared.get(target) is not Declared.CATEGORIES:
        labelled = np.array([not may_mean_missing(value) for value in cells.values])[cells.codes]
    else:
        labelled = _categories(sheet, target, cells, replace(conventions, keep_case=True)).codes != MISSING
    rows = labelled.nonzero()[0].tolist()
    if not rows:
        raise refusal("input.empty_target", origin=sheet.origin, column=target)
    if len(rows) == len(labelled):
        return sheet
    report("input.unlabelled", n=len(labelled) - len(rows), total=len(labelled))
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
        cells = _categories(sheet, target, cells, Conventions(keep_case=keep_case or bool(known), keep_na=True))
        values: Array = class_array(cells.values)
    else:
        is_whole = (np.abs(numbers) < EXACT_INTEGERS).all() and not (numbers % 1).any()
        values = numbers.astype(np.int64) if is_whole else numbers
    labels = values[cells.codes].view(Labels)
    labels.name = target
    return labels
