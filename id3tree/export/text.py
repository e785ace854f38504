"""The tree as indented text, one line for each branch."""

from .._support.wording import counted
from ..tree import Node, Stop, Tree
from .phrases import class_names, condition, support


def to_text(tree: Tree, max_depth: int | None = None) -> str:
    names, leaves = class_names(tree), tree.leaves_under()

    def outcome(node: Node) -> str:
        if node.split:
            return f"... ({counted(leaves[node.number], 'leaf', 'leaves')}, {counted(node.rows, 'row')})"
        why = f"; {node.stop.reason}" if node.stop is Stop.INSEPARABLE else ""
        return f"{names[node.label]} ({support(node)}{why})"

    lines = []
    for node, parent, branch in tree.walk(max_depth):
        last = node.split is None or node.depth == max_depth
        if parent:
            line = f"{'|   ' * parent.depth}{condition(tree, parent, branch)}"
            lines.append(f"{line}: {outcome(node)}" if last else line)
        elif last:
            lines.append(outcome(node))
    return "\n".join(lines)
