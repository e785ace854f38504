"""The order in which a fit is told. Worked solutions, slides and the lesson page each show these same events."""

from itertools import groupby
from typing import Literal, NamedTuple

from .._support.language import say
from .steps.by_chance import Chance
from .steps.by_estimate import ChiSquared, Collapse, Pessimistic
from .steps.by_leaves import BestFirst, CrossValidation, WeakestLink
from .steps.by_price import Budget, Compact, Worth
from .steps.by_validation import Early, ReducedError
from .steps.step import Step
from .trace import Trace

_FEW_STEPS = 5  # so few need no summing up

# The working for each name in `pruning.METHODS`. Any other method gets a plain `Step`, which states its estimates.
WORKINGS: dict[str, type[Step]] = {
    "collapse": Collapse,
    "pessimistic": Pessimistic,
    "reduced_error": ReducedError,
    "early": Early,
    "cost_complexity": WeakestLink,
    "best_first": BestFirst,
    "cross_validation": CrossValidation,
    "chi_squared": ChiSquared,
    "compact": Compact,
    "worth": Worth,
    "budget": Budget,
    "chance": Chance,
}


class Event(NamedTuple):
    """A node is split or made a leaf; a method of pruning is introduced, by its first step; or a step is taken."""

    kind: Literal["node", "method", "step"]
    node: int  # its number in the grown tree
    step: Step | None = None


class Timeline:
    """Nodes come in the order that they grew. Pre-pruning is told at each node, and every other method afterwards."""

    def __init__(self, trace: Trace) -> None:
        self.grown = trace.grown
        self.steps = pruning_steps(trace)
        self.ended_by: dict[int, Step] = {}  # for each node that is cut to a leaf or removed, the first step to do so
        for step in reversed(self.steps):
            if step.outcome != "kept":
                self.ended_by |= dict.fromkeys([step.node, *step.removed], step)

        tests = {step.node: step for step in self.steps if step.is_while_growing}
        # The nodes below where pre-pruning stops are in the grown tree, but a student never works them out.
        self.never_grown = {at for step in tests.values() for at in step.removed}
        self.nodes = [at for at in range(len(trace.grown.nodes)) if at not in self.never_grown]

        self.events = [Event("method", 0, tests[0])] if tests else []
        for at in self.nodes:
            self.events.append(Event("node", at))
            if at in tests:
                self.events.append(Event("step", at, tests[at]))
        for _, same_method in groupby(self.steps[len(tests) :], lambda step: step.method):
            steps = list(same_method)
            self.events.append(Event("method", steps[0].node, steps[0]))
            self.events += [Event("step", step.node, step) for step in steps]

    def examples(self) -> set[Step]:
        """Steps that stand for all those after growing: each method's first with each outcome, and its last."""
        found = set()
        for _, same_method in groupby(self.steps, lambda step: step.method):
            steps = [step for step in same_method if not step.is_while_growing]
            firsts = {step.outcome: step for step in reversed(steps)}
            found |= set(steps) if len(steps) <= _FEW_STEPS else {*firsts.values(), steps[-1]}
        return found

    def fate(self, at: int) -> str:
        """A sentence for a node that is never grown, or whose split is pruned afterwards. For others it is empty."""
        end = self.ended_by.get(at)
        if end and at in self.never_grown:
            return say("solution.never_grown", node=end.node)
        if end and not end.is_while_growing and self.grown.nodes[at].split:
            return say("solution.removed", number=end.number, node=end.node)
        return ""


def pruning_steps(trace: Trace) -> list[Step]:
    """Every decision, in order. Taking away each step's `removed` nodes from the grown tree leaves the final one."""
    steps: list[Step] = []
    for method, decisions in groupby(trace.decisions, lambda decision: decision.pruning.method):
        steps += WORKINGS.get(method, Step).for_decisions(trace, list(decisions))
    kept: dict[int, list[Step]] = {}
    for number, step in enumerate(steps, 1):
        step.number = number
        if step.outcome == "kept":
            kept.setdefault(step.node, []).append(step)
            continue
        for node in (step.node, *step.removed):
            for earlier in kept.pop(node, ()):
                earlier.undone_by = step
    if len(trace.grown.nodes) - sum(len(step.removed) for step in steps) != len(trace.final.nodes):
        raise ValueError("pruning cut nodes without recording why: a method must call `Draft.decide` or `Draft.note`")
    return steps
