"""The two classifiers: two sets of settings for one builder."""

from dataclasses import replace
from numbers import Integral, Real
from os import PathLike
from typing import Any, Self

import numpy as np

from ._support.messages import check_choice
from .builder import grow
from .inputs.columns import MISSING
from .inputs.frame import to_source
from .inputs.table import Table, check_not_empty, to_table
from .inputs.target import class_positions, row_weights, target_name, to_classes, to_labels
from .level import Level
from .model import Model
from .predict.predictor import Predictor
from .predict.routing import Router
from .pruning import (
    Draft,
    PruningPath,
    Raiser,
    hold_out,
    prune_cost_complexity,
    prune_globally,
    prune_pessimistic,
    prune_reduced_error,
    pruning_path,
)
from .settings import REFINEMENTS, Settings
from .tree import Tree

PRUNING_METHODS = (None, "pessimistic", "reduced_error", "cost_complexity")


class TreeClassifier(Model):
    """Fitting: read the table, grow the tree, prune it."""

    def __init__(
        self,
        criterion: str = "information_gain",
        *,
        max_depth: int | None = None,
        min_samples_split: int = 2,
        min_gain: float = 0.0,
        min_weight_fraction_leaf: float = 0.0,
        categorical: Any = None,
        identifiers: str = "drop",
        class_weight: Any = None,
        pruning: str | None = None,
        confidence: float = 0.25,
        ccp_alpha: float = 0.0,
        validation_fraction: float = 0.25,
    ) -> None:
        self.criterion = criterion
        self.max_depth = max_depth
        self.min_samples_split = min_samples_split
        self.min_gain = min_gain
        self.min_weight_fraction_leaf = min_weight_fraction_leaf
        self.categorical = categorical
        self.identifiers = identifiers
        self.class_weight = class_weight
        self.pruning = pruning
        self.confidence = confidence
        self.ccp_alpha = ccp_alpha
        self.validation_fraction = validation_fraction

    def fit(self, X: Any, y: Any, sample_weight: Any = None, *, validation: tuple[Any, Any] | None = None) -> Self:
        """Grow the tree, and prune it if asked to. `validation` is `(X, y)` for reduced-error pruning."""
        table, settings, held = self._prepare(X, y, sample_weight, validation is not None)
        self._learn(table, settings, target_name(y), held, validation)
        return self

    def _learn(
        self, table: Table, settings: Settings, target: str, held: Table | None, validation: Any, watch: bool = False
    ) -> list[Level]:
        """Grow and prune. Return the levels with their rows, if they were watched."""
        levels: list[Level] = []
        raising = self.pruning == "pessimistic" and settings.raising  # it moves rows, so must know where each went
        tree = grow(table, settings, levels.append) if watch or raising else grow(table, settings)
        tree.target = target
        if self.pruning or self.ccp_alpha:
            draft = Draft(tree)
            if self.pruning == "pessimistic":
                prune_pessimistic(draft, self.confidence, Raiser(draft, table, levels) if raising else None)
                if settings.global_pruning:
                    prune_globally(draft, settings.global_pruning)
            if self.pruning == "reduced_error":
                prune_reduced_error(draft, *_validation_rows(tree, held, validation))
            if self.pruning == "cost_complexity" or self.ccp_alpha:
                prune_cost_complexity(draft, self.ccp_alpha)
            tree = draft.finish(merge_leaves=settings.group_values)
        self._adopt(tree)
        return levels

    def cost_complexity_pruning_path(self, X: Any, y: Any, sample_weight: Any = None) -> PruningPath:
        """Each `ccp_alpha` at which the unpruned tree shrinks, with the leaves and the training error rate left."""
        unpruned = self._unfitted_copy().set_params(pruning=None, ccp_alpha=0.0)
        return pruning_path(Draft(unpruned.fit(X, y, sample_weight).tree_))

    def _prepare(
        self, X: Any, y: Any, sample_weight: Any, has_validation: bool = False
    ) -> tuple[Table, Settings, Table | None]:
        """The table to grow on, how to grow, and any rows held out for pruning."""
        self._check_params()
        if has_validation and self.pruning != "reduced_error":
            raise ValueError("validation rows are used only with pruning='reduced_error'")
        settings, source = self._settings(), to_source(X)
        check_not_empty(source)
        labels = to_labels(y, source.n_rows)
        classes, weights = to_classes(labels), row_weights(labels, sample_weight, self.class_weight)
        if weights is not None and (settings.c45 or self.pruning == "pessimistic"):
            # These rules read a weight as a number of rows. Weights that average less than 1 can only be relative.
            weights = weights / min(1.0, weights[weights > 0].mean())
        drop = self.identifiers == "drop"
        table = to_table(source, labels, classes, weights, self.categorical, drop, settings.group_values)
        held = None
        if self.pruning == "reduced_error" and not has_validation:
            mask = hold_out(table, self.validation_fraction)
            if not mask.any():
                raise ValueError(f"{len(mask)} sample(s) are too few to hold some out for reduced-error pruning")
            table, held = table.take((~mask).nonzero()[0]), table.take(mask.nonzero()[0])
        if self.min_weight_fraction_leaf:
            total = len(table.y) if table.weights is None else float(table.weights.sum())
            settings = replace(settings, min_branch=max(settings.min_branch, self.min_weight_fraction_leaf * total))
        return table, settings, held

    def _settings(self) -> Settings:
        return Settings(self.criterion, self.max_depth, self.min_samples_split, self.min_gain)

    def _check_params(self) -> None:
        check_choice("criterion", self.criterion, ("information_gain", "gain_ratio"))
        check_choice("identifiers", self.identifiers, ("drop", "keep"))
        check_choice("pruning", self.pruning, PRUNING_METHODS)
        if self.max_depth is not None:
            _check_range("max_depth", self.max_depth, 0, np.inf, whole=True)
        _check_range("confidence", self.confidence, 1e-12, 0.5)
        _check_range("min_samples_split", self.min_samples_split, 2, np.inf, whole=True)
        _check_range("min_gain", self.min_gain, 0, np.inf)
        _check_range("min_weight_fraction_leaf", self.min_weight_fraction_leaf, 0, 0.5)
        _check_range("ccp_alpha", self.ccp_alpha, 0, np.inf)
        _check_range("validation_fraction", self.validation_fraction, 0.01, 0.99)


class ID3Classifier(TreeClassifier):
    """The textbook's tree: unpruned, with one branch for each category.

    criterion: "information_gain", or "gain_ratio" for the best ratio among candidates of at least average gain.
    max_depth, min_samples_split, min_gain: limits on depth, on a node's rows, and on a split's gain in bits.
    min_weight_fraction_leaf: the share of all the weight that two branches of a split must each hold.
    categorical: names or positions of numeric columns to treat as categories, or "all".
    identifiers: "drop" leaves out columns that only name rows; "keep" uses them.
    class_weight: "balanced", or a dict of class to weight.
    pruning: None, "pessimistic" (by `confidence`; lower prunes more), "reduced_error" (by `fit`'s validation rows,
        or else a `validation_fraction` held out), or "cost_complexity" (by `ccp_alpha`, which alone also asks for it).
    """


class C45Classifier(TreeClassifier):
    """Small, accurate trees with no tuning: C4.5's split rules and pruning, with value groups.

    confidence: of pessimistic pruning; lower prunes more. Quinlan's own default is 0.25.
    group_values: let categories share a branch, with missing as one more category.
    refined: use the refinements in docs/c45.md. None means: if `group_values` is on, so that
        `C45Classifier(group_values=False, confidence=0.25)` is Quinlan's C4.5.
    min_branch: the weight that two branches of a split must each hold. None means 1 if refined, and 2 if not.
    The other parameters are those of `ID3Classifier`.
    """

    def __init__(
        self,
        confidence: float = 0.015,
        *,
        group_values: bool = True,
        refined: bool | None = None,
        min_branch: float | None = None,
        criterion: str = "gain_ratio",
        max_depth: int | None = None,
        min_samples_split: int = 2,
        min_gain: float = 0.0,
        min_weight_fraction_leaf: float = 0.0,
        categorical: Any = None,
        identifiers: str = "drop",
        class_weight: Any = None,
        pruning: str | None = "pessimistic",
        ccp_alpha: float = 0.0,
        validation_fraction: float = 0.25,
    ) -> None:
        self.group_values = group_values
        self.refined = refined
        self.min_branch = min_branch
        super().__init__(
            criterion,
            max_depth=max_depth,
            min_samples_split=min_samples_split,
            min_gain=min_gain,
            min_weight_fraction_leaf=min_weight_fraction_leaf,
            categorical=categorical,
            identifiers=identifiers,
            class_weight=class_weight,
            pruning=pruning,
            confidence=confidence,
            ccp_alpha=ccp_alpha,
            validation_fraction=validation_fraction,
        )

    def _settings(self) -> Settings:
        settings = replace(
            super()._settings(), c45=True, group_values=bool(self.group_values), min_branch=2, shrinkage=2
        )
        if self.group_values if self.refined is None else self.refined:
            settings = replace(settings, **REFINEMENTS)
        if self.min_branch is not None:
            _check_range("min_branch", self.min_branch, 1e-9, np.inf)
            settings = replace(settings, min_branch=self.min_branch)
        return settings


def load(path: str | PathLike[str]) -> TreeClassifier:
    """Open a model written by `save`. The file is only data: loading it runs no code."""
    from .export.modelfile import read_model

    kinds: dict[str, type[TreeClassifier]] = {kind.__name__: kind for kind in (ID3Classifier, C45Classifier)}
    tree, kind, params = read_model(path, {name: list(kind._defaults()) for name, kind in kinds.items()})
    model = kinds[kind](**params)
    model._adopt(tree)
    return model


def _validation_rows(tree: Tree, held: Table | None, validation: Any) -> tuple[Any, Any, Any]:
    """The leaf, class and weight of each validation row."""
    if held is not None:
        router = Router(tree)
        matrix = np.array([held.column(at) for at in router.used]).reshape(-1, len(held.y))
        return router.leaves(matrix.T, router.used), held.y, held.weights
    X, y = validation
    leaves = Predictor(tree).leaves(X)
    labels = to_labels(y, len(leaves))
    classes = class_positions(labels, tree.classes)
    if (classes == MISSING).all():  # every subtree would then tie with a leaf, and be cut
        raise ValueError("no validation row has a label that the training rows have")
    return leaves, classes, (labels.codes != MISSING).astype(float)


def _check_range(name: str, value: Any, least: float, most: float, whole: bool = False) -> None:
    is_number = type(value) is int or (not isinstance(value, bool) and isinstance(value, Integral if whole else Real))
    if not (is_number and least <= value <= most and value != np.inf):
        limits = f"of at least {least:g}" if most == np.inf else f"from {least:g} to {most:g}"
        raise ValueError(f"{name} must be a {'whole ' * whole}number {limits}, not {value!r}")
