"""A limit on leaves: the splits in the order that best-first growth makes them."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..._support.language import say
from ...pruning.draft import Decision
from ..blocks import Block, Equation
from ..figures import bits, precise
from ..trace import Trace
from . import Step


@dataclass(eq=False)
class BestFirst(Step):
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
        worth = say(f"total_impurity.{self.trace.settings.impurity.name}", amount=self._worth)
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
