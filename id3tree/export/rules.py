"""The tree as IF-THEN rules: one for each leaf, with at most one condition on each feature."""

from .._support.wording import counted, printable
from ..tree import Tree
from .phrases import Condition, class_names, condition

_FOOTNOTE = "Where no rule mentions it, a missing or never-seen value takes the branch that most training rows took."


def to_rules(tree: Tree) -> str:
    names, target, total = class_names(tree), printable(tree.target), tree.root.weight
    path: list[dict[int, tuple[Condition, str]]] = [{}]  # at each depth: the conditions so far, by column
    rules = []
    for node, parent, branch in tree.walk():
        if parent and parent.split:
            merged, column = condition(tree, parent, branch), parent.split.column
            if column in path[parent.depth]:
                merged = path[parent.depth][column][0] & merged
            path[node.depth :] = [path[parent.depth] | {column: (merged, str(merged))}]
        if node.split is None:
            tests = " AND ".join(text for _, text in path[node.depth].values()) or "TRUE"
            figures = "coverage 0 rows"
            if weight := node.weight:
                coverage = f"{counted(node.rows, 'row')}, {weight / total:.1%}"
                figures = f"coverage {coverage}; accuracy {node.counts.item(node.label) / weight:.1%}"
            rules.append(f"IF {tests} THEN {target} = {names[node.label]}  [{figures}]")
    return "\n".join([*rules, "", _FOOTNOTE] if tree.root.split else rules)
