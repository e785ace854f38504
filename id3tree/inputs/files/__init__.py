"""From a file to typed columns: each format gives a sheet of cells as text, and `cells` says what they hold."""

import json
from collections.abc import Iterable
from os import PathLike, fspath, fstat
from typing import IO, Any

from ..._support.language import say
from ..._support.messages import listing
from .. import refusal, report
from ..columns import is_unique_text
from ..frame import MAX_FILE_BYTES, Frame
from ..spelling import Name, name_or_position
from ..target import Labels
from .arff import is_arff, read_arff
from .cells import Conventions, labels_of, typed_frame, without_unlabelled
from .delimited import read_delimited
from .sheet import Hints, Sheet
from .workbook import is_workbook, read_workbook

File = str | PathLike[str] | IO[Any]
_BYTES_AT_ONCE = 1 << 24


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


def _content(file: File, origin: str) -> str | bytes:
    if isinstance(file, str | PathLike):
        with open(file, "rb") as stream:
            _check_bytes(fstat(stream.fileno()).st_size, origin)
            return _content(stream, origin)
    parts, size = [], 0
    while part := file.read(_BYTES_AT_ONCE):  # in parts, since a pipe does not say how long it is
        parts.append(part)
        _check_bytes(size := size + len(part), origin)
    content: str | bytes = part.join(parts)  # the last part is empty text or empty bytes, as the stream has it
    return content


def _check_bytes(size: int, origin: str) -> None:
    if size > MAX_FILE_BYTES:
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
