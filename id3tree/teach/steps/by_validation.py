"""Pre-pruning and reduced-error pruning: the validation rows that are right before and after."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..._support.arrays import Array
from ..._support.language import say
from ..._support.wording import shortened
from ...pruning.draft import Decision
from ...training import Validation
from ...tree import Node
from ..document import Block, Equation, Tabular, paragraph
from ..figures import class_titles, fraction, precise, without_dust
from ..listings import MOST_ROWS
from ..trace import Trace
from . import Step, leaves_of


@dataclass(eq=False)
class ByValidation(Step):
    """Amounts are of the whole tree's validation rows, or of their weight."""

    before: float = 0.0  # right, in the tree as it stands
    after: float = 0.0  # right, if the change in question is made

    @classmethod
    def for_decisions(cls, trace: Trace, decisions: list[Decision]) -> Sequence[Step]:
        steps = [cls(trace, decision) for decision in decisions]
        errors = steps[0].validation.errors(trace.grown)
        right = steps[0].total - sum(errors[leaf.number] for leaf in steps[0]._first_leaves())
        for step in steps:
            wrong_before, wrong_after = step._wrong_here()
            step.before, step.after = right, max(right + wrong_before - wrong_after, 0.0)
            if (step.outcome == "cut") == (step.method == "reduced_error"):
                right = step.after
        return steps

    @property
    def validation(self) -> Validation:
        assert self.trace.validation is not None
        return self.trace.validation

    @property
    def total(self) -> float:
        return float(self.validation.weights.sum())

    def introduction(self) -> list[Block]:
        routing = say("validating.routing") if self.trace.table.has_missing else ""
        return [paragraph(say(f"validating_rule.{self.method}"), routing)]

    def _first_leaves(self) -> list[Node]:
        """The leaves of the tree before any step."""
        return leaves_of(self.trace.grown.root)

    def _leaves(self) -> tuple[list[Node], list[Node]]:
        """The leaves that classify this node's rows, before and after."""
        return leaves_of(self.decision.subtree), [self.decision.subtree]

    def _wrong_here(self) -> tuple[float, float]:
        return self.decision.pruning.as_subtree, self.decision.pruning.as_leaf

    def _figures(self) -> str:
        before, after = fraction(self.before, self.total), fraction(self.after, self.total)
        figures = say(
            f"validating_figures.{self.method}",
            measure=_measure(self.trace),
            node=self.node,
            before=before,
            after=after,
        )
        return paragraph(figures, say("validating.tie") if before == after and self.outcome == "cut" else "")

    def _working(self) -> list[Block]:
        rows, names = self._rows_reaching(self.decision.subtree), class_titles(self.trace.grown)
        if not len(rows):
            return [say("validating.none_here", node=self.node)]
        blocks: list[Block] = [say("validating.here", n=f"{len(rows):,}", node=self.node)]
        if self.trace.lists_rows:
            blocks += self._row_table(rows, [shortened(name, 40) for name in names])
        here, (wrong_before, wrong_after) = float(self.validation.weights[rows].sum()), self._wrong_here()
        elsewhere = without_dust(self.before - (here - wrong_before), self.total)
        if self.node:  # at the root, there is no rest of the tree
            blocks.append(say("validating.sums"))
        for name, wrong, right in zip(self._sides(), (wrong_before, wrong_after), (self.before, self.after)):
            sums = f"({precise(without_dust(here - wrong, self.total))} + {precise(elsewhere)}) / {precise(self.total)}"
            steps = f"{fraction(right, self.total)} = {right / self.total:.4f}"
            steps = f"{sums} = {steps}" if self.node else steps
            blocks.append(Equation(say("validating.accuracy_when", measure=_measure(self.trace), side=name), steps))
        return blocks

    def _sides(self) -> tuple[str, str]:
        return say("validating.with_subtree"), say("validating.as_leaf")

    def _rows_reaching(self, node: Node) -> Array:
        below = [other.number for other in self.trace.grown.nodes[node.origin].subtree()]
        return (np.isin(self.validation.leaves, below) & (self.validation.weights > 0)).nonzero()[0]

    def _row_table(self, rows: Array, names: list[str]) -> list[Block]:
        shown, truth = rows[:MOST_ROWS], self.validation.y
        columns = [
            [say("working.row"), *self.trace.numbers.of_validation(shown)],
            [say("validating.class"), *(names[y] if y >= 0 else say("validating.new_class") for y in truth[shown])],
        ]
        if _is_weighted(self.trace):
            columns.append([say("working.weight"), *map(precise, self.validation.weights[shown].tolist())])
        for side, leaves in zip(self._sides(), self._leaves()):
            label_of, cells = {leaf.origin: leaf.label for leaf in leaves}, [side]
            for row in shown.tolist():
                at = self.validation.leaves.item(row)
                while at not in label_of:
                    at = self.trace.grown.parents[at].number
                key = "validating.right" if label_of[at] == truth[row] else "validating.wrong"
                cells.append(say(key, label=names[label_of[at]]))
            columns.append(cells)
        table = Tabular([list(row) for row in zip(*columns)])
        return [table, say("working.first_rows", n=len(shown))] if len(shown) < len(rows) else [table]


class ReducedError(ByValidation):
    """The change in question is to cut the subtree."""


class Early(ByValidation):
    """The change in question is to split a leaf."""

    is_while_growing = True

    def _first_leaves(self) -> list[Node]:
        return [self.trace.grown.root]

    def _leaves(self) -> tuple[list[Node], list[Node]]:
        return [self.decision.subtree], list(self.decision.subtree.branches)

    def _wrong_here(self) -> tuple[float, float]:
        return self.decision.pruning.as_leaf, self.decision.pruning.as_subtree

    def _sides(self) -> tuple[str, str]:
        return say("validating.as_leaf"), say("validating.with_split")

    def _verdict(self) -> str:
        if self.outcome == "cut":
            return say("validating.not_split", node=self.node, label=self._label(self.decision.subtree))
        return super()._verdict() if self.decision.protected else say("validating.split", node=self.node)


def validation_scores(trace: Trace) -> str:
    """The whole tree's accuracy before and after pruning, if it was pruned by validation rows."""
    if (validation := trace.validation) is None:
        return ""
    errors, total = validation.errors(trace.grown), float(validation.weights.sum())
    before, after = (
        fraction(without_dust(total - sum(errors[leaf.origin] for leaf in leaves_of(tree.root)), total), total)
        for tree in (trace.grown, trace.final)
    )
    return say("validating.outcome", measure=_measure(trace), before=before, after=after)


def _is_weighted(trace: Trace) -> bool:
    """The user's own validation rows each count as one. Those held out keep their weights."""
    return trace.is_weighted and trace.training.held_out is not None


def _measure(trace: Trace) -> str:
    return say("validating.weighted_accuracy" if _is_weighted(trace) else "validating.accuracy")
