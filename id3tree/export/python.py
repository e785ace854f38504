"""The tree as a Python function that needs no package."""

import keyword
import re
import unicodedata
from collections.abc import Iterator
from enum import Enum

from ..inputs.features import Feature, Value
from ..inputs.frame import Name
from ..inputs.matching import reader
from ..inputs.numerals import to_number
from ..inputs.table import category
from ..tree import Tree
from .clauses import Clause, to_clauses
from .phrases import Condition

_HEAD = '''def predict(row):
    """The class of a row, given as a mapping of column name to value. None or NaN is a missing value."""
'''

_NUMBER = '''def number(value):
    """A missing value becomes NaN, which fails every comparison."""
    return float("nan") if category(value) in (None, "", "?") else float(value)
'''

_CATEGORY = '''def category(value):
    """A missing value becomes None, and a date, an interval or the like becomes its text."""
    if value is None or type(value).__name__ == "NAType" or value != value:
        return None
    if isinstance(value, str) or hasattr(value, "real"):
        return value
    return str(value.to_pytimedelta() if hasattr(value, "to_pytimedelta") else value).removesuffix(" 00:00:00")
'''


def to_python(tree: Tree) -> str:
    labels = [label.value if isinstance(label, Enum) else label for label in tree.classes.tolist()]
    for label in labels:
        if type(label) not in (str, int, float, bool):
            raise ValueError(f"the class {label!r} cannot be written as Python: use text, numbers or booleans")
    variables: dict[Name, tuple[str, Feature]] = {}  # for each column that is tested
    tested: dict[Name, set[Value]] = {}
    taken = {"row", "number", "category", "predict"}

    def test(condition: Condition) -> str:
        name, split = condition.feature.name, condition.at_most or condition.above
        if name not in variables:
            variables[name] = _variable(str(name), taken), condition.feature
        variable, values = variables[name][0], condition.values
        tested.setdefault(name, set()).update(values)
        if split:
            return f"{variable} {'<=' if condition.at_most else '>'} {split.threshold!r}"
        if values == (None,):
            return f"{variable} is None"
        return f"{variable} == {values[0]!r}" if len(values) == 1 else f"{variable} in {values!r}"

    def statements(then: int | list[Clause], indent: str) -> Iterator[str]:
        if isinstance(then, int):
            yield f"{indent}return {labels[then]!r}\n"
            return
        for clause in then:
            if clause.tests:
                yield f"{indent}if {' and '.join(map(test, clause.tests))}:\n"
            yield from statements(clause.then, indent + "    " * bool(clause.tests))

    body = "".join(statements(to_clauses(tree), "    "))
    reads = "".join(_reading(variable, feature, tested[name]) for name, (variable, feature) in variables.items())
    numeric = any(feature.categories is None for _, feature in variables.values())
    helpers = [_NUMBER] * numeric + [_CATEGORY] * bool(variables)
    return "\n\n".join([_HEAD + reads + "\n" * bool(reads) + body, *helpers])


def _reading(variable: str, feature: Feature, tested: set[Value]) -> str:
    """The lines that take one column from the row."""
    if feature.categories is None:
        return f"    {variable} = number(row[{feature.name!r}])\n"
    line = f"    {variable} = category(row[{feature.name!r}])\n"
    # One CSV reader gives True and 7 where another gives "TRUE" and "7". The model takes either, so this must too.
    read = reader(feature)
    others = {
        other: value
        for code, value in enumerate(feature.categories)
        if value in tested
        for other in _other_types(value)
        if other not in feature.code_of and read(other) == code
    }
    return line + f"    {variable} = {others!r}.get({variable}, {variable})\n" * bool(others)


def _other_types(value: Value) -> list[Value]:
    if isinstance(value, bool):
        return [str(value), str(value).lower(), str(value).upper()]
    if not isinstance(value, str):
        return [""] if value is None else [str(value)]
    number = to_number(value.strip(), ".")
    return [True, False] if number is None else [category(number)]


def _variable(name: str, taken: set[str]) -> str:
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
