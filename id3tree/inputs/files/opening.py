"""Open a file, decode it, and hand it to the reader of its format, which gives a sheet of cells as text."""

import json
from os import PathLike, fspath
from pathlib import Path
from typing import IO, Any

from ..._support.language import say
from ..frame import Name
from ..limits import MAX_FILE_BYTES
from ..messages import refusal
from .declared import is_arff, read_arff, read_c45
from .delimited import read_delimited
from .sheet import Hints, Sheet
from .workbook import WORKBOOK_SIGNATURES, read_workbook

File = str | PathLike[str] | IO[Any]
_NO_HINTS = Hints()
_BYTES_AT_ONCE = 2**24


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
        data_file = str(Path(origin).with_suffix(".data"))
        data = _text(_content(data_file, data_file), data_file, encoding)
        return read_c45(content, origin, data, data_file)
    return read_arff(content, origin) if is_arff(content) else read_delimited(content, origin, sep, hints)


def _content(file: File, origin: str, size: int = 0) -> str | bytes:
    if isinstance(file, str | PathLike):
        with open(file, "rb") as stream:
            return _content(stream, origin, Path(file).stat().st_size)
    parts: list[Any] = []
    while max(size, sum(map(len, parts))) <= MAX_FILE_BYTES:
        part = file.read(_BYTES_AT_ONCE)  # in parts, since a pipe does not say how long it is
        parts.append(part)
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
    text = content.lstrip("\ufeff").rstrip("\x1a")  # a byte order mark, and DOS's mark for the end of a file
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
