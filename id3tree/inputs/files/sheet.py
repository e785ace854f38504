"""The cells of a table as text, and how to find that table in a file: its separator, its header and its data."""

import csv
import io
import re
from array import array
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from typing import Literal, NamedTuple

import numpy as np

from ..._support.language import say
from ..._support.progress import progress
from ..frame import check_size, checked_names
from ..messages import refusal, report
from ..numerals import is_no_number, is_numeral, plain_numbers
from ..spelling import MISSING_WORDS, tidy
from ..timetext import may_hold_times, readings

Line = tuple[int, list[str]]  # the number of the line where a row starts, and its cells
Declared = Literal["numbers", "categories", "dates", "some numbers"]  # what a file itself says that a column holds

_SEPARATORS = "\t;,|"  # in a tie the first wins, since commas are also decimal marks and prose
_NAMED = {"\\t": "\t", "tab": "\t", "space": " "}
_SAMPLE_LENGTH = 130_000  # less than the longest cell that `csv` takes
_END = "\0"  # put after the last line: an unclosed quote swallows it
SAMPLE = 300  # rows looked at to decide the layout
_ROWS_AT_ONCE = 200  # with more in memory, Python's garbage collector slows the reading
_TOTAL = r"(?i)((grand )?totals?|sum|summe|gesamt|totale|totaal|suma|somme|итого|[合总總][计計]):?"
_MEAN = r"(?i)(average|avg|mean|平均值?):?"
_SUBTOTAL = r"(?i)(.+ total|sub-? ?total|.*[小汇][计計总]):?"
_ADDITIONS = 6  # with fewer, a last row may equal the sum of the others by chance
_ORANGE = {"", "class", "meta", "ignore", "weight"}  # the roles that the program Orange gives to columns


@dataclass
class Sheet:
    """Cells as they were typed."""

    origin: str
    names: list[str]
    has_header: bool
    sep: str
    columns: list[str]  # each column's cells joined by NUL, which takes far less memory than a list of them
    lines: "array[int]"
    declared: dict[str, Declared] = field(default_factory=dict)  # their numbers all have a decimal point
    line_word: str = "line"

    def cells(self, at: int) -> list[str]:
        return self.columns[at].split("\0")

    def only(self, rows: Sequence[int]) -> "Sheet":
        columns = ["\0".join(map(self.cells(at).__getitem__, rows)) for at in range(len(self.names))]
        return replace(self, columns=columns, lines=array("q", [self.lines[row] for row in rows]))

    def place(self, row: int) -> str:
        return place_of(self.origin, self.lines[row], self.line_word)


def place_of(origin: str, line: int, line_word: str = "line") -> str:
    return say("input.line" if line_word == "line" else "input.row", origin=origin, n=line)


def gather(rows: Iterator[Line], width: int) -> tuple[list[str], "array[int]"]:
    """Rows of one width as a sheet's `columns` and `lines`."""
    parts: list[list[str]] = [[] for _ in range(width)]
    lines = array("q")
    with progress("reading: {:,} rows") as show:
        while chunk := list(islice(rows, _ROWS_AT_ONCE)):
            numbers, cells = zip(*chunk)
            lines.extend(numbers)
            for column, part in zip(parts, zip(*cells)):
                column.append("\0".join(part))
            check_size(len(lines), width)
            show(len(lines))
    return ["\0".join(parts.pop(0)) for _ in range(width)], lines


def lines_of(text: str) -> Iterator[str]:
    """The lines, a megabyte at a time: a StringIO of the whole text would take four bytes for each character."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + 1_000_000) + 1 or len(text)
        yield from io.StringIO(text[start:end])
        start = end


class Hints(NamedTuple):
    """What is known about the first row."""

    header: bool | None = None  # whether it names the columns, if the user has said
    names: Collection[str] = ()  # it does if it holds one of these
    categories: Collection[str] = ()  # otherwise it is data if it holds one of these, which are case-folded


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
    if hints.header is None and len(below) > 2 and _is_second_header(heading, below, sep, hints):
        raise refusal("input.second_header", place=place_of(origin, sample[1][0]))
    header = _is_header(heading, below, origin, hints) if hints.header is None else hints.header
    if not header and hints.header is None:
        report("input.no_header", origin=origin)
    body = _data_rows(chain(sample[header:], rows), len(first), first if header else None, origin)
    columns, lines = gather(body, len(first))
    if not lines:
        raise refusal("input.no_rows", origin=origin)
    kept = [at for at, column in enumerate(columns) if (header and heading[at]) or column.strip("\0 \t")]
    for at in [at for at in kept if header and not heading[at] and len(lines) > 2]:
        if "\0" not in (cell := columns[at].strip("\0 \t")):  # one cell under no heading is a remark, not a column
            report("input.remark", origin=origin, cell=cell)
            kept.remove(at)
    if not header and kept:
        kept = list(range(kept[0], kept[-1] + 1))
    names = [heading[at] or f"Unnamed {at + 1}" if header else f"column{n + 1}" for n, at in enumerate(kept)]
    checked_names(names)
    return _without_totals(Sheet(origin, names, header, sep, [columns[at] for at in kept], lines), hints), kept


def _measure(cell: str) -> str | None:
    """Whether it is a "number" or a "time", as a name seldom is."""
    return "number" if is_numeral(cell) else "time" if may_hold_times(cell) and readings(cell) else None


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
        comment = cells[0].lstrip().startswith("#") and _filled(cells) != width
        if not (narrow or comment) or all(map(is_numeral, map(str.strip, filled))):
            break
        skipped += 1
    if skipped:
        report("input.title", origin=origin, n=sample[skipped][0])
    return sample[skipped:]


def _is_header(first: list[str], body: list[list[str]], origin: str, hints: Hints) -> bool:
    """If the hints do not say, whether the first row is unlike the rest. Each column that can tell gets a vote."""
    positions = {str(at + 1) for at in range(len(first))}  # --target 1 need not be a name
    if not ({name.casefold() for name in hints.names} - positions).isdisjoint(map(str.casefold, first)):
        return True
    if any(cell.casefold() in hints.categories for cell in first):
        return False
    if first[:-1] in ([str(n + start) for n in range(len(first) - 1)] for start in (0, 1)) and len(first) > 3:
        rest = {tidy(cell) for cells in body for cell in cells[len(first) - 1 : len(first)]}
        if first[-1] not in rest:
            return True  # columns named by number
    # The first row may come again as data, or as the header of a second file joined on. So its repeats have no vote.
    others = [cells for cells in body if [*map(tidy, cells)] != first]
    repeated = len(others) < len(body)
    body = others
    like = unlike = 0
    for at, cell in enumerate(first):
        times = Counter(tidy(cells[at]).casefold() for cells in body if at < len(cells))
        below = [value for value in times if not is_no_number(value)]
        if cell in MISSING_WORDS:
            continue
        measure = _measure(cell)
        measures = {_measure(value.upper()) for value in below[:20]}
        if measure == "number" or (measure and measure in measures) or cell.casefold() in times:
            like += 1
        elif below and None not in measures and not is_no_number(cell):
            return True
        elif below and 10 * list(times.values()).count(1) <= len(body):  # new values are rare in this column
            unlike += 1
    if not repeated and (not like or unlike > 2 * like):
        return True
    if like and (repeated or not unlike):
        return False
    raise refusal("input.doubtful_header", origin=origin)


def _is_second_header(heading: list[str], below: list[list[str]], sep: str, hints: Hints) -> bool:
    """Whether the row under the header names columns too. No cell of such a row comes again in its column."""
    second = [*map(tidy, below[0])]
    if sep == "\t" and "class" in below[1] and _ORANGE.issuperset(below[1]):
        return True  # Orange writes each column's type, and then its role
    if second == heading or any(_measure(cell) or cell.casefold() in hints.categories for cell in second):
        return False
    rest = [{*map(tidy, cells)} - MISSING_WORDS for cells in zip(*below[1:])]
    columns = [(name, cell, others) for name, cell, others in zip(heading, second, rest) if not is_no_number(cell)]
    if any(cell in others for _, cell, others in columns):
        return False
    if any(name in ("", cell) for name, cell, _ in columns[1:]):
        return True  # the headings above are merged, sideways or downwards
    n_over_numbers = sum(bool(others) and all(map(_measure, others)) for *_, others in columns)
    n_over_categories = sum(0 < 4 * len(others) <= len(below) for *_, others in columns)
    return bool(second[-1]) and (n_over_numbers > 0 or n_over_categories > 1)  # an unlabelled row does no harm


def _without_totals(sheet: Sheet, hints: Hints) -> Sheet:
    """Without the rows at the foot that sum up the others, nor any subtotals above them."""
    if len(sheet.lines) < 3 or not _ends_in_totals(sheet, hints):
        return sheet
    rows = [row for row, cell in enumerate(sheet.cells(0)[:-1]) if not re.fullmatch(_SUBTOTAL, cell.strip())]
    count = len(sheet.lines) - len(rows) - 1
    report("input.subtotals" if count else "input.totals", origin=sheet.origin, n=sheet.lines[-1], count=count)
    return _without_totals(sheet.only(rows), hints) if rows else sheet


def _ends_in_totals(sheet: Sheet, hints: Hints) -> bool:
    """Such a row has no word that the rows above it have. One of its words says what it is, or its numbers add up."""
    last = [tidy(column.rpartition("\0")[2]) for column in sheet.columns]
    words = {at: cell for at, cell in enumerate(last) if not is_numeral(cell) and not is_no_number(cell)}
    for at, word in words.items():
        if word.casefold() in hints.categories or word in map(str.strip, sheet.cells(at)[:-1]):
            return False
    is_mean = any(re.fullmatch(_MEAN, word) for word in words.values())
    if any(re.fullmatch(_TOTAL, word) for word in words.values()):
        return len(last) > 1
    if is_mean and len(sheet.lines) > 3 and _ends_in_totals(sheet.only(range(len(sheet.lines) - 1)), hints):
        return True  # it stands under the totals
    n_added = 0
    for column in (column for column, cell in zip(sheet.columns, last) if is_numeral(cell)):
        if (numbers := plain_numbers(column, "," if "," in column else ".")) is None:
            return False
        above = numbers[:-1][~np.isnan(numbers[:-1])]
        if not np.isclose(numbers[-1] * (len(above) if is_mean else 1), above.sum(), rtol=0.01 if is_mean else 1e-9):
            return False
        if is_mean or abs(numbers[-1]) > abs(above).max(initial=0):  # numbers of both signs may add up to 0 by design
            n_added += int(np.count_nonzero(above[1:]))
    return n_added >= _ADDITIONS


def _data_rows(rows: Iterator[Line], width: int, heading: list[str] | None, origin: str) -> Iterator[Line]:
    """The rows, each `width` cells long; without comments, repeats of the header, or notes under the table."""
    needed = _filled(heading) if heading else width
    if heading and all(is_numeral(cell.strip()) for cell in heading):
        heading = None  # under columns named 0, 1, 2, the row 0, 1, 2 is data
    note: Line | None = None
    for row in rows:
        line, cells = row
        if len(cells) != width:
            if cells[0].lstrip().startswith("#"):
                report("input.comment", place=place_of(origin, line))
                continue
            if len(cells) == 1 < needed - 1 and not is_numeral(cells[0].strip()):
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


def read_delimited(text: str, origin: str, sep: str | None, hints: Hints) -> Sheet:
    """From text whose cells are parted by commas, semicolons, tabs, bars or spaces."""
    if text[:4].lower() == "sep=" and text[5:6] == "\n":  # Excel's hint
        sep = sep or text[4]
        text = text[5:]
    sep = _NAMED.get(sep, sep) if sep else _separator(text[:_SAMPLE_LENGTH], hints)
    if len(sep) != 1 or sep in '"\r\n\0':
        raise refusal("input.separator", sep=sep)
    check_size(text.count("\n") - 1, 1)
    rows = _rows(*_aligned(text), origin) if sep == " " else _rows(text, sep, origin)
    return find_table(rows, origin, sep, hints)[0]


def _separator(sample: str, hints: Hints) -> str:
    """The one that cuts the most rows into one same number of cells. Spaces, which any cell may hold, come last."""
    widths = {sep: _widths(sample, sep) for sep in _SEPARATORS}
    best = max(widths, key=lambda sep: _agreement(widths[sep]))
    spaced = 0 if _is_one_column(sample, hints) else _agreement(_widths(*_aligned(sample)))
    is_rare = 2 * _agreement(widths[best]) < spaced
    pads_columns = best == "\t" and len(widths[best]) > 1
    marks_decimals = best == "," and not re.search(r"\D,|,\D", sample)
    if (is_rare or pads_columns or marks_decimals) and spaced > _agreement(widths[best]):
        return " "
    return best if widths[best] else ","


def _is_one_column(sample: str, hints: Hints) -> bool:
    """Whether the first line is a single cell with no blank line under it, so that spaces below lie within cells."""
    first, _, rest = sample.lstrip().partition("\n")
    first = first.strip().casefold()
    is_known = first in hints.categories or first in map(str.casefold, hints.names)
    return is_known or (len(first.split()) == 1 and not first.startswith("#") and not rest.startswith("\n"))


def _widths(text: str, sep: str) -> Counter[int]:
    """How many of the first rows have each number of cells, from two up."""
    if sep not in text:
        return Counter()
    reader = csv.reader(io.StringIO(text), delimiter=sep, skipinitialspace=True)
    return Counter(len(cells) for cells in islice(reader, SAMPLE) if len(cells) > 1)


def _agreement(widths: Counter[int]) -> int:
    return max(widths.values(), default=0)


def _aligned(text: str) -> tuple[str, str]:
    """Text with runs of spaces, and its separator, as `csv` can read them. Single spaces may lie within cells."""
    text = "\n".join(map(str.strip, text.split("\n")))
    wide = re.compile(r" *\t[ \t]*| {2,}")
    sample = text[:_SAMPLE_LENGTH]
    if _agreement(_widths(wide.sub("\t", sample), "\t")) > _agreement(_widths(sample.replace("\t", " "), " ")):
        return wide.sub("\t", text), "\t"
    return text.replace("\t", " "), " "


def _rows(text: str, sep: str, origin: str) -> Iterator[Line]:
    """The rows that are not blank."""
    # Padding is kept, so that the model knows each cell as it was typed. But `csv` sees no quote behind padding.
    unpad = sep == " " or f'{sep} "' in text or '  "' in text or '\n "' in text or text.startswith(' "')
    reader = csv.reader(chain(lines_of(text), [_END]), delimiter=sep, skipinitialspace=unpad)
    line = 1
    again = lines_of(text)
    passed = 0  # for a second look at the rows that take several lines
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
    except csv.Error:
        raise refusal("input.quote", place=place_of(origin, line)) from None


def _check_quotes(row: str, sep: str) -> None:
    """Two stray quotes would make one cell of all the rows between them. A real closing quote ends its cell."""
    unpadded = row if sep == " " else re.sub(rf'" +(?={re.escape(sep)}|\n|$)', '"', row)
    list(csv.reader(io.StringIO(unpadded), delimiter=sep, skipinitialspace=True, strict=True))
