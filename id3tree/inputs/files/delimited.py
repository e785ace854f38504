"""CSV files and their like: find the separator, and cut the text into rows of cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from ..formulas import may_hold_guards, unguarded
from ..messages import refusal
from .layout import find_table
from .sheet import SAMPLE, Hints, Line, Sheet, lines_of, place_of

_SEPARATORS = "\t;,|"  # in a tie the first wins, since commas are also decimal marks and prose
_NAMED = {"\\t": "\t", "tab": "\t", "space": " "}
_SAMPLE_LENGTH = 130_000  # less than the longest cell that `csv` takes


def read_delimited(text: str, origin: str, sep: str | None, hints: Hints) -> Sheet:
    """From text whose cells are parted by commas, semicolons, tabs, bars or spaces."""
    sep = _NAMED.get(sep, sep) if sep else _separator(text[:_SAMPLE_LENGTH], hints)
    if len(sep) != 1 or sep in '"\r\n\0':
        raise refusal("input.separator", sep=sep)
    text += "" if text.endswith("\n") else "\n"  # so that a quote which never closes takes in a line end
    rows = _rows(*_aligned(text), origin) if sep == " " else _rows(text, sep, origin)
    if may_hold_guards(text):
        rows = ((line, unguarded(cells)) for line, cells in rows)
    return find_table(rows, origin, sep, hints)[0]


def _separator(sample: str, hints: Hints) -> str:
    """The one that cuts the most rows into one same number of cells. Spaces, which any cell may hold, come last."""
    best = max(_SEPARATORS, key=lambda sep: _agreement(sample, sep))
    n_rows = _agreement(sample, best)
    spaced = 0 if _is_one_column(sample, hints) else _agreement(*_aligned(sample))
    is_rare = 2 * n_rows < spaced
    pads_columns = best == "\t" and "\t\t" in sample
    marks_decimals = best == "," and not re.search(r"\D,|,\D", sample)
    if (is_rare or pads_columns or marks_decimals) and spaced > n_rows:
        return " "
    return best if n_rows else ","


def _is_one_column(sample: str, hints: Hints) -> bool:
    """Whether the first line is a single cell with no blank line under it, so that spaces below lie within cells."""
    first, _, rest = sample.lstrip().partition("\n")
    first = first.strip().casefold()
    is_known = first in hints.categories or first in map(str.casefold, hints.names)
    return is_known or (len(first.split()) == 1 and not first.startswith("#") and not rest.startswith("\n"))


def _agreement(text: str, sep: str) -> int:
    """How many of the first rows have the commonest number of cells, from two up."""
    if sep not in text:
        return 0
    reader = csv.reader(io.StringIO(text), delimiter=sep, skipinitialspace=True)
    widths = Counter(len(cells) for cells in islice(reader, SAMPLE) if len(cells) > 1)
    return max(widths.values(), default=0)


def _aligned(text: str) -> tuple[str, str]:
    """Text with runs of spaces, and its separator, as `csv` can read them. Single spaces may lie within cells."""
    text = "\n".join(map(str.strip, text.split("\n")))
    wide = re.compile(r" *\t[ \t]*| {2,}")
    sample = text[:_SAMPLE_LENGTH]
    if _agreement(wide.sub("\t", sample), "\t") > _agreement(sample.replace("\t", " "), " "):
        return wide.sub("\t", text), "\t"
    return text.replace("\t", " "), " "


def _rows(text: str, sep: str, origin: str) -> Iterator[Line]:
    # Padding is kept, so that the model knows each cell as it was typed. But `csv` sees no quote behind padding.
    unpad = sep == " " or f'{sep} "' in text or '  "' in text or '\n "' in text or text.startswith(' "')
    reader = csv.reader(lines_of(text), delimiter=sep, skipinitialspace=unpad)
    line = 1
    again = lines_of(text)  # for a second look at the rows with a line end between quotes
    passed = 0  # how many lines of that have been taken
    try:
        for cells in reader:
            if reader.line_num > line or (cells and "\n" in cells[-1]):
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
