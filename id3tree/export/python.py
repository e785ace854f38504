"""The tree as Python functions that need no package."""

import keyword
import re
import unicodedata
from collections.abc import Iterable
from enum import Enum

from .._support.text import printable
from ..inputs.features import Feature
from ..inputs.times import to_time
from ..predict import probabilities
from ..tree import Tree
from .clauses import holds_numbers, must_hold, other_forms, refuses_text, to_clauses
from .conditions import Condition
from .phrases import notes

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
_RESERVED = ("row", "predict", "leaf", "predict_proba", "datetime", "isinstance", "str", *_HELPERS)


def to_python(tree: Tree) -> str:
    labels = [label.value if isinstance(label, Enum) else label for label in tree.classes.tolist()]
    for label in labels:
        if type(label) not in (str, int, float, bool):
            raise ValueError(f"the class {label!r} cannot be written as Python: use text, numbers or booleans")
    program = _Program(tree)
    predictions = [float(node.summary.prediction) if tree.is_regression else labels[node.label] for node in tree.nodes]
    functions = [_PREDICT + program.body(predictions), _LEAF + program.body(range(len(tree.nodes)))]
    if not tree.is_regression:
        functions.append(_PREDICT_PROBA.format(note=_WEIGHTED if tree.is_weighted else ""))
        program.constants.append(f"CLASSES = {labels!r}\nPROBABILITIES = {{  # for each leaf\n")
        for node, shares in zip(tree.nodes, probabilities(tree)):
            if not node.split:
                above_zero = {labels[at]: shares.item(at) for at in shares.nonzero()[0]}
                program.constants.append(f"    {node.number}: {above_zero!r},\n")
        program.constants.append("}\n")
    functions += [source for name, source in _HELPERS.items() if name in program.helpers]
    tested = [tree.features[column] for column in program.variables]
    remarks = [f"  {printable(feature.name)}: {must_hold(feature)}" for feature in tested] + notes(tree)
    heading = _HEADING + "".join(f"# {remark}\n" for remark in remarks)
    if "moment" in program.helpers:
        heading += "\nimport datetime\n"
    return "\n\n".join(filter(None, [heading, *functions, "".join(program.constants)]))


class _Program:
    """Writes the bodies of functions, and notes the helpers and constants that they use."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.helpers = {"category"}
        self.constants: list[str] = []
        self.readings: list[str] = []  # the lines that every body starts with
        self.variables: dict[int, str] = {}  # for each column that the tree tests
        for at in dict.fromkeys(node.split.column for node in tree.nodes if node.split):
            self.variables[at] = self._variable_for(at)
            self._read(self.variables[at], tree.features[at])

    def _variable_for(self, column: int) -> str:
        """The column's name, as `petal_length` for "Petal Length"; or its position, if Python cannot take that."""
        text = unicodedata.normalize("NFKC", str(self.tree.features[column].name))  # as Python does to its names
        name = "_".join(re.findall(r"[^\W_]+", text.lower()))
        is_free = not keyword.iskeyword(name) and name not in (*_RESERVED, *self.variables.values())
        return name if name.isidentifier() and is_free else f"_column_{column}"

    def body(self, results: Iterable[object]) -> str:
        """For a function that returns the result of the row's leaf. `results` has one for each node."""
        lines = [*self.readings, ""]
        for nesting, tests, result in to_clauses(self.tree, list(map(repr, results)), self._test):
            indent = "    " * (nesting + 1)
            if tests:
                lines.append(f"{indent}if {' and '.join(tests)}:")
                indent += "    "
            if result:  # otherwise nested clauses follow
                lines.append(f"{indent}return {result}")
        return "\n".join(lines) + "\n"

    def _test(self, condition: Condition, negated: bool = False) -> str:
        feature = condition.feature
        variable = self.variables[condition.column]
        if condition.at_most and condition.at_most.is_on_missing:
            text = f"{variable} is not None" if feature.time else f"{variable} == {variable}"  # NaN alone differs
        elif split := condition.at_most or condition.above:
            cut = to_time(split.threshold, feature.time) if feature.time else split.threshold
            text = f"{variable} {'<=' if condition.at_most else '>'} {cut!r}"
            text = f"{variable} is not None and {text}" if feature.time else text
        elif len(values := condition.categories()) == 1:
            text = f"{variable} {'is' if values[0] is None else '=='} {values[0]!r}"
        else:
            text = f"{variable} in {{{', '.join(map(repr, values))}}}"
        return f"not ({text})" if negated else text

    def _read(self, variable: str, feature: Feature) -> None:
        """Add the lines that take a cell from the row, and turn it into what the tests compare."""
        cell = f"row[{feature.name!r}]"
        if feature.time:
            helper = "moment"
            cell = f"{cell}, {feature.time.value!r}"
        elif feature.categories is None:
            helper = "number"
            cell = f"{cell}, letters=''" if refuses_text(feature) else cell
        else:
            helper = "category"
        self.helpers.add(helper)
        self.readings.append(f"    {variable} = {helper}({cell})")
        forms = {form: value for value, others in other_forms(feature).items() for form in others}
        if forms:
            self.constants.append(f"FORMS_{variable} = {forms!r}\n")
            self.readings.append(f"    {variable} = FORMS_{variable}.get({variable}, {variable})")
        if feature.categories and holds_numbers(feature):
            self.helpers.add("number")
            self.readings.append(f"    {variable} = number({variable}) if isinstance({variable}, str) else {variable}")
