"""What documents are made of. A plain string is a paragraph. No block holds markup."""

from typing import NamedTuple


class Heading(NamedTuple):
    level: int  # 1 to 3
    text: str


class Equation(NamedTuple):
    name: str  # may hold the user's words
    steps: str  # holds none: only numbers, fractions such as 9/14, brackets, and + − × / = log₂ …


class Table(NamedTuple):
    cells: list[list[str]]  # the first row is the heading


class Listing(NamedTuple):
    text: str  # lines whose spacing matters


Block = str | Heading | Equation | Table | Listing
