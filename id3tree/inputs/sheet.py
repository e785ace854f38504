"""Find the table in a CSV file: its separator, its header, and the rows that hold data."""

import csv
import io
import re
from array import array
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from os import PathLike, fspath, fstat
from typing import IO, Any

from .._support.messages import notice, progress
from .frame import checked_names
from .limits import MAX_FILE_BYTES, check_size
from .numerals import is_no_number, is_numeral
from .spelling import is_gap, tidy

File = str | PathLike[str] | IO[Any]
Line = tuple[int, list[str]]  # the number of the line where a row starts, and its cells

_SAMPLE = 300  # rows looked at to decide the layout
_CHUNK = 2000
_END = "\0"  # put after the last line: an unclosed quote swallows it


@dataclass
class Sheet:
    """Cells as they were typed."""

    origin: str
    names: list[str]
    has_header: bool
    sep: str
    columns: list[str]  # each column's cells joined by NUL, which takes far less memory than a list of them
    lines: "array[int]"

    def cells(self, at: int) -> list[str]:
        return self.columns[at].split("\0")

    def place(self, row: int) -> str:
        return f"{self.origin}, line {self.lines[row]}"


def read_sheet(
    file: File,
    encoding: str = "utf-8",
    sep: str | None = None,
    header: bool | None = None,
    known: Collection[str] = (),
    categories: Collection[str] = (),
) -> Sheet:
    """Read a file's cells. A first row with a `known` column name is a header; one of known `categories` is not."""
    origin = fspath(file) if isinstance(file, str | PathLike) else "the input"
    text = _read_text(file, origin, encoding)
    if text[:4].lower() == "sep=" and text[5:6] == "\n":  # Excel's hint
        sep, text = sep or text[4], text[5:]
    sep = {"\\t": "\t", "tab": "\t"}.get(sep, sep) if sep else _separator(text)
    if len(sep) != 1 or sep in '"\r\n\0':
        raise ValueError(f"--sep must be one character other than a quote or a line end, not {sep!r}")
    rows = _rows(text, sep, origin)
    sample = list(islice(rows, _SAMPLE))
    if not sample:
        raise ValueError(f"{origin} is empty")
    sample = _without_titles(sample, origin)
    width = len(sample[0][1])
    check_size(text.count("\n") - 1, 1)
    heading = [tidy(cell) for cell in sample[0][1]]
    if header is None:
        named = not {name.casefold() for name in known}.isdisjoint(cell.casefold() for cell in heading)
        data = 2 * sum(cell.casefold() in categories for cell in heading) > sum(not is_numeral(c) for c in heading)
        header = named or (not data and _is_header(heading, [cells for _, cells in sample[1:]], origin))
        if not header:
            notice(f"{origin} seems to have no header (--header says that it has): named the columns column1, ...")

    chunks: list[list[str]] = [[] for _ in range(width)]
    lines = array("q")
    body = _data_rows(chain(sample[header:], rows), width, sample[0][1] if header else None, origin)
    with progress("reading: {:,} rows") as report:
        while chunk := list(islice(body, _CHUNK)):
            numbers, cells = zip(*chunk)
            lines.extend(numbers)
            for column, part in zip(chunks, zip(*cells)):
                column.append("\0".join(part))
            check_size(len(lines), width)
            report(len(lines))
    if not lines:
        raise ValueError(f"{origin} has a header but no rows (--no-header says that it has no header)")
    columns = ["\0".join(chunks.pop(0)) for _ in range(width)]
    kept = [at for at in range(width) if (header and heading[at]) or columns[at].strip("\0 \t")]
    if not header and kept:
        kept = list(range(kept[0], kept[-1] + 1))
    names = [heading[at] or f"Unnamed {at + 1}" if header else f"column{n + 1}" for n, at in enumerate(kept)]
    checked_names(names)
    return Sheet(origin, names, header, sep, [columns[at] for at in kept], lines)


def _read_text(file: File, origin: str, encoding: str) -> str:
    if isinstance(file, str | PathLike):
        with open(file, "rb") as stream:
            _check_bytes(fstat(stream.fileno()).st_size, origin)
            data = _read_all(stream, origin)
    else:
        data = _read_all(file, origin)
    advice = "save it as CSV in UTF-8, or name its encoding with --encoding (such as cp1252, gbk or utf-16)"
    try:
        text = data if isinstance(data, str) else data.decode(encoding)
    except UnicodeError:
        raise ValueError(f"{origin} is not {encoding} text: {advice}") from None
    except LookupError:
        raise ValueError(f"--encoding {encoding!r} is not a known encoding") from None
    if "\0" in text:
        raise ValueError(f"{origin} holds NUL characters, so it is not {encoding} text: {advice}")
    text = text.lstrip("\ufeff").rstrip("\x1a")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _read_all(stream: IO[Any], origin: str) -> Any:
    """In parts, since a pipe does not say how long it is."""
    parts, size = [], 0
    while part := stream.read(1 << 24):
        parts.append(part)
        _check_bytes(size := size + len(part), origin)
    return part.join(parts)  # the last part is empty text or empty bytes, as the stream has it


def _check_bytes(size: int, origin: str) -> None:
    if size > MAX_FILE_BYTES:
        raise ValueError(f"{origin} is too large: the limit is {MAX_FILE_BYTES:,} bytes")


def _lines(text: str) -> Iterator[str]:
    """The lines, a megabyte at a time: a StringIO of the whole text would take four bytes for each character."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + 1_000_000) + 1 or len(text)
        yield from io.StringIO(text[start:end])
        start = end


def _rows(text: str, sep: str, origin: str) -> Iterator[Line]:
    """The rows that are not blank."""
    reader = csv.reader(chain(_lines(text), [_END]), delimiter=sep, skipinitialspace=True)
    line = 1
    again, passed = _lines(text), 0  # for a second look at the rows that take several lines
    try:
        for cells in reader:
            if cells and cells[-1].endswith(_END):
                if cells != [_END]:
                    raise csv.Error("it never closes")
            elif cells and (cells[0].strip() or "".join(cells).strip()):
                if reader.line_num > line:
                    _check_quotes("".join(islice(again, line - 1 - passed, reader.line_num - passed)), sep)
                    passed = reader.line_num
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise ValueError(f"{origin}, line {line}: a quote opens a cell that cannot be read ({error})") from None


def _check_quotes(row: str, sep: str) -> None:
    """Two stray quotes would make one cell of all the rows between them. A real closing quote ends its cell."""
    unpadded = row if sep == " " else re.sub(rf'" +(?={re.escape(sep)}|\n|$)', '"', row)
    list(csv.reader(io.StringIO(unpadded), delimiter=sep, skipinitialspace=True, strict=True))


def _separator(text: str) -> str:
    """The one that cuts the most rows into one same number of cells. In a tie, commas are decimal marks or prose."""
    agreement = {}
    for sep in "\t;,|":
        reader = csv.reader(io.StringIO(text[:130_000]), delimiter=sep, skipinitialspace=True)
        widths = Counter(len(cells) for cells in islice(reader, _SAMPLE) if len(cells) > 1)
        agreement[sep] = max(widths.values(), default=0)
    best = max(agreement, key=agreement.__getitem__)
    return best if agreement[best] else ","


def _filled(cells: list[str]) -> int:
    """How many cells there are, up to the last that is not blank."""
    return next((at + 1 for at in reversed(range(len(cells))) if cells[at].strip()), 0)


def _without_titles(sample: list[Line], origin: str) -> list[Line]:
    """Drop the leading lines that are much narrower than the table."""
    widths = Counter(_filled(cells) for _, cells in sample)
    width = max(widths, key=lambda n: (widths[n], n))
    skipped = 0
    for _, cells in sample[:-1]:
        filled = [cell for cell in cells if cell.strip()]
        narrow = _filled(cells) < width and (len(filled) == 1 or 2 * len(filled) <= width or len(cells) < width - 1)
        comment = cells[0].startswith("#") and _filled(cells) != width
        if not (narrow or comment) or all(map(is_numeral, filled)):
            break
        skipped += 1
    if skipped:
        notice(f"{origin}: skipped what stands above line {sample[skipped][0]} as a title")
    return sample[skipped:]


def _is_header(first: list[str], body: list[list[str]], origin: str) -> bool:
    """Whether the first row is unlike the rest. Each column that can tell gets a vote."""
    if first[:-1] in ([str(n + start) for n in range(len(first) - 1)] for start in (0, 1)) and len(first) > 3:
        rest = {tidy(cell) for cells in body for cell in cells[len(first) - 1 : len(first)]}
        if first[-1] not in rest:
            return True  # columns named by number
    # The first row may come again as data, or as the header of a second file joined on. So its repeats have no vote.
    others = [cells for cells in body if [*map(tidy, cells)] != first]
    repeated, body = len(others) < len(body), others
    like = unlike = 0
    for at, cell in enumerate(first):
        times = Counter(tidy(cells[at]).casefold() for cells in body if at < len(cells))
        below = [value for value in times if not is_no_number(value)]
        if is_gap(cell):
            continue
        if is_numeral(cell) or cell.casefold() in times:
            like += 1
        elif below and all(map(is_numeral, below[:20])) and not is_no_number(cell):
            return True
        elif below and 10 * list(times.values()).count(1) <= len(body):  # new values are rare in this column
            unlike += 1
    if not repeated and (not like or unlike > 2 * like):
        return True
    if like and (repeated or not unlike):
        return False
    raise ValueError(f"cannot tell whether the first row of {origin} names the columns: pass --header or --no-header")


def _data_rows(rows: Iterator[Line], width: int, heading: list[str] | None, origin: str) -> Iterator[Line]:
    """The rows, each `width` cells long; without comments, repeats of the header, or notes under the table."""
    needed = _filled(heading) if heading else width
    if heading and all(is_numeral(cell.strip()) for cell in heading):
        heading = None  # under columns named 0, 1, 2, the row 0, 1, 2 is data
    note: Line | None = None
    for row in rows:
        line, cells = row
        if len(cells) != width:
            if cells[0].startswith("#"):
                notice(f"{origin}, line {line}: skipped a comment")
                continue
            if len(cells) == 1 < needed - 1 and not is_numeral(cells[0]):
                note = note or row
                continue
            if len(cells) < needed or _filled(cells) > width:
                raise _ragged(row, width, origin)
            row = line, (cells + [""] * width)[:width]
        if note:
            raise _ragged(note, width, origin)
        if cells == heading:
            notice(f"{origin}, line {line}: skipped a repeat of the header")
        else:
            yield row
    if note:
        notice(f"{origin}: skipped what stands from line {note[0]} on as a note")


def _ragged(row: Line, width: int, origin: str) -> ValueError:
    return ValueError(
        f"{origin}, line {row[0]}: found {len(row[1])} cells where the first row has {width}; "
        "quote any cell that holds the separator, or name the separator with --sep"
    )
