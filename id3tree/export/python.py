"""The tree as Python functions that need no package."""

import keyword
import re
import unicodedata
from collections.abc import Iterator
from enum import Enum
from typing import Any

from ..inputs.features import Feature
from ..inputs.frame import Name
from ..inputs.numerals import GAPS_AMONG_NUMBERS
from ..inputs.times import Time, to_time
from ..predict.predictor import probabilities
from ..tree import Tree
from .clauses import Clause, Test, to_clauses
from .forms import is_number, is_numeral, other_forms

_PREDICT = '''def predict(row):
    """The class of a row, given as a mapping of column name to value. None or NaN is a missing value."""
'''

_LEAF = '''def leaf(row):
    """The number of the leaf that a row reaches."""
'''

_PREDICT_PROBA = '''def predict_proba(row):
    """The probability of each class, as a dict.{note}"""
    shares = PROBABILITIES[leaf(row)]
    return {{label: shares.get(label, 0.0) for label in CLASSES}}
'''

_WEIGHTED = " These are weighted: shares of the training weight, not of the rows."

_GAP_WORDS = " ".join(sorted(filter(None, GAPS_AMONG_NUMBERS)))

# The functions that read cells. A program gets those that it calls.
_HELPERS = {
    "category": '''def category(value):
    """A missing value becomes None, and a date, an interval or the like becomes its text."""
    if value is None or type(value).__name__ == "NAType" or value != value:
        return None
    if isinstance(value, str) or (hasattr(value, "real") and str(value) not in ("inf", "-inf")):
        return value
    return str(value.to_pytimedelta() if hasattr(value, "to_pytimedelta") else value).removesuffix(" 00:00:00")
''',
    "is_gap": f'''def is_gap(value):
    """Whether a number or a time is missing."""
    words = "{_GAP_WORDS}"
    return str(category(value)).strip().lower() in ("", *words.split())
''',
    "number": '''def number(value):
    """A missing value becomes NaN, which fails every comparison."""
    return float("nan") if is_gap(value) else float(value)
''',
    "bare": '''def bare(value, signs, thousands, decimal):
    """Text such as "$1,200.50", written as the training file wrote its numbers, becomes "1200.50"."""
    if not isinstance(value, str) or is_gap(value):
        return value
    whole, mark, fraction = "".join(letter for letter in value.strip() if letter not in signs).partition(decimal)
    if thousands and all(len(group) == 3 for group in whole.split(thousands)[1:]):
        whole = whole.replace(thousands, "")
    return f"{whole}.{fraction}" if mark else whole
''',
    "numeral": '''def numeral(value):
    """Text that spells a number, such as "1.0", becomes that number."""
    if isinstance(value, str) and value.strip().lstrip("+-").replace(".", "", 1).isdecimal():
        return float(value) if "." in value else int(value)
    return value
''',
    "moment": '''def moment(value, kind, layout=None):
    """A date or time, from text in ISO 8601 or in the layout given, or from any library's own type."""
    if is_gap(value):
        return None
    text = str(getattr(value, "start_time", value)).strip()
    if layout and isinstance(value, str):
        try:
            text = datetime.datetime.strptime(text, layout).isoformat() + "Z" * ("%Z" in layout)
        except ValueError:
            pass
    if text[4:5] == "-" and text.count("-") == 1:  # a month
        text += "-01"
    if kind == "time":
        return datetime.time.fromisoformat(text.rpartition("T")[2])
    found = datetime.datetime.fromisoformat(text)
    return found.date() if kind == "date" else found
''',
    "duration": '''def duration(value):
    """From any library's own type, or from text such as "1 day, 2:30:00"."""
    if is_gap(value):
        return None
    if not isinstance(value, str):
        return value
    *days, clock = value.split()
    hours, minutes, seconds = map(float, clock.split(":"))
    return datetime.timedelta(int(days[0]) if days else 0, hours=hours, minutes=minutes, seconds=seconds)
''',
}
_RESERVED = ("row", "predict", "leaf", "predict_proba", "datetime", *_HELPERS)


def to_python(tree: Tree) -> str:
    labels = [label.value if isinstance(label, Enum) else label for label in tree.classes.tolist()]
    for label in labels:
        if type(label) not in (str, int, float, bool):
            raise ValueError(f"the class {label!r} cannot be written as Python: use text, numbers or booleans")
    program = _Program()
    functions = [
        _PREDICT + program.body(to_clauses(tree, [node.label for node in tree.nodes]), labels),
        _LEAF + program.body(to_clauses(tree, range(len(tree.nodes))), list(range(len(tree.nodes)))),
        _PREDICT_PROBA.format(note=_WEIGHTED * tree.is_weighted),
        *(source for name, source in _HELPERS.items() if name in program.helpers),
    ]
    imports = ["import datetime\n"] if {"moment", "duration"} & program.helpers else []
    constants = "".join(f"{name} = {value}\n" for name, value in program.constants.items())
    return "\n\n".join([*imports, *functions, f"{constants}CLASSES = {labels!r}\n{_probabilities(tree, labels)}"])


def _probabilities(tree: Tree, labels: list[Any]) -> str:
    lines = ["PROBABILITIES = {  # for each leaf"]
    for node, shares in zip(tree.nodes, probabilities(tree)):
        if not node.split:
            above_zero = {labels[at]: shares.item(at) for at in shares.nonzero()[0]}
            lines.append(f"    {node.number}: {above_zero!r},")
    return "\n".join([*lines, "}\n"])


class _Program:
    """Writes the bodies of functions, and notes the helpers and constants that they use."""

    def __init__(self) -> None:
        self.helpers: set[str] = set()
        self.constants: dict[str, str] = {}
        self.taken = set(_RESERVED)
        self.variables: dict[Name, str] = {}
        self.readings: dict[str, str] = {}  # for each variable, the lines that take it from the row

    def body(self, clauses: list[Clause], results: list[Any]) -> str:
        used: dict[str, str] = {}

        def statements(then: int | list[Clause], indent: str) -> Iterator[str]:
            if isinstance(then, int):
                yield f"{indent}return {results[then]!r}\n"
                return
            for clause in then:
                if clause.tests:
                    yield f"{indent}if {' and '.join(self._test(test, used) for test in clause.tests)}:\n"
                yield from statements(clause.then, indent + "    " * bool(clause.tests))

        tests = "".join(statements(clauses, "    "))
        return "".join(used.values()) + "\n" * bool(used) + tests

    def _test(self, test: Test, used: dict[str, str]) -> str:
        condition, feature = test.condition, test.condition.feature
        variable, values = self._variable(feature), condition.values
        used[variable] = self.readings[variable]
        if split := condition.at_most or condition.above:
            cut = to_time(split.threshold, feature.time) if feature.time else split.threshold
            text = f"{variable} {'<=' if condition.at_most else '>'} {cut!r}"
            text = f"{variable} is not None and {text}" if feature.time else text
        elif condition.unused:
            if (known := f"KNOWN_{variable}") not in self.constants:
                self.constants[known] = "{" + ", ".join(map(repr, feature.code_of)) + "}"
            others = tuple(value for group in condition.unused.groups for value in group)
            text = f"{variable} in {known} and {variable} not in {others!r}"
        elif values == (None,):
            text = f"{variable} is None"
        else:
            text = f"{variable} == {values[0]!r}" if len(values) == 1 else f"{variable} in {values!r}"
        return f"not ({text})" if test.negated else text

    def _variable(self, feature: Feature) -> str:
        if feature.name not in self.variables:
            variable = self.variables[feature.name] = _identifier(str(feature.name), self.taken)
            self.readings[variable] = "".join(f"    {variable} = {step}\n" for step in self._steps(variable, feature))
        return self.variables[feature.name]

    def _steps(self, variable: str, feature: Feature) -> Iterator[str]:
        """The expressions that, one after another, turn a cell into what the tests compare."""
        cell = f"row[{feature.name!r}]"
        self.helpers |= {"category"} if feature.categories is not None else {"category", "is_gap"}
        if feature.time is Time.DURATION:
            yield self._call("duration", cell)
        elif feature.time:
            yield self._call("moment", f"{cell}, {feature.time.value!r}, {feature.time_format!r}")
        elif feature.categories is None:
            if (notation := feature.notation).replacements:
                cell = self._call("bare", f"{cell}, {notation.signs!r}, {notation.thousands!r}, {notation.decimal!r}")
            yield self._call("number", cell)
        else:
            yield self._call("category", cell)
            if forms := {form: value for value, others in other_forms(feature).items() for form in others}:
                self.constants[name := f"FORMS_{variable}"] = repr(forms)
                yield f"{name}.get({variable}, {variable})"
            if any(map(is_number, feature.categories)) and not any(map(is_numeral, feature.categories)):
                yield self._call("numeral", variable)

    def _call(self, helper: str, arguments: str) -> str:
        self.helpers.add(helper)
        return f"{helper}({arguments})"


def _identifier(name: str, taken: set[str]) -> str:
    """A new identifier that resembles the column's name."""
    stem = "_".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", name).lower()))[:40]
    if not stem.isidentifier() or keyword.iskeyword(stem) or unicodedata.normalize("NFKC", stem) != stem:
        stem = "_".join(["column", *re.findall(r"[a-z0-9]+", stem)])
    variable, number = stem, 1
    while variable in taken:
        number += 1
        variable = f"{stem}_{number}"
    taken.add(variable)
    return variable
