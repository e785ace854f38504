"""The trace of a fit keeps what `fit` throws away: each node's rows and trials, and each decision of pruning."""

import re
from copy import copy
from dataclasses import replace
from functools import cached_property
from itertools import accumulate
from numbers import Integral
from typing import Any

import numpy as np

from .._support.arrays import Array
from .._support.language import say
from .._support.wording import number_text
from ..classifiers import CompactTreeClassifier, ID3Classifier
from ..estimator import TreeClassifier
from ..export.standings import ranked
from ..growth.rows import Rows, rows_at_nodes
from ..information import ENTROPY
from ..inputs.columns import MISSING, Coded, plain
from ..inputs.features import Feature
from ..inputs.frame import Source, to_source
from ..inputs.table import Table
from ..pruning.draft import Decision
from ..search.blocks import usable_columns
from ..search.trials import SkipReason, Trial, trials, with_split
from ..training import Training, Validation
from ..tree import Candidate, CategorySplit, Node, Stop, Tree
from .figures import check_has_formula

# Such as 7, D7 or x12. People's names and account numbers identify rows too, but are not for printing.
_ROW_NUMBER = re.compile(r"[^\W\d_]{0,3}[ #-]?(\d+)")
_SHORT_NUMBER = 3  # digits; a large table's may be as long as its number of rows


class Trace:
    """Making one costs one fit. All the working is found only when it is asked for.

    An unfitted `model` gives only settings. A fitted one must grow again exactly, or an error says what to pass.
    With no model it is ID3, with reduced-error pruning if there are `validation` rows.
    With `lists_rows=False`, the working names no row.

    `self.model` is a fitted copy, and `final` is its tree. Nodes are numbered as in `grown`, the tree before pruning.
    """

    def __init__(
        self,
        X: Any,
        y: Any,
        model: TreeClassifier | None,
        sample_weight: Any = None,
        validation: tuple[Any, Any] | None = None,
        *,
        lists_rows: bool = True,
    ) -> None:
        if model is None:
            model = ID3Classifier(pruning=None if validation is None else "reduced_error")
        if not isinstance(model, TreeClassifier):
            raise TypeError(f"model must be one of id3tree's learners, not {type(model).__name__}")
        self.model, self.lists_rows = model.unfitted_copy(), lists_rows
        self.training = training = self.model.prepare(X, y, sample_weight, validation)
        self.table, self.settings = training.table, training.settings
        check_has_formula(self.settings.impurity.name)
        (self.grown,) = self.model.grow([training])
        self.final = self.model.prune(self.grown, training)
        self.model.adopt(self.final)
        if "tree_" in vars(model):
            check_same_tree(model, self.final, training)
        self.columns = usable_columns(self.table)  # those that the search looks at
        self._rows = {self.grown.root: training.root_rows()}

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
        return self.training.weights is not None and not np.allclose(self.training.weights, 1, 1e-9, 0)

    @property
    def looks_ahead(self) -> bool:
        model = self.model
        return isinstance(model, CompactTreeClassifier) and bool(model.max_leaf_nodes) and model.splits is None

    @cached_property
    def stopped_for_leaves(self) -> bool:
        """Whether growth stopped somewhere only because a deeper tree could not keep to `max_leaf_nodes`."""
        return any(node.stop is Stop.MAX_LEAVES for node in self.grown.nodes)

    @cached_property
    def numbers(self) -> "RowNumbers":
        return RowNumbers(self.training)

    def term(self, name: str, /, **values: object) -> str:
        """One of the words or symbols that go with the tree's impurity, such as its "name" or its "gain"."""
        return say(f"impurity_{self.settings.impurity.name}.{name}", **values)

    def first_nodes(self, levels: int | None, budget: int) -> range:
        """The nodes of the first levels: by default, of as many as hold about `budget` candidates."""
        if levels is not None and not (isinstance(levels, Integral) and levels >= 1):
            raise ValueError(f"levels must be a whole number of at least 1, not {levels!r}")
        ends = list({node.depth: node.number + 1 for node in self.grown.nodes}.values())
        if levels is None:
            spent = list(accumulate((node.candidates != ()) * len(self.columns) for node in self.grown.nodes))
            levels = max(1, sum(spent[end - 1] <= budget for end in ends))
        return range(ends[:levels][-1])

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
        return batch.row[order], np.ones(len(order)) if batch.part is None else batch.part[order]

    def row_numbers(self, rows: Array) -> list[str]:
        """The table's own numbers for some rows, such as D7; or else their places in it, counting from 1."""
        return self.numbers.of_training(rows)

    def trials(self, at: int, most: int | None = None) -> tuple[list[Trial], dict[SkipReason, list[Feature]]]:
        """Each feature's best split of a node, in column order; and the features that offer none, by their reason.

        Of more than `most` features, only the best are worked out, and the one that the node splits on.
        """
        node, columns = self.grown.nodes[at], None
        if most is not None and len(self.columns) > most:
            columns = {candidate.column for candidate in ranked(node)[:most]}
            columns |= {node.split.column} if node.split else set()
        found: list[Trial] = []
        skipped: dict[SkipReason, list[Feature]] = {}
        for trial in trials(self.rows(at), columns) if node.candidates != () else ():
            if trial.split is None:
                skipped.setdefault(trial.skip_reason or SkipReason.TOO_SMALL, []).append(trial.feature)
            else:
                found.append(trial)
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
        if not split.chosen:
            return best
        made = with_split(self.rows(at), best, copy(split))
        assert made.split and best.split
        alike = np.array_equal(np.asarray(made.counts), np.asarray(best.counts))
        alike &= split.threshold == best.split.threshold and (split.penalty > 0) == (best.penalty > 0)
        if alike and best.candidate:
            return best
        information = None
        if self.settings.by_ratio:  # as in the search, the rows with no value count as one more branch
            sizes = np.asarray(made.counts).sum(axis=1)
            information = float(ENTROPY.of(np.append(sizes, max(self.grown.nodes[at].weight - sizes.sum(), 0))))
        merit = self.score(made.split.gain, information)
        candidate = Candidate(split.feature, split.column, made.split.gain, information, merit)
        return replace(made, candidate=candidate, skip_reason=None, penalty=0.0, thresholds=None)

    def score(self, gain: float, split_information: float | None) -> float:
        """What the criterion compares, even for a split that is out of the running."""
        return gain if split_information is None else gain / (split_information + self.settings.ratio_offset)


class RowNumbers:
    """The table's own numbers, if a column holds them. Otherwise a row's place in its table, counting from 1."""

    def __init__(self, training: Training) -> None:
        self.training, table = training, training.table
        self.column = next((at for at in range(len(table.features)) if _holds_row_numbers(table, at)), None)

    def of_training(self, rows: Array) -> list[str]:
        table = self.training.table
        if self.column is not None:
            return [_label_text(table.values[self.column][code]) for code in table.codes[self.column, rows]]
        return [str(place + 1) for place in (rows if table.source_rows is None else table.source_rows[rows]).tolist()]

    def of_validation(self, rows: Array) -> list[str]:
        """For positions among the validation rows. Those with no number are V1, V2 and so on, unlike training rows."""
        if self.training.held_out:
            return self.of_training(self.training.held_out[0][rows])
        own = self._validation_column
        return [f"V{row + 1}" if own is None or own[row] is None else _label_text(own[row]) for row in rows.tolist()]

    @cached_property
    def _validation_column(self) -> list[Any] | None:
        assert self.training.validation is not None
        source, table = to_source(self.training.validation[0]), self.training.table
        if self.column is None or (name := table.features[self.column].name) not in (source.names or ()):
            return None
        return cells_of(source, list(source.names or ()).index(name))


def cells_of(source: Source, at: int) -> list[Any]:
    """A column of numbers or categories as it was given, with None for a missing value."""
    column = source.column(at)
    return list(map(plain, (column.decoded() if isinstance(column, Coded) else column).tolist()))


def _holds_row_numbers(table: Table, at: int) -> bool:
    values, n_rows = table.values[at], len(table.y)
    if not table.features[at].identifier or len(values) != n_rows or (table.codes[at] == MISSING).any():
        return False
    most_digits = max(_SHORT_NUMBER, len(str(n_rows)) + 1)
    return all(
        (found := _ROW_NUMBER.fullmatch(_label_text(value))) and len(found[1]) <= most_digits for value in values
    )


def _label_text(value: Any) -> str:
    return value if isinstance(value, str) else number_text(value)


def check_same_tree(model: TreeClassifier, again: Tree, training: Training) -> None:
    """Refuse unless the tree that was grown `again` is the fitted model's own, both as grown and as pruned."""
    own = model.tree_
    if not (_same(own, again) and (own.grown is None or _same(own.grown, again.grown or again))):
        raise ValueError(
            f"the working would be of another tree than this fitted model's: {_remedy(model, again, training)}; "
            "or pass an unfitted model, which gives only its settings"
        )


def _remedy(model: TreeClassifier, again: Tree, training: Training) -> str:
    own, again = model.tree_.grown or model.tree_, again.grown or again
    if _same(own, again, pruning=False):
        if training.validation is not None:
            return "pass as validation= the rows that it was pruned by"
        return "its pruning has changed since it was fitted, so fit it again"
    if model.needs_validation:
        if training.held_out and own.root.rows == len(training.table.y):
            return "pass validation=(X, y), as it was given to fit"
        if training.validation is not None and own.root.rows < len(training.table.y):
            return "pass the table that it was fitted on, and no validation= if fit was given none"
    if own.root.rows == again.root.rows and own.is_weighted != again.is_weighted:
        return "pass sample_weight= as it was given to fit" if own.is_weighted else "leave out sample_weight="
    weights = ", with the same sample_weight=" if own.is_weighted else ""
    return f"pass the training table that it was fitted on{weights}, and fit it again if its settings have changed"


def _same(one: Tree, other: Tree, pruning: bool = True) -> bool:
    if len(one.nodes) != len(other.nodes) or one.classes.tolist() != other.classes.tolist():
        return False
    by_name = one.named and other.named
    if any(_shape(a, by_name) != _shape(b, by_name) for a, b in zip(one.nodes, other.nodes)):
        return False
    pairs = [(a.pruning, b.pruning) for a, b in zip(one.nodes, other.nodes) if pruning and a.pruning and b.pruning]
    estimates = np.array([[(a.as_leaf, a.as_subtree), (b.as_leaf, b.as_subtree)] for a, b in pairs]).reshape(-1, 2, 2)
    counts = [np.array([node.counts for node in tree.nodes]) for tree in (one, other)]
    return bool(np.allclose(counts[0], counts[1], 1e-9, 0) and np.allclose(estimates[:, 0], estimates[:, 1]))


def _shape(node: Node, by_name: bool) -> object:
    if (split := node.split) is None:
        return node.label
    test = split.groups if isinstance(split, CategorySplit) else split.threshold
    return split.feature if by_name else split.column, test, len(node.branches)
