"""One decision of pruning, in words. Each method of pruning has a subclass in the modules beside this one."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import ClassVar

from ..._support.language import catalogue, say, spoken
from ..._support.text import printable, shortened
from ...pruning.draft import Decision
from ...tree import Node
from ..document import Block, Equation, Tabular, paragraph
from ..figures import LONGEST_NAME, any_size, bits, first_lines, precise
from ..trace import Trace

_FEW = 4  # sums or steps, where not all are listed


@dataclass(eq=False)
class Step:
    """A step that states the two estimates. A subclass for each method adds the arithmetic behind them.

    Its words are made each time they are read, in the language then being spoken.
    """

    is_while_growing: ClassVar[bool] = False  # whether it is told as the tree grows, and not afterwards

    trace: Trace = field(repr=False)
    decision: Decision
    number: int = field(default=0, init=False)  # its place among all the steps, from 1
    undone_by: "Step | None" = field(default=None, init=False, repr=False)  # the later step that removes a kept split

    @classmethod
    def for_decisions(cls, trace: Trace, decisions: list[Decision]) -> Sequence["Step"]:
        """The steps for all that one method decided."""
        return [cls(trace, decision) for decision in decisions]

    @property
    def node(self) -> int:
        """Its number in the grown tree."""
        return self.decision.subtree.origin

    @property
    def method(self) -> str:
        return self.decision.pruning.method

    @property
    def outcome(self) -> str:
        """One of "kept", "cut" to a leaf, and "raised", which puts its heaviest branch in its place."""
        return self.decision.pruning.outcome

    @property
    def raised(self) -> list[Node]:
        """The nodes that the step moves up, with the rows that they then hold."""
        return self.decision.raised.subtree() if self.outcome == "raised" and self.decision.raised else []

    @cached_property
    def removed(self) -> list[int]:
        """The nodes that leave the tree now. A cut node stays, as a leaf; one whose branch is raised goes."""
        if self.outcome == "kept":
            return []
        staying = {node.origin for node in self.raised} if self.raised else {self.node}
        return sorted(node.origin for node in self.decision.subtree.subtree() if node.origin not in staying)

    @property
    def method_name(self) -> str:
        return say(f"method_name.{self.method}") if self.method in catalogue(spoken())["method_name"] else self.method

    @property
    def title(self) -> str:
        return say("step.title", number=self.number, node=self.node, name=self.name)

    @property
    def name(self) -> str:
        """The feature that its node splits on."""
        assert self.decision.subtree.split is not None
        return shortened(printable(self.decision.subtree.split.feature), LONGEST_NAME)

    @property
    def summary(self) -> str:
        """One line: the figures that were compared, and what came of it."""
        undone = say("step.undone", number=self.undone_by.number, node=self.undone_by.node) if self.undone_by else ""
        return paragraph(self._figures(), self._verdict(), undone)

    @property
    def blocks(self) -> list[Block]:
        """The whole arithmetic, ending with the summary."""
        return [*self.working(), self.summary]

    def introduction(self) -> list[Block]:
        """The method's rule, to be said once before its first step."""
        return [say("step.rule")]

    def _figures(self) -> str:
        pruning = self.decision.pruning
        return say("step.figures", node=self.node, as_leaf=bits(pruning.as_leaf), as_subtree=bits(pruning.as_subtree))

    def working(self) -> list[Block]:
        """The arithmetic that leads to the summary."""
        return []

    def in_brief(self) -> list[Block]:
        """The working's first table, or else a table of what its last sums come to."""
        working = self.working()
        if tables := [part for part in working if isinstance(part, Tabular)]:
            return [first_lines(tables[0], 2 * _FEW)]
        results = [[part.name, part.steps.split(" = ")[-1]] for part in working if isinstance(part, Equation)]
        return [Tabular([[say("slide.figure"), say("slide.value")], *results[-_FEW:]])] if results else working

    def key_figures(self) -> dict[str, str]:
        """What decided it, by name, for its line in a table of many steps."""
        pruning = self.decision.pruning
        return {
            say("validating.as_leaf"): any_size(pruning.as_leaf),
            say("validating.with_subtree"): any_size(pruning.as_subtree),
        }

    def _verdict(self) -> str:
        if self.decision.protected:
            return say("step.protected", node=self.node)
        if self.outcome == "cut":
            return say("step.cut", node=self.node)
        if self.raised:
            return say("step.raised", node=self.node, heir=self.raised[0].origin)
        return say("step.kept", node=self.node)

    def _errors(self, amount: float | str) -> str:
        """An amount of error, with its unit."""
        n = amount if isinstance(amount, str) else precise(amount)
        if self.trace.is_regression:
            return say("step.squared_error", n=any_size(float(amount)))
        return say("step.weighted_errors", n=n) if self.trace.is_weighted else say("step.errors", n=n)


def step_table(steps: list[Step]) -> Tabular:
    """A line for each of the first few and the last few of one method's steps."""
    figures = list(steps[0].key_figures())
    cells = [[say("slide.step"), say("at_node.node"), say("choosing.feature"), *figures, say("at_node.next")]]
    for step in dict.fromkeys([*steps[:_FEW], *steps[-_FEW:]]):
        result = say(f"slide_outcome.{step.outcome}")
        cells.append([str(step.number), str(step.node), step.name, *step.key_figures().values(), result])
    if len(steps) > 2 * _FEW:
        cells.insert(_FEW + 1, ["…"] * len(cells[0]))
    return Tabular(cells)
