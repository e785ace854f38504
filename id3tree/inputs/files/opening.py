"""Open a file of any format. Its first bytes say which, so that a pipe or a wrong ending makes no difference."""

import json
from os import PathLike, fspath, fstat
from typing import IO, Any

from ..limits import MAX_FILE_BYTES
from .arff import is_arff, read_arff
from .delimited import read_delimited
from .layout import Hints
from .sheet import Sheet
from .workbook import is_workbook, read_workbook

File = str | PathLike[str] | IO[Any]

_BYTES_AT_ONCE = 1 << 24


def read_sheet(
    file: File,
    encoding: str | None = None,
    sep: str | None = None,
    sheet: str | int | None = None,
    hints: Hints | None = None,
) -> Sheet:
    """The cells of a CSV file, an ARFF file or one sheet of a workbook."""
    origin = fspath(file) if isinstance(file, str | PathLike) else "the input"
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
        raise ValueError(f"{origin} is too large: the limit is {MAX_FILE_BYTES:,} bytes")


def _text(content: str | bytes, origin: str, encoding: str | None) -> str:
    advice = "save it as CSV in UTF-8, or name its encoding with --encoding (such as cp1252 or gbk)"
    if isinstance(content, bytes):
        encoding = encoding or json.detect_encoding(content)  # UTF-8, unless the first bytes mark UTF-16 or UTF-32
        try:
            content = content.decode(encoding)
        except UnicodeError:
            raise ValueError(f"{origin} is not {encoding} text: {advice}") from None
        except LookupError:
            raise ValueError(f"--encoding {encoding!r} is not a known encoding") from None
    if "\0" in content:
        raise ValueError(f"{origin} holds NUL characters, so it is not {encoding or 'plain'} text: {advice}")
    text = content.lstrip("\ufeff").rstrip("\x1a")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
