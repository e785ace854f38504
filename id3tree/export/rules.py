"""The tree in words: as indented text, and as IF-THEN rules, which are data that can be tested on a table too."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .._support.arrays import Array
from .._support.language import say
from .._support.wording import counted, number_text, printable
from ..predict import predictor_of
from ..tree import CategorySplit, Node, Stop, Tree
from .phrases import (
    Condition,
    condition,
    cutoff_notes,
    mean_text,
    notes,
    prediction_text,
    rare_class,
    rates,
    support,
    the_rest,
    value_list,
)

# A longer list of values, or run of conditions, is numbered and written once below the rules that share it.
_MOST_VALUES = 50
_MOST_CONDITIONS = 40
_DEEPEST_INDENT = 40  # deeper lines state their depth, so that the text of a long chain does not grow as its square


@dataclass(frozen=True, eq=False, repr=False)
class Rule:
    """If a row meets all the conditions, it gets the prediction of the leaf."""

    tree: Tree
    leaf: Node
    conditions: tuple[Condition, ...]

    def matches(self, X: Any) -> Array:
        """Which rows of a table meet the rule."""
        n_rows, columns = columns_of(self.tree, X)
        passed = [test.holds(columns[test.column]) for test in self.conditions]
        return np.array([np.ones(n_rows, bool), *passed]).all(axis=0)

    def premise(self, most: int | None = None) -> str:
        """The conditions in words. Each name, and each list of values, is cut to about `most` columns."""
        return _all_of([test.text(most) for test in self.conditions])

    def worded(self, premise: str) -> str:
        target, label = printable(self.tree.target_name), prediction_text(self.tree, self.leaf)
        return say("rule_list.rule", conditions=premise, target=target, label=label)

    def __repr__(self) -> str:
        return self.worded(self.premise())


def columns_of(tree: Tree, X: Any) -> tuple[int, dict[int, Array]]:
    """The number of rows in a table, and each column that the tree tests, as a condition's `holds` takes it."""
    source, positions, matrix = predictor_of(tree).values(X)
    return source.n_rows, dict(zip(positions, matrix))


def rules_of(tree: Tree) -> list[Rule]:
    """A rule for each leaf, from the top of the printed tree to the bottom. A row meets only that of its own leaf."""
    rules: list[Rule] = []
    paths: list[tuple[Condition, ...]] = [()]  # the conditions down to each depth
    for node, parent, branch in tree.walk():
        if parent:
            paths[node.depth :] = [merged(paths[parent.depth], whole_condition(tree, parent, branch))]
        if node.split is None:
            rules.append(Rule(tree, node, paths[node.depth]))
    return rules


def whole_condition(tree: Tree, node: Node, branch: int) -> Condition:
    """A branch's condition, with any categories that take it for want of a branch of their own."""
    test = condition(tree, node, branch)
    if isinstance(node.split, CategorySplit) and branch == node.split.otherwise:
        return replace(the_rest(test.feature, node.split), missing=test.missing, unseen=test.unseen)
    return test


def merged(conditions: tuple[Condition, ...], later: Condition) -> tuple[Condition, ...]:
    """With one more. Conditions on one feature become one, unless that would make a new long list of values."""
    for at, earlier in enumerate(conditions):
        if earlier.column == later.column and not (later.excludes and len(earlier.values) > _MOST_VALUES):
            return (*conditions[:at], earlier & later, *conditions[at + 1 :])
    return (*conditions, later)


def to_text(tree: Tree, max_depth: int | None = None) -> str:
    positive, leaves = rare_class(tree), tree.leaves_under()

    def outcome(node: Node) -> str:
        if node.split:
            return say("tree_text.folded", leaves=counted(leaves[node.number], "leaf"), rows=counted(node.rows, "row"))
        evidence = [support(node), *rates(tree, node, positive)]
        if node.stop is Stop.INSEPARABLE:
            evidence.append(node.stop.reason)
        return say("tree_text.leaf", label=prediction_text(tree, node), support=say("support.and").join(evidence))

    lines = []
    for node, parent, branch in tree.walk(max_depth):
        last = node.split is None or node.depth == max_depth
        if parent:
            is_deep = parent.depth > _DEEPEST_INDENT
            indent = "|   " + say("tree_text.depth", n=node.depth) if is_deep else "|   " * parent.depth
            line = f"{indent}{condition(tree, parent, branch)}"
            lines.append(f"{line}: {outcome(node)}" if last else line)
        elif last:
            lines.append(outcome(node))
    return "\n".join(lines + cutoff_notes(tree))


def to_rules(tree: Tree) -> str:
    rules, positive = rules_of(tree), rare_class(tree)
    figures = [
        say("support.and").join([_figures(rule.leaf, tree), *rates(tree, rule.leaf, positive)]) for rule in rules
    ]
    return listed(rules, figures, notes(tree) + (_footnote(tree) if tree.depth else []))


def listed(rules: list[Rule], figures: list[str], footnotes: list[str], *last_lines: str) -> str:
    """A line for each rule with its figures, then whatever was too long for those lines, then the notes."""
    lists: dict[str, int] = {}
    paths: dict[str, int] = {}
    lines, texts = [], {}
    for key, test in {id(test): test for rule in rules for test in rule.conditions}.items():  # rules share them
        name = None
        if len(values := test.value_texts()) > _MOST_VALUES:
            number = lists.setdefault(value_list(values), len(lists) + 1)
            name = say("rule_list.in_list", number=number, n=f"{len(values):,}")
        texts[key] = test.text(values_as=name)
    for rule, figure in zip(rules, figures):
        tests = [texts[id(test)] for test in rule.conditions]
        while len(tests) > _MOST_CONDITIONS:
            number = paths.setdefault(_all_of(tests[:_MOST_CONDITIONS]), len(paths) + 1)
            tests[:_MOST_CONDITIONS] = [say("rule_list.on_path", number=number)]
        lines.append(f"{rule.worded(_all_of(tests))}  [{figure}]")
    named_paths = [say("rule_list.path", number=number, conditions=tests) for tests, number in paths.items()]
    named_lists = [say("rule_list.list", number=number, values=values) for values, number in lists.items()]
    return "\n\n".join("\n".join(part) for part in ([*lines, *last_lines], named_paths, named_lists, footnotes) if part)


def _all_of(tests: list[str]) -> str:
    return say("rule_list.and").join(tests) or say("rule_list.always")


def _figures(leaf: Node, tree: Tree) -> str:
    """Coverage and accuracy count rows. A weighted tree's rules give both by weight as well."""
    if not leaf.weight:
        return say("rule_list.no_rows")
    coverage = say("rule_list.coverage", rows=counted(leaf.rows, "row"), share=f"{leaf.rows / tree.root.rows:.1%}")
    if tree.is_regression:
        spread = number_text(float(f"{tree.impurity(leaf) ** 0.5:.3g}"))
        return say("rule_list.spread", coverage=coverage, mean=mean_text(leaf.mean, tree), spread=spread)
    by_weight = f"{leaf.counts.item(leaf.label) / leaf.weight:.1%}"
    if not leaf.summary.by_class.knows_class_rows:
        return say("rule_list.only_weighted", coverage=coverage, accuracy=by_weight)
    accuracy = f"{leaf.class_rows.item(leaf.label) / leaf.rows:.1%}"
    figures = say("rule_list.figures", coverage=coverage, accuracy=accuracy)
    if not tree.is_weighted:
        return figures
    return say("rule_list.weighted", figures=figures, share=f"{leaf.weight / tree.root.weight:.1%}", accuracy=by_weight)


def _footnote(tree: Tree) -> list[str]:
    found = [say("rule_list.most_weight" if tree.is_weighted else "rule_list.most_rows")]
    if any(abs(node.rows - round(node.rows)) > 1e-6 for node in tree.nodes):
        found.append(say("rule_list.parts_of_rows"))
    return found
