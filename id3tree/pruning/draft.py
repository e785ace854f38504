"""A tree while it is being pruned. The grown tree keeps its shape, so that what was cut can still be shown."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from .._support.arrays import Array
from ..nodes import Pruning, Stop
from ..tree import STOPS, Tree, majority


class Draft:
    def __init__(self, tree: Tree) -> None:
        self.tree, self.weight = tree, float(tree.weights[0])
        ends = tree.first_child + tree.fan_out
        self.children: list[Sequence[int]] = list(map(range, tree.first_child.tolist(), ends.tolist()))  # none once cut
        self.heirs: dict[int, int] = {}  # a node -> the one raised into its place
        self.counts, self.rows = tree.counts.copy(), tree.rows.copy()  # raising adds rows to what it raises

    def errors(self) -> Array:
        """The training weight that each node would get wrong as a leaf."""
        errors: Array = self.counts.sum(axis=1) - self.counts.max(axis=1)
        return errors

    def stand_in(self, at: int) -> int:
        return self.heirs.get(at, at)

    def branches(self, at: int) -> Sequence[int]:
        return [self.heirs.get(child, child) for child in self.children[at]] if self.heirs else self.children[at]

    def splits(self) -> list[int]:
        """The splits still in the tree, each before those below it."""
        found = [self.stand_in(0)]
        for at in found:
            found += self.branches(at)
        return [at for at in found if self.children[at]]

    def cut_back(self, method: str, as_leaf: Array, slack: float) -> None:
        """From the bottom up, given each node's estimate as a leaf. A subtree's estimate is the sum of its leaves'."""
        estimate: list[float] = as_leaf.tolist()
        for at in reversed(self.splits()):
            estimate[at] = self.decide(
                at, method, estimate[at], sum(map(estimate.__getitem__, self.branches(at))), slack
            )

    def decide(self, at: int, method: str, as_leaf: float, as_subtree: float, slack: float) -> float:
        """Cut a node unless its subtree beats a leaf by more than `slack`. Return the estimate that stands."""
        if as_leaf <= as_subtree + slack:
            self.tree.pruning[at], self.children[at] = Pruning(method, as_leaf, as_subtree, "cut"), ()
            return as_leaf
        if method not in ("collapse", "global"):  # these only tidy up before and after another method
            self.tree.pruning[at] = Pruning(method, as_leaf, as_subtree, "kept")
        return as_subtree

    def raise_over(self, at: int, heir: int, why: Pruning) -> None:
        self.heirs[at], self.tree.pruning[at] = heir, why

    def finish(self, merge_leaves: bool = False) -> Tree:
        """The pruned tree. With `merge_leaves`, the leaves of one class under a category split become one."""
        tree, labels = self.tree, majority(self.counts).tolist()
        kept, fan_out = [self.stand_in(0)], []
        place: dict[int, int] = {}  # a child in the grown tree -> where its branch leads in the pruned one
        absorbed: list[tuple[int, int]] = []
        for at in kept:
            children, first = self.branches(at), len(kept)
            kinds = [-1 - child if self.children[child] else labels[child] for child in children]
            if not (merge_leaves and len(set(kinds)) > 1):
                kinds = list(children)
            seen: dict[int, int] = {}
            for slot, child, kind in zip(self.children[at], children, kinds):
                place[slot] = seen.setdefault(kind, len(kept))
                if place[slot] == len(kept):
                    kept.append(child)
                else:
                    absorbed.append((place[slot], child))
            fan_out.append(len(kept) - first)

        counts, rows, scored, is_leaf = self.counts[kept], self.rows[kept], tree.scored[kept], np.array(fan_out) == 0
        pruning = {new: tree.pruning[old] for new, old in enumerate(kept) if old in tree.pruning}
        for new, old in absorbed:
            counts[new], rows[new], scored[new] = counts[new] + self.counts[old], rows[new] + self.rows[old], -1
            pruning.pop(new, None)
        changed = (tree.fan_out[kept] > 0) | (rows != tree.rows[kept])
        led_to = np.full(len(tree.rows), -1)
        led_to[list(place)] = list(place.values())
        categories = np.array([led_to[tree.categories[0]], tree.categories[1]])
        return replace(
            tree,
            counts=counts,
            rows=rows,
            fan_out=np.array(fan_out),
            stop=np.where(changed, STOPS.index(Stop.PRUNED), tree.stop[kept]),
            column=tree.column[kept],
            threshold=np.where(is_leaf, np.inf, tree.threshold[kept]),
            gap=tree.gap[kept],
            scored=scored,
            categories=categories[:, categories[0] >= 0],
            pruning=pruning,
            grown=tree,
        )
