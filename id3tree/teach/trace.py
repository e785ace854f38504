"""The trace of a fit keeps what `fit` throws away: each node's rows and trials, and each decision of pruning."""

import re
from copy import copy
from dataclasses import replace
from functools import cached_property
from itertools import accumulate
from math import isclose
from numbers import Integral
from typing import Any, cast

import numpy as np

from .._support.arrays import Array
from .._support.language import say
from ..estimator import TreeLearner
from ..export.standings import ranked
from ..growth.partition import rows_at_nodes
from ..growth.rows import Rows
from ..information import ENTROPY, SQUARED_ERROR
from ..inputs.features import Feature
from ..inputs.target import as_from_a_file, is_measurement
from ..learners import CARTRegressor, ID3Classifier
from ..pruning.draft import Decision
from ..rule_pruning import prune
from ..search.counting.blocks import usable_columns
from ..search.trials import SkipReason, Trial, trials, with_split
from ..training import Validation
from ..tree import Candidate, CategorySplit, Node, Split, Tree
from .figures import any_size, bits, check_has_formula


class Trace:
    """Making one costs one fit. All the working is found only when it is asked for.

    An unfitted `model` gives only settings. A fitted one must grow again exactly, or an error says what to pass.
    With no model it is ID3, or CART for a target of numbers, with reduced-error pruning if there are `validation` rows.
    With `lists_rows=False`, the working names no row, and no category of a column that the tree does not test.
    With `prune_rules=True`, the tree is then made into pruned `rules`, which any `validation` rows judge.

    `self.model` is a fitted copy, and `final` is its tree. Nodes are numbered as in `grown`, the tree before pruning.
    """

    def __init__(
        self,
        X: Any,
        y: Any,
        model: TreeLearner | None,
        sample_weight: Any = None,
        validation: Any = None,
        *,
        group_by: Any = None,
        lists_rows: bool = True,
        prune_rules: bool = False,
    ) -> None:
        if model is None:
            model = _textbook_learner(y)(pruning=None if validation is None or prune_rules else "reduced_error")
        if not isinstance(model, TreeLearner):
            raise TypeError(f"model must be one of id3tree's learners, not {type(model).__name__}")
        if "tree_" in vars(model) and model.tree_.is_imported:
            raise ValueError("scikit-learn grew this tree and kept no working: pass a learner such as CARTClassifier()")
        self.model = model.unfitted_copy()
        self.lists_rows = lists_rows
        for_tree = None if prune_rules and not model.needs_validation else validation
        self.training = training = self.model.prepare(X, y, sample_weight, for_tree, group_by)
        self.table = training.table
        self.settings = training.settings
        self.is_regression = not len(self.table.classes)
        self.impurity_name = SQUARED_ERROR if self.is_regression else self.settings.impurity.name
        check_has_formula(self.settings.impurity.name)
        (self.grown,) = self.model.grow([training])
        self.final = self.model.prune(self.grown, training)
        self.model.adopt(self.final, training)
        if "tree_" in vars(model):
            own = model.tree_
            again = self.final
            grew_alike = own.grown is None or _are_same(own.grown, again.grown or again)
            if not (_are_same(own, again) and grew_alike):
                raise ValueError(
                    "the working would be of another tree than this fitted model's: pass the table, sample_weight= and "
                    "validation= that fit was given, with any group_by=, and fit again if its settings have changed"
                )
        self.columns = usable_columns(self.table, self.settings)  # those that the search looks at
        self._rows = {self.grown.root: training.root_rows()}
        self.final_leaves = {node.origin: node for node in self.final.nodes if not node.split}
        self.rules = None
        if prune_rules:
            self.rules = prune.prune_rules(cast(Any, self.model), X, y, validation, sample_weight=sample_weight)
        if not lists_rows:
            self._hide_untested_categories()

    def _hide_untested_categories(self) -> None:
        """They may be people's names. Each is called by its number, so that the arithmetic can still be shown."""
        features = self.table.features
        tested = self.final.tested_columns()
        hidden = {at for at in self.columns if features[at].categories and at not in tested}
        nodes = list(self.grown.nodes)
        if hidden & self.grown.tested_columns():  # pruning and validation must read the real categories first
            _ = self.validation  # reading it caches it
            for decision in self.decisions:
                nodes += decision.subtree.subtree()
                if decision.raised:
                    nodes += decision.raised.subtree()
        for at in hidden:
            values = enumerate(features[at].categories or (), 1)
            names = tuple(None if value is None else say("working.hidden", n=number) for number, value in values)
            features[at] = replace(features[at], categories=names)
        for node in nodes:
            split = node.split
            if isinstance(split, CategorySplit) and split.column in hidden:
                node.split = replace(split, categories=features[split.column].categories or ())

    @cached_property
    def decisions(self) -> list[Decision]:
        """Pruning's log. Keeping one is slow, so the tree is pruned once more when it is wanted."""
        log: list[Decision] = []
        self.model.prune(self.grown, self.training, log)
        return log

    @cached_property
    def validation(self) -> Validation | None:
        """The rows that pruning went by, if it went by any: the user's own, or else those held out."""
        return self.training.validation_on(self.grown) if self.model.needs_validation else None

    @cached_property
    def is_weighted(self) -> bool:
        return self.training.weights is not None and not np.allclose(self.training.weights, 1, rtol=1e-9, atol=0)

    @cached_property
    def label_column(self) -> int | None:
        """A column that numbers the rows, as a book does. Names and account numbers are not for printing."""
        most_digits = max(3, len(str(len(self.table.y))) + 1)
        label = re.compile(rf"[^\W\d_]{{0,3}}[ #-]?\d{{1,{most_digits}}}(\.0)?")  # such as 7, D7 or x12
        for at, (feature, values) in enumerate(zip(self.table.features, self.table.values)):
            if feature.identifier and len(values) == len(self.table.y) and all(label.fullmatch(str(v)) for v in values):
                return at
        return None

    def term(self, name: str, /, **values: object) -> str:
        """One of the words or symbols that go with the tree's impurity, such as its "name" or its "gain"."""
        return say(f"impurity_{self.impurity_name}.{name}", **values)

    def figure(self, value: float) -> str:
        """An impurity or a gain, as the working writes it."""
        return any_size(value) if self.is_regression else bits(value)

    def first_nodes(self, levels: int | None, budget: int) -> range:
        """The nodes of the first levels: by default, of as many as hold about `budget` candidates."""
        if levels is not None and not (isinstance(levels, Integral) and levels >= 1):
            raise ValueError(f"levels must be a whole number of at least 1, not {levels!r}")
        # Nodes are numbered a level at a time, so a level ends just after the last node of its depth.
        end_by_depth = {node.depth: node.number + 1 for node in self.grown.nodes}
        ends = list(end_by_depth.values())
        if levels is None:
            costs = (0 if node.candidates == () else len(self.columns) for node in self.grown.nodes)
            spent = list(accumulate(costs))
            levels = max(1, sum(spent[end - 1] <= budget for end in ends))
        return range(ends[min(levels, len(ends)) - 1])

    def path(self, at: int) -> list[Node]:
        """From the root down to a node."""
        path = [self.grown.nodes[at]]
        while path[-1].number:
            path.append(self.grown.parents[path[-1].number])
        return path[::-1]

    def rows(self, at: int) -> Rows:
        """A node's rows as the builder had them, for the search or the partition."""
        if self.grown.nodes[at] not in self._rows:
            for node in self.path(at)[:-1]:
                if node.branches[0] not in self._rows:
                    self._rows |= rows_at_nodes(node, self._rows[node], {node})
        return self._rows[self.grown.nodes[at]]

    def rows_at(self, at: int) -> tuple[Array, Array]:
        """A node's rows in order, as positions in `table`, and how much of each it holds."""
        batch = self.rows(at).alone()
        order = batch.row.argsort()
        parts = np.ones(len(order)) if batch.part is None else batch.part[order]
        return batch.row[order], parts

    def trials(self, at: int, most: int | None = None) -> tuple[list[Trial], dict[SkipReason, list[Feature]]]:
        """Each feature's best split of a node, in column order; and the features that offer none, by their reason.

        Of more than `most` features, only the best are worked out, and the one that the node splits on.
        """
        node = self.grown.nodes[at]
        columns = None
        if most is not None and len(self.columns) > most:
            columns = {candidate.column for candidate in ranked(node)[:most]}
            if node.split:
                columns.add(node.split.column)
        found: list[Trial] = []
        skipped: dict[SkipReason, list[Feature]] = {}
        if node.candidates == ():  # the node was never searched
            return found, skipped
        used = {above.split.column for above in self.path(at)[:-1] if above.split}
        for trial in trials(self.rows(at), columns):
            # It goes without saying that a feature which was split on above may have only one value left.
            is_used_up = trial.skip_reason is SkipReason.ONE_VALUE and trial.column in used
            if trial.split:
                found.append(trial)
            elif not is_used_up:
                skipped.setdefault(trial.skip_reason or SkipReason.TOO_SMALL, []).append(trial.feature)
        return found, skipped

    def best_first(self, at: int, tried: list[Trial]) -> list[Trial]:
        """A node's trials in the order of its candidates. Those that are no candidate come last."""
        places = {candidate.column: place for place, candidate in enumerate(ranked(self.grown.nodes[at]))}
        return sorted(tried, key=lambda trial: places.get(trial.column, len(places)))

    def trial_made(self, at: int, tried: list[Trial]) -> Trial:
        """The trial of the split that a node has. It is one of those `tried`, unless the user chose the threshold."""
        split = self.grown.nodes[at].split
        assert split is not None
        best = next(trial for trial in tried if trial.column == split.column)
        is_its_best = best.candidate and _test(best.split) == _test(split) and isclose(best.penalty, split.penalty)
        if is_its_best or not split.chosen:
            return best
        made = with_split(self.rows(at), best, copy(split))
        assert made.split is not None
        information = None
        if self.settings.by_ratio:  # as in the search, the rows with no value count as one more branch
            sizes = np.asarray(made.counts).sum(axis=1)
            unknown = max(self.grown.nodes[at].weight - sizes.sum(), 0)
            information = float(ENTROPY.of(np.append(sizes, unknown)))
        merit = self.score(made.split.gain, information)
        candidate = Candidate(split.feature, split.column, made.split.gain, information, merit)
        return replace(made, candidate=candidate, skip_reason=None, penalty=0.0, thresholds=None)

    def score(self, gain: float, split_information: float | None) -> float:
        """What the criterion compares, even for a split that is out of the running."""
        return gain if split_information is None else gain / (split_information + self.settings.ratio_offset)


def _textbook_learner(y: Any) -> type[CARTRegressor] | type[ID3Classifier]:
    labels = as_from_a_file(y)
    try:
        return CARTRegressor if is_measurement(labels) else ID3Classifier
    except ValueError as doubt:
        doubt.add_note("In Python, pass a model: CARTRegressor() for numbers, or ID3Classifier() for classes.")
        raise


def _are_same(one: Tree, other: Tree) -> bool:
    """Whether two trees have the same splits, the same rows at each node, and the same estimates in pruning."""
    if len(one.nodes) != len(other.nodes) or one.classes.tolist() != other.classes.tolist():
        return False
    for a, b in zip(one.nodes, other.nodes):
        figures = [(a.weight, b.weight), (a.errors, b.errors), (a.summary.prediction, b.summary.prediction)]
        if a.pruning and b.pruning:
            figures += [(a.pruning.as_leaf, b.pruning.as_leaf), (a.pruning.as_subtree, b.pruning.as_subtree)]
        are_close = all(isclose(*pair, rel_tol=1e-8, abs_tol=a.summary.tie) for pair in figures)
        if _test(a.split) != _test(b.split) or not are_close:
            return False
    return True


def _test(split: Split | None) -> object:
    """What a split asks of a row, in a form that can be compared."""
    if split is None:
        return None
    return split.column, (split.branch_of if isinstance(split, CategorySplit) else split.threshold)
