"""The steps that go by the training rows alone: collapsing, C4.5's bound on the errors, and the χ² test."""

from ..._support.language import say
from ...export.phrases import class_titles
from ...intervals import normal_quantile
from ...pruning.chi_squared import chi_squared_test
from ...pruning.pessimistic import SLACK, estimated_errors
from ...tree import Node
from ..at_node.description import branch_text
from ..document import Block, Equation, paragraph
from ..figures import MOST_TERMS, any_size, bits, precise, some, with_more
from ..trace import Trace
from .step import Step


class Collapse(Step):
    def introduction(self) -> list[Block]:
        return [say("pessimistic.collapse_rule")]

    def _figures(self) -> str:
        pruning = self.decision.pruning
        as_leaf = self._errors(pruning.as_leaf)
        as_subtree = self._errors(pruning.as_subtree)
        return say("pessimistic.collapse_figures", node=self.node, as_leaf=as_leaf, as_subtree=as_subtree)

    def working(self) -> list[Block]:
        leaves = _named_leaves(self.trace, self.decision.subtree)
        cells = [[say("pessimistic.leaf"), say("working.total"), say("pessimistic.errors")]]
        cells += [[name, precise(leaf.weight), precise(leaf.errors)] for leaf, name in leaves.items()]
        terms = " + ".join(some(precise(leaf.errors) for leaf in leaves))
        total = f"{terms} = {precise(self.decision.pruning.as_subtree)}"
        return [with_more(cells[: MOST_TERMS + 1], len(leaves)), Equation(say("pessimistic.leaves_errors"), total)]


class Pessimistic(Step):
    def introduction(self) -> list[Block]:
        return [say("pessimistic.rule", slack=f"{SLACK:g}"), *bound(self.trace.training.params["confidence"])]

    def _figures(self) -> str:
        pruning = self.decision.pruning
        figures = {"as_leaf": self._errors(f"{pruning.as_leaf:.2f}"), "as_subtree": f"{pruning.as_subtree:.2f}"}
        if pruning.as_raised is None:
            return say("pessimistic.figures", node=self.node, **figures)
        return say("pessimistic.figures_raised", node=self.node, as_raised=f"{pruning.as_raised:.2f}", **figures)

    def working(self) -> list[Block]:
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
        names = _named_leaves(self.trace, subtree)
        leaves = list(names)
        confidence = self.trace.training.params["confidence"]
        estimates = [bits(estimated_errors(leaf.weight, leaf.errors, confidence)) for leaf in leaves]
        cells = [[say("pessimistic.leaf"), "N", "E", "U(N, E)"]]
        for leaf, estimate in zip(leaves[:MOST_TERMS], estimates):
            cells.append([names[leaf], precise(leaf.weight), precise(leaf.errors), estimate])
        equations = [line for leaf in leaves[:MOST_TERMS] for line in bound_equations(leaf, confidence)]
        equations.append(Equation(name, f"{' + '.join(some(estimates))} = {bits(total)}"))
        return [with_more(cells, len(leaves)), *dict.fromkeys(equations)]  # leaves that are alike are worked out once


def _named_leaves(trace: Trace, subtree: Node) -> dict[Node, str]:
    """Each by the branch that leads to it. Two branches may read alike, so it has its number too."""
    names = {
        child: say("pessimistic.named_leaf", node=child.origin, branch=branch_text(trace.grown, node, at))
        for node in subtree.subtree()
        for at, child in enumerate(node.branches)
        if not child.split
    }
    return {leaf: names.get(leaf, str(leaf.origin)) for leaf in subtree.leaves()}  # a raised branch may be a leaf


def bound(confidence: float) -> list[Block]:
    """What U means, and its formula."""
    formula = say("pessimistic.formula", confidence=f"{confidence:g}", z=_z_text(confidence))
    return [
        paragraph(say("pessimistic.bound"), formula),
        Equation("U(N, 0)", "N × (1 − CF^(1/N))"),
        Equation("U(N, E)", "N × (g + z²/2 + z × √(g × (1 − g/N) + z²/4)) / (N + z²)"),
    ]


def _z_text(confidence: float) -> str:
    return bits(normal_quantile(confidence) + 0.0)  # adding 0 turns −0.0 into 0.0


def as_a_leaf(trace: Trace, node: Node) -> list[Block]:
    stated = say("pessimistic.as_leaf", node=node.origin, n=precise(node.weight), errors=precise(node.errors))
    return [stated, *bound_equations(node, trace.training.params["confidence"])]


def bound_equations(leaf: Node, confidence: float) -> list[Equation]:
    """The steps of `estimated_errors`, which gives each result."""
    n = precise(leaf.weight)
    z = _z_text(confidence)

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
    if 0 < errors < 1:  # the bound is interpolated between those for no error and for one
        return [line(0), line(1), line(errors)]
    return [line(errors)]


class ChiSquared(Step):
    """Its estimates are the level of significance, and the split's p-value."""

    def introduction(self) -> list[Block]:
        return [say("chi_squared.rule", level=f"{self.decision.pruning.as_leaf:g}"), say("chi_squared.expected")]

    def _figures(self) -> str:
        test = chi_squared_test(self.decision.subtree)
        level = self.decision.pruning.as_leaf
        key = "chi_squared.significant" if test.p_value < level else "chi_squared.chance"
        return say(key, statistic=bits(test.statistic), n=test.degrees, p=any_size(test.p_value), level=f"{level:g}")

    def key_figures(self) -> dict[str, str]:
        return {"p": any_size(self.decision.pruning.as_subtree)}

    def working(self) -> list[Block]:
        node = self.decision.subtree
        names = class_titles(self.trace.grown)
        test = chi_squared_test(node)
        branches = [branch_text(self.trace.grown, node, at) for at, child in enumerate(node.branches) if child.weight]
        cells = [[say("at_node.branch"), *(names[at] for at in node.counts.nonzero()[0])]]
        for branch, observed, expected in zip(branches[:MOST_TERMS], test.observed, test.expected):
            cells.append([branch, *(f"{precise(o)} ({precise(e)})" for o, e in zip(observed, expected))])
        pairs = zip(map(precise, test.observed.flat), map(precise, test.expected.flat))
        terms = (f"({observed} − {expected})² / {expected}" for observed, expected in pairs)
        return [
            say("chi_squared.table"),
            with_more(cells, len(branches)),
            Equation("χ²", f"{' + '.join(some(terms))} = {bits(test.statistic)}"),
            Equation(say("chi_squared.degrees"), f"({len(branches)} − 1) × ({len(cells[0]) - 1} − 1) = {test.degrees}"),
        ]
