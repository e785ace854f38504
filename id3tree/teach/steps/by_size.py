"""The steps that trade accuracy against size: cost-complexity pruning, and a limit on leaves."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace

from ..._support.language import say
from ...pruning.cost_complexity import weakest_links
from ...pruning.draft import Decision
from ...tree import Node, Stop
from ..document import Block, Equation, paragraph
from ..figures import bits, fraction, precise, some
from ..trace import Trace
from . import Step, leaves_of


class WeakestLink(Step):
    """As Breiman tells it: the cuts, weakest first. Then each split that is left, which is too strong to cut."""

    @classmethod
    def for_decisions(cls, trace: Trace, decisions: list[Decision]) -> Sequence[Step]:
        """The pruner reaches the same tree in one pass from the bottom up, so its log is in another order."""
        logged, nodes = {decision.subtree.origin: decision for decision in decisions}, dict[int, Node]()
        for decision in decisions:  # put back what it cut
            branches = [nodes.get(child.origin, child) for child in decision.subtree.branches]
            nodes[decision.subtree.origin] = replace(decision.subtree, branches=branches)
        root = nodes[decisions[-1].subtree.origin]
        cut = {origin for origin, decision in logged.items() if decision.pruning.outcome == "cut"}

        # The links that are cut lie in the subtrees that go. `weakest_links` measures each against its own weight.
        standing, links = [root], []
        for node in standing:
            if node.origin in cut:
                links += [(link.alpha * node.weight, link.origin) for link in weakest_links(node)]
            else:
                standing += node.branches
        cuts = []
        for _, origin in sorted(link for link in links if link[1] in cut):
            cuts.append(cls(trace, replace(logged[origin], subtree=copy(nodes[origin]))))
            nodes[origin].as_leaf(Stop.PRUNED)
        kept = [cls(trace, logged[node.origin]) for node in standing if node.split]
        return cuts + sorted(kept, key=lambda step: step.alpha)

    @property
    def alpha(self) -> float:
        """The error rate that a cut here would add, for each leaf that it would save."""
        node, leaves = self.decision.subtree, leaves_of(self.decision.subtree)
        added = max(round(node.errors - sum(leaf.errors for leaf in leaves), 9), 0.0)
        return added / self.trace.grown.root.weight / (len(leaves) - 1)

    def introduction(self) -> list[Block]:
        rule = paragraph(
            say("weakest_link.rule", alpha=f"{self.trace.model.ccp_alpha:g}"),
            say("weakest_link.weighted") if self.trace.is_weighted else "",
        )
        return [rule, Equation("g(t)", "(R(t) − R(T)) / (L − 1)")]

    def _figures(self) -> str:
        figures = {"node": self.node, "g": _rate(self.alpha), "alpha": f"{self.trace.model.ccp_alpha:g}"}
        if self.outcome == "cut":
            return say("weakest_link.weak", **figures)
        return say("weakest_link.spared" if self.decision.protected else "weakest_link.strong", **figures)

    def _working(self) -> list[Block]:
        node, total = self.decision.subtree, self.trace.grown.root.weight
        errors = [round(leaf.errors, 9) for leaf in leaves_of(node)]
        as_leaf, as_subtree = fraction(node.errors, total), fraction(sum(errors), total)
        sums = f"({' + '.join(some(map(precise, errors)))}) / {precise(total)}"
        return [
            say("weakest_link.errors", node=self.node, as_leaf=self._errors(node.errors), n=len(errors)),
            Equation("R(t)", f"{as_leaf} = {_rate(node.errors / total)}"),
            Equation("R(T)", f"{sums} = {_rate(sum(errors) / total)}"),
            Equation("g(t)", f"({as_leaf} − {as_subtree}) / ({len(errors)} − 1) = {_rate(self.alpha)}"),
        ]


def _rate(value: float) -> str:
    """On a large table, an alpha may be far below 0.0001."""
    return f"{value:.4f}" if value >= 0.01 or not value else f"{value:.3g}"


@dataclass(eq=False)
class BestFirst(Step):
    """The splits in the order that best-first growth makes them."""

    leaves: int = 0  # that the tree has with this split

    @classmethod
    def for_decisions(cls, trace: Trace, decisions: list[Decision]) -> Sequence[Step]:
        steps, leaves = [cls(trace, decision) for decision in decisions], 1
        for step in steps:
            step.leaves = leaves + len(step.decision.subtree.branches) - 1
            leaves = step.leaves if step.outcome == "kept" else leaves
        return steps

    def introduction(self) -> list[Block]:
        key = "best_first.rule_weighted" if self.trace.is_weighted else "best_first.rule"
        return [say(key, limit=self.trace.model.max_leaf_nodes)]

    @property
    def _worth(self) -> str:
        return bits(self.decision.pruning.as_leaf - self.decision.pruning.as_subtree)

    def _figures(self) -> str:
        worth = self.trace.term("total", amount=self._worth)
        limit = self.trace.model.max_leaf_nodes
        return say("best_first.figures", node=self.node, worth=worth, leaves=self.leaves, limit=limit)

    def _working(self) -> list[Block]:
        node = self.decision.subtree
        assert node.split is not None
        added = len(node.branches) - 1
        return [
            Equation(say("best_first.worth"), f"{precise(node.weight)} × {bits(node.split.gain)} = {self._worth}"),
            Equation(say("best_first.leaves"), f"{self.leaves - added} − 1 + {added + 1} = {self.leaves}"),
        ]
