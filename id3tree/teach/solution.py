"""The worked solution: every node's arithmetic, in the order that the tree grew, and then each step of pruning."""

from numbers import Integral
from typing import Any

from .._support.language import say, speaking
from .._support.text import printable
from ..estimator import TreeLearner
from ..export.phrases import class_titles
from ..export.text import to_text
from ..pruning_methods import METHODS
from ..tree import Stop
from . import at_node
from .document import Block, Document, Heading, Listing, paragraph
from .overview import introduction, leaning, outcome
from .row_lists import MOST_ROWS, row_table, rows_here, validation_rows
from .steps.rules import rule_steps
from .timeline import Timeline
from .trace import Trace

_MOST_CANDIDATES = 150
_MOST_THRESHOLDS = 10


def worked_solution(
    X: Any,
    y: Any,
    model: TreeLearner | None = None,
    *,
    sample_weight: Any = None,
    group_by: Any = None,
    validation: Any = None,
    node: int | None = None,
    levels: int | None = None,
    rows: bool = True,
    prune_rules: bool = False,
    lang: str | None = None,
) -> Document:
    """Work out the tree that `model` (by default ID3, or CART for numbers) grows on a table, and its pruning.

    An unfitted model gives only settings. A fitted one needs the table, `sample_weight`, `group_by` and `validation`
    of its `fit`.
    Give one `node`, the root being 0, to see it alone with every threshold tried; or the number of `levels`.
    By default, there are as many levels as stay readable. With `rows=False`, no row is listed. `lang` is "en" or "zh".
    With `prune_rules=True`, it goes on to work out rule post-pruning.
    """
    with speaking(lang):
        trace = Trace(
            X, y, model, sample_weight, validation, group_by=group_by, lists_rows=rows, prune_rules=prune_rules
        )
        return solution_of(trace, node, levels)


def solution_of(trace: Trace, node: int | None = None, levels: int | None = None) -> Document:
    """The same, from a trace that has been made already, in the language being spoken."""
    tree = trace.grown
    timeline = Timeline(trace)
    blocks: list[Block] = [Heading(1, say("solution.title", target=printable(tree.target_name))), introduction(trace)]
    if node is not None:
        if levels is not None:
            raise ValueError("ask for one node or for some levels, not both")
        if not (isinstance(node, Integral) and 0 <= node < len(tree.nodes)):
            raise ValueError(f"there is no node {node!r}: this tree's nodes are 0 to {len(tree.nodes) - 1}")
        blocks += _events(trace, timeline, range(node, node + 1), alone=True)
        if node in timeline.never_grown:
            blocks += [*_node(trace, node, alone=True), timeline.fate(node)]
        return Document(blocks)

    if trace.lists_rows and len(trace.training.rows) <= MOST_ROWS:
        blocks.append(row_table(trace, trace.training.rows))
    shown = trace.first_nodes(levels, _MOST_CANDIDATES)
    is_shared = trace.table.has_missing and trace.final.root.split and not trace.settings.learns_missing
    blocks += _events(trace, timeline, shown, alone=False)
    predicting = say("solution.predicting") if is_shared else ""
    blocks += [Heading(2, say("solution.tree")), paragraph(*outcome(trace), predicting)]
    depth = None
    left_out = sum(at not in shown for at in timeline.nodes)
    if left_out:
        depth = tree.nodes[shown[-1]].depth + 1
        grown = tree.nodes[timeline.nodes[-1]].depth + 1
        blocks.append(say("solution.cut_short", shown=depth, levels=grown, n=f"{left_out:,}"))
    blocks.append(Listing(to_text(trace.final, depth)))
    if working := leaning(trace):
        blocks += [Heading(3, say("leaning.title")), *working]
    for number, (title, working) in enumerate(rule_steps(trace)):
        blocks += [Heading(3 if number else 2, title), *working]
    return Document(blocks)


def _events(trace: Trace, timeline: Timeline, nodes: range, alone: bool) -> list[Block]:
    """The working of the events at some nodes. Steps of pruning at other nodes are only counted."""
    blocks: list[Block] = []
    for kind, at, step in timeline.events:
        if step and kind == "method":
            hidden = [other.node not in nodes for other in timeline.steps if other.method == step.method]
            if step.is_while_growing or not (alone and all(hidden)):
                blocks += [Heading(2, step.method_name), *step.introduction()]
                if METHODS[step.method].needs_validation:
                    blocks += validation_rows(trace)
            if any(hidden) and not alone and not step.is_while_growing:
                blocks.append(say("solution.deeper_steps", n=f"{sum(hidden):,}"))
        elif step and at in nodes:
            title = say("solution.early_test", node=at) if step.is_while_growing else step.title
            blocks += [Heading(3, title), *step.blocks]
        elif at in nodes:
            is_in_parents_table = at > 0 and trace.grown.nodes[at].stop is Stop.PURE
            if alone or not is_in_parents_table:
                blocks += [*_node(trace, at, alone), timeline.fate(at)]
    return [block for block in blocks if block]


def _node(trace: Trace, at: int, alone: bool) -> list[Block]:
    """A node that is shown `alone` has every feature and every threshold."""
    node = trace.grown.nodes[at]
    listed = rows_here(trace, at) if trace.lists_rows and at and node.rows else ""
    trials, skipped = trace.trials(at, None if alone else _MOST_CANDIDATES)
    blocks: list[Block] = [
        Heading(2, say("solution.node", node=at, path=at_node.path_to(trace.grown, at))),
        paragraph(at_node.contents(node, class_titles(trace.grown)), listed),
        *at_node.node_impurity(trace, at),
        *at_node.not_candidates(skipped),
    ]
    if len(trials) < len(node.candidates):
        blocks.append(say("solution.best_features", n=f"{len(node.candidates):,}", shown=len(trials)))
    for trial in trials:
        blocks.append(Heading(3, printable(trial.feature.name)))
        blocks += at_node.alternatives(trace, at, trial, None if alone else _MOST_THRESHOLDS)
        blocks += [at_node.count_table(trace, at, trial), *at_node.scoring(trace, at, trial)]
    made = trace.trial_made(at, trials) if node.split else None
    if made and made not in trials:  # the user chose a threshold that the search did not pick
        blocks.append(Heading(3, say("solution.chosen", name=at_node.split_name(made))))
        if trace.settings.choice_penalty:
            blocks.append(say("solution.no_penalty"))
        blocks += [at_node.count_table(trace, at, made), *at_node.scoring(trace, at, made)]
    if trials:
        blocks += [Heading(3, say("solution.choice", node=at)), at_node.scoreboard(trace, at, trials)]
    if node.split is None:
        return [*blocks, at_node.why_a_leaf(trace, node)]
    return [*blocks, *at_node.choice(trace, at, trials), at_node.branch_table(trace, at)]
