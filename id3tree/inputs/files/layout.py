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
_DASHES = "-–— \t"


def find_table(rows: Iterator[Line], origin: str, sep: str, hints: Hints) -> tuple[Sheet, list[int]]:
    """The table, and where in the rows each of its columns is."""
    skipped: list[int] = []
    rows = _without_blanks(rows, skipped)
    sample = list(islice(rows, SAMPLE))
    if not sample:
        raise refusal("input.empty", origin=origin)
    sample = _without_titles(sample, origin)
    if len(sample) > 1 and re.fullmatch(r"[-=:+ ]*(?:---|===)[-=:+ ]*", " ".join(sample[1][1])):
        skipped.append(sample.pop(1)[0])  # a line ruled under the header
    first = sample[0][1]
    below = [cells for _, cells in sample[1:]]
    if sep == " " and below and all(len(cells) == len(first) + 1 and cells[0].isdecimal() for cells in below):
        first.insert(0, "")  # R and pandas print row numbers under no heading
    heading = [tidy(cell) for cell in first]
    header = hints.header
    if header is None:
        if len(below) > 2 and is_second_header(heading, below, sep, hints):
            raise refusal("input.second_header", place=place_of(origin, sample[1][0]))
        header = is_header(heading, below, origin, hints)
        if not header:
            report("input.no_header", origin=origin)
    if not header:
        heading = [f"column{at + 1}" for at in range(len(first))]
    body = chain(sample[1:] if header else sample, rows)
    columns, lines = gather(_data_rows(body, first if header else heading, origin), len(first))
    kept = _columns_under_header(heading, columns, len(lines), origin)
    names = [heading[at] or f"Unnamed {at + 1}" for at in kept]
    checked_names(names)
    sheet = _without_dashes(Sheet(origin, names, header, sep, [columns[at] for at in kept], lines, skipped), hints)
    if not sheet.lines:
        raise refusal("input.no_rows", origin=origin)
    return without_totals(sheet), kept


def _without_blanks(rows: Iterator[Line], skipped: list[int]) -> Iterator[Line]:
    for row in rows:
        if "".join(row[1]).strip():
            yield row
        else:
            skipped.append(row[0])


def _without_dashes(sheet: Sheet, hints: Hints) -> Sheet:
    """A row of dashes stands for a blank one. But it is data in a table of + and -, or if a tree has learnt `-`."""
    rows = list(range(len(sheet.lines)))
    for cells in map(sheet.cells, range(len(sheet.names))):
        rows = [row for row in rows if not cells[row].strip(_DASHES)]
        if not rows or "-" in hints.categories:
            return sheet
    rest = sheet.without(rows)
    if all({"+", "-"} & {*map(str.strip, rest.cells(at))} for at in range(len(sheet.names))):
        return sheet
    report("input.dashes", place=sheet.place(rows[0]), n=len(rows))
    return rest


def _columns_under_header(heading: list[str], columns: list[str], n_rows: int, origin: str) -> list[int]:
    """Those that have a name, or cells of their own. One cell under no name is a remark, not a column."""
    kept = []
    for at, (name, column) in enumerate(zip(heading, columns)):
        cells = column.strip(_BLANK)
        if not name and cells and n_rows > 2 and "\0" not in cells:
            report("input.remark", origin=origin, cell=cells)
        elif name or cells:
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


def _data_rows(rows: Iterator[Line], heading: list[str], origin: str) -> Iterator[Line]:
    """The rows, each as long as the heading; without repeats of it, or notes under the table."""
    width = len(heading)
    needed = _filled(heading)
    has_words = not all(is_numeral(cell.strip()) for cell in heading)  # under 0, 1, 2, the row 0, 1, 2 is data
    note: Line | None = None  # a lone cell of text: a note if no data follows it, and otherwise an error
    for row in rows:
        line, cells = row
        if len(cells) != width:
            if len(cells) == 1 and needed > 2 and not is_numeral(cells[0].strip()):
                note = note or row
                continue
            if len(cells) < needed or _filled(cells) > width:
                raise _ragged(row, width, origin)
            row = line, (cells + [""] * width)[:width]
        if note:
            raise _ragged(note, width, origin)
        if cells == heading and has_words:
            report("input.repeated_header", place=place_of(origin, line))
        else:
            yield row
    if note:
        report("input.note", origin=origin, n=note[0])


def _ragged(row: Line, width: int, origin: str) -> ValueError:
    return refusal("input.ragged", place=place_of(origin, row[0]), n=len(row[1]), width=width)
