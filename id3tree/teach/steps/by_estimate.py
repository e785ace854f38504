"""The steps that go by an estimate: C4.5's bound, χ², the compact trees' prices, and the accuracy of a rule."""

from collections.abc import Iterator

import numpy as np

from ..._support.language import say
from ...compact.prices import BIT_WORTH, PARAMETER_BITS, Prices
from ...compact.worth import PRICE_SHARE, ROOT_SHARE, Worths
from ...information import TIE
from ...pruning.chi_squared import chi_squared_test
from ...pruning.pessimistic import SLACK, estimated_errors, normal_quantile
from ...rule_pruning.prune import Estimate, RuleSet
from ...tree import Node
from ..document import Block, Equation, Listing, Tabular, paragraph
from ..figures import MOST_TERMS, any_size, bits, class_titles, fraction, precise, signed, some, with_more
from ..trace import MOST_ROWS, Trace
from .step import Step


class Collapse(Step):
    def introduction(self) -> list[Block]:
        return [say("pessimistic.collapse_rule")]

    def _figures(self) -> str:
        pruning = self.decision.pruning
        as_leaf = self._errors(pruning.as_leaf)
        as_subtree = self._errors(pruning.as_subtree)
        return say("pessimistic.collapse_figures", node=self.node, as_leaf=as_leaf, as_subtree=as_subtree)

    def _working(self) -> list[Block]:
        terms = " + ".join(some(precise(leaf.errors) for leaf in self.decision.subtree.leaves()))
        return [Equation(say("pessimistic.leaves_errors"), f"{terms} = {precise(self.decision.pruning.as_subtree)}")]


class Pessimistic(Step):
    def introduction(self) -> list[Block]:
        return [say("pessimistic.rule", slack=f"{SLACK:g}"), *bound(self.trace.training.params["confidence"])]

    def _figures(self) -> str:
        pruning = self.decision.pruning
        figures = {"as_leaf": self._errors(f"{pruning.as_leaf:.2f}"), "as_subtree": f"{pruning.as_subtree:.2f}"}
        if pruning.as_raised is None:
            return say("pessimistic.figures", node=self.node, **figures)
        return say("pessimistic.figures_raised", node=self.node, as_raised=f"{pruning.as_raised:.2f}", **figures)

    def _working(self) -> list[Block]:
        node = self.decision.subtree
        pruning = self.decision.pruning
        raised = self.decision.raised
        blocks = as_a_leaf(self.trace, node)
        blocks += [say("pessimistic.subtree"), *self._leaves(node, say("pessimistic.of_subtree"), pruning.as_subtree)]
        if raised and pruning.as_raised is not None:
            blocks.append(say("pessimistic.raised", heir=raised.origin, node=self.node))
            blocks += self._leaves(raised, say("pessimistic.of_raised"), pruning.as_raised)
        return blocks

    def _leaves(self, subtree: Node, name: str, total: float) -> list[Block]:
        leaves = subtree.leaves()
        confidence = self.trace.training.params["confidence"]
        estimates = [bits(estimated_errors(leaf.weight, leaf.errors, confidence)) for leaf in leaves]
        cells = [[say("pessimistic.leaf"), "N", "E", "U(N, E)"]]
        for leaf, estimate in zip(leaves[:MOST_TERMS], estimates):
            cells.append([str(leaf.origin), precise(leaf.weight), precise(leaf.errors), estimate])
        equations = [line for leaf in leaves[:MOST_TERMS] for line in bound_equations(leaf, confidence)]
        equations.append(Equation(name, f"{' + '.join(some(estimates))} = {bits(total)}"))
        return [with_more(cells, len(leaves)), *dict.fromkeys(equations)]  # leaves that are alike are worked out once


def bound(confidence: float) -> list[Block]:
    """What U means, and its formula."""
    formula = say("pessimistic.formula", confidence=f"{confidence:g}", z=bits(normal_quantile(confidence) + 0.0))
    return [
        paragraph(say("pessimistic.bound"), formula),
        Equation("U(N, 0)", "N × (1 − CF^(1/N))"),
        Equation("U(N, E)", "N × (g + z²/2 + z × √(g × (1 − g/N) + z²/4)) / (N + z²)"),
    ]


def as_a_leaf(trace: Trace, node: Node) -> list[Block]:
    stated = say("pessimistic.as_leaf", node=node.origin, n=precise(node.weight), errors=precise(node.errors))
    return [stated, *bound_equations(node, trace.training.params["confidence"])]


def bound_equations(leaf: Node, confidence: float) -> list[Equation]:
    """The steps of `estimated_errors`, which gives each result."""
    n = precise(leaf.weight)
    z = bits(normal_quantile(confidence) + 0.0)

    def value(errors: float) -> str:
        return bits(estimated_errors(leaf.weight, errors, confidence))

    def line(errors: float) -> Equation:
        g = precise(min(errors + 0.5, leaf.weight))
        if not errors:
            steps = f"{n} × (1 − {confidence:g}^(1/{n}))"
        elif errors < 1:
            steps = f"{value(0)} + {precise(errors)} × ({value(1)} − {value(0)})"
        else:
            steps = f"{n} × ({g} + {z}²/2 + {z} × √({g} × (1 − {g}/{n}) + {z}²/4)) / ({n} + {z}²)"
        return Equation(f"U({n}, {precise(errors)})", f"{steps} = {value(errors)}")

    if not leaf.weight:
        return []
    errors = round(leaf.errors, 9)
    return [line(0), line(1), line(errors)] if 0 < errors < 1 else [line(errors)]


class ChiSquared(Step):
    """Its estimates are the level of significance, and the split's p-value."""

    def introduction(self) -> list[Block]:
        return [say("chi_squared.rule", level=f"{self.decision.pruning.as_leaf:g}"), say("chi_squared.expected")]

    def _figures(self) -> str:
        test = chi_squared_test(self.decision.subtree)
        level = self.decision.pruning.as_leaf
        key = "chi_squared.significant" if test.p_value < level else "chi_squared.chance"
        return say(key, statistic=bits(test.statistic), n=test.degrees, p=any_size(test.p_value), level=f"{level:g}")

    def _working(self) -> list[Block]:
        node = self.decision.subtree
        names = class_titles(self.trace.grown)
        test = chi_squared_test(node)
        branches = [child for child in node.branches if child.weight]
        cells = [[say("at_node.node"), *(names[at] for at in node.counts.nonzero()[0])]]
        for child, observed, expected in zip(branches[:MOST_TERMS], test.observed, test.expected):
            cells.append([str(child.origin), *(f"{precise(o)} ({precise(e)})" for o, e in zip(observed, expected))])
        pairs = zip(map(precise, test.observed.flat), map(precise, test.expected.flat))
        terms = (f"({observed} − {expected})² / {expected}" for observed, expected in pairs)
        return [
            say("chi_squared.table"),
            with_more(cells, len(branches)),
            Equation("χ²", f"{' + '.join(some(terms))} = {bits(test.statistic)}"),
            Equation(say("chi_squared.degrees"), f"({len(branches)} − 1) × ({len(cells[0]) - 1} − 1) = {test.degrees}"),
        ]


class Worth(Step):
    """The compact regressor's pruning. A subtree's estimate is minus its worth."""

    def introduction(self) -> list[Block]:
        variance = any_size(Worths.for_training(self.trace.training).root_variance)
        return [say("worth.rule"), say("worth.noise_rule", variance=variance)]

    def _figures(self) -> str:
        return say("worth.figures", node=self.node, worth=bits(-self.decision.pruning.as_subtree))

    def _working(self) -> list[Block]:
        node = self.decision.subtree
        worths = Worths.for_training(self.trace.training)
        assert node.split is not None
        left = any_size(sum(child.errors for child in node.branches))
        noise = any_size(worths.noise(node))
        own = f"{1 - ROOT_SHARE:g} × {left} / {precise(max(node.weight - 2, 1))}"
        n = precise(max(node.weight, 1))
        choices = f"log₂ {worths.n_features} + {bits(node.split.choice_bits)} + (log₂ {n}) / 2"
        fit = bits(worths.fit(node))
        price = bits(worths.price(node))
        worth = -self.decision.pruning.as_subtree
        below = "".join(f" + {signed(bits(-c.pruning.as_subtree))}" for c in node.branches if c.split and c.pruning)
        return [
            Equation("v", f"{own} + {ROOT_SHARE:g} × {any_size(worths.root_variance)} = {noise}"),
            Equation(say("worth.fit"), f"({any_size(node.errors)} − {left}) / (2 × {noise}) = {fit}"),
            Equation(say("worth.price"), f"{PRICE_SHARE:g} × {bits(np.log(2))} × ({choices}) = {price}"),
            Equation(say("worth.total"), f"{fit} − {price}{below} = {bits(worth)}"),
        ]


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

    def _working(self) -> list[Block]:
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
        """Of what is left of a subtree after pruning."""
        for decision in self.trace.decisions:
            pruning = decision.pruning
            if (decision.subtree.origin, pruning.method, pruning.outcome) == (branch.origin, self.method, "kept"):
                return pruning.as_subtree
        return self.prices.leaves([branch])[branch]


class Budget(Compact):
    """From the top down. A cut node's `as_subtree` is the best that it could do with the whole budget."""

    def _figures(self) -> str:
        pruning = self.decision.pruning
        if self.outcome == "kept" or pruning.as_subtree >= pruning.as_leaf - TIE:
            return super()._figures() if self.outcome == "kept" else say("compact.none_cheaper", node=self.node)
        return paragraph(super()._figures(), say("compact.over_budget"))

    def _working(self) -> list[Block]:
        return super()._working() if self.outcome == "kept" else self._as_leaf(self.decision.subtree)


def rule_steps(trace: Trace) -> Iterator[tuple[str, list[Block]]]:
    """Rule post-pruning, as titles with their working: the method, each of the first rules, and those that are left."""
    if (rules := trace.rules) is None:
        return
    estimating = [say("rule_steps.by_training"), *bound(rules.confidence)] if rules.confidence else []
    shown = say("rule_steps.first", n=MOST_ROWS) if len(rules.steps) > MOST_ROWS else ""
    method = paragraph(say("rule_steps.method"), "" if estimating else say("rule_steps.by_validation"), shown)
    yield say("rule_steps.title"), [method, *estimating]

    headings = [say("rule_steps.without"), say("rule_steps.right"), say("rule_steps.accuracy")]
    if rules.confidence:
        headings.insert(2, "U(N, E)")
    for number, rounds in enumerate(rules.steps[:MOST_ROWS], 1):
        blocks: list[Block] = []
        for rule, estimate, without, dropped in rounds:
            cells = [headings, [say("rule_steps.none"), *_cells(rules, estimate)]]
            cells += [[test.text(40), *_cells(rules, other)] for test, other in zip(rule.conditions, without)]
            verdict = say("rule_steps.stays" if without else "rule_steps.empty")
            if dropped is not None:
                verdict = say("rule_steps.dropped", condition=rule.conditions[dropped].text(40))
            blocks += [str(rule), Tabular(cells), verdict] if without else [verdict]
        yield say("rule_steps.rule", number=number), blocks

    cells = [[say("rule_steps.pruned"), say("rule_steps.accuracy"), say("rule_steps.saved")]]
    for rule, estimate in list(rules.ranked.items())[:MOST_ROWS]:
        cells.append([str(rule), bits(estimate.accuracy), precise(round(rules.saved[rule], 9) + 0)])
    yield say("rule_steps.order"), [say("rule_steps.ordering"), with_more(cells, len(rules.ranked))]
    yield say("rule_steps.final"), [Listing(rules.to_text())]


def _cells(rules: RuleSet, estimate: Estimate) -> list[str]:
    covered, right, accuracy = estimate
    errors = [bits(estimated_errors(covered, covered - right, rules.confidence))] if rules.confidence else []
    return [fraction(right, covered), *errors, bits(accuracy)]
