"""What documents are made of. A plain string is a paragraph. No block holds markup."""

from typing import NamedTuple

from .._support.language import say


class Heading(NamedTuple):
    level: int  # 1 to 3
    text: str


class Equation(NamedTuple):
    name: str  # may hold the user's words
    steps: str  # holds none: only numbers, symbols, fractions such as 9/14, brackets, and + − × / = ² ^( √( log₂ …


class Table(NamedTuple):
    cells: list[list[str]]  # the first row is the heading


class Listing(NamedTuple):
    text: str  # lines whose spacing matters


Block = str | Heading | Equation | Table | Listing


def paragraph(*sentences: str) -> str:
    """Those that are not empty, spaced as the language spaces them."""
    return say("working.space").join(filter(None, sentences))
