"""The tree as Python functions that need no package."""

import keyword
import re
import unicodedata
from collections.abc import Iterator
from enum import Enum
from typing import Any

from .._support.wording import printable
from ..inputs.features import Feature
from ..inputs.times import to_time
from ..predict.predictor import probabilities
from ..tree import Tree
from .clauses import Clause, Test, holds_numbers, must_hold, other_forms, refuses_text, to_clauses

_HEADING = """# Each function takes a row: a mapping of column name to value. None, NaN and "" are missing values.
# A number or a time may be given as text only in the form shown. Other text raises ValueError.
"""
_PREDICT = 'def predict(row):\n    """The prediction for a row."""\n'
_LEAF = 'def leaf(row):\n    """The number of the leaf that a row reaches."""\n'
_PREDICT_PROBA = '''def predict_proba(row):
    """The probability of each class, as a dict.{note}"""
    shares = PROBABILITIES[leaf(row)]
    return {{label: shares.get(label, 0.0) for label in CLASSES}}
'''
_WEIGHTED = " These are weighted: shares of the training weight, not of the rows."

# The functions that read cells. A program gets `category`, and those of the others that it calls.
_HELPERS = {
    "category": '''def category(value):
    """A missing value becomes None, and a date, an interval or the like becomes its text."""
    if value is None or type(value).__name__ == "NAType" or value != value:
        return None
    if isinstance(value, str) or (hasattr(value, "real") and str(value) not in ("inf", "-inf")):
        return value
    return str(value.to_pytimedelta() if hasattr(value, "to_pytimedelta") else value).removesuffix(" 00:00:00")
''',
    "number": '''def number(value, letters="+-.0123456789eE "):
    """A missing value becomes NaN, which fails every comparison. Text may hold only those letters."""
    if isinstance(value, str) and value.strip(letters):
        raise ValueError(f"expected a number, not the text {value!r}")
    return float("nan") if category(value) in (None, "") else float(value)
''',
    "moment": '''def moment(value, kind):
    """From ISO 8601 or from any library's own type. A duration must be typed as one."""
    if category(value) in (None, "") or (kind == "duration" and not isinstance(value, str)):
        return None if category(value) in (None, "") else value
    text = str(getattr(value, "start_time", value))  # a pandas Period counts as its start
    is_iso = kind != "duration" and (text[2:3] == ":" if kind == "time" else text[4:8:3] == "--")
    found = (datetime.time if kind == "time" else datetime.datetime).fromisoformat(text) if is_iso else None
    if found is None or (found.tzinfo is not None) != (kind == "instant"):
        raise ValueError(f"expected a value of the kind {kind!r}, as the top of this file shows, not {value!r}")
    return found.date() if kind == "date" else found
''',
}
_RESERVED = ("row", "predict", "leaf", "predict_proba", "datetime", *_HELPERS)


def to_python(tree: Tree) -> str:
    labels = [label.value if isinstance(label, Enum) else label for label in tree.classes.tolist()]
    for label in labels:
        if type(label) not in (str, int, float, bool):
            raise ValueError(f"the class {label!r} cannot be written as Python: use text, numbers or booleans")
    program = _Program(tree)
    functions = [
        _PREDICT + program.body(to_clauses(tree, [node.label for node in tree.nodes]), labels),
        _LEAF + program.body(to_clauses(tree, range(len(tree.nodes))), list(range(len(tree.nodes)))),
        _PREDICT_PROBA.format(note=_WEIGHTED if tree.is_weighted else ""),
        *(source for name, source in _HELPERS.items() if name in program.helpers),
    ]
    tested = [tree.features[column] for column in program.variables]
    heading = _HEADING + "".join(f"#   {printable(feature.name)}: {must_hold(feature)}\n" for feature in tested)
    if "moment" in program.helpers:
        heading += "\nimport datetime\n"
    constants = "".join(f"{name} = {value}\n" for name, value in program.constants.items())
    return "\n\n".join([heading, *functions, f"{constants}CLASSES = {labels!r}\n{_probabilities(tree, labels)}"])


def _probabilities(tree: Tree, labels: list[Any]) -> str:
    lines = ["PROBABILITIES = {  # for each leaf"]
    for node, shares in zip(tree.nodes, probabilities(tree)):
        if not node.split:
            above_zero = {labels[at]: shares.item(at) for at in shares.nonzero()[0]}
            lines.append(f"    {node.number}: {above_zero!r},")
    return "\n".join([*lines, "}\n"])


class _Program:
    """Writes the bodies of functions, and notes the helpers and constants that they use."""

    def __init__(self, tree: Tree) -> None:
        self.helpers = {"category"}
        self.constants: dict[str, str] = {}
        tested, taken = dict.fromkeys(node.split.column for node in tree.nodes if node.split), set(_RESERVED)
        self.variables = {at: _identifier(str(tree.features[at].name), taken) for at in tested}
        self.readings = {at: self._reading(name, tree.features[at]) for at, name in self.variables.items()}

    def body(self, clauses: list[Clause], results: list[Any]) -> str:
        used: dict[int, str] = {}

        def statements(then: int | list[Clause], indent: str) -> Iterator[str]:
            if isinstance(then, int):
                yield f"{indent}return {results[then]!r}\n"
                return
            for clause in then:
                used.update((test.condition.column, self.readings[test.condition.column]) for test in clause.tests)
                if clause.tests:
                    yield f"{indent}if {' and '.join(map(self._test, clause.tests))}:\n"
                yield from statements(clause.then, indent + "    " if clause.tests else indent)

        tests = "".join(statements(clauses, "    "))
        return "".join(used.values()) + "\n" + tests if used else tests

    def _test(self, test: Test) -> str:
        condition, feature, variable = test.condition, test.condition.feature, self.variables[test.condition.column]
        values = (*condition.values, None) if condition.missing != condition.excludes else condition.values
        if split := condition.at_most or condition.above:
            cut = to_time(split.threshold, feature.time) if feature.time else split.threshold
            text = f"{variable} {'<=' if condition.at_most else '>'} {cut!r}"
            text = f"{variable} is not None and {text}" if feature.time else text
        elif condition.excludes:
            if (known := f"KNOWN_{variable}") not in self.constants:
                self.constants[known] = "{" + ", ".join(map(repr, feature.code_of)) + "}"
            text = f"{variable} in {known} and {variable} not in {values!r}"
        elif values == (None,):
            text = f"{variable} is None"
        else:
            text = f"{variable} == {values[0]!r}" if len(values) == 1 else f"{variable} in {values!r}"
        return f"not ({text})" if test.negated else text

    def _reading(self, variable: str, feature: Feature) -> str:
        """The lines that take a cell from the row, and turn it into what the tests compare."""
        cell = f"row[{feature.name!r}]"
        if feature.time:
            helper, cell = "moment", f"{cell}, {feature.time.value!r}"
        elif feature.categories is None:
            helper, cell = "number", f"{cell}, letters=''" if refuses_text(feature) else cell
        else:
            helper = "category"
        self.helpers.add(helper)
        lines = f"    {variable} = {helper}({cell})\n"
        if forms := {form: value for value, others in other_forms(feature).items() for form in others}:
            self.constants[f"FORMS_{variable}"] = repr(forms)
            lines += f"    {variable} = FORMS_{variable}.get({variable}, {variable})\n"
        if feature.categories and holds_numbers(feature):
            self.helpers.add("number")
            lines += f"    {variable} = number({variable}) if isinstance({variable}, str) else {variable}\n"
        return lines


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
