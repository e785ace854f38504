"""Pre-pruning and reduced-error pruning: how the whole tree does on the validation rows, before and after."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..._support.arrays import Array
from ..._support.language import say
from ...export.phrases import class_titles, mean_text
from ...pruning.draft import Decision
from ...training import Validation
from ...tree import Node
from ..document import Block, Equation, Tabular, by_columns, paragraph
from ..figures import any_size, fraction, precise, with_more, without_dust
from ..row_lists import MOST_ROWS, target_texts, validation_labels
from ..trace import Trace
from .step import Step


@dataclass(eq=False)
class ReducedError(Step):
    """The change in question is to cut the subtree."""

    wrong_elsewhere: float = 0.0  # the loss on the validation rows that do not reach this node

    @classmethod
    def for_decisions(cls, trace: Trace, decisions: list[Decision]) -> Sequence[Step]:
        steps = [cls(trace, decision) for decision in decisions]
        wrong = _loss(trace, [trace.grown.root] if cls.is_while_growing else trace.grown.root.leaves())
        for step in steps:
            pruning = step.decision.pruning
            wrong_here_before = pruning.as_leaf if cls.is_while_growing else pruning.as_subtree
            step.wrong_elsewhere = without_dust(wrong - wrong_here_before, wrong)
            wrong = step.wrong_elsewhere + (pruning.as_leaf if step.outcome == "cut" else pruning.as_subtree)
        return steps

    def introduction(self) -> list[Block]:
        is_shared = self.trace.table.has_missing and not self.trace.settings.learns_missing
        routing = say("validating.routing") if is_shared else ""
        return [paragraph(say(f"validating_rule.{self.method}"), self._tie_rule(), routing)]

    def _tie_rule(self) -> str:
        return say("validating.keep_ties" if self.trace.model.keep_ties else "validating.tie")

    def _sides(self) -> list[tuple[str, float, list[Node]]]:
        """Before and after the change: its name, the loss on this node's rows, and the leaves that they reach."""
        node = self.decision.subtree
        pruning = self.decision.pruning
        as_leaf = say("validating.as_leaf"), pruning.as_leaf, [node]
        if self.is_while_growing:
            return [as_leaf, (say("validating.with_split"), pruning.as_subtree, list(node.branches))]
        return [(say("validating.with_subtree"), pruning.as_subtree, node.leaves()), as_leaf]

    def _figures(self) -> str:
        before, after = (_score(self.trace, self.wrong_elsewhere + wrong) for _, wrong, _ in self._sides())
        figures = {"measure": _measure(self.trace), "node": self.node, "before": before, "after": after}
        tie = self._tie_rule() if before == after else ""
        return paragraph(say(f"validating_figures.{self.method}", **figures), tie)

    def key_figures(self) -> dict[str, str]:
        return {side: _score(self.trace, self.wrong_elsewhere + wrong) for side, wrong, _ in self._sides()}

    def working(self) -> list[Block]:
        validation = self.trace.validation
        assert validation is not None
        below = [other.number for other in self.trace.grown.nodes[self.node].subtree()]
        rows = (np.isin(validation.leaves, below) & (validation.weights > 0)).nonzero()[0]
        if not len(rows):
            return [say("validating.none_here", node=self.node)]
        blocks: list[Block] = [say("validating.here", n=f"{len(rows):,}", node=self.node)]
        if self.trace.lists_rows:
            blocks.append(self._row_table(validation, rows))
        if self.node:  # at the root, there is no rest of the tree
            blocks.append(say("validating.sums_numbers" if self.trace.is_regression else "validating.sums"))
        total = float(validation.weights.sum())
        here = float(validation.weights[rows].sum())
        elsewhere = without_dust(total - here - self.wrong_elsewhere, total)
        for side, wrong, _ in self._sides():
            if self.trace.is_regression:
                whole = _score(self.trace, wrong + self.wrong_elsewhere)
                steps = f"({any_size(wrong)} + {any_size(self.wrong_elsewhere)}) / {precise(total)} = {whole}"
            else:
                right = without_dust(here - wrong, total)
                steps = f"{fraction(right + elsewhere, total)} = {(right + elsewhere) / total:.4f}"
                if self.node:
                    steps = f"({precise(right)} + {precise(elsewhere)}) / {precise(total)} = {steps}"
            blocks.append(Equation(say("validating.accuracy_when", measure=_measure(self.trace), side=side), steps))
        return blocks

    def _row_table(self, validation: Validation, rows: Array) -> Tabular:
        shown = rows[:MOST_ROWS]
        names = class_titles(self.trace.grown)
        columns = [
            [say("working.row"), *validation_labels(self.trace, shown)],
            [say("validating.truth"), *target_texts(self.trace, validation.y[shown], names)],
        ]
        if (validation.weights[rows] != 1).any():  # rows that were held out keep their weights
            columns.append([say("working.weight"), *map(precise, validation.weights[shown].tolist())])
        for side, _, leaves in self._sides():
            by_origin = {leaf.origin: leaf for leaf in leaves}
            cells = [side]
            for end, truth in zip(validation.leaves[shown].tolist(), validation.y[shown].tolist()):
                leaf = next(by_origin[node.number] for node in self.trace.path(end) if node.number in by_origin)
                if self.trace.is_regression:
                    cells.append(mean_text(leaf.mean, self.trace.grown))
                else:
                    verdict = "validating.right" if leaf.label == truth else "validating.wrong"
                    cells.append(say(verdict, label=names[leaf.label]))
            columns.append(cells)
        return with_more(by_columns(columns).cells, len(rows))


class Early(ReducedError):
    """The change in question is to split a leaf."""

    is_while_growing = True

    def _verdict(self) -> str:
        if self.outcome == "cut":
            return say("validating.not_split", node=self.node)
        return super()._verdict() if self.decision.protected else say("validating.split", node=self.node)


def validation_scores(trace: Trace) -> str:
    """The whole tree's score before and after pruning, if it was pruned by validation rows."""
    if trace.validation is None:
        return ""
    before, after = (_score(trace, _loss(trace, tree.root.leaves())) for tree in (trace.grown, trace.final))
    return say("validating.outcome", measure=_measure(trace), before=before, after=after)


def _loss(trace: Trace, leaves: list[Node]) -> float:
    assert trace.validation is not None
    errors = trace.validation.errors(trace.grown)
    return sum(errors[leaf.origin] for leaf in leaves)


def _score(trace: Trace, loss: float) -> str:
    assert trace.validation is not None
    total = float(trace.validation.weights.sum())
    return any_size(loss / total) if trace.is_regression else fraction(without_dust(total - loss, total), total)


def _measure(trace: Trace) -> str:
    return say("validating.squared_error" if trace.is_regression else "validating.accuracy")
