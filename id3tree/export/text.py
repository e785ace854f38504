"""The tree as indented text, one line for each branch."""

from .._support.language import say
from .._support.wording import counted
from ..tree import Node, Stop, Tree
from .phrases import class_names, condition, support

_DEEPEST_INDENT = 40  # deeper lines state their depth, so that the text of a long chain does not grow as its square


def to_text(tree: Tree, max_depth: int | None = None) -> str:
    names, leaves = class_names(tree), tree.leaves_under()

    def outcome(node: Node) -> str:
        if node.split:
            return say("tree_text.folded", leaves=counted(leaves[node.number], "leaf"), rows=counted(node.rows, "row"))
        label = names[node.label]
        if node.stop is Stop.INSEPARABLE:
            return say("tree_text.leaf_with_reason", label=label, support=support(node), reason=node.stop.reason)
        return say("tree_text.leaf", label=label, support=support(node))

    lines = []
    for node, parent, branch in tree.walk(max_depth):
        last = node.split is None or node.depth == max_depth
        if parent:
            line = f"{_indent(parent.depth)}{condition(tree, parent, branch)}"
            lines.append(f"{line}: {outcome(node)}" if last else line)
        elif last:
            lines.append(outcome(node))
    return "\n".join(lines)


def _indent(depth: int) -> str:
    return "|   " * depth if depth <= _DEEPEST_INDENT else "|   " + say("tree_text.depth", n=depth + 1)
