"""How a file wrote a column of numbers, so that prediction and the exports can read `$1,200.50` or `7,5` as it did."""

from collections.abc import Collection
from dataclasses import dataclass

from .numerals import is_no_number
from .spelling import narrow

UNITS = "$€£¥%＄％"
SIGNS = UNITS + "'’ \u00a0\u202f"  # with the ways to group digits that cannot be taken for a decimal mark


@dataclass(frozen=True)
class Notation:
    decimal: str = "."
    thousands: str = ""  # the other of the point and the comma, if it was used
    signs: str = ""  # those of SIGNS that were used
    gaps: tuple[str, ...] = ()  # the ways that it wrote a gap in words, such as #DIV/0!
    any_unit: bool = False  # a version 1 model file did not record its signs

    @classmethod
    def of(cls, cells: Collection[str], decimal: str) -> "Notation":
        """From a column's distinct cells, each a number or a gap."""
        gaps = {cell for cell in cells if is_no_number(cell.strip())}
        used = set("".join(cell.strip(" ") for cell in cells if cell not in gaps))
        return cls(
            decimal if used & {".", ","} else ".",
            "".join(used & {".", ","} - {decimal}),
            "".join(sign for sign in SIGNS if sign in used),
            tuple(sorted(gaps - {"", "?"})),
        )

    @property
    def unit(self) -> str:
        return unit_in(self.signs)

    def takes(self, unit: str) -> bool:
        """Whether numbers in this unit can be compared with these. Bare ones may be prices, but 5% may be 5 or 0.05."""
        return self.any_unit or unit in ("", self.unit) or (not self.unit and unit != "%")

    @property
    def replacements(self) -> list[tuple[str, str]]:
        """What to replace, in this order, to leave a bare number."""
        return [(dropped, "") for dropped in self.signs + self.thousands] + [(",", ".")] * (self.decimal == ",")

    def bare(self, text: str) -> str:
        for old, new in self.replacements:
            text = text.replace(old, new)
        return text


def unit_in(text: str) -> str:
    return next((narrow(sign) for sign in UNITS if sign in text), "")


BARE = Notation()
