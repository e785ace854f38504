"""What the user has decided at each node, and how that becomes a classifier's `splits`.

`splits` names a node by branch numbers, which shift when a cell or the algorithm changes. So a plan names it by its
route: what each branch on the way asks of a row. A decision then stays with its rows, or waits until they return.
"""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, NamedTuple

from ...growth.rows import Rows, rows_at_nodes
from ...growth.scheduler import run
from ...strategies.chosen import Path, as_chosen
from ...training import Training
from ...tree import Node, Split, ThresholdSplit, Tree

Route = tuple[str, ...]


class Kind(StrEnum):
    ALGORITHM = "algorithm"  # the algorithm grows whatever is not decided from here down
    OPEN = "open"  # the node waits for the user
    LEAF = "leaf"
    SPLIT = "split"  # and its branches are open


class Move(NamedTuple):
    kind: Kind
    feature: str | None = None
    threshold: float | str | None = None  # None for the feature's best

    @property
    def choice(self) -> Any:
        """As `splits` takes it."""
        return self.feature if self.threshold is None else (self.feature, self.threshold)


Plan = dict[Route, Move]  # a node with no move is the algorithm's, unless the user split its parent


def with_move(plan: Plan, route: Route, move: Move) -> Plan:
    """It replaces all that was decided at the node and below."""
    return {other: kept for other, kept in plan.items() if other[: len(route)] != route} | {route: move}


def branch_name(split: Split, branch: int, is_best: bool) -> str:
    """A feature's best threshold may move with the table, and its sides are still the same branches."""
    if isinstance(split, ThresholdSplit):
        return repr((split.feature, branch, None if is_best else split.threshold))
    return repr((split.feature, split.groups[branch : branch + 1]))


@dataclass
class AppliedPlan:
    """A plan as it applies to one table and one algorithm."""

    splits: dict[Path, Any] = field(default_factory=dict)
    open: dict[Path, Route] = field(default_factory=dict)
    routes: dict[Path, Route] = field(default_factory=dict)
    refused: dict[Route, str] = field(default_factory=dict)  # why a split cannot be made

    def route_to(self, tree: Tree, at: int) -> Route:
        path, node, route = branch_path(tree, at), tree.root, Route()
        for depth, branch in enumerate(path, 1):
            assert node.split is not None
            route = self.routes.get(path[:depth]) or (*route, branch_name(node.split, branch, True))
            node = node.branches[branch]
        return route

    def nodes_along(self, tree: Tree, route: Route) -> list[Node]:
        """From the root, as far as the tree has the route."""
        nodes = [tree.root]
        for depth in range(1, len(route) + 1):
            nodes += [c for c in nodes[-1].branches if self.route_to(tree, c.number) == route[:depth]]
            if len(nodes) == depth:
                break
        return nodes


def branch_path(tree: Tree, at: int) -> Path:
    branches = []
    while at:
        branches.append(at - tree.parents[at].branches[0].number)
        at = tree.parents[at].number
    return tuple(reversed(branches))


class Planner:
    """Reads plans. It remembers each split that it has tried, so that one more move costs one more split."""

    def __init__(self, training: Training) -> None:
        self.settings, self.root = training.settings, training.root_rows()
        self._tried: dict[tuple[int, Any], tuple[Node, list[Rows]]] = {}

    def read(self, plan: Plan) -> AppliedPlan:
        reading, on_the_way = AppliedPlan(), {route[:depth] for route in plan for depth in range(len(route))}
        waiting = [(self.root, Path(), Route(), Move(Kind.ALGORITHM))]
        for rows, path, route, default in waiting:
            move, reading.routes[path] = plan.get(route, default), route
            if move.kind is Kind.SPLIT:
                try:
                    node, subsets = self._split(rows, path, move.choice)
                    reading.splits[path] = move.choice
                except ValueError as error:
                    reading.refused[route], move = str(error), default
            if move.kind in (Kind.OPEN, Kind.LEAF):
                reading.splits[path] = None
                reading.open |= {path: route} if move.kind is Kind.OPEN else {}
                continue
            if move.kind is Kind.ALGORITHM:
                if route not in on_the_way:
                    continue
                node, subsets = self._split(rows, path, None)
            below = Move(Kind.OPEN if move.kind is Kind.SPLIT else Kind.ALGORITHM)
            for branch, subset in enumerate(subsets):
                assert node.split is not None
                name = branch_name(node.split, branch, move.threshold is None)
                waiting.append((subset, (*path, branch), (*route, name), below))
        return reading

    def _split(self, rows: Rows, path: Path, choice: Any) -> tuple[Node, list[Rows]]:
        """One level of the tree: as chosen or, for None, as the algorithm has it."""
        key = id(rows), choice  # all the rows that come here are kept, so no id is used twice
        if key not in self._tried:
            settings = (
                self.settings
                if rows.depth == self.settings.max_depth
                else replace(self.settings, max_depth=rows.depth + 1)
            )
            (node,) = run([as_chosen(rows, settings, {} if choice is None else {path: choice}, path)])
            found = rows_at_nodes(node, rows)
            self._tried[key] = node, [found[child] for child in node.branches]
        return self._tried[key]
