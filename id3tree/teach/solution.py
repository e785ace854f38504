"""The worked solution: every node's arithmetic, in the order that the tree grew, and then each step of pruning."""

from itertools import groupby
from numbers import Integral
from typing import Any

import numpy as np

from .._support.language import say, speaking
from .._support.wording import amount, counted, printable
from ..classifiers import CLASSIFIERS
from ..estimator import TreeClassifier
from ..export.text import to_text
from ..growth.settings import Branching
from ..search.trials import Trial
from ..strategies.look_ahead import SPLITS_TRIED
from ..tree import Node, Tree
from . import arithmetic, decisions
from .arithmetic import alternatives
from .document import Block, Document, Heading, Listing, paragraph
from .figures import class_counts, class_titles, feature_list, precise
from .listings import MOST_ROWS, row_table, rows_here, validation_rows
from .steps.by_validation import validation_scores
from .timeline import Step, never_grown, pruning_steps
from .trace import Trace

_MOST_CANDIDATES = 150
_MOST_THRESHOLDS = 10


def worked_solution(
    X: Any,
    y: Any,
    model: TreeClassifier | None = None,
    *,
    sample_weight: Any = None,
    validation: tuple[Any, Any] | None = None,
    node: int | None = None,
    levels: int | None = None,
    rows: bool = True,
    lang: str | None = None,
) -> Document:
    """Work out the tree that `model` (by default ID3) grows on a table, and its pruning.

    An unfitted model gives only settings. A fitted one needs the table, `sample_weight` and `validation` of its `fit`.
    Give one `node`, the root being 0, to see it alone with every threshold tried; or the number of `levels`.
    By default, there are as many levels as stay readable. With `rows=False`, no row is listed. `lang` is "en" or "zh".
    """
    with speaking(lang):
        return solution_of(Trace(X, y, model, sample_weight, validation, lists_rows=rows), node, levels)


def solution_of(trace: Trace, node: int | None = None, levels: int | None = None) -> Document:
    """The same, for one who has the growth already."""
    tree, working = trace.grown, _Working(trace)
    blocks: list[Block] = [Heading(1, say("solution.title", target=printable(tree.target_name))), introduction(trace)]
    if node is not None:
        if levels is not None:
            raise ValueError("ask for one node or for some levels, not both")
        if not (isinstance(node, Integral) and 0 <= node < len(tree.nodes)):
            raise ValueError(f"there is no node {node!r}: this tree's nodes are 0 to {len(tree.nodes) - 1}")
        blocks += [*working.before_growing(), *working.node(node, alone=True)]
        return Document(blocks + working.after_growing(range(node, node + 1), alone=True))

    if trace.lists_rows and len(trace.training.rows) <= MOST_ROWS:
        blocks.append(row_table(trace, trace.training.rows))
    blocks += working.before_growing()
    shown = trace.first_nodes(levels, _MOST_CANDIDATES)
    reached = [at for at in range(len(tree.nodes)) if at not in working.never_grown]
    for at in reached:
        blocks += working.node(at) if at in shown else []
    predicting = say("solution.predicting") if trace.table.has_missing and trace.final.root.split else ""
    blocks += [*working.after_growing(shown), Heading(2, say("solution.tree")), paragraph(*outcome(trace), predicting)]
    depth = None
    if reached[-1] not in shown:
        depth, left_out = tree.nodes[shown[-1]].depth + 1, sum(at not in shown for at in reached)
        grown = tree.nodes[reached[-1]].depth + 1
        blocks.append(say("solution.cut_short", shown=depth, levels=grown, n=f"{left_out:,}"))
    return Document([*blocks, _listing(trace.final, depth)])


class _Working:
    """Pre-pruning is told at each node as the tree grows. Every other method is told afterwards."""

    def __init__(self, trace: Trace) -> None:
        self.trace, self.steps = trace, pruning_steps(trace)
        self.early = {step.node: step for step in self.steps if step.method == "early"}
        self.never_grown = never_grown(self.steps)
        self.ended_by: dict[int, Step] = {}  # for each split that goes, the first step that cuts or removes it
        for step in reversed(self.steps):
            if step.outcome != "kept":
                self.ended_by |= dict.fromkeys([step.node, *step.removed], step)

    def before_growing(self) -> list[Block]:
        first = next(iter(self.early.values()), None)
        if first is None:
            return []
        return [Heading(2, first.method_name), *first.introduction(), *validation_rows(self.trace)]

    def node(self, at: int, alone: bool = False) -> list[Block]:
        """A node that is shown `alone` has every feature and every threshold."""
        trace, node = self.trace, self.trace.grown.nodes[at]
        listed = rows_here(trace, at) if trace.lists_rows and at and node.rows else ""
        blocks: list[Block] = [
            Heading(2, say("solution.node", node=at, path=decisions.path_to(trace.grown, at))),
            paragraph(decisions.contents(node, class_titles(trace.grown)), listed),
            *arithmetic.node_impurity(trace, at),
        ]
        trials, skipped = trace.trials(at)
        blocks += decisions.not_candidates(skipped)
        worked, most_thresholds = (trials, None) if alone else (_highest_gains(trials, node), _MOST_THRESHOLDS)
        if len(worked) < len(trials):
            blocks.append(say("solution.best_features", n=f"{len(trials):,}", shown=len(worked)))
        for trial in worked:
            blocks += [Heading(3, printable(trial.feature.name)), *alternatives(trace, at, trial, most_thresholds)]
            blocks += [arithmetic.count_table(trace, trial), *arithmetic.scoring(trace, at, trial)]
        if node.split and (made := trace.trial_made(at, trials)) not in trials:
            blocks.append(Heading(3, say("solution.chosen", name=decisions.split_name(made))))
            blocks += [say("solution.no_penalty")] * bool(trace.settings.choice_penalty)
            blocks += [arithmetic.count_table(trace, made), *arithmetic.scoring(trace, at, made)]
        if trials:
            blocks += [Heading(3, say("solution.choice", node=at)), decisions.scoreboard(trace, worked)]
        if node.split is None:
            blocks.append(decisions.why_a_leaf(trace, trace.grown.nodes[at]))
        else:
            blocks += [*decisions.choice(trace, at, trials), decisions.branch_table(trace, at)]
        return blocks + self._fate(at)

    def _fate(self, at: int) -> list[Block]:
        end = self.ended_by.get(at)
        if step := self.early.get(at):
            return [Heading(3, say("solution.early_test", node=at)), *step.blocks]
        if end and at in self.never_grown:
            return [say("solution.never_grown", node=end.node)]
        if end and self.trace.grown.nodes[at].split:
            return [say("solution.removed", number=end.number, node=end.node)]
        return []

    def after_growing(self, nodes: range, alone: bool = False) -> list[Block]:
        """The steps that concern these nodes. Those of other nodes keep their numbers, and are counted."""
        blocks: list[Block] = []
        for method, group in groupby(self.steps, lambda step: step.method):
            steps = list(group)
            shown = [step for step in steps if step.node in nodes]
            if method == "early" or (alone and not shown):
                continue
            blocks += [Heading(2, steps[0].method_name), *steps[0].introduction()]
            blocks += validation_rows(self.trace) if method == "reduced_error" else []
            if len(shown) < len(steps) and not alone:
                blocks.append(say("solution.deeper_steps", n=f"{len(steps) - len(shown):,}"))
            for step in shown:
                blocks += [Heading(3, step.title), *step.blocks]
        return blocks


def _highest_gains(trials: list[Trial], node: Node) -> list[Trial]:
    """In column order, and always with the feature that the node splits on."""
    ranked = sorted(trials, key=lambda trial: -trial.candidate.gain if trial.candidate else 0)
    columns = {trial.column for trial in ranked[:_MOST_CANDIDATES]} | {node.split and node.split.column}
    return [trial for trial in trials if trial.column in columns]


def _listing(tree: Tree, depth: int | None) -> Listing:
    """The tree as text, with each split's class counts. `to_text` has a line for each node but a root that splits."""
    lines, names = to_text(tree, depth).split("\n"), class_titles(tree)
    nodes = [node for node, _, _ in tree.walk(depth)][-len(lines) :]
    for at, node in enumerate(nodes):
        if node.split and node.depth != depth and node.class_rows is not None:
            lines[at] += f"  [{class_counts(names, node.class_rows, amount)}]"
    return Listing("\n".join(lines))


# The rules by which a tree was grown, in a paragraph. A rule that cannot matter on the table is left out.


def introduction(trace: Trace) -> str:
    return paragraph(*_choosing(trace), *_splitting(trace), *_counting(trace), say("introduction.rounding"))


def _choosing(trace: Trace) -> list[str]:
    settings, model = trace.settings, trace.model
    kind = next((name for name, kind in CLASSIFIERS.items() if isinstance(model, kind)), "id3")
    criterion = "tempered" if settings.by_ratio and settings.ratio_offset else settings.criterion
    sentences = [
        say(
            f"criterion_rule.{criterion}", algorithm=say(f"algorithm_name.{kind}"), offset=f"{settings.ratio_offset:g}"
        ),
        say(f"symbol_meaning.{settings.impurity.name}"),
    ]
    if settings.choice_penalty and (trace.table.numeric.any() or settings.branching is not Branching.EACH_VALUE):
        sentences.append(say("introduction.penalty"))
    if trace.looks_ahead:
        sentences.append(say("introduction.look_ahead", levels=len(SPLITS_TRIED)))
    if model.splits:
        sentences.append(say("introduction.chosen"))
    if model.prefer is not None:
        sentences.append(say("introduction.prefer", label=class_titles(trace.grown)[settings.preferred_class]))
    return sentences


def _splitting(trace: Trace) -> list[str]:
    settings, features = trace.settings, trace.table.features
    used, sentences = [features[at] for at in trace.columns], []
    if any(feature.categories and not feature.ordered for feature in used):
        sentences.append(say(f"branching_rule.{settings.branching.name.lower()}"))
    if has_thresholds := any(feature.categories is None or feature.ordered for feature in used):
        sentences.append(say("introduction.thresholds"))
    if settings.min_branch:
        key = "introduction.min_branch_weight" if trace.is_weighted else "introduction.min_branch"
        sentences.append(say(key, n=precise(settings.min_branch)))
    if settings.side_share and has_thresholds and settings.side_share * trace.grown.root.weight > settings.min_branch:
        sentences.append(
            say("introduction.sides", share=f"{100 * settings.side_share:.3g}%", cap=f"{settings.side_cap:g}")
        )
    if settings.min_samples_leaf > 1:
        sentences.append(say("introduction.min_leaf", n=settings.min_samples_leaf))
    if any(None in feature.code_of for feature in used):
        sentences.append(say("introduction.missing_category"))
    searched = set(trace.columns)
    if idle := [f.name for at, f in enumerate(features) if at not in searched and not f.identifier]:
        sentences.append(say("introduction.idle", names=feature_list(idle, "or")))
    return sentences


def _counting(trace: Trace) -> list[str]:
    given, training, sentences = trace.table.weights, trace.training, []
    if trace.is_weighted:
        sentences.append(say("introduction.weighted"))
        if trace.model.class_weight is not None and training.costs is None:
            sentences.append(say("introduction.class_weights"))
        assert given is not None and training.weights is not None
        if training.costs is None and not np.allclose(given[training.rows], training.weights, 1e-9, 0):
            sentences.append(say("introduction.rescaled"))
    if training.held_out:
        sentences.append(say("introduction.held_out"))
    return sentences


# What is said of the finished tree, at the end of a worked solution and on the last slide.


def size(tree: Tree) -> str:
    return say("solution.size", leaves=counted(tree.n_leaves, "leaf"), depth=tree.depth)


def outcome(trace: Trace) -> list[str]:
    """Its size and validation accuracy, and then whatever prediction does that training did not."""
    final = trace.final
    sentences = [_sizes(trace), validation_scores(trace)]
    if final.costs is not None:
        sentences.append(say("solution.costs", costs=class_counts(class_titles(final), final.costs)))
    if final.shrinkage and final.root.split:
        sentences.append(say("solution.shrinkage", rows=precise(round(final.shrinkage, 2))))
    return sentences


def _sizes(trace: Trace) -> str:
    sizes = {"before": size(trace.grown), "after": size(trace.final)}
    if len(trace.final.nodes) == len(trace.grown.nodes):
        return say("solution.whole", **sizes)
    return say("solution.cut_to_limit" if trace.stopped_for_leaves else "solution.pruned", **sizes)
