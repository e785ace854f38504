"""The tree as a Python function that needs no package."""

import keyword
import re
import unicodedata
from collections.abc import Iterator
from typing import Any

from ..tree import Tree
from .clauses import Clause, to_clauses
from .phrases import Condition

_HEAD = '''def predict(row):
    """The class of a row, given as a mapping of column name to value. None or NaN is a missing value."""
'''

_NUMBER = '''def number(value):
    """A missing value becomes NaN, which fails every comparison."""
    return float("nan") if category(value) in (None, "") else float(value)
'''

_CATEGORY = '''def category(value):
    """A missing value becomes None."""
    return None if type(value).__name__ == "NAType" or value != value else value
'''


def to_python(tree: Tree) -> str:
    labels = tree.classes.tolist()
    for label in labels:
        if not isinstance(label, str | int | float):
            raise ValueError(f"the class {label!r} cannot be written as Python: use text, numbers or booleans")
    variables: dict[Any, tuple[str, str]] = {}  # column name -> its variable, and the helper that reads it
    taken = {"row", "number", "category", "predict"}

    def test(condition: Condition) -> str:
        name, split = condition.feature.name, condition.at_most or condition.above
        if name not in variables:
            variables[name] = _variable(str(name), taken), "number" if split else "category"
        variable, values = variables[name][0], condition.values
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
    reads = "".join(f"    {variable} = {helper}(row[{name!r}])\n" for name, (variable, helper) in variables.items())
    helpers = [_NUMBER] * any(helper == "number" for _, helper in variables.values()) + [_CATEGORY] * bool(variables)
    return "\n\n".join([_HEAD + reads + "\n" * bool(reads) + body, *helpers])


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
