"""What pruning does to each node, for a reader who has selected that node."""

from collections import defaultdict

from ..._support.language import say
from ...tree import Node, Stop
from .. import at_node
from ..steps.step import Step
from ..timeline import Timeline
from ..trace import Trace


class Fates(Timeline):
    """The timeline, looked up by node."""

    def __init__(self, trace: Trace) -> None:
        super().__init__(trace)
        self.trace = trace
        self._about: dict[int, list[Step]] = defaultdict(list)  # those that decide a node, or give it other rows
        for step in self.steps:
            for at in (step.node, *(node.origin for node in step.raised)):
                self._about[at].append(step)

    def notes(self, at: int) -> list[tuple[Step, str]]:
        """Each step that concerns a node, and what it means for the node. The last may be the one that removes it."""
        steps = self._about[at]
        end = self.ended_by.get(at)
        notes = [(step, say("page_node.in_step", number=step.number, summary=step.summary)) for step in steps]
        if end and self.fate(at) and not any(end in (step, step.undone_by) for step in steps):
            notes.append((end, self.fate(at)))
        return notes

    def why_a_leaf(self, node: Node) -> str:
        """For a leaf of the tree at any stage of pruning."""
        reason = ""
        end = self.ended_by.get(node.origin)
        if node.stop is Stop.PRUNED and end:
            reason = say("page_node.stopped" if end.is_while_growing else "page_node.cut", number=end.number)
        elif node.stop is Stop.CHANCE and end:
            reason = say("page_node.chance", number=end.number)
        return at_node.why_a_leaf(self.trace, node, reason)
