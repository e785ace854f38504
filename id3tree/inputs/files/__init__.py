"""From a file to typed columns: each format gives a sheet of cells as text, and this says what the cells hold."""

import json
import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import islice
from math import isnan
from os import PathLike, fspath
from pathlib import Path
from typing import IO, Any

import numpy as np

from ..._support.checks import check_choice
from ..._support.language import say
from ..._support.notices import listing
from ..columns import EXACT_INTEGERS, Coded, factorize, is_unique_text
from ..features import Feature
from ..frame import MAX_FILE_BYTES, Frame, Name
from ..matching import reader
from ..messages import refusal, report
from ..numerals import Notation, Numerals, check_no_units, is_no_number, is_numeral, plain_numbers
from ..spelling import categories_of, may_mean_missing, name_or_position, tidied, tidy
from ..target import Labels, class_array
from ..times import DATE_ORDERS
from ..timetext import TimeReader
from .declared import is_arff, read_arff, read_c45
from .sheet import SAMPLE, Hints, Sheet, read_delimited
from .workbook import WORKBOOK_SIGNATURES, read_workbook

File = str | PathLike[str] | IO[Any]
_NO_HINTS = Hints()
_FEW_CLASSES = 10  # up to so many different prices or percentages may be classes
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
    """Read a CSV file, an ARFF file, a workbook or C4.5's .names file, from a path or an open file, as `(X, y)`.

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
    as_numbers: bool = False,
) -> tuple[Frame, Labels]:
    """With `as_numbers`, any cell of the target that is not a number is an error."""
    if len(sheet.names) < 2:
        raise refusal("input.one_column", origin=sheet.origin)
    ignored = columns_named(sheet, ignore, "--ignore")
    names = [name for name in sheet.names if name not in ignored]
    guessed = target is None
    (target,) = (names or sheet.names)[-1:] if target is None else columns_named(sheet, [target], "--target")
    if not (names := [name for name in names if name != target]):
        raise refusal("input.all_ignored")
    text = set(names) if categorical == "all" else columns_named(sheet, categorical, "--categorical")

    sheet = without_unlabelled(sheet, target, conventions)
    X = typed_frame(sheet, names, conventions, text, {})
    y = labels_of(sheet, target, conventions, target in text, as_numbers=as_numbers)
    if guessed and y.dtype.kind != "f" and len(y) > 1 and not as_numbers:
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
    file: File, encoding: str | None = None, sep: str | None = None, sheet: Name | None = None, hints: Hints = _NO_HINTS
) -> Sheet:
    """The cells of a CSV file, an ARFF file or a workbook's sheet, as the content shows; or of C4.5's .names file."""
    origin = fspath(file) if isinstance(file, str | PathLike) else say("input.stream")
    content = _content(file, origin)
    if isinstance(content, bytes) and content.startswith(WORKBOOK_SIGNATURES):
        return read_workbook(content, origin, sheet, hints)
    content = _text(content, origin, encoding)
    if origin.lower().endswith(".names"):
        rows = Path(origin).with_suffix(".data")
        return read_c45(content, origin, _text(_content(rows, str(rows)), str(rows), encoding), str(rows))
    return read_arff(content, origin) if is_arff(content) else read_delimited(content, origin, sep, hints)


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
            frame.data[feature.name] = _categories(sheet, name, tidied(cells), conventions)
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
            frame.data[feature.name] = _categories(sheet, name, numerals.cells, conventions)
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


def _categories(sheet: Sheet, name: str, cells: Coded, conventions: Conventions) -> Coded:
    if sheet.declared.get(name) == "categories":
        return cells.renamed([value or None for value in cells.values])
    return categories_of(name, cells, conventions.keep_case, conventions.keep_na)


def _cells(sheet: Sheet, name: str) -> Coded:
    return tidied(factorize(sheet.cells(sheet.names.index(name))))


def _holds_numbers(sheet: Sheet, target: str) -> bool:
    """Bare numbers count, but not codes like 007. Prices, or numbers among words, count if too varied to be classes."""
    cells = map(tidy, islice(dict.fromkeys(sheet.cells(sheet.names.index(target))), SAMPLE))
    words = [cell for cell in cells if not may_mean_missing(cell)]
    if sheet.declared.get(target) == "categories" or any(re.match(r"0\d|\d{19}", cell) for cell in words):
        return False
    numerals = [cell for cell in words if is_numeral(cell)]
    if len(numerals) == len(words) and re.fullmatch(r"[-+\d.,eE]+", "".join(words)):
        return True
    is_varied = len(numerals) > _FEW_CLASSES or any(re.search(r"[.,]\d*[1-9]", cell) for cell in numerals)
    return is_varied and 2 * len(numerals) >= len(words)


def without_unlabelled(sheet: Sheet, target: str, conventions: Conventions) -> Sheet:
    """Done before the columns are typed, so that a row of notes cannot spoil them."""
    if _holds_numbers(sheet, target):
        cells = factorize(sheet.cells(sheet.names.index(target)))
        labelled = np.array([not is_no_number(cell.strip()) for cell in cells.values])[cells.codes]
    else:
        labelled = _categories(sheet, target, _cells(sheet, target), replace(conventions, keep_case=True)).codes >= 0
    rows = labelled.nonzero()[0].tolist()
    if not rows:
        raise refusal("input.empty_target", origin=sheet.origin, column=target)
    if len(rows) == len(labelled):
        return sheet
    report("input.unlabelled", n=len(labelled) - len(rows), total=len(labelled))
    return sheet.only(rows)


def labels_of(
    sheet: Sheet,
    target: str,
    conventions: Conventions,
    as_text: bool,
    classes: Iterable[object] = (),
    as_numbers: bool = False,
) -> Labels:
    """The target column, as numbers or as text. Another spelling of one of the known `classes` is that class."""
    values = None
    if as_numbers or (not as_text and _holds_numbers(sheet, target)):
        required = {target: Feature(target)} if as_numbers else {}
        values = typed_frame(sheet, [target], conventions, (), required).data[target]
    if not isinstance(values, np.ndarray):
        cells = _cells(sheet, target)
        keep_case = conventions.keep_case
        known = [str(label) for label in classes]
        if known and not keep_case:
            codes = map(reader(Feature(target, tuple(known)), typed=True), cells.values)
            cells = cells.renamed([cell if isnan(at) else known[int(at)] for cell, at in zip(cells.values, codes)])
        cells = _categories(sheet, target, cells, Conventions(keep_case=keep_case or bool(known), keep_na=True))
        values = class_array(cells.values)[cells.codes]
    elif (np.abs(values) < EXACT_INTEGERS).all() and not (values % 1).any():
        values = values.astype(np.int64)
    labels: Labels = values.view(Labels)
    labels.name = target
    return labels
