"""How the working writes its numbers: with enough digits to redo the sums, and as fractions where a book would."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from math import isclose

import numpy as np

from .._support.arrays import Array
from .._support.language import catalogue, joined, say, spoken
from .._support.numbers import number_text
from .._support.text import printable, shortened
from ..growth.settings import ROUND_OFF
from ..information import Impurity
from .document import Equation, Tabular

MOST_TERMS = 12  # in a sum that is written out
MOST_DIGITS = 15  # that a float keeps
LONGEST_NAME = 40  # of a feature, a value or a condition, in columns
_LONGEST_LIST = 300
_LARGEST_DENOMINATOR = 1000
_MOST_TYPED = 12  # characters in a number that someone may have meant exactly


def bits(value: float) -> str:
    """A score, in bits or in any other unit."""
    return f"{value:.4f}".replace("-", "−")


def any_size(value: float) -> str:
    """A figure that may be huge or tiny, such as a squared error or an alpha."""
    if value and not 0.01 <= abs(value) < 1e15:
        return f"{value:.4g}"
    if abs(value) < 1e4:
        return bits(value) if abs(value) < 1e3 else f"{value:,.2f}"
    return f"{value:,.1f}" if abs(value) < 1e6 else f"{value:,.0f}"


def significant(value: float, digits: int) -> str:
    """To so many digits. Whole digits are not rounded away, unless there are more than a float keeps."""
    whole_digits = len(f"{abs(value):.0f}")
    if whole_digits <= MOST_DIGITS:
        digits = max(digits, whole_digits)
    return f"{'−' if value < 0 else ''}{abs(value):,.{digits}g}"


def cell_text(number: float) -> str:
    """A number of the table as it was given: 5.1, and not the 5.099999904632568 that 32 bits make of it."""
    text = number_text(number)
    with np.errstate(over="ignore"):
        single = np.float32(number)
    return number_text(float(str(single))) if float(single) == number and len(text) > _MOST_TYPED else text


def signed(number: str) -> str:
    """A number within a sum: in brackets if it is negative."""
    return f"(−{number[1:]})" if number.startswith(("-", "−")) else number


def precise(weight: float) -> str:
    """A count of rows or a weight."""
    return f"{weight:,.0f}" if 1e4 <= weight < 1e12 else f"{weight:,.5g}"


def fraction(part: float, whole: float) -> str:
    return f"{precise(part)}/{precise(whole)}"


def part_of_row(part: float) -> str:
    """Such as 5/11, unless only a long fraction would be exact."""
    simple = Fraction(part).limit_denominator(_LARGEST_DENOMINATOR)
    return str(simple) if isclose(simple, part, rel_tol=1e-11) else precise(part)


def some(terms: Iterable[str]) -> list[str]:
    """The first few, and then an ellipsis."""
    terms = list(terms)
    return terms if len(terms) <= MOST_TERMS else [*terms[: MOST_TERMS - 1], "…"]


# How each impurity is written out, given each class's share as a fraction, and the largest share.
FORMULAS: dict[str, Callable[[list[str], str], str]] = {
    "entropy": lambda shares, _: "−" + " − ".join(some(f"{share} log₂ {share}" for share in shares)),
    "gini": lambda shares, _: " − ".join(["1", *some(f"({share})²" for share in shares)]),
    "error": lambda _, largest: f"1 − {largest}",
}


def impurity_equation(impurity: Impurity, name: str, counts: Array) -> Equation:
    shares = [fraction(count, counts.sum()) for count in counts[counts > 0].tolist()]
    steps = FORMULAS[impurity.name](shares, fraction(counts.max(), counts.sum()))
    return Equation(name, f"{steps} = {bits(float(impurity.of(counts)))}")


def check_has_formula(name: str) -> None:
    if name not in FORMULAS or f"impurity_{name}" not in catalogue(spoken()):
        raise ValueError(
            f"teaching material cannot write out the impurity {name!r}: give it a row of FORMULAS in teach/figures.py, "
            f"and a section [impurity_{name}] like [impurity_gini] in languages/{spoken()}/solutions.toml"
        )


def feature_list(names: Iterable[object], last: str = "and") -> str:
    """Names joined by "and" or "or". In Chinese, which has no spaces to set them apart, each is quoted."""
    return shortened(joined([say("working.quoted", name=printable(name)) for name in names], last), _LONGEST_LIST)


def class_counts(names: list[str], counts: Array, written: Callable[[float], str] = precise) -> str:
    """Such as "No: 5, Yes: 9"."""
    present = [(name, count) for name, count in zip(names, counts.tolist()) if count]
    parts = [
        say("working.class_count", label=shortened(name, LONGEST_NAME), count=written(count)) for name, count in present
    ]
    return say("working.comma").join(some(parts))


def with_more(cells: list[list[str]], n_lines: int) -> Tabular:
    """A table that says how many of its `n_lines` were left out, if any were."""
    left_out = n_lines - (len(cells) - 1)
    if not left_out:
        return Tabular(list(cells))
    blanks = [""] * (len(cells[0]) - 1)
    return Tabular([*cells, [say("working.more", n=f"{left_out:,}"), *blanks]])


def first_lines(table: Tabular, most: int) -> Tabular:
    """At most so many under the heading, of which the last may be an ellipsis."""
    heading, *body = table.cells
    return table if len(body) <= most else Tabular([heading, *body[: most - 1], ["…", *[""] * (len(heading) - 1)]])


def without_dust(difference: float, total: float) -> float:
    """The difference, or exactly 0 if it is only the round-off left by sums that should cancel."""
    return float(difference) if difference > ROUND_OFF * total else 0.0
