"""Rows of totals and averages, which spreadsheets often have. A name only suggests one: its numbers must add up."""

import re
from collections import Counter

import numpy as np

from ..._support.arrays import Array
from ..messages import report
from ..numerals import is_numeral, numbers_by_mark
from .sheet import Sheet

_TOTAL = r"((grand )?totals?|sum|summe|gesamt|totale|totaal|suma|somme|итого|[合总總][计計]):?"
_MEAN = r"(average|avg|mean|平均值?):?"
_SUBTOTAL = r"((?!grand ).+ total|sub-? ?total|.*[小汇][计計总]):?"
_STEMS = ("tota", "\0sum", " sum", "somme", "gesamt", "итого", "计", "計", "汇总", "average", "avg", "mean", "平均")
_ADDITIONS = 6  # with fewer, a row that is not called a total may agree with the others by chance


def without_totals(sheet: Sheet) -> Sheet:
    """The first column names the rows. Only the last row may be a total under a name that we do not know."""
    first = sheet.columns[0].lower()
    names = [*map(str.strip, first.split("\0"))] if any(map(f"\0{first}".count, _STEMS)) else []  # to save time
    own = {name for name, n in Counter(names).items() if n == 1 or name.startswith(("sub", "小"))}  # not a category
    totals = [names.index(name) for name in filter(re.compile(_TOTAL).fullmatch, own)]
    means = [names.index(name) for name in filter(re.compile(_MEAN).fullmatch, own)]
    subtotals = [row for row, name in enumerate(names) if name in own and re.fullmatch(_SUBTOTAL, name)]
    rows = np.arange(len(sheet.lines))
    are_subtotals = len(subtotals) > 1 and _add_up(sheet, subtotals, np.delete(rows, totals + means + subtotals))
    found = subtotals if are_subtotals else []
    data = np.delete(rows, totals + means + found)
    found += [row for row in totals if _add_up(sheet, [row], data)]
    found += [row for row in means if _add_up(sheet, [row], data, _ADDITIONS, is_mean=True)]
    above, _, last = first.rpartition("\0")
    is_new = not totals and not is_numeral(last.strip()) and f"\0{last}\0" not in f"\0{above}\0"
    if is_new and len(rows) - 1 in data and _add_up(sheet, [-1], data[:-1], _ADDITIONS):
        found.append(len(rows) - 1)
    for row in set(totals).difference(found):
        report("input.kept_total", place=sheet.place(row), cell=sheet.cells(0)[row].strip())
    if not found:
        return sheet
    lines = ", ".join(str(sheet.lines[row]) for row in sorted(found))
    report("input.totals", origin=sheet.origin, lines=lines)
    return sheet.without(found)


def _add_up(sheet: Sheet, rows: list[int], data: Array, additions: int = 1, is_mean: bool = False) -> bool:
    """Whether together they hold the data's sums. A named total may hold rates too, in up to half its cells."""
    proofs = []  # for each column where they have a number: how many additions give it, or 0 if it is something else
    for column in sheet.columns[1:]:
        if is_numeral(column.split("\0")[rows[0]].strip()):
            proofs.append(0)
            for numbers in numbers_by_mark(column):
                known = numbers[data][~np.isnan(numbers[data])]
                figure = numbers[rows].sum() * (len(known) if is_mean else 1)
                rounding = 0.01 if is_mean else 0.001 * np.any(known % 1)
                if figure and np.isclose(figure, known.sum(), rtol=rounding):
                    proofs[-1] = len(known) - 1
            if additions > 1 and not proofs[-1]:
                return False
    return sum(proofs) >= additions and 2 * proofs.count(0) <= len(proofs)
