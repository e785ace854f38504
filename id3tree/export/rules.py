"""The tree as IF-THEN rules: one for each leaf, with at most one condition on each feature.

A very long list of values, or run of conditions, is numbered and written once below the rules that share it.
"""

import math

from .._support.language import say
from .._support.wording import counted, printable
from ..tree import Node, Tree
from .phrases import Condition, class_names, condition, value_list

_MOST_VALUES = 50
_MOST_CONDITIONS = 40
_EARLIER = -1  # in place of a column, for the conditions that a numbered path stands for


def to_rules(tree: Tree) -> str:
    names, target, weighted = class_names(tree), printable(tree.target_name), tree.is_weighted
    rules: list[str] = []
    lists: dict[str, int] = {}
    paths: list[str] = []
    # At each depth, by column: the conditions so far, and their words.
    above: list[tuple[dict[int, Condition], dict[int, str]]] = [({}, {})]
    for node, parent, branch in tree.walk():
        if parent and parent.split:
            (conditions, texts), column = above[parent.depth], parent.split.column
            merged = condition(tree, parent, branch)
            merged = conditions[column] & merged if column in conditions else merged
            above[node.depth :] = [(conditions | {column: merged}, texts | {column: _worded(merged, lists)})]
        texts = above[node.depth][1]
        tests = say("rule_list.and").join(texts.values()) or say("rule_list.always")
        if node.split is None:
            figures = _figures(node, tree.root, weighted)
            rules.append(
                say("rule_list.rule", conditions=tests, target=target, label=names[node.label], figures=figures)
            )
        elif len(texts) >= _MOST_CONDITIONS:
            paths.append(say("rule_list.path", number=len(paths) + 1, conditions=tests))
            above[node.depth] = {}, {_EARLIER: say("rule_list.on_path", number=len(paths))}
    named_lists = [say("rule_list.list", number=number, values=values) for values, number in lists.items()]
    return "\n\n".join("\n".join(lines) for lines in (rules, paths, named_lists, _footnote(tree)) if lines)


def _worded(test: Condition, lists: dict[str, int]) -> str:
    if len(values := test.value_texts()) <= _MOST_VALUES:
        return str(test)
    number = lists.setdefault(value_list(values), len(lists) + 1)
    name = printable(test.feature.name)
    return test.or_missing(say("rule_list.in_list", name=name, number=number, n=f"{len(values):,}"))


def _figures(leaf: Node, root: Node, weighted: bool) -> str:
    """Coverage and accuracy count rows. A weighted tree's rules give both by weight as well."""
    if not leaf.weight:
        return say("rule_list.no_rows")
    coverage = say("rule_list.coverage", rows=counted(leaf.rows, "row"), share=f"{leaf.rows / root.rows:.1%}")
    by_weight = f"{leaf.counts.item(leaf.label) / leaf.weight:.1%}"
    if not leaf.summary.by_class.knows_class_rows:
        return say("rule_list.only_weighted", coverage=coverage, accuracy=by_weight)
    figures = say(
        "rule_list.figures", coverage=coverage, accuracy=f"{leaf.class_rows.item(leaf.label) / leaf.rows:.1%}"
    )
    if not weighted:
        return figures
    return say("rule_list.weighted", figures=figures, share=f"{leaf.weight / root.weight:.1%}", accuracy=by_weight)


def _footnote(tree: Tree) -> list[str]:
    """Under weights, the heaviest branch need not be the one with the most rows."""
    has_most_rows = [
        math.isclose(node.branches[node.split.default].rows, max(branch.rows for branch in node.branches))
        for node in tree.nodes
        if node.split
    ]
    if not has_most_rows:
        return []
    notes = [say("rule_list.most_rows") if all(has_most_rows) else say("rule_list.most_weight")]
    has_parts = any(abs(node.rows - round(node.rows)) > 1e-6 for node in tree.nodes)
    return notes + [say("rule_list.parts_of_rows")] * has_parts
