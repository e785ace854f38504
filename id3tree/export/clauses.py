"""What the SQL and Python exports share: the order of their tests, and the forms that a category may take.

A tree becomes an ordered list of clauses, the first that matches winning: the shape of `CASE` and of `if` chains.
The default branch of each split comes last and needs no test. So missing and never-seen values, which fail every
test, take it with no code of their own, and only the lighter branches nest.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from ..inputs.features import Feature, Value, category
from ..inputs.matching import reader, truth_of
from ..inputs.numerals import to_number
from ..inputs.times import Time
from ..tree import CategorySplit, Node, Tree
from .conditions import Condition, branch_condition

_MUST_HOLD = {
    None: "categories, spelled as in training",
    Time.DATE: "dates, as 2024-01-31, with no time zone",
    Time.DATETIME: "dates and times, as 2024-01-31 09:30:00, with no time zone",
    Time.INSTANT: "dates and times with a zone, as 2024-01-31 09:30:00+01:00",
    Time.TIME_OF_DAY: "times of day, as 09:30:00",
    Time.DURATION: "durations, typed as such",
}
_DEEPEST = 8  # beyond this, tests are joined by AND: SQLite cannot parse many nested CASEs
_LARGE = 32  # leaves: a subtree with more may come last in place of the default branch
_MIXED = ""  # the result of a subtree whose leaves differ
_MOST_ASKED_FIRST = 3  # columns, since each may double the text
_LISTED_PER_NODE = 4  # categories: if a column's empty leaves would list more than this, it is asked about first


class Clause(NamedTuple):
    nesting: int
    tests: list[str]  # all must hold; a list's last clause has none
    result: str  # if it is _MIXED, a nested list of clauses follows


def to_clauses(tree: Tree, results: list[str], write: Callable[..., str]) -> list[Clause]:
    """`results` has a literal for each node, such as its class. Only those of leaves are read.

    `write` turns a condition into a test. A `negated` one passes every other row, even for want of a value.
    """
    return _ClauseWriter(tree, results, write).clauses(tree.root, 0, {})


class _ClauseWriter:
    """In these methods, `is_known` says for each column that was asked about first whether training saw the value."""

    def __init__(self, tree: Tree, results: list[str], write: Callable[..., str]) -> None:
        self.tree = tree
        self.write = write
        self.leaves = tree.leaves_under()
        self.asked_first = _columns_to_ask_first(tree)
        self.results = list(results)
        for node in reversed(tree.nodes):  # a subtree whose leaves all agree needs no tests
            if below := {self.results[child] for child in node.children}:
                self.results[node.number] = below.pop() if len(below) == 1 else _MIXED

    def clauses(self, start: Node, nesting: int, is_known: dict[int, bool]) -> list[Clause]:
        for column in self.asked_first:
            if column not in is_known:
                any_category = Condition(self.tree.features[column], column, excludes=True, missing=True)
                test = self.write(any_category)
                if_known = self.clauses(start, nesting + 1, is_known | {column: True})
                otherwise = self.clauses(start, nesting, is_known | {column: False})
                return _nested(nesting, [test], if_known) + otherwise

        found: list[Clause] = []
        stack: list[tuple[Node, list[str]]] = [(start, [])]
        while stack:
            node, tests = stack.pop()
            if self.results[node.number] != _MIXED:
                found.append(Clause(nesting, tests, self.results[node.number]))
            elif tests and nesting < _DEEPEST:
                found += _nested(nesting, tests, self.clauses(node, nesting + 1, is_known))
            else:
                stack += reversed([(child, tests + more) for child, more in self._subtrees(node, is_known)])
        return found

    def _subtrees(self, node: Node, is_known: dict[int, bool]) -> Iterator[tuple[Node, list[str]]]:
        """Each subtree, in the order to try them, with its test. The last needs none."""
        split = node.split
        assert split is not None
        feature = self.tree.features[split.column]
        branches = node.branches
        default = node.branches[split.default]
        if split.column in is_known and not is_known[split.column]:
            branches = [default]
        elif split.column in is_known and isinstance(split, CategorySplit):
            default = branches[split.otherwise]
        # The largest subtree comes last, so that a long chain stays flat whichever way its heavy branches point.
        # Subtrees that are not large all tie, and then the default is last.
        last = max(default, *branches, key=lambda subtree: max(self.leaves[subtree.number], _LARGE))
        for branch, child in enumerate(branches):
            result = self.results[child.number]
            is_as_default = result != _MIXED and result == self.results[default.number]
            if child not in (default, last) and not is_as_default:
                yield child, [self.write(branch_condition(feature, split, branch))]
        if last is not default:
            yield default, [self.write(branch_condition(feature, split, branches.index(last)), negated=True)]
        yield last, []


def _nested(nesting: int, tests: list[str], inner: list[Clause]) -> list[Clause]:
    if len(inner) == 1:
        return [Clause(nesting, tests, inner[0].result)]
    return [Clause(nesting, tests, _MIXED), *inner]


def _columns_to_ask_first(tree: Tree) -> list[int]:
    """An empty leaf takes the categories that training saw, but not at its parent, and so has to list them.

    If many would, it is shorter to ask once whether training saw the row's category, and write a tree for each answer.
    """
    listed = Counter[int]()
    for node in tree.nodes:
        if isinstance(split := node.split, CategorySplit) and split.has_empty_branch:
            listed[split.column] += len(split.categories) - len(split.branch_of)
    return [column for column, n in listed.most_common(_MOST_ASKED_FIRST) if n > _LISTED_PER_NODE * len(tree.nodes)]


def must_hold(feature: Feature) -> str:
    """What an export asks of a column. Only the reader of files takes numbers and dates as people type them."""
    if not holds_numbers(feature):
        return _MUST_HOLD[feature.time]
    unit = f" in {feature.notation.unit}" if feature.notation.unit else ""
    return f"numbers{unit}, " + ("and no text" if refuses_text(feature) else "as 1200.5")


def holds_numbers(feature: Feature) -> bool:
    """Whether its cells are numbers, even if the tree takes each for a category."""
    return not feature.time and all(type(value) in (int, float) for value in feature.code_of if value is not None)


def refuses_text(feature: Feature) -> bool:
    """Where training wrote 1.200 for 1200, even a plain numeral is in doubt."""
    return feature.categories is None and feature.notation.thousands == "."


def other_forms(feature: Feature) -> dict[Value, list[Value]]:
    """For each category, the other cells that `predict` takes for it: one loader gives True and 7, another text."""
    read = reader(feature)
    categories = feature.categories or ()
    forms: dict[Value, list[Value]] = {value: [] for value in categories}
    guesses = ((cell, value) for value in categories for cell in _retyped(value))
    for cell, value in dict.fromkeys([*feature.spellings, *guesses]):
        if value in forms and cell not in feature.code_of and read(cell) == feature.code_of[value]:
            forms[value].append(cell)
    return forms


def _retyped(value: Value) -> Iterator[Value]:
    """What other loaders might make of the same cell."""
    if value is None:
        yield ""
    elif (truth := truth_of(value)) is not None:
        yield from (truth, str(truth), str(truth).lower(), str(truth).upper(), f"{truth:d}", f"{truth:.1f}")
    elif not isinstance(value, str):
        yield from (str(value), f"{value}.0")
        if isinstance(value, float) and abs(value) < 1e38:  # within the range of a 32-bit float
            yield float(np.float32(value))
    elif (number := to_number(value.strip(), ".")) is not None:
        yield category(number)
