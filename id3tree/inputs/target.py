"""The target: class labels or numbers, from any library."""

import sys
import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np

from .._support.arrays import Array
from .._support.notices import keyed, listing
from .columns import MISSING, Coded, factorize, is_number, plain
from .conversion import cells_of, library_of, to_categories, to_column
from .limits import MAX_NUMBERED_CLASSES
from .messages import refusal
from .numerals import to_number
from .source import to_source

_GREATEST_TARGET = 1e100  # so that sums of weighted squares stay finite
_FEW_CLASSES = 20  # more different whole numbers than this may as well be counts
_ENOUGH_VALUES = 8  # with fewer, a small table may well have one row of each class
_NO_LABELS = "Input y contains NaN or nothing in every row: there is no label to learn from"
_USE_A_REGRESSOR = (
    "and this is a classifier. To predict numbers, use CompactTreeRegressor or CARTRegressor (--algorithm compact "
    "or cart). To make classes of them, use id3tree.discretize"
)


class Labels(np.ndarray[Any, Any]):
    """An array of labels that, like a pandas Series, knows the name of its column."""

    name: str | None = None
    unit: str = ""  # such as $ or %, if a file wrote its numbers with one

    def __array_finalize__(self, source: Any) -> None:
        self.name = getattr(source, "name", None)  # some of the rows are still that column
        self.unit = getattr(source, "unit", "")

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if return_scalar else array  # what is computed from labels is a plain array


def is_measurement(y: Labels, wants_classes: bool = False) -> bool:
    """Whether a file's target is numbers to predict, and not classes. If it could be either, the user must say.

    `wants_classes` settles it for whole numbers, unless there are more than a classifier takes.
    """
    if y.dtype.kind not in "iuf":  # NumPy's letters for integer, unsigned and float
        return False
    values, counts = np.unique(np.asarray(y), return_counts=True)
    if len(values) > MAX_NUMBERED_CLASSES or np.any(values != np.floor(values)):
        return True
    if wants_classes:
        return False
    most_occur_once = len(values) >= _ENOUGH_VALUES and 2 * np.count_nonzero(counts == 1) > len(values)
    if y.unit or most_occur_once:
        return True
    if len(values) > _FEW_CLASSES:
        raise refusal("input.classes_or_numbers", column=y.name, n=len(values))
    return False


def as_from_a_file(y: Any) -> Labels:
    """A target from any library, without its gaps, for `is_measurement`. Text and categories stay classes."""
    column = to_column(_one_column(y))
    values = np.array(column.values, object) if isinstance(column, Coded) else column[~np.isnan(column)]
    labels = values.view(Labels)
    labels.name = target_name(y, "y")
    labels.unit = y.unit if isinstance(y, Labels) else ""
    return labels


def to_labels(y: Any, n_rows: int | None = None) -> Coded:
    """Labels of any type as sorted, coded categories."""
    y = _one_column(y)
    labels = to_categories(to_column(y))
    if labels.values and type(labels.values[0]) is float and not isinstance(y, Coded):
        labels = _as_integers(y) or labels
    _check_length(len(labels), n_rows)
    return labels


def _check_length(n_labels: int, n_rows: int | None) -> None:
    if n_rows is not None and n_labels != n_rows:
        raise ValueError(f"inconsistent numbers of samples: X has {n_rows} rows, but y has {n_labels} labels")


def _one_column(y: Any) -> Any:
    if y is None:
        raise ValueError("id3tree requires y to be passed, but the target y is None")
    if isinstance(y, str | bytes | dict) or not any(hasattr(y, way) for way in ("__iter__", "__array__", "codes")):
        raise TypeError(f"y must hold one label for each row, not be a {type(y).__name__}")
    if _is_frame_of_one_column(y):
        return to_source(y).data(0)
    if isinstance(y, list) and y and isinstance(y[0], list):
        y = np.array(y, object)
    elif library_of(y) == "builtins" and hasattr(y, "__array__"):
        y = np.asanyarray(y)
    shape = getattr(y, "shape", (0,))
    if len(shape) != 1:
        if shape[1:] != (1,):
            raise ValueError(f"y should be a 1d array with one label for each row, but its shape is {shape}")
        category = getattr(sys.modules.get("sklearn.exceptions"), "DataConversionWarning", UserWarning)
        warnings.warn("A column-vector y was passed when a 1d array was expected", category, stacklevel=2)
        y = np.asarray(y)[:, 0]
    return list(y) if isinstance(y, Iterator) else y


def _is_frame_of_one_column(y: Any) -> bool:
    return hasattr(y, "columns") and getattr(y, "shape", ())[1:] == (1,)


def _as_integers(y: Any) -> Coded | None:
    """Integers that are very large, or beside a gap, make a column of floats. As labels they must stay exact."""
    if getattr(getattr(y, "dtype", None), "kind", "O") == "f":
        return None
    coded = factorize(cells_of(y))
    values = [plain(value) for value in coded.values]
    return coded.renamed(values) if all(value is None or type(value) is int for value in values) else None


def to_classes(labels: Coded) -> Array:
    """The distinct labels as an array that gives them back unchanged."""
    if not labels.values:
        raise ValueError(keyed("no_labels", _NO_LABELS))
    fractions = [value for value in labels.values if isinstance(value, float) and not value.is_integer()]
    if np.inf in fractions or -np.inf in fractions:
        raise ValueError(keyed("infinite_target", "Input y contains infinity, which is not a class"))
    if fractions:
        text = f"Unknown label type: the target is continuous ({listing(fractions, 3)}), {_USE_A_REGRESSOR}"
        raise ValueError(keyed("continuous_target", text))
    n = len(labels.values)
    if n > MAX_NUMBERED_CLASSES and all(map(is_number, labels.values)):
        text = (
            f"Unknown label type: the target has {n:,} different numbers, {_USE_A_REGRESSOR}. If the numbers name "
            "classes, pass them as text (--categorical with the target's name)"
        )
        raise ValueError(keyed("many_numbers_target", text, n=n))
    return class_array(labels.values)


def class_array(values: list[Any]) -> Array:
    """An array of NumPy's own type if that keeps every value as it is, or else of objects."""
    if {type(value) for value in values} in ({str}, {int}, {float}, {bool}):
        array = np.array(values)
        if array.tolist() == values and type(array.item(0)) is type(values[0]):
            return array
    return np.fromiter(values, object, len(values))


def class_positions(labels: Coded, classes: Array) -> Array:
    """Each row's position in `classes`, or MISSING. A label that was read as another type is found by its text."""
    known = classes.tolist()
    position = {str(label): at for at, label in enumerate(known)} | {label: at for at, label in enumerate(known)}
    found = [position.get(label, position.get(str(label), MISSING)) for label in labels.values]
    return np.array([*found, MISSING]).take(labels.codes)


def to_numbers(y: Any, n_rows: int | None = None) -> Array:
    """A target for regression, with NaN where a row has none."""
    column = to_column(_one_column(y))
    if isinstance(column, Coded):
        numbers = [to_number(value.strip(), ".") if isinstance(value, str) else value for value in column.values]
        are_numbers = [is_number(number) or type(number) is bool for number in numbers]
        if others := [value for value, is_one in zip(column.values, are_numbers) if not is_one]:
            raise ValueError(f"a regression tree predicts numbers, but the target holds {listing(others, 3)}")
        column = np.array([*numbers, np.nan], float).take(column.codes)
    _check_length(len(column), n_rows)
    column = column.astype(float)
    if np.isnan(column).all():
        raise ValueError(keyed("no_labels", _NO_LABELS))
    greatest = np.nanmax(np.abs(column))
    if greatest > _GREATEST_TARGET:
        found = "infinity" if greatest == np.inf else f"{greatest:g}"
        raise ValueError(f"Input y contains {found}, which is too large to take a mean of")
    return column


def known_targets(y: Any, n_rows: int, classes: Array, kind: str) -> tuple[Array, Array]:
    """New rows' numbers or positions among a tree's classes, and whether each row has one. `kind` names the rows."""
    if not len(classes):
        numbers = to_numbers(y, n_rows)
        return np.nan_to_num(numbers), ~np.isnan(numbers)
    labels = to_labels(y, n_rows)
    positions = class_positions(labels, classes)
    if (positions == MISSING).all():  # they would all count as wrong, though they are only written another way
        raise ValueError(
            f"no {kind} row has a label that the training rows have: they hold {listing(labels.values) or 'none'}, "
            f"and the classes are {listing(classes.tolist())}"
        )
    return positions, labels.codes != MISSING


def target_name(y: Any, otherwise: str = "class") -> str:
    names = to_source(y).names if _is_frame_of_one_column(y) else None
    name = names[0] if names else getattr(y, "name", None)
    return name if isinstance(name, str) and name else otherwise
