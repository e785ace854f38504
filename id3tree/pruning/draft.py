"""A tree while it is being pruned. The grown tree keeps its shape, so that what was cut can still be shown."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Array
from ..information import TIE
from ..tree import CategorySplit, Node, Pruning, Stop, Tree, majority


class Draft:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.children: list[Sequence[int]] = [node.children for node in tree.nodes]  # none, once cut
        self.stand_in = list(range(len(tree.nodes)))  # the node itself, or the one raised into its place
        self.counts = tree.counts()  # raising adds rows to the subtree that it raises
        self.rows = np.array([node.rows for node in tree.nodes], float)

    def errors(self, at: Array | slice = slice(None)) -> Array:
        """The training weight that each node would get wrong as a leaf."""
        counts = self.counts[at]
        errors: Array = counts.sum(axis=1) - counts.max(axis=1)
        return errors

    def branches(self, at: int) -> list[int]:
        return [self.stand_in[child] for child in self.children[at]]

    def splits(self) -> list[int]:
        """The splits still in the tree, each before those below it."""
        found = [self.stand_in[0]]
        for at in found:
            found += self.branches(at)
        return [at for at in found if self.children[at]]

    def decide(self, at: int, method: str, as_leaf: float, as_subtree: float, slack: float) -> float:
        """Cut a node unless its subtree beats a leaf by more than `slack`. Return the estimate that stands."""
        cut = as_leaf <= as_subtree + slack
        self.tree.nodes[at].pruning = Pruning(method, as_leaf, as_subtree, "cut" if cut else "kept")
        if cut:
            self.children[at] = ()
        return as_leaf if cut else as_subtree

    def finish(self, merge_leaves: bool = False) -> Tree:
        """The pruned tree. With `merge_leaves`, the leaves of one class under a category split become one."""
        grown, labels, weights = self.tree.nodes, majority(self.counts).tolist(), self.counts.sum(axis=1).tolist()
        rows = self.rows.tolist()
        queue: list[tuple[list[int], Node | None]] = [([self.stand_in[0]], None)]
        nodes: list[Node] = []
        for members, parent in queue:
            at = members[0]
            old = grown[at]
            label = labels[at] if weights[at] or parent is None else parent.label
            depth = parent.depth + 1 if parent else 0
            node = Node(self.counts[at], rows[at], label, depth, old.stop, None, (), old.candidates, old.pruning)
            nodes.append(node)
            if len(members) > 1:
                node.counts, node.rows = self.counts[members].sum(axis=0), sum(rows[i] for i in members)
                node.stop, node.candidates, node.pruning = Stop.PRUNED, (), None
            elif not (old.split and self.children[at]):
                node.stop = Stop.PRUNED if old.split or rows[at] != old.rows else old.stop
            else:
                node.split, branches = old.split, [[child] for child in self.branches(at)]
                if merge_leaves and isinstance(node.split, CategorySplit) and len(branches) > 2:
                    node.split, branches = self._merge_leaves(node.split, self.branches(at), labels)
                if rows[at] != old.rows or node.split is not old.split:
                    sizes = [sum(weights[i] for i in branch) for branch in branches]
                    heaviest = next(i for i, size in enumerate(sizes) if size >= max(sizes) * (1 - TIE))
                    node.split = replace(node.split, default=heaviest)
                node.children = range(len(queue), len(queue) + len(branches))
                queue += [(branch, node) for branch in branches]
        return replace(self.tree, nodes=nodes, grown=self.tree)

    def _merge_leaves(
        self, split: CategorySplit, children: list[int], labels: list[int]
    ) -> tuple[CategorySplit, list[list[int]]]:
        alike: dict[int, list[int]] = {}
        for branch, child in enumerate(children):
            alike.setdefault(-1 - branch if self.children[child] else labels[child], []).append(branch)
        if len(alike) in (1, len(children)):
            return split, [[child] for child in children]
        code = self.tree.features[split.column].code_of.__getitem__
        groups = [tuple(sorted((v for branch in same for v in split.groups[branch]), key=code)) for same in alike.values()]
        return replace(split, groups=groups), [[children[branch] for branch in same] for same in alike.values()]
