"""CSV that is safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from ..inputs.numerals import is_numeral
from .files import PathName, write_file

# A cell that starts like a formula, and is neither a lone sign nor a plain number. Each cell must follow a NUL,
# so that a whole column can be searched at once.
_FORMULA = re.compile(r"(?<=\0)(?:[\t\r]|\s*[=@]|\s*[+-](?!\d*\.?\d*\s*(?:\0|\Z)))")


def write_csv(path: PathName, text: str) -> None:
    write_file(path, text if text.isascii() else "\ufeff" + text)  # the mark tells Excel that it is UTF-8


def csv_text(names: Sequence[str], columns: Iterable[Sequence[str]]) -> str:
    header = _inert(names)
    cells = [_inert(column) for column in columns]
    # Some Python versions leave a carriage return unquoted, and readers take it for the end of the row.
    has_return = any("\r" in "".join(texts) for texts in (header, *cells))
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n", quoting=csv.QUOTE_ALL if has_return else csv.QUOTE_MINIMAL)
    writer.writerow(header)
    writer.writerows(zip(*cells))
    return out.getvalue()


def _inert(cells: Sequence[str]) -> Sequence[str]:
    """An apostrophe before any cell that a spreadsheet would run as a formula."""
    if not _FORMULA.search("\0" + "\0".join(cells)):
        return cells
    return [f"'{cell}" if _is_formula(cell) else cell for cell in cells]


def _is_formula(cell: str) -> bool:
    return bool(_FORMULA.match("\0" + cell, pos=1)) and not is_numeral(cell.strip())
