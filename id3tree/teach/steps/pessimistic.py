"""C4.5's pruning: the bound on each leaf's errors, worked out."""

from ..._support.language import say
from ...pruning.pessimistic import SLACK, estimated_errors, normal_quantile
from ...tree import Node
from ..blocks import Block, Equation, paragraph
from ..figures import MOST_TERMS, bits, precise, some, with_more
from ..trace import Trace
from . import Step, leaves_of


class Collapse(Step):
    def introduction(self) -> list[Block]:
        return [say("pessimistic.collapse_rule")]

    def _figures(self) -> str:
        pruning = self.decision.pruning
        as_leaf, as_subtree = self._errors(pruning.as_leaf), self._errors(pruning.as_subtree)
        return say("pessimistic.collapse_figures", node=self.node, as_leaf=as_leaf, as_subtree=as_subtree)

    def _working(self) -> list[Block]:
        terms = " + ".join(some(precise(leaf.errors) for leaf in leaves_of(self.decision.subtree)))
        return [Equation(say("pessimistic.leaves_errors"), f"{terms} = {precise(self.decision.pruning.as_subtree)}")]


class Pessimistic(Step):
    def introduction(self) -> list[Block]:
        return [paragraph(say("pessimistic.rule", slack=f"{SLACK:g}"), say("pessimistic.raising")), *bound(self.trace)]

    def _figures(self) -> str:
        pruning = self.decision.pruning
        figures = {"as_leaf": self._errors(f"{pruning.as_leaf:.2f}"), "as_subtree": f"{pruning.as_subtree:.2f}"}
        if pruning.as_raised is None:
            return say("pessimistic.figures", node=self.node, **figures)
        return say("pessimistic.figures_raised", node=self.node, as_raised=f"{pruning.as_raised:.2f}", **figures)

    def _working(self) -> list[Block]:
        node, pruning, raised = self.decision.subtree, self.decision.pruning, self.decision.raised
        blocks: list[Block] = [as_a_leaf(self.trace, node), *bound_equations(node, self.trace.model.confidence)]
        blocks += [say("pessimistic.subtree"), *self._leaves(node, say("pessimistic.of_subtree"), pruning.as_subtree)]
        if raised and pruning.as_raised is not None:
            blocks.append(say("pessimistic.raised", heir=raised.origin, node=self.node))
            blocks += self._leaves(raised, say("pessimistic.of_raised"), pruning.as_raised)
        return blocks

    def _leaves(self, subtree: Node, name: str, total: float) -> list[Block]:
        leaves, confidence = leaves_of(subtree), self.trace.model.confidence
        estimates = [bits(estimated_errors(leaf.weight, leaf.errors, confidence)) for leaf in leaves]
        cells = [[say("pessimistic.leaf"), "N", "E", "U(N, E)"]]
        for leaf, estimate in zip(leaves[:MOST_TERMS], estimates):
            cells.append([str(leaf.origin), precise(leaf.weight), precise(leaf.errors), estimate])
        equations = [line for leaf in leaves[:MOST_TERMS] for line in bound_equations(leaf, confidence)]
        equations.append(Equation(name, f"{' + '.join(some(estimates))} = {bits(total)}"))
        return [with_more(cells, len(leaves)), *dict.fromkeys(equations)]  # leaves that are alike are worked out once


def bound(trace: Trace) -> list[Block]:
    """What U means, and its formula."""
    confidence = trace.model.confidence
    meaning = say("pessimistic.bound_weighted") if trace.is_weighted else say("pessimistic.bound")
    formula = say("pessimistic.formula", confidence=f"{confidence:g}", z=bits(normal_quantile(confidence) + 0.0))
    return [
        paragraph(meaning, formula),
        Equation("U(N, 0)", "N × (1 − CF^(1/N))"),
        Equation("U(N, E)", "N × (g + z²/2 + z × √(g × (1 − g/N) + z²/4)) / (N + z²)"),
    ]


def as_a_leaf(trace: Trace, node: Node) -> str:
    key = "pessimistic.as_leaf_weighted" if trace.is_weighted else "pessimistic.as_leaf"
    return say(key, node=node.origin, n=precise(node.weight), errors=precise(node.errors))


def bound_equations(leaf: Node, confidence: float) -> list[Equation]:
    """The steps of `estimated_errors`, which gives each result."""
    n, z = precise(leaf.weight), bits(normal_quantile(confidence) + 0.0)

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
