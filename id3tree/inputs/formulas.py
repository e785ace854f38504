"""A spreadsheet would run a cell such as =1+1 or +ve. So we write an apostrophe before it, and drop that on reading.

A cell that has apostrophes there already gets one more, so that every cell comes back just as it was.
"""

import re
from collections.abc import Sequence

from .numerals import is_numeral

# The start of a formula, but not a lone sign or a plain number. A NUL ends a cell.
_FORMULA = r"(?:[\t\r\n]|\s*[=@]|\s*[+-](?!\d*\.?\d*\s*(?:\0|\Z)))"
_AT_START = re.compile(rf"\0'*{_FORMULA}")  # each cell must follow a NUL, so that many can be searched at once
_GUARD = re.compile(rf"'{_FORMULA}")


def guarded(cells: Sequence[str]) -> Sequence[str]:
    if not _AT_START.search("\0" + "\0".join(cells)):
        return cells
    return [f"'{cell}" if _needs_guard(cell) else cell for cell in cells]


def unguarded(cells: list[str]) -> list[str]:
    return [cell[1:] if cell.startswith("'") and _needs_guard(cell) else cell for cell in cells]


def may_hold_guards(text: str) -> bool:
    """A quick look at a whole file, which spares most files a look at each cell."""
    return bool(_GUARD.search(text))


def _needs_guard(cell: str) -> bool:
    return bool(_AT_START.match("\0" + cell)) and not is_numeral(cell.lstrip("'").strip())
