"""What the SQL and Python exports share: the order of their tests, and the forms that a category may take.

A tree becomes an ordered list of clauses, the first that matches winning: the shape of `CASE` and of `if` chains.
The default branch of each split comes last and needs no test. So missing and never-seen values, which fail every
test, take it with no code of their own, and only the lighter branches nest.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..inputs.features import Feature, Value, category
from ..inputs.matching import reader
from ..inputs.numerals import to_number
from ..inputs.times import Time
from ..tree import CategorySplit, Node, Tree
from .phrases import Condition, branch_condition

_MUST_HOLD = {
    None: "categories, spelled as in training",
    Time.DATE: "dates, as 2024-01-31, with no time zone",
    Time.DATETIME: "dates and times, as 2024-01-31 09:30:00, with no time zone",
    Time.INSTANT: "dates and times with a zone, as 2024-01-31 09:30:00+01:00",
    Time.TIME_OF_DAY: "times of day, as 09:30:00",
    Time.DURATION: "durations, typed as such",
}
_DEEPEST = 8  # beyond this, tests are joined by AND: SQLite cannot parse many nested CASEs
_LARGE = 32  # leaves: a larger subtree is not nested under a test if that would leave a smaller one to come last
_MIXED = -1  # the answer of a subtree whose leaves differ


@dataclass
class Test:
    condition: Condition
    negated: bool = False  # passed by every row that does not meet the condition, even for want of a value


@dataclass
class Clause:
    tests: list[Test]  # all must hold; a list's last clause has none
    then: "int | list[Clause]"  # an answer, or a nested list


def to_clauses(tree: Tree, answers: Sequence[int]) -> list[Clause]:
    """`answers` has a number for each node, such as its class, and only those of leaves are read."""
    verdict, leaves, asked_first = list(answers), tree.leaves_under(), _columns_to_ask_first(tree)
    for node in reversed(tree.nodes):  # a subtree whose leaves all agree needs no tests
        if found := {verdict[child] for child in node.children}:
            verdict[node.number] = found.pop() if len(found) == 1 else _MIXED

    def ways(node: Node, is_known: dict[int, bool]) -> Iterator[tuple[Node, list[Test]]]:
        """Each subtree, in the order to try them, with its test."""
        split = node.split
        assert split is not None
        feature, branches, default = tree.features[split.column], node.branches, node.branches[split.default]
        if split.column in is_known and not is_known[split.column]:
            branches = [default]
        elif split.column in is_known and isinstance(split, CategorySplit):
            default = branches[split.otherwise]
        # The largest subtree comes last, so that a long chain stays flat whichever way its heavy branches point.
        last = max(default, *branches, key=lambda subtree: max(leaves[subtree.number], _LARGE))
        for branch, child in enumerate(branches):
            if child not in (default, last) and not verdict[child.number] == verdict[default.number] != _MIXED:
                yield child, [Test(branch_condition(feature, split, branch))]
        if last is not default:
            yield default, [Test(branch_condition(feature, split, branches.index(last)), negated=True)]
        yield last, []

    def clauses(start: Node, nesting: int, is_known: dict[int, bool]) -> list[Clause]:
        if waiting := [at for at in asked_first if at not in is_known]:
            known = Condition(tree.features[waiting[0]], waiting[0], excludes=True, missing=True)  # excludes none
            yes, no = (clauses(start, nesting + 1, is_known | {waiting[0]: answer}) for answer in (True, False))
            return [_nested([Test(known)], yes), *no]
        found: list[Clause] = []
        stack: list[tuple[Node, list[Test]]] = [(start, [])]
        while stack:
            node, tests = stack.pop()
            if verdict[node.number] != _MIXED:
                found.append(Clause(tests, verdict[node.number]))
            elif tests and nesting < _DEEPEST:
                found.append(_nested(tests, clauses(node, nesting + 1, is_known)))
            else:
                stack += reversed([(child, tests + more) for child, more in ways(node, is_known)])
        return found

    return clauses(tree.root, 0, {})


def _nested(tests: list[Test], clauses: list[Clause]) -> Clause:
    return Clause(tests, clauses if len(clauses) > 1 else clauses[0].then)


def _columns_to_ask_first(tree: Tree) -> list[int]:
    """An empty leaf takes the categories that training saw, but not at its parent, and so has to list them.

    If many would, it is shorter to ask once whether training saw the row's category, and write a tree for each answer.
    """
    listed = Counter[int]()
    for node in tree.nodes:
        if isinstance(split := node.split, CategorySplit) and split.has_empty_branch:
            listed[split.column] += len(split.categories) - len(split.branch_of)
    return [column for column, n in listed.most_common(3) if n > 4 * len(tree.nodes)]  # each may double the text


def tests_for(test: Condition) -> list[Test]:
    """For a condition apart from its tree. NULL fails every test, so to let it pass we negate the opposite test."""
    lets_null_pass = bool(test.holds(np.array([np.nan]))[0])
    if test.feature.categories is not None:
        opposite = replace(test, excludes=not test.excludes, missing=not test.missing)
        return [Test(opposite if lets_null_pass else test, lets_null_pass)]
    ends = [(test.above, None), (None, test.at_most)]
    ends = [end[::-1] if lets_null_pass else end for end in ends if any(end)]
    return [Test(replace(test, above=above, at_most=at_most), lets_null_pass) for above, at_most in ends]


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
    read, categories = reader(feature), feature.categories or ()
    forms: dict[Value, list[Value]] = {value: [] for value in categories}
    guesses = ((cell, value) for value in categories for cell in _retyped(value))
    for cell, value in dict.fromkeys([*feature.spellings, *guesses]):
        if value in forms and cell not in feature.code_of and read(cell) == feature.code_of[value]:
            forms[value].append(cell)
    return forms


def _retyped(value: Value) -> Iterator[Value]:
    if value is None:
        yield ""
    elif isinstance(value, bool):
        yield from (str(value), str(value).lower(), str(value).upper())
    elif not isinstance(value, str):
        yield from (str(value), f"{value}.0")
        if isinstance(value, float) and abs(value) < 1e38:
            yield float(np.float32(value))
    elif (number := to_number(value.strip(), ".")) is not None:
        yield category(number)
    elif value.lower() in ("true", "false"):
        yield value.lower() == "true"
