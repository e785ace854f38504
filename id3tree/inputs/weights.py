"""The weights of the rows, and the weights of the classes."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from .._support.arrays import Array
from .._support.notices import listing

_LEAST_SAFE = 1e-100
_GREATEST_SAFE = 1e100


def sample_weights(sample_weight: Any, n_rows: int | None = None) -> Array | None:
    """Each row's weight, or None if every row weighs 1."""
    if sample_weight is None:
        return None
    name = weights_name(sample_weight)
    called = "sample_weight" if name is None else f"the column of weights, {name!r},"
    try:
        weights = np.asarray(sample_weight, float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{called} must hold a number for each row: {error}") from None
    if n_rows is not None and weights.ndim == 0:
        weights = np.full(n_rows, weights)
    if n_rows is not None and weights.shape != (n_rows,):
        raise ValueError(f"sample_weight has shape {weights.shape}, but there are {n_rows} rows")
    for is_bad, problem in (np.isnan(weights), "missing"), (weights < 0, "negative"), (np.isinf(weights), "infinite"):
        if n_bad := np.count_nonzero(is_bad):
            where = f"{n_bad:,} of {len(weights):,} rows, first in row {is_bad.argmax() + 1:,}"
            raise ValueError(f"{called} is {problem} in {where}: weights must be finite and not negative")
    return None if (weights == 1).all() else _in_safe_range(weights)


def weights_name(sample_weight: Any) -> str | None:
    """The name of their column, if they came as one."""
    name = getattr(sample_weight, "name", None)
    return name if isinstance(name, str) and name else None


def are_counts(weights: Array | None, weights_are: str | None = None) -> bool:
    """Whether a weight is a number of equal rows. If not, only the ratios of the weights mean anything.

    Unless the user says which, whole numbers that include a 1 are counts.
    """
    if weights is None:
        return True
    if weights_are is not None:
        return weights_are == "counts"
    return bool((weights == 1).any() and (weights == np.floor(weights)).all())


def labelled_rows(given: Any, option: str) -> tuple[Any, Any, Any]:
    """Rows for testing or pruning, as (X, y, their sample weights or None)."""
    if not (isinstance(given, tuple | list) and len(given) in (2, 3)):
        raise ValueError(f"{option} must be a pair: (X, y); or (X, y, sample_weight)")
    return given[0], given[1], given[2] if len(given) == 3 else None


def cutoff_costs(cutoff: float, positive: int) -> Array:
    """(2,): the costs that a cut-off stands for. A cut-off of 0.2 says that a miss costs 0.8 / 0.2 false alarms."""
    return np.where(np.arange(2) == positive, max(1 - cutoff, _LEAST_SAFE) / cutoff, 1.0)


def class_costs(classes: Array, y: Array, weights: Array | None, class_weight: Any) -> Array:
    """(classes,): the factor for each class's rows, given each row's class and weight.

    Only the ratio of the class weights matters: they move weight between classes, and leave the total as it was.
    """
    totals = np.bincount(y, weights, len(classes))
    factors = _class_weights(classes.tolist(), totals, class_weight)
    factors = factors / (factors.max() or 1)
    weighted = (totals * factors).sum()
    if not weighted:
        raise ValueError("every row that has a label has a weight of zero")
    return np.asarray(factors * (totals.sum() / weighted))


def _class_weights(classes: list[Any], totals: Array, class_weight: Any) -> Array:
    if isinstance(class_weight, str) and class_weight == "balanced":
        return np.asarray(totals.max() / np.where(totals > 0, totals, np.inf))
    if not isinstance(class_weight, Mapping):
        raise ValueError(f"class_weight must be None, 'balanced' or a dict of class to weight, not {class_weight!r}")
    unknown = [label for label in class_weight if label not in classes]
    # A fold may lack a rare class, so a stray key is taken for a slip only if some class is left without a weight.
    if unknown and not all(label in class_weight for label in classes):
        raise ValueError(f"class_weight names {listing(unknown)}, but the classes are {listing(classes)}")
    factors = np.array([class_weight.get(label, 1.0) for label in classes], float)
    if not (np.isfinite(factors) & (factors >= 0)).all():
        raise ValueError("class_weight must be finite and not negative")
    return _in_safe_range(factors)


def _in_safe_range(weights: Array) -> Array:
    """Only ratios matter, so extreme weights are brought to where their sums and products stay finite."""
    greatest = weights.max()
    if greatest == 0:
        raise ValueError("every weight is zero: at least one must be a non-zero number")
    scale = 1.0 if _LEAST_SAFE < greatest < _GREATEST_SAFE else greatest
    least = greatest / scale * _LEAST_SAFE  # a row that has any weight keeps at least this
    return np.asarray(np.where(weights > 0, np.maximum(weights / scale, least), 0.0))
