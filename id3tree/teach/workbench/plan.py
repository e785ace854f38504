"""What the user has decided at each node, and how that becomes a classifier's `splits`.

`splits` names a node by branch numbers, which shift when a cell or the algorithm changes. So a plan names it by its
route: what each branch on the way asks of a row. A decision then stays with its rows, or waits until they return.
"""

from ast import literal_eval
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from enum import StrEnum
from math import inf
from typing import Any, NamedTuple

from ..._support.language import say
from ...chosen_splits import Choices, Path, as_chosen, no_room
from ...export.phrases import cut_text
from ...growth.partition import rows_at_nodes
from ...growth.rows import Rows, root_rows
from ...growth.scheduler import run
from ...inputs.features import Feature
from ...training import Training
from ...tree import Node, Split, Stop, ThresholdSplit, Tree
from .notes import worded

Route = tuple[str, ...]


class Kind(StrEnum):
    ALGORITHM = "algorithm"  # the algorithm grows whatever is not decided from here down
    OPEN = "open"  # the node waits for the user
    LEAF = "leaf"
    SPLIT = "split"  # and its branches are open


class Move(NamedTuple):
    kind: Kind
    feature: str | None = None
    cut: Any = None  # a threshold; or a tuple of the categories on the left; or None, for a branch for each value

    @classmethod
    def restored(cls, kind: str, feature: str | None, cut: Any) -> "Move":
        return cls(Kind(kind), feature, tuple(cut) if isinstance(cut, list) else cut)

    @property
    def has_threshold(self) -> bool:
        return not isinstance(self.cut, tuple | None)

    @property
    def choice(self) -> Any:
        """As `splits` takes it."""
        if isinstance(self.cut, tuple):
            # Every known value is below a threshold of infinity, which leaves the missing ones on the other side.
            return self.feature, (inf if self.cut == ON_MISSING else frozenset(self.cut))
        return self.feature if self.cut is None else (self.feature, self.cut)


ON_MISSING = ()  # the cut of a split on missing itself


def cut_of(split: Split, feature: Feature) -> Any:
    """A two-way split as a move has it. A threshold is just as it prints."""
    if split.is_on_missing:
        return ON_MISSING
    if isinstance(split, ThresholdSplit):
        return cut_text(split, feature) if feature.time else float(cut_text(split, feature))
    if len(split.groups) != 2:
        return None
    return split.groups[0][-1] if feature.ordered else split.groups[0]


Plan = dict[Route, Move]  # a node with no move is the algorithm's, unless the user split its parent


def _branch_name(split: Split, branch: int, cut: object = None) -> str:
    """The algorithm's threshold may move with the table, and its sides are still the same branches."""
    if cut is not None or isinstance(split, ThresholdSplit):
        return repr((split.feature, branch, cut))
    return repr((split.feature, split.groups[branch : branch + 1]))


def with_names(plan: Plan, names: dict[str, str]) -> Plan:
    """The same plan, for a table whose columns have other names."""

    def renamed(branch: str) -> str:
        feature, *rest = literal_eval(branch)
        return repr((names.get(feature, feature), *rest))

    return {
        tuple(map(renamed, route)): move._replace(feature=move.feature and names.get(move.feature, move.feature))
        for route, move in plan.items()
    }


def moved_below(plan: Plan, branches: list[Route], split: Split, move: Move) -> Plan:
    """What a plan has on the branches of a split, under the routes that they have once the move replaces that split."""
    moved: Plan = {}
    for branch, old in enumerate(branches):
        new = (*old[:-1], _branch_name(split, branch, move.cut))
        moved |= {new + route[len(old) :]: kept for route, kept in plan.items() if route[: len(old)] == old}
    return moved


@dataclass
class AppliedPlan:
    """A plan as it applies to one table and one algorithm."""

    splits: dict[Path, Any] = field(default_factory=dict)
    open: set[Route] = field(default_factory=set)
    names: dict[Path, str] = field(default_factory=dict)  # of the branches that the plan passes
    refused: dict[Route, str] = field(default_factory=dict)  # why a split cannot be made
    crowded_out: set[Route] = field(default_factory=set)  # those refused for the limit on leaves
    unfit: dict[Route, str] = field(default_factory=dict)  # for each choice that is not used, a sentence that says why

    def routes(self, tree: Tree) -> list[Route]:
        """The route of each node."""
        paths = [Path()]
        routes = [Route()]
        for node, path, route in zip(tree.nodes, paths, routes):  # breadth-first, so parents come first
            for branch in range(len(node.branches)):
                assert node.split is not None
                paths.append((*path, branch))
                routes.append((*route, self.names.get(paths[-1]) or _branch_name(node.split, branch)))
        return routes


def _leaves_needed(splits: dict[Path, Any], n_branches: dict[Path, int]) -> int:
    """For the chosen splits and those above them. A limit on leaves may cut any other."""
    chosen = [path for path, choice in splits.items() if choice is not None]
    kept = {path[:depth] for path in chosen for depth in range(len(path) + 1)}
    return 1 + sum(n_branches[path] - 1 for path in kept)


class Planner:
    """Applies plans. It remembers each split that it has tried, so that one more move costs one more split."""

    def __init__(self, training: Training, tree_with: Callable[[dict[Path, Any]], Tree]) -> None:
        """`tree_with` gives the pruned tree for some `splits`."""
        self.tree_with = tree_with
        self.max_leaves = training.params["max_leaf_nodes"]
        self.settings = training.settings
        if self.settings.at_max_depth is Stop.MAX_LEAVES:  # that depth only saves time. Here the leaves are counted
            self.settings = replace(self.settings, max_depth=training.params["max_depth"], at_max_depth=Stop.MAX_DEPTH)
        (self.root,) = root_rows(training.table, self.settings, [(training.rows, training.weights)])
        self._tried: dict[tuple[int, Any], tuple[Node, list[Rows]]] = {}

    def apply(self, plan: Plan) -> AppliedPlan:
        applied = AppliedPlan()
        on_the_way = {route[:depth] for route in plan for depth in range(len(route))}
        waiting = [(self.root, Path(), Route(), Move(Kind.ALGORITHM))]
        n_branches: dict[Path, int] = {}  # of each split that the plan passes
        for rows, path, route, default in waiting:
            move = plan.get(route, default)
            if move.kind is Kind.SPLIT:
                try:
                    choice = self._choice(rows, path, move)
                    node, subsets = self._split(rows, path, choice)
                    n_leaves = _leaves_needed(applied.splits | {path: choice}, n_branches | {path: len(subsets)})
                    if self.max_leaves and n_leaves > self.max_leaves:
                        applied.crowded_out.add(route)
                        raise no_room(n_leaves, self.max_leaves)
                    applied.splits[path] = choice
                except ValueError as error:
                    applied.refused[route] = worded(error)
                    move = default
            if move.kind is Kind.OPEN:
                applied.open.add(route)
            if move.kind in (Kind.OPEN, Kind.LEAF):
                applied.splits[path] = None
                continue
            if move.kind is Kind.ALGORITHM:
                if route not in on_the_way:
                    continue
                node, subsets = self._as_on_show(rows, path, applied.splits)
            n_branches[path] = len(subsets)
            below = Move(Kind.OPEN if move.kind is Kind.SPLIT else Kind.ALGORITHM)
            for branch, subset in enumerate(subsets):
                assert node.split is not None
                name = applied.names[(*path, branch)] = _branch_name(node.split, branch, move.cut)
                waiting.append((subset, (*path, branch), (*route, name), below))
        reached = {route for _, _, route, _ in waiting}
        for route, move in plan.items():
            if route in applied.refused:
                applied.unfit[route] = say("workbench_node.refused", name=move.feature, reason=applied.refused[route])
            elif route not in reached and move.kind in (Kind.SPLIT, Kind.LEAF):
                applied.unfit[route] = say(f"workbench_unreached.{move.kind}", name=move.feature)
        return applied

    def _choice(self, rows: Rows, path: Path, move: Move) -> Any:
        """While the cut is the one that the search would pick, it is scored as the search's, with any penalty."""
        node, _ = self._split(rows, path, move.feature)
        best = node.split
        assert best is not None
        return move.feature if move.cut == cut_of(best, rows.batch.table.features[best.column]) else move.choice

    def _as_on_show(self, rows: Rows, path: Path, splits: dict[Path, Any]) -> tuple[Node, list[Rows]]:
        """The algorithm's split. Subtree raising may have put another one there than the search would."""
        node = self.tree_with({above: choice for above, choice in splits.items() if len(above) < len(path)}).root
        for branch in path:
            node = node.branches[branch] if node.split else node
        if not node.split:
            return self._split(rows, path, None)
        return self._remembered((id(rows), node), rows, lambda: node)

    def _split(self, rows: Rows, path: Path, choice: Any) -> tuple[Node, list[Rows]]:
        """One level of the tree: as chosen or, for None, as the algorithm has it."""
        at_limit = rows.depth == self.settings.max_depth
        settings = self.settings if at_limit else replace(self.settings, max_depth=rows.depth + 1)
        choices = Choices({} if choice is None else {path: choice})
        return self._remembered((id(rows), choice), rows, lambda: run([as_chosen(rows, settings, choices, path)])[0])

    def _remembered(self, key: tuple[int, Any], rows: Rows, make: Callable[[], Node]) -> tuple[Node, list[Rows]]:
        """All the rows that come here are kept, so no id in a key is used twice."""
        if key not in self._tried:
            node = make()
            found = rows_at_nodes(node, rows, {node})
            self._tried[key] = node, [found[child] for child in node.branches]
        return self._tried[key]
