"""Send rows down a finished tree as training did, to find the rows at its nodes."""

from collections.abc import Container

from ..tree import Node
from .partition import partition
from .rows import Rows
from .scheduler import each, run


def rows_at_nodes(root: Node, rows: Rows, opened: Container[Node] | None = None) -> dict[Node, Rows]:
    """The rows at the root, and on the branches of each split that is `opened`: by default, of all."""
    found: dict[Node, Rows] = {}
    run([_follow(root, rows, opened, found)])
    return found


async def _follow(node: Node, rows: Rows, opened: Container[Node] | None, found: dict[Node, Rows]) -> None:
    found[node] = rows
    if node.split and (opened is None or node in opened):
        subsets = await partition(rows, node.split)
        await each([_follow(child, subset, opened, found) for child, subset in zip(node.branches, subsets)])
