"""A branch's condition in SQL, such that it holds however the table was loaded."""

import math
import re
from fractions import Fraction
from functools import cached_property
from typing import Any

from .._support.wording import number_text
from ..inputs.columns import EXACT_INTEGERS
from ..inputs.features import Feature, Value
from .dialects import Dialect, Portable, among
from .forms import is_number, is_numeral, other_forms
from .phrases import Condition

_DURATION = r"(-?\d+ days?, \d)?\d:\d\d:\d\d(\.\d+)?|-?\d+ days?, .*"
# What engines make of a value when they turn it into text.
_TEXTS: dict[Any, tuple[str, ...]] = {
    True: ("true", "1"),
    False: ("false", "0"),
    "inf": ("Inf", "Infinity"),
    "-inf": ("-Inf", "-Infinity"),
}


class SqlColumn:
    """Writes the tests on one feature."""

    def __init__(self, feature: Feature, dialect: Dialect) -> None:
        self.feature, self.dialect, self.name = feature, dialect, dialect.name(str(feature.name))
        self.categories = [value for value in feature.categories or () if value is not None]
        if self.categories and all(re.fullmatch(_DURATION, str(value)) for value in self.categories):
            raise ValueError(
                f"cannot write SQL: the categories of column {feature.name!r} are durations, which databases store "
                "in no one way; train on a number of seconds or days"
            )

    def test(self, condition: Condition) -> str:
        if split := condition.at_most or condition.above:
            time = self.feature.time
            cut = self.dialect.time_literal(split.threshold, time) if time else number_literal(split.threshold)
            return f"{self._reading} {'<=' if condition.at_most else '>'} {cut}"
        if unused := condition.unused:
            return self.among([value for code, value in enumerate(unused.categories) if code not in unused.branch_of])
        return self.among(list(condition.values))

    def unreadable(self) -> str | None:
        """None for categories: any cell is one, if only a new one."""
        if self.feature.categories is not None:
            return None
        dialect, notation = self.dialect, self.feature.notation
        if notation.replacements:
            number = dialect.number(self._bare, self.feature)
            test = dialect.unreadable(self._bare, self.feature, number)
            if mark := notation.thousands:  # dropping one that three digits do not follow would make 15 of 1,5
                text = self._replaced([(sign, "") for sign in dict.fromkeys(notation.signs + " ")])
                fits = f"{text} LIKE '%{mark}___' OR {text} LIKE '%{mark}___{notation.decimal}%'"
                test += f" OR {text} LIKE '%{mark}%' AND NOT ({fits}) AND {number} IS NOT NULL"
            test = f"{dialect.is_text(self.name)} AND ({test})"
        else:
            test = dialect.unreadable(self.name, self.feature, self._reading)
        gaps = [gap for gap in notation.gaps if re.search("[0-9]", gap)]
        return " AND NOT ".join([test, *self._among_texts(gaps)])

    def among(self, values: list[Value]) -> str:
        dialect, name, tests = self.dialect, self.name, []
        cells = [cell for value in values if value is not None for cell in (value, *self._forms[value])]
        if cells and self._is_text:
            texts = [text for cell in cells if isinstance(cell, str) for text in (cell, *self._in_full(cell))]
            tests.append(dialect.among_texts(name, texts, self._is_numerals))
        elif cells:
            tests += self._among_any_type(cells)
        if None in values:
            gaps = [*map(str, self._forms[None]), *([] if self._is_text else ["nan", "NaN"])]
            tests += [*self._among_texts(gaps), f"{name} IS NULL"]
        return tests[0] if len(tests) == 1 else f"({' OR '.join(tests)})"

    def _among_any_type(self, cells: list[Value]) -> list[str]:
        """Booleans have no common type, so they are compared as text. So are integers too large for a float."""
        texts: list[str] = []
        numbers: list[float] = []
        is_portable = isinstance(self.dialect, Portable)
        for cell in cells:
            if not is_number(cell):
                made = [text for text in _TEXTS.get(cell, ()) if text not in self.feature.code_of]
                texts += [cell, *made] if isinstance(cell, str) else made or [str(cell)]
            elif isinstance(cell, int) and abs(cell) >= EXACT_INTEGERS and not self._came_as_floats:
                texts.append(str(cell))
            elif isinstance(cell, int) and is_portable and abs(cell) < 10**15:  # from there on, they print as 1e+15
                texts += [str(cell), f"{cell}.0"]
            else:
                numbers.append(cell)
        spelled = set() if is_portable else set(map(str, numbers))
        tests = self._among_texts([text for text in dict.fromkeys(texts) if text not in spelled])
        if numbers:
            reading = self.name if is_portable else self.dialect.number(self.name, self.feature)
            tests.append(among(reading, [number_literal(float(number)) for number in numbers]))
        return tests

    def _among_texts(self, texts: list[str]) -> list[str]:
        return [among(self.dialect.exact_text(self.name), list(map(self.dialect.string, texts)))] if texts else []

    def _in_full(self, text: str) -> list[str]:
        """A database may hold a date with its midnight, and a time with its microseconds."""
        if not re.fullmatch(r"\d{4}-\d\d-\d\d( \d\d:\d\d:\d\d)?", text):
            return []
        moment = text if " " in text else f"{text} 00:00:00"
        return [longer for longer in (moment, f"{moment}.000000") if longer not in self.feature.code_of]

    @cached_property
    def _reading(self) -> str:
        dialect, feature = self.dialect, self.feature
        reading = (dialect.time if feature.time else dialect.number)(self.name, feature)
        if not feature.notation.replacements:
            return reading
        return f"CASE WHEN {dialect.is_text(self.name)} THEN {dialect.number(self._bare, feature)} ELSE {reading} END"

    @cached_property
    def _bare(self) -> str:
        """A number that is text, as the training file wrote it, without its signs and with a decimal point."""
        return self._replaced(self.feature.notation.replacements)

    def _replaced(self, replacements: list[tuple[str, str]]) -> str:
        text = self.dialect.text(self.name)
        for old, new in replacements:
            text = f"REPLACE({text}, {self.dialect.string(old)}, {self.dialect.string(new)})"
        return text

    @cached_property
    def _forms(self) -> dict[Value, list[Value]]:
        return other_forms(self.feature)

    @cached_property
    def _is_text(self) -> bool:
        """Not so if the categories are True and False, even as words: pandas loads those into SQLite as 1 and 0."""
        words = {str(value).lower() for value in self.categories}
        return all(isinstance(value, str) for value in self.categories) and not words <= {"true", "false"}

    @cached_property
    def _is_numerals(self) -> bool:
        return all(is_numeral(value) and re.fullmatch(r"[-+.0-9eE]+", str(value)) for value in self.categories)

    @cached_property
    def _came_as_floats(self) -> bool:
        """A gap makes floats of a column of integers, and so rounds the large ones."""
        numbers = [value for value in self.categories if is_number(value)]
        return self.feature.has_missing and all(abs(n) < 1e308 and float(n) == n for n in numbers)


def number_literal(number: float) -> str:
    """Digits that every engine reads as exactly this float."""
    text = number_text(number)
    # SQLite rounds twice as it reads, so digits almost halfway between two floats may give it the wrong one.
    if abs(Fraction(text) - Fraction(number)) / Fraction(math.ulp(number)) > 0.498:
        text = f"{number:.17g}"
    # A bare literal is a DECIMAL, which an engine may round to the column's type. An exponent makes it a DOUBLE.
    return text if "e" in text or len(text.strip("-0.")) <= 7 else text + "e0"
