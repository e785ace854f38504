"""Pruning, one decision at a time. Each method's arithmetic is in the folder `steps`."""

from itertools import groupby

from .steps import Step
from .steps.by_estimate import Budget, Collapse, Compact, Pessimistic
from .steps.by_size import BestFirst, WeakestLink
from .steps.by_validation import Early, ReducedError
from .trace import Trace

_METHODS: dict[str, type[Step]] = {
    "collapse": Collapse,
    "pessimistic": Pessimistic,
    "reduced_error": ReducedError,
    "early": Early,
    "cost_complexity": WeakestLink,
    "best_first": BestFirst,
    "compact": Compact,
    "budget": Budget,
}


def pruning_steps(trace: Trace) -> list[Step]:
    """Every decision, in order. Taking away each step's `removed` nodes from the grown tree leaves the final one."""
    steps: list[Step] = []
    for method, decisions in groupby(trace.decisions, lambda decision: decision.pruning.method):
        steps += _METHODS[method].for_decisions(trace, list(decisions))
    kept: dict[int, list[Step]] = {}
    for number, step in enumerate(steps, 1):
        step.number = number
        if step.outcome == "kept":
            kept.setdefault(step.node, []).append(step)
            continue
        for node in (step.node, *step.removed):
            for earlier in kept.pop(node, ()):
                earlier.undone_by = step
    return steps


def never_grown(steps: list[Step]) -> set[int]:
    """The nodes below where pre-pruning stops. They are in the unpruned tree, but a student never works them out."""
    return {at for step in steps if step.method == "early" for at in step.removed}
