"""From a file to typed columns: each format gives a sheet of cells as text, and this says what the cells hold."""

import json
import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from os import PathLike, fspath
from pathlib import Path
from typing import IO, Any

import numpy as np

from ..._support.arrays import Array
from ..._support.language import say
from ..._support.messages import check_choice, listing
from .. import refusal, report
from ..columns import EXACT_INTEGERS, MISSING, Coded, factorize, is_unique_text
from ..features import Feature
from ..frame import MAX_FILE_BYTES, Frame
from ..numerals import Notation, Numerals, check_no_units, is_no_number, plain_numbers
from ..spelling import Name, categories_of, may_mean_missing, name_or_position, narrow, spelled_as, tidied
from ..target import Labels, class_array
from ..times import DATE_ORDERS
from ..timetext import TimeReader
from .arff import is_arff, read_arff
from .sheet import Declared, Hints, Sheet, read_delimited
from .workbook import is_workbook, read_workbook

File = str | PathLike[str] | IO[Any]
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


def read_csv(
    file: File,
    target: Name | None = None,
    *,
    encoding: str | None = None,
    sep: str | None = None,
    header: bool | None = None,
    sheet: Name | None = None,
    decimal: str | None = None,
    date_order: str | None = None,
    categorical: Iterable[str] = (),
    ignore: Iterable[str] = (),
    keep_case: bool = False,
    keep_na: bool = False,
) -> tuple[Frame, Labels]:
    """Read a CSV file, an ARFF file or a workbook, from a path or an open file, as `(X, y)`.

    The target is the last column unless named. Rows with no label are set aside. The separator, the header, the decimal
    mark and the order of dates ("dmy", "mdy" or "ymd") are worked out unless given.
    `categorical` names columns to keep as text, or is "all"; `ignore` names columns to leave out.
    """
    conventions = Conventions(decimal, date_order, keep_case, keep_na)
    cells = read_sheet(file, encoding, sep, sheet, Hints(header, [] if target is None else [str(target)]))
    return labelled_frame(cells, target, conventions, categorical, ignore)


def labelled_frame(
    sheet: Sheet,
    target: Name | None,
    conventions: Conventions,
    categorical: Iterable[str] = (),
    ignore: Iterable[str] = (),
) -> tuple[Frame, Labels]:
    if len(sheet.names) < 2:
        raise refusal("input.one_column", origin=sheet.origin)
    ignored = columns_named(sheet, ignore, "--ignore")
    names = [name for name in sheet.names if name not in ignored]
    guessed = target is None
    if target is not None:
        (target,) = columns_named(sheet, [target], "--target")
    elif names:
        target = names[-1]
    if target is None or not (names := [name for name in names if name != target]):
        raise refusal("input.all_ignored")
    text = set(names) if categorical == "all" else columns_named(sheet, categorical, "--categorical")

    sheet = without_unlabelled(sheet, target, conventions)
    X = typed_frame(sheet, names, conventions, text, {})
    y = labels_of(sheet, target, conventions, target in text)
    if guessed and y.dtype.kind != "f" and len(y) > 1:
        n_classes = len(set(y.tolist()))
        if n_classes == 1 or is_unique_text(n_classes, len(y)):
            report("input.constant_target" if n_classes == 1 else "input.varied_target", column=target, n=n_classes)
    return X, y


def columns_named(sheet: Sheet, names: Iterable[Name], option: str) -> set[str]:
    found = set()
    for name in [names] if isinstance(names, str) else names:
        if (column := name_or_position(sheet.names, name)) is None:
            raise refusal("input.no_column", column=name, names=listing(sheet.names, 30), option=option)
        found.add(column)
    return found


def read_sheet(
    file: File,
    encoding: str | None = None,
    sep: str | None = None,
    sheet: str | int | None = None,
    hints: Hints | None = None,
) -> Sheet:
    """The cells of a CSV file, an ARFF file or one sheet of a workbook. The content says which, whatever the name."""
    origin = fspath(file) if isinstance(file, str | PathLike) else say("input.stream")
    content = _content(file, origin)
    if isinstance(content, bytes) and is_workbook(content):
        return read_workbook(content, origin, sheet, hints or Hints())
    content = _text(content, origin, encoding)
    return read_arff(content, origin) if is_arff(content) else read_delimited(content, origin, sep, hints or Hints())


def _content(file: File, origin: str, size: int = 0) -> str | bytes:
    if isinstance(file, str | PathLike):
        with open(file, "rb") as stream:
            return _content(stream, origin, Path(file).stat().st_size)
    parts: list[Any] = []
    while max(size, sum(map(len, parts))) <= MAX_FILE_BYTES:
        parts.append(part := file.read(1 << 24))  # in parts, since a pipe does not say how long it is
        if not part:
            content: str | bytes = part.join(parts)  # it is empty text or empty bytes, as the stream has it
            return content
    raise refusal("input.too_many_bytes", origin=origin, limit=MAX_FILE_BYTES)


def _text(content: str | bytes, origin: str, encoding: str | None) -> str:
    if isinstance(content, bytes):
        encoding = encoding or json.detect_encoding(content)  # UTF-8, unless the first bytes mark UTF-16 or UTF-32
        try:
            content = content.decode(encoding)
        except UnicodeError:
            raise refusal("input.encoding", origin=origin, encoding=encoding) from None
        except LookupError:
            raise refusal("input.unknown_encoding", encoding=encoding) from None
    if "\0" in content:
        raise refusal("input.nul", origin=origin, encoding=encoding or "utf-8")
    text = content.lstrip("\ufeff").rstrip("\x1a")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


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
