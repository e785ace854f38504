"""Rows of totals and averages, which spreadsheets often have at the foot of a table. They are not examples."""

import re

import numpy as np

from ..messages import report
from ..numerals import is_no_number, is_numeral, plain_numbers
from ..spelling import tidy
from .sheet import Hints, Sheet

_TOTAL = r"(?i)((grand )?totals?|sum|summe|gesamt|totale|totaal|suma|somme|итого|[合总總][计計]):?"
_MEAN = r"(?i)(average|avg|mean|平均值?):?"
_SUBTOTAL = r"(?i)(.+ total|sub-? ?total|.*[小汇][计計总]):?"
_ADDITIONS = 6  # with fewer, a last row may equal the sum of the others by chance


def without_totals(sheet: Sheet, hints: Hints) -> Sheet:
    """Without the rows at the foot that sum up the others, nor any subtotals above them."""
    if len(sheet.lines) < 3 or not _ends_in_totals(sheet, hints):
        return sheet
    rows = [row for row, cell in enumerate(sheet.cells(0)[:-1]) if not re.fullmatch(_SUBTOTAL, cell.strip())]
    count = len(sheet.lines) - len(rows) - 1
    report("input.subtotals" if count else "input.totals", origin=sheet.origin, n=sheet.lines[-1], count=count)
    return without_totals(sheet.only(rows), hints) if rows else sheet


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
    for column, cell in zip(sheet.columns, last):
        if not is_numeral(cell):
            continue
        numbers = plain_numbers(column, "," if "," in column else ".")
        if numbers is None:
            return False
        foot = numbers[-1]
        above = numbers[:-1][~np.isnan(numbers[:-1])]
        if is_mean:
            adds_up = np.isclose(foot * len(above), above.sum(), rtol=0.01)  # a mean is usually rounded
        else:
            adds_up = np.isclose(foot, above.sum(), rtol=1e-9)
        if not adds_up:
            return False
        if is_mean or abs(foot) > abs(above).max(initial=0):  # numbers of both signs may add up to 0 by design
            n_added += int(np.count_nonzero(above[1:]))
    return n_added >= _ADDITIONS
