"""A tree as an ordered list of clauses, the first that matches winning: the shape of `CASE` and of `if` chains.

The default branch of each split comes last and needs no test. So missing and never-seen values, which fail every
test, take it with no code of their own, and only the lighter branches nest.
"""

from dataclasses import dataclass

from ..tree import Tree
from .phrases import Condition, condition

_DEEPEST = 8  # beyond this, tests are joined by AND: SQLite cannot parse many nested CASEs


@dataclass
class Clause:
    tests: list[Condition]  # all must hold; a list's last clause has none
    then: "int | list[Clause]"  # a class, or a nested list


def to_clauses(tree: Tree) -> list[Clause]:
    # A subtree whose leaves all agree needs no tests. -1 marks the others.
    verdict = [node.label for node in tree.nodes]
    for at in reversed(range(len(verdict))):
        if labels := {verdict[child] for child in tree.nodes[at].children}:
            verdict[at] = labels.pop() if len(labels) == 1 else -1

    def clauses(start: int, nesting: int) -> list[Clause]:
        found: list[Clause] = []
        stack: list[tuple[int, list[Condition]]] = [(start, [])]
        while stack:
            at, tests = stack.pop()
            node = tree.nodes[at]
            if verdict[at] >= 0 or node.split is None:
                found.append(Clause(tests, verdict[at]))
            elif tests and nesting < _DEEPEST:
                found.append(Clause(tests, clauses(at, nesting + 1)))
            else:
                default = node.children[node.split.default]
                stack.append((default, tests))
                for branch, child in reversed(list(enumerate(node.children))):
                    if child != default and (verdict[child] < 0 or verdict[child] != verdict[default]):
                        stack.append((child, [*tests, _listed(condition(tree, node, branch))]))
        return found

    return clauses(0, 0)


def _listed(test: Condition) -> Condition:
    if split := test.unused:
        test.values = tuple(value for code, value in enumerate(split.categories) if code not in split.branch_of)
    return test
