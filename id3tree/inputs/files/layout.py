"""Find the table in a file's rows, which may also hold titles, comments, totals and notes."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice

from ..frame import checked_names
from ..messages import refusal, report
from ..numerals import is_numeral
from ..spelling import tidy
from .header import is_header, is_second_header
from .sheet import SAMPLE, Hints, Line, Sheet, gather, place_of
from .totals import without_totals

_BLANK = "\0 \t"  # all that a column with no values holds


def find_table(rows: Iterator[Line], origin: str, sep: str, hints: Hints) -> tuple[Sheet, list[int]]:
    """The table in rows that are not blank, and where in those rows each of its columns is."""
    sample = list(islice(rows, SAMPLE))
    if not sample:
        raise refusal("input.empty", origin=origin)
    sample = _without_titles(sample, origin)
    if len(sample) > 1 and re.fullmatch(r"[-=:+ ]*(?:---|===)[-=:+ ]*", "".join(sample[1][1])):
        del sample[1]  # a line ruled under the header
    first = sample[0][1]
    below = [cells for _, cells in sample[1:]]
    if sep == " " and below and all(len(cells) == len(first) + 1 and cells[0].isdecimal() for cells in below):
        first.insert(0, "")  # R and pandas print row numbers under no heading
    heading = [tidy(cell) for cell in first]
    if hints.header is None and len(below) > 2 and is_second_header(heading, below, sep, hints):
        raise refusal("input.second_header", place=place_of(origin, sample[1][0]))
    header = is_header(heading, below, origin, hints) if hints.header is None else hints.header
    if not header and hints.header is None:
        report("input.no_header", origin=origin)
    if header:
        body = _data_rows(chain(sample[1:], rows), len(first), first, origin)
    else:
        body = _data_rows(chain(sample, rows), len(first), None, origin)
    columns, lines = gather(body, len(first))
    if not lines:
        raise refusal("input.no_rows", origin=origin)
    if header:
        kept = _columns_under_header(heading, columns, len(lines), origin)
        names = [heading[at] or f"Unnamed {at + 1}" for at in kept]
    else:
        kept = list(range(len(columns)))
        names = [f"column{at + 1}" for at in kept]
    checked_names(names)
    sheet = Sheet(origin, names, header, sep, [columns[at] for at in kept], lines)
    return without_totals(sheet), kept


def _columns_under_header(heading: list[str], columns: list[str], n_rows: int, origin: str) -> list[int]:
    """Those that have a name, or cells of their own. One cell under no name is a remark, not a column."""
    kept = []
    for at, (name, column) in enumerate(zip(heading, columns)):
        if name:
            kept.append(at)
        elif cells := column.strip(_BLANK):
            if n_rows > 2 and "\0" not in cells:
                report("input.remark", origin=origin, cell=cells)
            else:
                kept.append(at)
    return kept


def _filled(cells: list[str]) -> int:
    """How many cells there are, up to the last that is not blank."""
    return next((at + 1 for at in reversed(range(len(cells))) if cells[at].strip()), 0)


def _without_titles(sample: list[Line], origin: str) -> list[Line]:
    """Drop the leading lines that are much narrower than the table."""
    widths = Counter(_filled(cells) for _, cells in sample)
    width = max(widths, key=lambda n: (widths[n], n))  # the commonest, and of those the widest
    skipped = 0
    for _, cells in sample[:-1]:
        filled = [cell for cell in cells if cell.strip()]
        narrow = _filled(cells) < width and (len(filled) == 1 or 2 * len(filled) <= width or len(cells) < width - 1)
        comment = cells[0].lstrip().startswith("#") and _filled(cells) != width
        if not (narrow or comment) or all(map(is_numeral, map(str.strip, filled))):
            break
        skipped += 1
    if skipped:
        report("input.title", origin=origin, n=sample[skipped][0])
    return sample[skipped:]


def _data_rows(rows: Iterator[Line], width: int, heading: list[str] | None, origin: str) -> Iterator[Line]:
    """The rows, each `width` cells long; without comments, repeats of the header, or notes under the table."""
    needed = _filled(heading) if heading else width
    if heading and all(is_numeral(cell.strip()) for cell in heading):
        heading = None  # under columns named 0, 1, 2, the row 0, 1, 2 is data
    note: Line | None = None  # a lone cell of text: a note if no data follows it, and otherwise an error
    for row in rows:
        line, cells = row
        if len(cells) != width:
            if cells[0].lstrip().startswith("#"):
                report("input.comment", place=place_of(origin, line))
                continue
            if len(cells) == 1 and needed > 2 and not is_numeral(cells[0].strip()):
                note = note or row
                continue
            if len(cells) < needed or _filled(cells) > width:
                raise _ragged(row, width, origin)
            row = line, (cells + [""] * width)[:width]
        if note:
            raise _ragged(note, width, origin)
        if cells == heading:
            report("input.repeated_header", place=place_of(origin, line))
        else:
            yield row
    if note:
        report("input.note", origin=origin, n=note[0])


def _ragged(row: Line, width: int, origin: str) -> ValueError:
    return refusal("input.ragged", place=place_of(origin, row[0]), n=len(row[1]), width=width)
