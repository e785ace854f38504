"""The tree as one SQL expression."""

from collections import Counter, defaultdict
from typing import Any

from .._support.messages import check_choice, listing
from ..inputs.features import Feature
from ..predict.predictor import probabilities
from ..tree import CategorySplit, Tree
from .clauses import Clause, Test, to_clauses
from .dialects import DIALECTS, Dialect
from .sqlcolumns import SqlColumn, number_literal

_WEIGHTED = "/* This probability is weighted: it is a share of the training weight, not of the rows. */"
_MOST_SETS_APART = 100  # SQLite's functions take at most 127 arguments


def to_sql(tree: Tree, output: str = "class", positive: Any = None, dialect: str | None = None) -> str:
    check_choice("output", output, ("class", "probability", "leaf"))
    check_choice("dialect", dialect, tuple(DIALECTS))
    engine = DIALECTS[dialect]()
    if output == "class":
        classes = _class_literals(tree, engine)
        return _Writer(tree, engine, [classes[node.label] for node in tree.nodes]).expression()
    if output == "leaf":
        return _Writer(tree, engine, [str(node.number) for node in tree.nodes]).expression()
    shares = probabilities(tree)[:, tree.class_named(positive)].tolist()
    expression = _Writer(tree, engine, list(map(number_literal, shares))).expression()
    return f"{_WEIGHTED}\n" * tree.is_weighted + f"CAST({expression} AS {engine.double})"


def _class_literals(tree: Tree, dialect: Dialect) -> list[str]:
    classes = tree.classes.tolist()
    kinds = set(map(type, classes))
    if kinds in ({bool}, {int}):
        return [str(label).upper() for label in classes]
    if kinds == {float}:
        return list(map(number_literal, classes))
    return [dialect.string(str(label)) for label in classes]  # the results of a CASE must have one type


class _Writer:
    """Writes the CASE that gives each leaf's result."""

    def __init__(self, tree: Tree, dialect: Dialect, results: list[str]) -> None:
        self.tree, self.dialect = tree, dialect
        self.results = list(dict.fromkeys(["NULL", *results]))
        position = {result: at for at, result in enumerate(self.results)}
        self.answers = [position[result] for result in results]
        self.columns: dict[object, SqlColumn] = {}  # by name, for those that are tested

    def expression(self) -> str:
        sets_apart = _costly_empty_leaves(self.tree)
        apart = {leaf for _, leaves in sets_apart for leaf in leaves}
        clauses = to_clauses(self.tree, self.answers, skipped=apart)
        if sets_apart:
            parts = [self._empty_leaves(column, leaves, apart) for column, leaves in sets_apart]
            cases = list[str]()
            otherwise = "COALESCE(\n    " + ",\n    ".join([*parts, self._case(clauses, "    ")]) + "\n  )"
        else:
            cases, otherwise = self._cases(clauses, "")
        self._check_names()
        # A cell that cannot be read must not pass for a gap, and so get an answer that may be wrong.
        unreadable = [test for column in self.columns.values() if (test := column.unreadable())]
        return _laid_out([f"WHEN {test} THEN NULL" for test in unreadable] + cases, otherwise, "")

    def _empty_leaves(self, column: int, leaves: set[int], apart: set[int]) -> str:
        """The result for a row that ends in one of these leaves, and NULL for any other."""
        answers = [answer if at in leaves else 0 for at, answer in enumerate(self.answers)]
        case = self._case(to_clauses(self.tree, answers, skipped=apart - leaves, catching=leaves), "    ")
        feature = self.tree.features[column]
        return f"CASE WHEN {self._column(feature).among(list(feature.code_of))} THEN {case} END"

    def _case(self, then: int | list[Clause], indent: str) -> str:
        return self.results[then] if isinstance(then, int) else _laid_out(*self._cases(then, indent), indent)

    def _cases(self, clauses: list[Clause], indent: str) -> tuple[list[str], str]:
        """Each WHEN, and the result for ELSE."""
        inner = indent + "  "
        cases = [
            f"WHEN {' AND '.join(map(self._test, c.tests))} THEN {self._case(c.then, inner)}" for c in clauses[:-1]
        ]
        return cases, self._case(clauses[-1].then, inner)

    def _test(self, test: Test) -> str:
        text = self._column(test.condition.feature).test(test.condition)
        return f"({text}) IS NOT TRUE" if test.negated else text

    def _column(self, feature: Feature) -> SqlColumn:
        if feature.name not in self.columns:
            self.columns[feature.name] = SqlColumn(feature, self.dialect)
        return self.columns[feature.name]

    def _check_names(self) -> None:
        """A loader would rename one of `a` and `A`, and the query would then read the wrong column."""
        alike = defaultdict(list)
        for feature in self.tree.features:
            alike[self.dialect.identity(str(feature.name))].append(feature.name)
        for name in self.columns:
            if len(names := alike[self.dialect.identity(str(name))]) > 1:
                raise ValueError(f"in {self.dialect.title}, the columns {listing(names)} have one name; rename them")


def _laid_out(cases: list[str], otherwise: str, indent: str) -> str:
    if not cases:
        return otherwise
    return "\n".join(["CASE", *(f"{indent}  {line}" for line in [*cases, f"ELSE {otherwise}"]), f"{indent}END"])


def _costly_empty_leaves(tree: Tree) -> list[tuple[int, set[int]]]:
    """Sets of empty leaves that are written apart from the rest of the tree, each with its column; shallowest first.

    An empty leaf takes the categories that training saw, but not at its parent. If each of many such leaves listed
    them, the text would grow as leaves × categories. So those of one column and depth share one list of all.
    """
    leaves: dict[tuple[int, int], set[int]] = defaultdict(set)
    saving = Counter[tuple[int, int]]()
    for node in tree.nodes:
        if isinstance(split := node.split, CategorySplit) and split.has_empty_branch:
            place = node.depth, split.column
            if place not in leaves:  # the price: that list, and the tree once more
                saving[place] -= len(split.categories) + len(tree.nodes)
            leaves[place].add(node.branches[-1].number)
            saving[place] += len(split.categories) - len(split.branch_of)
    places = sorted(place for place, saved in saving.most_common(_MOST_SETS_APART) if saved > 0)
    return [(column, leaves[depth, column]) for depth, column in places]
