"""Whether a table's first row names its columns, and whether the second row does so too."""

from collections import Counter
from collections.abc import Iterator

from ..messages import refusal
from ..numerals import is_no_number, is_numeral
from ..spelling import tidy
from ..timetext import may_hold_times, readings
from .sheet import Hints

_ORANGE_TYPES = {"", "d", "discrete", "c", "continuous", "s", "string", "t", "time"}
_ORANGE_FLAGS = {"", "c", "class", "m", "meta", "i", "ignore", "w", "weight"}


def _measure(cell: str) -> str | None:
    """Whether it is a "number" or a "time", as a name seldom is."""
    if is_numeral(cell):
        return "number"
    return "time" if may_hold_times(cell) and readings(cell) else None


def _votes(row: list[str], below: list[list[str]]) -> Iterator[str]:
    """From each column that can tell: the row's cell is "like" those below, or "unlike" them, or surely a "name"."""
    for at, cell in enumerate(row):
        if is_no_number(cell):
            continue
        rows_with = Counter(tidy(cells[at]).casefold() for cells in below if at < len(cells))
        values = [value for value in rows_with if not is_no_number(value)]
        measure = _measure(cell)
        measures = map(_measure, map(str.upper, values))  # worked out only as far as is needed
        new_values_are_rare = 10 * list(rows_with.values()).count(1) <= len(below)
        if measure == "number" or (measure and measure in measures) or cell.casefold() in rows_with:
            yield "like"
        elif values and not measure and all(measures):
            yield "name"  # a word above numbers or times
        elif values and new_values_are_rare:
            yield "unlike"


def is_header(first: list[str], body: list[list[str]], origin: str, hints: Hints) -> bool:
    """If the hints do not say, whether the first row is unlike the rest."""
    positions = {str(at + 1) for at in range(len(first))}  # --target 1 need not be a name
    known_names = {name.casefold() for name in hints.names} - positions
    if any(cell.casefold() in known_names for cell in first):
        return True
    if any(cell.casefold() in hints.categories for cell in first):
        return False
    if len(first) > 3 and first == [str(at) for at in range(len(first))]:  # pandas's default names, or else data
        raise refusal("input.doubtful_header", origin=origin)
    # The first row may come again as data, or as the header of a second file joined on. So its repeats have no vote.
    others = [cells for cells in body if tidy(cells[0]) != first[0] or [*map(tidy, cells)] != first]
    repeated = len(others) < len(body)
    votes: Counter[str] = Counter()
    for vote in _votes(first, others):
        if vote == "name":
            return True
        votes[vote] += 1
    if not repeated and (not votes["like"] or votes["unlike"] > 2 * votes["like"]):
        return True
    if votes["like"] and (repeated or not votes["unlike"]):
        return False
    raise refusal("input.doubtful_header", origin=origin)


def is_second_header(heading: list[str], below: list[list[str]], sep: str, hints: Hints) -> bool:
    """Whether the row under the header names columns too. No cell of such a row comes again in its column."""
    second = [*map(tidy, below[0])]
    if sep == "\t" and _ORANGE_FLAGS.issuperset(below[1]) and ("class" in below[1] or _ORANGE_TYPES.issuperset(second)):
        return True  # the program Orange writes each column's type, and then its flags
    if second == heading or any(_measure(cell) or cell.casefold() in hints.categories for cell in second):
        return False
    votes = Counter(_votes(second, below[1:]))
    if votes["like"]:
        return False
    if any(name in ("", cell) and not is_no_number(cell) for name, cell in zip(heading[1:], second[1:])):
        return True  # the headings above are merged, sideways or downwards
    return bool(second[-1]) and (votes["name"] > 0 or votes["unlike"] > 1)  # an unlabelled row does no harm
