"""A column as a tree knows it."""

from dataclasses import dataclass
from functools import cached_property

from .names import Name
from .notation import BARE, Notation
from .times import Time

Value = str | int | float | bool | None
Spellings = tuple[tuple[str, Value], ...]


@dataclass
class Feature:
    """A column as the tree knows it. The category None, if there is one, stands for missing values."""

    name: Name
    categories: tuple[Value, ...] | None = None  # None for a column of numbers or times
    identifier: bool = False  # left out of the search
    has_missing: bool = False
    ordered: bool = False  # the categories have an order, as low < medium < high; they include any that no row holds
    time: Time | None = None  # for dates and times: what the column's numbers count
    time_format: str | None = None  # for `strptime`, if the times were text that is not ISO 8601
    spellings: Spellings = ()  # other ways that the training table wrote a category, or a gap (None): (text, category)
    notation: Notation = BARE  # how a file wrote the numbers

    @property
    def lacks_codes(self) -> bool:
        """Whether some rows have the code MISSING."""
        return self.has_missing and (self.categories or ())[-1:] != (None,)

    @cached_property
    def code_of(self) -> dict[Value, int]:
        return {value: code for code, value in enumerate(self.categories or ())}

    @property
    def kind(self) -> str:
        """How the column was read, for telling the user."""
        if self.identifier:
            return "identifier"
        if self.categories is None:
            return "times" if self.time else "numbers"
        return "ordered" if self.ordered else "categories"
