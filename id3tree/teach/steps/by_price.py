"""The steps of the compact trees, which keep a split only if it is worth its price."""

import numpy as np

from ..._support.language import say
from ...compact.prices import BIT_WORTH, PARAMETER_BITS, Prices
from ...compact.worth import PRICE_SHARE, ROOT_SHARE, Worths, pooled_variance, welch_variance
from ...information import TIE
from ...pruning.pessimistic import SLACK, estimated_errors
from ...tree import Node
from ..document import Block, Equation, paragraph
from ..figures import any_size, bits, fraction, precise, signed, some
from .by_estimate import as_a_leaf, bound
from .step import Step


class Worth(Step):
    """The compact regressor's pruning. A subtree's estimate is minus its worth."""

    def introduction(self) -> list[Block]:
        return [say("worth.rule"), say("worth.fit_rule"), noise_rule(Worths.for_training(self.trace.training))]

    def _figures(self) -> str:
        return say("worth.figures", node=self.node, worth=bits(-self.decision.pruning.as_subtree))

    def key_figures(self) -> dict[str, str]:
        return {say("worth.total"): bits(-self.decision.pruning.as_subtree)}

    def working(self) -> list[Block]:
        node = self.decision.subtree
        worths = Worths.for_training(self.trace.training)
        left = any_size(sum(child.errors for child in node.branches))
        noise = any_size(worths.noise(node))
        choices = description_terms(worths, node)
        fit = bits(worths.fit(node))
        price = bits(worths.price(node))
        worth = -self.decision.pruning.as_subtree
        worths_below = [-child.pruning.as_subtree for child in node.branches if child.split and child.pruning]
        below = "".join(f" + {signed(bits(one))}" for one in worths_below)
        return [
            *noise_equations(worths, node),
            Equation(say("worth.fit"), f"({any_size(node.errors)} − {left}) / (2 × {noise}) = {fit}"),
            Equation(say("worth.price"), f"{PRICE_SHARE:g} × {bits(np.log(2))} × ({choices}) = {price}"),
            Equation(say("worth.total"), f"{fit} − {price}{below} = {bits(worth)}"),
        ]


def noise_rule(worths: Worths) -> str:
    return say("worth.noise_rule", variance=any_size(worths.root_variance))


def noise_equations(worths: Worths, node: Node) -> list[Equation]:
    """The steps of `Worths.noise`."""
    left, right = node.branches
    pooled = pooled_variance(node)
    welch = welch_variance(node)
    pooling = f"({any_size(left.errors)} + {any_size(right.errors)}) / {precise(max(node.weight - 2, 1))}"
    terms = [
        f"{any_size(own.errors)} / {precise(max(own.weight - 1, 1))} × {precise(other.weight)}"
        for own, other in ((left, right), (right, left))
    ]
    mixed = f"{1 - ROOT_SHARE:g} × {any_size(max(pooled, welch))} + {ROOT_SHARE:g} × {any_size(worths.root_variance)}"
    return [
        Equation(say("worth.pooled"), f"{pooling} = {any_size(pooled)}"),
        Equation(say("worth.welch"), f"({' + '.join(terms)}) / {precise(node.weight)} = {any_size(welch)}"),
        Equation("v", f"{mixed} = {any_size(worths.noise(node))}"),
    ]


def description_terms(worths: Worths, node: Node) -> str:
    """The sum in `Worths.description`, in bits."""
    assert node.split is not None
    return f"log₂ {worths.n_features} + {bits(node.split.choice_bits)} + (log₂ {precise(max(node.weight, 1))}) / 2"


class Compact(Step):
    @property
    def prices(self) -> Prices:
        return Prices.for_training(self.trace.grown.root.summary, self.trace.training)

    def introduction(self) -> list[Block]:
        root = self.trace.grown.root
        worth = f"{BIT_WORTH:g}"
        per_bit = f"{worth} / ({fraction(root.errors, root.weight)}) = {bits(self.prices.per_bit)}"
        return [
            paragraph(say("compact.prices"), say("compact.bit_worth", worth=worth)),
            Equation(say("compact.per_bit"), per_bit),
            say("compact.split_price", slack=f"{SLACK:g}", parameter=f"{PARAMETER_BITS:g}"),
            *bound(self.prices.confidence),
            say(f"compact_rule.{self.method}", limit=self.trace.model.max_leaf_nodes),
        ]

    def _figures(self) -> str:
        pruning = self.decision.pruning
        as_leaf = self._errors(f"{pruning.as_leaf:.2f}")
        as_subtree = f"{pruning.as_subtree:.2f}"
        return say("compact.figures", node=self.node, as_leaf=as_leaf, as_subtree=as_subtree)

    def _as_leaf(self, node: Node) -> list[Block]:
        prices = self.prices
        errors = estimated_errors(node.weight, node.errors, prices.confidence)
        listing = node.weight * node.entropy
        price = f"{bits(errors)} + {bits(prices.per_bit)} × {bits(listing)} = {bits(prices.leaves([node])[node])}"
        return [
            *as_a_leaf(self.trace, node),
            Equation(say("compact.class_bits"), f"{precise(node.weight)} × {bits(node.entropy)} = {bits(listing)}"),
            Equation(say("compact.leaf_price", node=node.origin), price),
        ]

    def working(self) -> list[Block]:
        node = self.decision.subtree
        prices = self.prices
        feature, choices, parameters = prices.split_bits(node)
        factors = f"({len(node.branches)} − 1) × ({np.count_nonzero(node.counts)} − 1) × {PARAMETER_BITS:g}"
        described = f"{bits(prices.per_bit)} × ({bits(feature)} + {bits(choices)} + {bits(parameters)})"
        sizes = f"log₂ {precise(max(node.weight, 1))}"
        terms = [prices.split(node), *map(self._price, node.branches)]
        total = bits(self.decision.pruning.as_subtree)
        stepless = [child for child in node.branches if not self.trace.grown.nodes[child.origin].split]
        return [
            *(block for leaf in (node, *stepless) for block in self._as_leaf(leaf)),  # the rest have their own steps
            say("compact.as_subtree", choices=bits(choices)),
            Equation(say("compact.feature_bits"), f"log₂ {prices.n_features} = {bits(feature)}"),
            Equation(say("compact.branch_bits"), f"{factors} × {sizes} = {bits(parameters)}"),
            Equation(say("compact.own_price"), f"{SLACK:g} + {described} = {bits(terms[0])}"),
            Equation(say("compact.subtree_price"), f"{' + '.join(some(map(bits, terms)))} = {total}"),
        ]

    def _price(self, branch: Node) -> float:
        """The price of what is left of a subtree after pruning."""
        for decision in self.trace.decisions:
            pruning = decision.pruning
            if (decision.subtree.origin, pruning.method, pruning.outcome) == (branch.origin, self.method, "kept"):
                return pruning.as_subtree
        return self.prices.leaves([branch])[branch]


class Budget(Compact):
    """From the top down. A cut node's `as_subtree` is the best that it could do with the whole budget."""

    def _figures(self) -> str:
        pruning = self.decision.pruning
        if self.outcome == "kept":
            return super()._figures()
        if pruning.as_subtree >= pruning.as_leaf - TIE:
            return say("compact.none_cheaper", node=self.node)
        return paragraph(super()._figures(), say("compact.over_budget"))

    def working(self) -> list[Block]:
        return super().working() if self.outcome == "kept" else self._as_leaf(self.decision.subtree)
