"""The compact trees' last step: whether the tree as a whole shows more than chance would."""

from functools import cached_property

from ..._support.language import say
from ...compact.chance import PROBABILITY_BITS, bits_of_splits, evidence_of
from ...compact.prices import Prices, n_probabilities
from ...compact.worth import Worths
from ...tree import Node
from ..document import Block, Equation, paragraph
from ..figures import MOST_TERMS, bits, precise, signed, some, with_more
from .by_price import description_terms
from .step import Step

_MOST_WORKED = 4  # splits whose sums are written out


class Chance(Step):
    """Its one decision is at the root, where the subtree's estimate is minus the evidence."""

    def introduction(self) -> list[Block]:
        key = "chance.of_numbers" if self.trace.is_regression else "chance.of_classes"
        return [say("chance.rule"), say(key, bits=PROBABILITY_BITS)]

    def _figures(self) -> str:
        key = "chance.too_little" if self.outcome == "cut" else "chance.enough"
        return say(key, evidence=bits(-self.decision.pruning.as_subtree))

    def _verdict(self) -> str:
        return say("chance.cut" if self.outcome == "cut" else "chance.kept")

    @cached_property
    def _bits(self) -> dict[Node, tuple[float, float]]:
        return bits_of_splits(self.decision.subtree, self.trace.training)

    def working(self) -> list[Block]:
        splits = list(self._bits)
        blocks: list[Block] = [line for node in splits[:_MOST_WORKED] for line in self._equations(node)]
        balances = {node: bits(saved - described) for node, (saved, described) in self._bits.items()}
        cells = [[say("at_node.node"), say("chance.saved"), say("chance.described"), say("chance.balance")]]
        for node in splits[:MOST_TERMS]:
            cells.append([str(node.origin), *map(bits, self._bits[node]), balances[node]])

        top = self._best_top()
        nodes = say("joined.comma").join(some(str(node.origin) for node in top))
        terms = " + ".join(some(signed(balances[node]) for node in top))
        evidence = bits(-self.decision.pruning.as_subtree)
        alike = say("chance.alike") if len(splits) > _MOST_WORKED else ""
        return [
            *blocks,
            paragraph(alike, say("chance.table")),
            with_more(cells, len(splits)),
            say("chance.top", n=len(top), nodes=nodes),
            Equation(say("chance.evidence"), f"{terms} = {evidence}" if len(top) > 1 else evidence),
        ]

    def _best_top(self) -> list[Node]:
        """The splits that `evidence_of` counts: the root's, and each next one whose own evidence is more than 0."""
        top = [self.decision.subtree]
        for node in top:
            for child in node.branches:
                below = {split: self._bits[split] for split in child.subtree() if split.split}
                if below and evidence_of(child, below) > 0:
                    top.append(child)
        return top

    def _equations(self, node: Node) -> list[Equation]:
        """The bits that one split saves, and those that describe it, from the figures of its own step."""
        assert node.split is not None
        training = self.trace.training
        if self.trace.is_regression:
            worths = Worths.for_training(training)
            freedom = precise(max(node.weight - 2, 1))
            saving = f"{freedom} / 2 × log₂(1 + 2 × {bits(worths.fit(node))} / {freedom})"
            describing = description_terms(worths, node)
        else:
            saving = f"{precise(node.weight)} × {precise(node.split.gain + node.split.penalty)}"
            prices = Prices.for_training(self.decision.subtree.summary, training)
            _, choices, _ = prices.split_bits(node)
            describing = f"log₂ {prices.n_features} + {bits(choices)} + {PROBABILITY_BITS} × {n_probabilities(node)}"
        saved, described = self._bits[node]
        return [
            Equation(say("chance.saved_at", node=node.origin), f"{saving} = {bits(saved)}"),
            Equation(say("chance.described_at", node=node.origin), f"{describing} = {bits(described)}"),
        ]
