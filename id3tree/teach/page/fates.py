"""What pruning did to each node."""

from collections import defaultdict

from ..._support.language import say
from ...tree import Node, Stop
from .. import decisions
from ..timeline import Step, pruning_steps
from ..trace import Trace


class Fates:
    def __init__(self, trace: Trace) -> None:
        self.trace, self.steps = trace, pruning_steps(trace)
        self._about: dict[int, list[Step]] = defaultdict(list)  # those that decide a node, or give it other rows
        self._removed_by: dict[int, Step] = {}
        for step in self.steps:
            self._removed_by |= dict.fromkeys(step.removed, step)
            for at in (step.node, *(node.origin for node in raised_by(step))):
                self._about[at].append(step)

    def steps_about(self, at: int) -> list[Step]:
        """In order, ending with the one that removes the node if none of the others has named it."""
        steps, end = self._about.get(at, []), self._removed_by.get(at)
        is_told = any(end is step or step.undone_by is end or step.outcome == "cut" for step in steps)
        return [*steps, end] if end and not is_told and self.trace.grown.nodes[at].split else steps

    def note(self, at: int, step: Step) -> str:
        """What one of those steps means for the node."""
        if step.node == at or at not in step.removed:
            return say("page_node.in_step", number=step.number, summary=step.summary)
        key = "solution.never_grown" if step.method == "early" else "solution.removed"
        return say(key, number=step.number, node=step.node)

    def why_a_leaf(self, node: Node) -> str:
        """For a leaf of the tree at any stage of pruning."""
        reason = ""
        if node.stop is Stop.PRUNED:
            cuts = [
                step for step in self.steps_about(node.origin) if step.outcome == "cut" and step.node == node.origin
            ]
            reason = say("page_node.was_a_leaf")
            if cuts:
                key = "page_node.stopped" if cuts[0].method == "early" else "page_node.cut"
                reason = say(key, number=cuts[0].number)
        return decisions.why_a_leaf(self.trace, node, reason)


def raised_by(step: Step) -> list[Node]:
    """The nodes that the step moves up, with the rows that they then hold."""
    return step.decision.raised.subtree() if step.outcome == "raised" and step.decision.raised else []
