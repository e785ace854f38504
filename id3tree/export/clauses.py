"""A tree as an ordered list of clauses, the first that matches winning: the shape of `CASE` and of `if` chains.

The default branch of each split comes last and needs no test. So missing and never-seen values, which fail every
test, take it with no code of their own, and only the lighter branches nest.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from ..tree import Node, Tree
from .phrases import Condition, condition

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


def to_clauses(
    tree: Tree, answers: Sequence[int], skipped: Collection[int] = (), catching: Collection[int] = ()
) -> list[Clause]:
    """`answers` has a number for each node, such as its class, and only those of leaves are read.

    The `skipped` leaves are left out, so their rows take the default branch. The `catching` leaves take its place.
    """
    verdict, leaves = list(answers), tree.leaves_under()
    for node in reversed(tree.nodes):  # a subtree whose leaves all agree needs no tests
        if found := {verdict[child] for child in node.children if child not in skipped}:
            verdict[node.number] = found.pop() if len(found) == 1 else _MIXED

    def ways(node: Node) -> Iterator[tuple[Node, list[Test]]]:
        """Each subtree, in the order to try them, with its test."""
        assert node.split is not None
        default = next((b for b in node.branches if b.number in catching), node.branches[node.split.default])
        # The largest subtree comes last, so that a long chain stays flat whichever way its heavy branches point.
        last = max(default, *node.branches, key=lambda subtree: max(leaves[subtree.number], _LARGE))
        for branch, child in enumerate(node.branches):
            as_default = verdict[child.number] == verdict[default.number] != _MIXED
            if child not in (default, last) and child.number not in skipped and not as_default:
                yield child, [Test(condition(tree, node, branch))]
        if last is not default:
            yield default, [Test(condition(tree, node, node.branches.index(last)), negated=True)]
        yield last, []

    def clauses(start: Node, nesting: int) -> list[Clause]:
        found: list[Clause] = []
        stack: list[tuple[Node, list[Test]]] = [(start, [])]
        while stack:
            node, tests = stack.pop()
            if verdict[node.number] != _MIXED:
                found.append(Clause(tests, verdict[node.number]))
            elif tests and nesting < _DEEPEST:
                found.append(Clause(tests, clauses(node, nesting + 1)))
            else:
                stack += reversed([(child, tests + more) for child, more in ways(node)])
        return found

    return clauses(tree.root, 0)
