"""The tree as indented text, with a line for each branch."""

from .._support.language import say
from .._support.numbers import counted
from ..tree import Node, Stop, Tree
from .conditions import condition
from .phrases import own_mean, prediction_notes, prediction_text, rare_class, rates, support, weight_notes

_DEEPEST_INDENT = 40  # deeper lines state their depth, so that the text of a long chain does not grow as its square


def to_text(tree: Tree, max_depth: int | None = None) -> str:
    positive = rare_class(tree)
    leaves = tree.leaves_under()

    def outcome(node: Node) -> str:
        if node.split:
            return say("tree_text.folded", leaves=counted(leaves[node.number], "leaf"), rows=counted(node.rows, "row"))
        evidence = [support(node), *own_mean(tree, node), *rates(tree, node, positive)]
        if node.stop is Stop.INSEPARABLE:
            evidence.append(node.stop.reason)
        return say("tree_text.leaf", label=prediction_text(tree, node), support=say("support.and").join(evidence))

    lines = []
    for node, parent, branch in tree.walk(max_depth):
        is_end = node.split is None or node.depth == max_depth
        if parent:
            is_deep = parent.depth > _DEEPEST_INDENT
            indent = "|   " + say("tree_text.depth", n=node.depth) if is_deep else "|   " * parent.depth
            line = f"{indent}{condition(tree, parent, branch)}"
            lines.append(f"{line}: {outcome(node)}" if is_end else line)
        elif is_end:
            lines.append(outcome(node))
    return "\n".join(lines + prediction_notes(tree) + weight_notes(tree))
