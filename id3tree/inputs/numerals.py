"""Numbers as people type them: which columns of a file hold numbers, and what numbers they hold."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from math import isnan

import numpy as np

from .._support.arrays import Array
from .columns import Coded, factorize, is_unique_text
from .messages import refusal, report
from .spelling import MISSING_WORDS, narrow, tidied

# Among numbers or dates, these can only mean that there is none.
_NO_NUMBER = {word.lower() for word in MISSING_WORDS} | {"na", "n.a.", "nat", "none", "nil", "missing"}
_NO_NUMBER |= {"#num!", "#name?", "-", "--", "---", "–", "—", "."}
_UNITS = "$€£¥%＄％"
SIGNS = _UNITS + "'’ \u00a0\u202f"  # the units, and the apostrophes and spaces that group digits
_PLAIN = re.compile(r"[-+0-9.eE \0]*")
_UNIT = re.compile(r"^([-+]?)[$€£¥] ?| ?[$€£¥%]$")
_DEBIT = re.compile(r"[$€£¥]? ?\([-$€£¥%\d.,' ]+\)|[$€£¥\d.,' ]+-")  # (500.00) and 500.00-, as accounts write -500
_ENDINGS = frozenset("0123456789.,$€£¥%０１２３４５６７８９％")  # a quick way to rule out most words
_NUMERALS = {  # for each decimal mark
    mark: re.compile(
        rf"""[-+]?
        (?: (?: [1-9]\d{{0,2}} (?:[{thousands} '’]\d{{3}})+ | \d+ )  # the whole part, in groups of three or not,
            (?:[{mark}]\d*)?                                         # and any fraction;
          | [{mark}]\d+ )                                            # or a fraction alone
        (?:[eE][-+]?\d+)?""",
        re.ASCII | re.VERBOSE,
    )
    for mark, thousands in ((".", ","), (",", "."))
}
_MEASUREMENT = (  # 1st and 12A are left alone, since they are a rank and a seat
    r"[-+]?(?P<currency>[$€£¥] ?)?(?P<amount>\d+(?:,\d{3})*(?P<fraction>[.,]\d+)?)(?!(?:st|nd|rd|th|[A-Z])$) ?"
    r"(?P<unit>(?(currency)|(?:[^\W\d_]|[°℃/²³%$€£¥]){1,12}))\.?"
)
_MOST_UNITS = 3  # more words than this are not units, but streets or the like
_FEW_SIZES = 10  # as in `36 months` and `60 months`, which serve well as categories


def to_number(cell: str, mark: str) -> float | None:
    """The number that a cell spells with this decimal mark, or None."""
    cell = narrow(cell).replace("\N{MINUS SIGN}", "-")
    cell = _UNIT.sub(lambda unit: unit[1] or "", cell)  # -$5 keeps its sign
    if not _NUMERALS[mark].fullmatch(cell):
        return None
    return float(re.sub(r"[, '’]" if mark == "." else r"[. '’]", "", cell).replace(",", "."))


def is_numeral(cell: str) -> bool:
    return any(to_number(cell, mark) is not None for mark in ".,")


def is_no_number(cell: str) -> bool:
    return cell.lower() in _NO_NUMBER


def plain_numbers(joined: str, mark: str) -> Array | None:
    """The quick way, for cells joined by NUL that are all bare numbers or missing. None if they are not."""
    if mark == ",":
        if "." in joined:
            return None
        joined = joined.replace(",", ".")
    joined = joined.replace("\0?\0", "\0\0").replace("\0?\0", "\0\0")  # twice, since neighbours share a NUL
    if not _PLAIN.fullmatch(joined):
        return None
    cells = joined.split("\0")
    try:
        if "" in cells:
            return np.array([cell or "nan" for cell in cells], float)
        return np.array(cells, float if "." in joined or "e" in joined or "E" in joined else np.int64)
    except (ValueError, OverflowError):
        return None


def numbers_by_mark(joined: str) -> list[Array]:
    """What cells joined by NUL would be under each decimal mark that they may have, with NaN for any text."""
    if (numbers := plain_numbers(joined, ".")) is not None:
        return [numbers]
    cells = tidied(factorize(joined.split("\0")))
    return [np.array(read, float)[cells.codes] for read in Numerals("", cells, ".,").numbers.values()]


class Numerals:
    """What a column's distinct cells would mean with a decimal point, and with a decimal comma."""

    def __init__(self, name: str, cells: Coded, marks: str) -> None:
        def read(cell: str, mark: str) -> float | None:
            """NaN for a missing value, and None for text."""
            if is_no_number(cell):
                return np.nan
            return to_number(cell, mark) if cell[-1] in _ENDINGS else None

        self.name = name
        self.cells = cells
        numbers = {mark: [read(cell, mark) for cell in cells.values] for mark in marks}
        n_texts = min(found.count(None) for found in numbers.values())
        # Only the marks that read the most cells are kept. One is proven if it alone reads them all.
        self.numbers = {mark: found for mark, found in numbers.items() if found.count(None) == n_texts}
        self.proven_mark = next(iter(self.numbers)) if len(self.numbers) == 1 and not n_texts else None

    def likely_mark(self, origin: str, sep: str, in_other_columns: Collection[str | None], trained: "Notation") -> str:
        """The decimal mark, where none is proven. It matters only to a cell such as 1,234, which both marks read."""
        doubtful = self._first_doubtful_cell()
        if doubtful is None:
            return "."
        if ("." in in_other_columns) != ("," in in_other_columns):
            return "." if "." in in_other_columns else ","
        if re.match("[-+]?[$£¥].*,", narrow(doubtful)):  # these currencies are written with a decimal point
            return "."
        # Semicolons go with decimal commas, and other separators with points. Any other pairing could be either,
        # unless the training file settles it. Where that file and the separator disagree, the user must say.
        mark, other = (",", ".") if "," in narrow(doubtful) else (".", ",")
        is_usual = (sep == ";") == (mark == ",") and not self._looks_grouped()
        if mark == trained.thousands and not is_usual:
            return other
        if mark != trained.thousands and (is_usual or mark == trained.decimal == ","):
            return mark
        key = "input.doubtful_comma" if mark == "," else "input.doubtful_point"
        raise refusal(key, origin=origin, column=self.name, cell=doubtful)

    def _first_doubtful_cell(self) -> str | None:
        """One that both marks read, but as different numbers."""
        cells: list[str] = self.cells.values
        for cell, by_point, by_comma in zip(cells, self.numbers.get(".", ()), self.numbers.get(",", ())):
            if by_point is not None and by_comma is not None and by_point != by_comma and not isnan(by_point):
                return cell
        return None

    def _looks_grouped(self) -> bool:
        """Nobody writes 800 beside 1.200, or euros to three places, unless the mark is for thousands."""
        text = "\0".join(["", *self.cells.values, ""])
        wholes = [int(digits) for digits in re.findall(r"\0[^\d\0]*(\d+)[^\d\0]*(?=\0)", text)]
        has_needless_zero = any(wholes) and re.search(r"[.,]\d\d0", text) is not None
        return has_needless_zero or max(wholes, default=0) >= 100 or "€" in text

    def column(self, mark: str, place: Callable[[int], str], required: bool) -> Array | None:
        """The numbers, or None for a text column. A few stray cells among numbers are an error."""
        read = self.numbers.get(mark) or next(iter(self.numbers.values()))
        values = np.array(read, float)
        is_text = np.array([number is None for number in read], bool)
        is_number = ~np.isnan(values)
        rows = self.cells.counts()
        n_text = rows[is_text].sum()
        n_numbers = rows[is_number].sum()
        if not n_text:
            if not (n_numbers or required or MISSING_WORDS.issuperset(self.cells.values)):
                return None  # `None` and `-` with no number beside them are categories
            self._check_units(values, place)
            return np.asarray(values[self.cells.codes])

        # The column has text. Is it a column of numbers with some slips, or a column of categories?
        words = [cell for cell, number in zip(self.cells.values, read) if number is None]
        distinct = is_number.sum()
        are_few_cells = n_text <= max(2, 0.1 * n_numbers) and n_text < n_numbers
        are_few_words = distinct > 10 and 3 * len(words) <= distinct and 4 * n_numbers > n_text and len(words) < 20
        # Mixed text that never repeats is left out as an identifier. That is right for tickets, but not for amounts.
        is_unique = is_unique_text(len(read), n_numbers + n_text)
        has_fractions = (np.floor(values) < values).any()
        are_amounts = n_numbers and (has_fractions or not any(map(str.isalpha, "".join(words))))
        are_debits = all(map(_DEBIT.fullmatch, words)) and (n_numbers or "." in words[0] or "," in words[0])
        if required or are_few_cells or are_few_words or (is_unique and are_amounts) or are_debits:
            if are_debits:
                key = "input.debit"
            elif required:
                key = "input.not_a_number"
            else:
                key = "input.stray_text"
            row = int(is_text[self.cells.codes].argmax())
            raise refusal(key, place=place(row), cell=self.cells.values[self.cells.codes[row]], column=self.name)
        if 2 * n_numbers >= n_text and not is_unique:
            report("input.numbers_and_text", column=self.name, cell=words[0])
        return None

    def _check_units(self, values: Array, place: Callable[[int], str]) -> None:
        """Signs are dropped, so they must agree. A bare number may stand among prices, but not among percentages."""
        first = {}  # for each sign, the first value that has it; "" stands for no sign
        for at in reversed(range(len(values))):
            if abs(values[at]) > 0:  # a zero or a missing value needs no sign
                unit = _UNIT.search(narrow(self.cells.values[at]))
                first[unit[0].strip("-+ ") if unit else ""] = at
        if "%" not in first:
            first.pop("", None)
        if len(first) > 1:
            one, other, *_ = first.values()
            cells = self.cells.values
            row = self.cells.first_row(other)
            raise refusal("input.mixed_units", place=place(row), column=self.name, first=cells[one], cell=cells[other])


@dataclass(frozen=True)
class Notation:
    """How a file wrote a column of numbers, so that prediction can read `$1,200.50` or `7,5` in the same way."""

    decimal: str = "."
    thousands: str = ""  # the other of the point and the comma, if it was used
    signs: str = ""  # those of SIGNS that were used
    any_unit: bool = False  # the unit is unknown, so none is refused

    @classmethod
    def of(cls, cells: Collection[str], decimal: str) -> "Notation":
        """From a column's distinct cells, each a number or missing."""
        used = set("".join(cell.strip(" ") for cell in cells if not is_no_number(cell.strip())))
        marks = used & {".", ","}
        signs = "".join(sign for sign in SIGNS if sign in used)
        return cls(decimal if marks else ".", "".join(marks - {decimal}), signs)

    @property
    def unit(self) -> str:
        return unit_in(self.signs)


BARE = Notation()


def unit_in(text: str) -> str:
    return next((narrow(sign) for sign in _UNITS if sign in text), "")


def check_no_units(name: object, cells: Coded) -> None:
    """Refuse measurements such as `4.9 cm`: a model knows no units, so it would take `49 mm` in a new row for 49.

    `cells` has only the values that its rows hold, in sorted order.
    """
    values = [value.strip() if isinstance(value, str) else "" for value in cells.values]
    if len(values) < 3 or not re.fullmatch(_MEASUREMENT, values[len(values) // 2]):  # one look rules out most text
        return
    found = [match for value in values if (match := re.fullmatch(_MEASUREMENT, value))]
    if 3 * len(found) < 2 * len(values) or len({match["unit"] for match in found}) > _MOST_UNITS:
        return
    is_varied = len({match["amount"] for match in found}) > _FEW_SIZES
    is_one_measure = len(found) == len(values) and len({match["unit"] for match in found}) == 1
    has_fractions = any(match["fraction"] for match in found)
    if is_varied or is_unique_text(len(values), cells.counts().sum()) or (is_one_measure and has_fractions):
        raise refusal("input.units", column=name, cell=found[0].group())
