"""The tree as one SQL expression."""

import math
import re
from dataclasses import replace
from fractions import Fraction
from typing import Any

from .._support.checks import check_choice
from .._support.language import say
from .._support.notices import listing
from .._support.numbers import number_text
from .._support.text import printable
from ..inputs.columns import EXACT_INTEGERS
from ..inputs.features import Feature, Value
from ..inputs.matching import truth_of
from ..inputs.times import Time
from ..predict import probabilities
from ..tree import Tree
from .clauses import Clause, holds_numbers, must_hold, other_forms, refuses_text, to_clauses
from .conditions import Condition
from .dialects import DIALECTS, NUMERAL, Dialect, Portable, among
from .phrases import notes
from .rules import Rule

_WEIGHTED = "This probability is weighted: it is a share of the training weight, not of the rows."
_DURATION = r"(-?\d+ days?, )?\d:\d\d:\d\d(\.\d+)?|-?\d+ days?, .*"
# What engines make of a value when they turn it into text.
_AS_TEXT: dict[str, tuple[str, ...]] = {"True": ("true", "1"), "False": ("false", "0")}
_AS_TEXT |= {"inf": ("Inf", "Infinity"), "-inf": ("-Inf", "-Infinity")}


def to_sql(tree: Tree, output: str = "class", positive: Any = None, dialect: str | None = None) -> str:
    check_choice("output", output, ("class", "probability", "leaf"))
    query = _Query(tree, dialect)
    if output == "probability":
        label = tree.class_named(positive)  # which refuses a regression tree
        results = list(map(_number, probabilities(tree)[:, label].tolist()))
        remarks = [_WEIGHTED] if tree.is_weighted else []
    elif output == "leaf":
        results = [str(node.number) for node in tree.nodes]
        remarks = []
    elif tree.is_regression:
        results = [_number(node.summary.prediction) for node in tree.nodes]
        remarks = notes(tree)
    else:
        results = query.classes([node.label for node in tree.nodes])
        remarks = notes(tree)
    expression = query.expression(to_clauses(tree, results, query.test))
    if output == "probability" or (output == "class" and tree.is_regression):
        expression = f"CAST({expression} AS {query.dialect.double})"
    return query.heading(remarks) + expression


def rules_to_sql(tree: Tree, rules: list[Rule], default: int, dialect: str | None) -> str:
    """For rules of which the first that a row meets gives its class."""
    query = _Query(tree, dialect)
    tests = [list(map(query.test_alone, rule.conditions)) for rule in rules]
    *results, otherwise = query.classes([*(rule.leaf.label for rule in rules), default])
    clauses = [Clause(0, own_tests, result) for own_tests, result in zip(tests, results)]
    expression = query.expression([*clauses, Clause(0, [], otherwise)])
    remarks = [] if rules else [say("note.constant", label=printable(tree.classes.item(default)))]
    return query.heading(remarks) + expression


class _Query:
    """Writes the CASE that gives each row's result, and notes the columns that it reads."""

    def __init__(self, tree: Tree, dialect: str | None) -> None:
        check_choice("dialect", dialect, tuple(DIALECTS))
        self.tree = tree
        self.dialect = DIALECTS[dialect]
        self.columns: dict[int, _Column] = {}

    def classes(self, labels: list[int]) -> list[str]:
        """As literals. The results of a CASE must have one type, so classes of mixed types become text."""
        classes = self.tree.classes.tolist()
        types = set(map(type, classes))
        if types == {float}:
            return [_number(classes[at]) for at in labels]
        if types in ({bool}, {int}):
            return [str(classes[at]).upper() for at in labels]
        return [self.dialect.string(str(classes[at])) for at in labels]

    def heading(self, remarks: list[str]) -> str:
        """A comment with those remarks, and with what the columns that were read must hold."""
        lines = [f"{printable(column.feature.name)}: {must_hold(column.feature)}" for column in self.columns.values()]
        if lines:
            title = "Each column must hold the following, or NULL. Other text gives NULL or an error."
            lines = [title, *lines, self.dialect.caveat]
        text = "\n   ".join(filter(None, remarks + lines))
        text = re.sub(r"(?<=\*)(?=/)|(?<=/)(?=\*)", " ", text)  # a name may not end the comment, or begin another
        return f"/* {text} */\n" if text else ""

    def expression(self, clauses: list[Clause]) -> str:
        """A cell that cannot be read gives NULL, before any other test."""
        lines = [f"  WHEN {fault} THEN NULL" for column in self.columns.values() for fault in column.faults()]
        for nesting, tests, result in clauses:  # a clause with no result opens a nested CASE
            indent = "  " * nesting
            if tests:
                lines.append(f"{indent}  WHEN {' AND '.join(tests)} THEN {result or 'CASE'}")
            else:
                lines += [f"{indent}  ELSE {result}", f"{indent}END"]
        return "\n".join(["CASE", *lines]) if self.columns else clauses[0].result

    def test(self, condition: Condition, negated: bool = False) -> str:
        if condition.column not in self.columns:
            self.columns[condition.column] = _Column(condition.feature, self.tree.features, self.dialect)
        column = self.columns[condition.column]
        if condition.at_most and condition.at_most.is_on_missing:
            text = f"{column.reading} IS NOT NULL"
        elif split := condition.at_most or condition.above:
            time = condition.feature.time
            cut = self.dialect.time_literal(split.threshold, time) if time else _number(split.threshold)
            text = f"{column.reading} {'<=' if condition.at_most else '>'} {cut}"
        else:
            text = column.among(condition.categories())
        return f"({text}) IS NOT TRUE" if negated else text

    def test_alone(self, condition: Condition) -> str:
        """For a condition apart from its tree. NULL fails every test, so to let it pass we negate the opposite test."""
        if not condition.passes_nan:
            return " AND ".join(map(self.test, condition.ends()))
        if condition.feature.categories is None:
            opposites = [replace(end, above=end.at_most, at_most=end.above) for end in condition.ends()]
        else:
            opposites = [replace(condition, excludes=not condition.excludes, missing=not condition.missing)]
        return " AND ".join(self.test(opposite, negated=True) for opposite in opposites)


class _Column:
    """How a query reads one feature, whichever type the table's loader gave it."""

    def __init__(self, feature: Feature, features: list[Feature], dialect: Dialect) -> None:
        self.feature = feature
        self.dialect = dialect
        self.name = dialect.name(str(feature.name))
        # A loader would rename one of `a` and `A`, and the query would then read the wrong column.
        identity = dialect.identity(str(feature.name))
        alike = [other.name for other in features if dialect.identity(str(other.name)) == identity]
        if len(alike) > 1:
            raise ValueError(f"in {dialect.title}, the columns {listing(alike)} have one name; rename them")
        self.forms = other_forms(feature)
        known = [value for value in feature.code_of if value is not None]
        self._check_times(known)
        if feature.time:
            self.reading = dialect.time(self.name, feature.time)
        elif _holds_ones_and_zeros(feature):
            self.reading = dialect.number_or_boolean(self.name)
        else:
            self.reading = dialect.number(self.name)
        # Integers too large for a float are compared as text, unless a missing value had made floats of them already.
        large = [value for value in known if type(value) is int and abs(value) >= EXACT_INTEGERS]
        were_floats = feature.has_missing and all(abs(value) < 1e308 and float(value) == value for value in large)
        self.is_number = holds_numbers(feature) and (were_floats or not large)
        # TRUE and FALSE do not count as text, since pandas loads them into SQLite as 1 and 0.
        self.is_boolean = None not in map(truth_of, known)
        self.is_text = all(isinstance(value, str) for value in known) and not self.is_boolean
        self.are_numerals = all(re.match(NUMERAL, str(value)) for value in known)

    def _check_times(self, categories: list[Any]) -> None:
        """Refuse a kind of time that the engine cannot compare."""
        time = self.feature.time
        if time is Time.INSTANT and time not in self.dialect.times:
            raise self._refusal("holds times with a zone; name a dialect that has them, or drop the zone")
        is_duration = time is Time.DURATION and time not in self.dialect.times
        if is_duration or (categories and all(re.fullmatch(_DURATION, str(value)) for value in categories)):
            raise self._refusal("holds durations, which are stored in no one way; train on a number of seconds")

    def faults(self) -> list[str]:
        """Tests for a column that is absent, and for a cell that is not what the column must hold."""
        feature = self.feature
        dialect = self.dialect
        found = []
        # SQLite reads an absent column as the text of its name. The tests for numbers and times reject that text,
        # unless the name could itself pass for a number or a time.
        would_be_rejected = (self.is_number or feature.time) and not str(feature.name)[-1:].isdigit()
        if isinstance(dialect, Portable) and not would_be_rejected:
            found.append(f"{self._is_absent()} /* no such column */")
        if feature.time:
            found.append(dialect.is_no_time(self.name, feature.time))
        elif refuses_text(feature):
            found.append(f"{dialect.is_text.format(self.name)} AND {self.name} IS NOT NULL")
        elif self.is_number:
            found.append(dialect.is_no_number(self.name))
        return found

    def among(self, values: list[Value]) -> str:
        """A test for these categories, in every form that they may be stored in. None stands for a missing value."""
        dialect = self.dialect
        text = self.dialect.exact_text.format(self.name)
        tests = []
        cells = [cell for value in values if value is not None for cell in (value, *self.forms[value])]
        if cells and self.is_number:
            tests.append(among(self.reading, [_number(float(cell)) for cell in cells if isinstance(cell, int | float)]))
        elif cells and self.is_text:
            texts = [text for cell in cells if isinstance(cell, str) for text in self._as_text(cell)]
            tests.append(dialect.among_texts(self.name, texts, self.are_numerals))
        elif cells:
            texts = [text for cell in cells for text in self._as_text(cell)]
            tests.append(among(text, [dialect.string(text) for text in dict.fromkeys(texts)]))
        if self.is_boolean:  # a float or a decimal may have any number of zeros after its point
            points = [f"'{cell}.'" for cell in cells if type(cell) is str and cell in ("0", "1")]
            tests += [among(dialect.without_last_zeros.format(self.name), points)] if points else []
        if None in values and not self.is_number:
            tests.append(among(text, [dialect.string(str(form)) for form in self.forms[None]]))
        if None in values:
            tests.append(f"{self.reading if self.is_number else self.name} IS NULL")
        return tests[0] if len(tests) == 1 else f"({' OR '.join(tests)})"

    def _as_text(self, cell: Value) -> list[str]:
        """A database may give a boolean as 1, a date with its midnight, and a time with its microseconds."""
        text = str(cell)
        others = () if self.is_text else _AS_TEXT.get(text, ())
        if re.fullmatch(r"\d{4}-\d\d-\d\d( \d\d:\d\d:\d\d)?", text):
            moment = text if " " in text else f"{text} 00:00:00"
            others = moment, f"{moment}.000000"
        return [text, *(other for other in others if other not in self.feature.code_of)]

    def _is_absent(self) -> str:
        """A test that holds if the table has no such column, for which SQLite gives the quoted name as text.

        Column names ignore case, but text does not. So "age" <> "AGE" holds only if there is no column of that name.
        """
        name = str(self.feature.name)
        other = re.sub("[a-zA-Z]", lambda letter: letter[0].swapcase(), name)
        if other != name:
            return f"{self.name} <> {self.dialect.name(other)}"
        if name in self.feature.code_of:
            raise self._refusal("has its own name as a category; name a dialect")
        return f"{self.dialect.is_text.format(self.name)} AND CAST({self.name} AS TEXT) = {self.dialect.string(name)}"

    def _refusal(self, cause: str) -> ValueError:
        return ValueError(f"cannot write SQL for {self.dialect.title}: column {self.feature.name!r} {cause}")


def _holds_ones_and_zeros(feature: Feature) -> bool:
    if feature.categories is None:
        return feature.whole and {0, 1}.issuperset(feature.span or ())
    return {0, 1, None}.issuperset(feature.categories)


def _number(number: float) -> str:
    """Digits that every engine reads as exactly this float."""
    text = number_text(number)
    # SQLite rounds twice as it reads, so digits almost halfway between two floats may give it the wrong one.
    share_of_gap = abs(Fraction(text) - Fraction(number)) / Fraction(math.ulp(number))
    if share_of_gap > 0.498:
        text = f"{number:.17g}"
    # A bare literal is a DECIMAL, which an engine may round to the column's type. An exponent makes it a DOUBLE.
    is_short = len(text.strip("-0.")) <= 7
    return text if "e" in text or is_short else text + "e0"
