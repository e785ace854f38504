"""What the user has decided at each node, and how that becomes a classifier's `splits`.

`splits` names a node by branch numbers, which shift when a cell or the algorithm changes. So a plan names it by its
route: what each branch on the way asks of a row. A decision then stays with its rows, or waits until they return.
"""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, NamedTuple

from ...growth.rows import Rows, rows_at_nodes
from ...growth.scheduler import run
from ...strategies import Path, as_chosen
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
    threshold: float | str | None = None  # None for a feature with a branch for each value

    @property
    def choice(self) -> Any:
        """As `splits` takes it."""
        return self.feature if self.threshold is None else (self.feature, self.threshold)


Plan = dict[Route, Move]  # a node with no move is the algorithm's, unless the user split its parent


def _branch_name(split: Split, branch: int, threshold: object = None) -> str:
    """The algorithm's threshold may move with the table, and its sides are still the same branches."""
    if threshold is not None or isinstance(split, ThresholdSplit):
        return repr((split.feature, branch, threshold))
    return repr((split.feature, split.groups[branch : branch + 1]))


@dataclass
class AppliedPlan:
    """A plan as it applies to one table and one algorithm."""

    splits: dict[Path, Any] = field(default_factory=dict)
    open: set[Route] = field(default_factory=set)
    names: dict[Path, str] = field(default_factory=dict)  # of the branches that the plan passes
    refused: dict[Route, str] = field(default_factory=dict)  # why a split cannot be made

    def routes(self, grown: Tree) -> list[Route]:
        """The route of each node."""
        paths, routes = [Path()], [Route()]
        for node, path, route in zip(grown.nodes, paths, routes):  # breadth-first, so parents come first
            for branch in range(len(node.branches)):
                assert node.split is not None
                paths.append((*path, branch))
                routes.append((*route, self.names.get(paths[-1]) or _branch_name(node.split, branch)))
        return routes


class Planner:
    """Applies plans. It remembers each split that it has tried, so that one more move costs one more split."""

    def __init__(self, training: Training) -> None:
        self.settings, self.root = training.settings, training.root_rows()
        self._tried: dict[tuple[int, Any], tuple[Node, list[Rows]]] = {}

    def apply(self, plan: Plan) -> AppliedPlan:
        applied, on_the_way = AppliedPlan(), {route[:depth] for route in plan for depth in range(len(route))}
        waiting = [(self.root, Path(), Route(), Move(Kind.ALGORITHM))]
        for rows, path, route, default in waiting:
            move = plan.get(route, default)
            if move.kind is Kind.SPLIT:
                try:
                    node, subsets = self._split(rows, path, move.choice)
                    applied.splits[path] = move.choice
                except ValueError as error:
                    applied.refused[route], move = str(error), default
            if move.kind is Kind.OPEN:
                applied.open.add(route)
            if move.kind in (Kind.OPEN, Kind.LEAF):
                applied.splits[path] = None
                continue
            if move.kind is Kind.ALGORITHM:
                if route not in on_the_way:
                    continue
                node, subsets = self._split(rows, path, None)
            below = Move(Kind.OPEN if move.kind is Kind.SPLIT else Kind.ALGORITHM)
            for branch, subset in enumerate(subsets):
                assert node.split is not None
                name = applied.names[(*path, branch)] = _branch_name(node.split, branch, move.threshold)
                waiting.append((subset, (*path, branch), (*route, name), below))
        return applied

    def _split(self, rows: Rows, path: Path, choice: Any) -> tuple[Node, list[Rows]]:
        """One level of the tree: as chosen or, for None, as the algorithm has it."""
        key = id(rows), choice  # all the rows that come here are kept, so no id is used twice
        if key not in self._tried:
            at_limit = rows.depth == self.settings.max_depth
            settings = self.settings if at_limit else replace(self.settings, max_depth=rows.depth + 1)
            (node,) = run([as_chosen(rows, settings, {} if choice is None else {path: choice}, path)])
            found = rows_at_nodes(node, rows)
            self._tried[key] = node, [found[child] for child in node.branches]
        return self._tried[key]
