"""The tree as one SQL expression."""

import math
import re
from fractions import Fraction
from typing import Any

from .._support.wording import number_text
from ..inputs.features import Feature, Value
from ..tree import Tree
from .clauses import Clause, to_clauses
from .phrases import Condition


def to_sql(tree: Tree) -> str:
    classes = tree.classes.tolist()
    if len({type(label) for label in classes}) > 1:
        classes = [str(label) for label in classes]  # the results of a CASE must have one type
    labels = [_literal(label) for label in classes]

    def expression(then: int | list[Clause], indent: str) -> str:
        if isinstance(then, int):
            return labels[then]
        inner = indent + "  "
        *cases, otherwise = then
        if not cases:
            return expression(otherwise.then, indent)
        lines = [f"{inner}WHEN {' AND '.join(map(_test, c.tests))} THEN {expression(c.then, inner)}" for c in cases]
        return "\n".join(["CASE", *lines, f"{inner}ELSE {expression(otherwise.then, inner)}", f"{indent}END"])

    return expression(to_clauses(tree), "")


def _test(test: Condition) -> str:
    column = _quoted(str(test.feature.name), '"')
    if split := test.at_most or test.above:
        return f"{column} {'<=' if test.at_most else '>'} {_literal(split.threshold)}"
    values = [_literal(spelling) for value in test.values for spelling in _spellings(value, test.feature)]
    if not values:
        return f"{column} IS NULL"
    among = f"{column} = {values[0]}" if len(values) == 1 else f"{column} IN ({', '.join(values)})"
    return f"({among} OR {column} IS NULL)" if None in test.values else among


def _spellings(value: Value, feature: Feature) -> list[Value]:
    """A database may hold a gap as empty text, and a date with its midnight."""
    if value is None:
        is_text = any(isinstance(category, str) for category in feature.code_of)
        return [""] if is_text and "" not in feature.code_of else []
    is_date = isinstance(value, str) and re.fullmatch(r"\d{4}-\d\d-\d\d", value)
    return [value, midnight] if is_date and (midnight := f"{value} 00:00:00") not in feature.code_of else [value]


def _literal(value: Any) -> str:
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, int):
        return str(value)
    if isinstance(value, float):
        text = number_text(value)
        # SQLite rounds twice as it reads, so digits almost halfway between two floats may give it the wrong one.
        if abs(Fraction(text) - Fraction(value)) / Fraction(math.ulp(value)) > 0.498:
            text = f"{value:.17g}"
        # A bare literal is a DECIMAL, which an engine may round to the column's type. An exponent makes it a DOUBLE.
        return text if "e" in text or len(text.strip("-0.")) <= 7 else text + "e0"
    return _quoted(str(value), "'")


def _quoted(text: str, quote: str) -> str:
    if "\0" in text:
        raise ValueError(f"SQL cannot hold the NUL character in {text!r}")
    return quote + text.replace(quote, quote * 2) + quote
