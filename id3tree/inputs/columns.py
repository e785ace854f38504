"""One column of any library or type, as either an array of numbers or coded categories."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from numbers import Real
from typing import Any

import numpy as np

from .._support.arrays import Array, changes

MISSING = -1  # the code of a missing value; as an index, it picks a list's last item


@dataclass(slots=True, eq=False)
class Coded:
    """A categorical column: row i holds `values[codes[i]]`, or nothing if its code is MISSING."""

    codes: Array
    values: list[Any]

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, rows: Array | slice) -> "Coded":
        return Coded(self.codes[rows], self.values)

    def decoded(self) -> Array:
        values: Array = np.fromiter([*self.values, None], object, len(self.values) + 1)[self.codes]
        return values

    def renamed(self, values: Sequence[Any]) -> "Coded":
        """With new values, sorted. Equal ones become one category, and None becomes missing."""
        distinct = sorted({value for value in values if value is not None}, key=_sort_key)
        code = {value: at for at, value in enumerate(distinct)}
        return Coded(np.array([*(code.get(value, MISSING) for value in values), MISSING]).take(self.codes), distinct)

    def in_use(self) -> list[Any]:
        """The values, with None in place of each that no row holds."""
        used = np.zeros(len(self.values) + 1, bool)
        used[self.codes] = True
        return [value if kept else None for value, kept in zip(self.values, used.tolist())]


Column = Array | Coded  # an array holds numbers, with NaN where missing


def library_of(data: object) -> str:
    """The package that an object's type comes from, so that pandas and polars need never be imported."""
    return _library_of(type(data))  # type: ignore[arg-type]


@lru_cache(64)
def _library_of(kind: type) -> str:
    packages = {base.__module__.partition(".")[0] for base in kind.__mro__}
    return "pandas" if "pandas" in packages else "polars" if "polars" in packages else "builtins"


def is_masked(data: object) -> bool:
    return hasattr(data, "mask") and isinstance(data, np.ma.MaskedArray)  # in this order: np.ma is slow to import


def to_column(data: Any) -> Column:
    """Numbers stay numbers. Text, booleans and category types are coded."""
    if isinstance(data, Coded):
        return data
    library = library_of(data)
    if library == "pandas":
        return _from_pandas(data)
    if library == "polars":
        return _from_polars(data)
    if hasattr(data, "__array__"):
        if is_masked(data):
            return _from_objects(data.tolist())
        array = np.asarray(data)
        if array.dtype.kind in "iuf":
            return array
        if array.dtype.kind == "b":
            return Coded(array.astype(np.intp), [False, True])
        return _from_objects(_in_microseconds(array).tolist())
    return _from_objects(list(data))


def to_categories(column: Column) -> Coded:
    """Every distinct value as a category, in sorted order."""
    if isinstance(column, Coded):
        return column.renamed(column.in_use())
    order = column.argsort()
    ordered = column[order]
    known = len(column) - (np.count_nonzero(ordered != ordered) if column.dtype.kind == "f" else 0)  # NaN sorts last
    new = changes(ordered[:known])
    codes = np.full(len(column), MISSING)
    codes[order[:known]] = new.cumsum() - 1
    return Coded(codes, ordered[:known][new].tolist())


def factorize(items: Sequence[Any]) -> Coded:
    """Code each item by the first appearance of its value."""
    code = {value: at for at, value in enumerate(dict.fromkeys(items))}
    return Coded(np.fromiter(map(code.__getitem__, items), np.intp, len(items)), list(code))


def plain(value: Any) -> Any:
    """A value as Python's own type, with None for every library's way of saying missing."""
    if type(value) is str or value is None:
        return value
    if isinstance(value, np.generic):
        value = _in_microseconds(value).item()
    if isinstance(value, complex):
        raise ValueError("Complex data not supported")
    return None if type(value).__name__ == "NAType" or value != value else value


def is_number(value: Any) -> bool:
    return (isinstance(value, Real) and not isinstance(value, bool)) or type(value).__name__ == "Decimal"


def _in_microseconds(data: Any) -> Any:
    """NumPy gives finer times to Python as bare integers."""
    return data.astype(f"{data.dtype.kind}8[us]") if data.dtype.kind in "Mm" else data


def _from_objects(items: list[Any]) -> Column:
    if items and type(items[0]) is not str:
        types = set(map(type, items))
        if types <= {int, float, np.float64, np.int64} and (numbers := np.array(items)).dtype.kind in "if":
            return numbers
    try:
        coded = factorize(items)
    except TypeError as error:
        raise TypeError(f"each argument must be a string, a boolean or a number in every cell ({error})") from None
    return _numbers_if_all_are(coded)


def _numbers_if_all_are(coded: Coded) -> Column:
    values = [plain(value) for value in coded.values]
    if all(value is None or is_number(value) for value in values):
        numbers: Array = np.array([*values, None], float)[coded.codes]
        return numbers
    return coded.renamed(values) if None in values else Coded(coded.codes, values)


def _from_pandas(series: Any) -> Column:
    dtype = series.dtype
    if isinstance(dtype, np.dtype) and dtype.kind in "iufb":
        return to_column(series.to_numpy())
    if dtype.kind in "iuf":
        numbers: Array = series.to_numpy(float, na_value=np.nan) if series.isna().any() else np.array(series.tolist())
        return numbers
    array = getattr(series, "array", series)
    if dtype.name in ("str", "string") and dtype.storage == "pyarrow":  # Arrow codes its own text far more quickly
        encoded = array.__arrow_array__().combine_chunks().dictionary_encode(null_encoding="encode")
        return _numbers_if_all_are(Coded(encoded.indices.to_numpy(), encoded.dictionary.to_pylist()))
    codes, values = array.factorize()
    coded = Coded(codes, np.asarray(values, object).tolist())
    return Coded(codes, [*map(plain, coded.values)]) if dtype.name == "category" else _numbers_if_all_are(coded)


def _from_polars(series: Any) -> Column:
    if series.dtype.is_integer() or series.dtype.is_float():
        numbers: Array = (series.cast(float) if "128" in str(series.dtype) else series).to_numpy()  # NumPy has no such
        return numbers
    if str(series.dtype).startswith(("String", "Categorical", "Enum")) and len(series) > 1000:
        text = series.cast(str)
        values = text.drop_nulls().unique().to_list()
        if values:
            return Coded(text.replace_strict(values, range(len(values)), default=MISSING).to_numpy(), values)
    return _from_objects(series.to_list())


def _sort_key(value: Any) -> tuple[int, Any]:
    """Numbers, then text, then anything else: values of different types cannot be compared directly."""
    if type(value) is str:
        return 1, value
    return (0, value) if isinstance(value, Real) else (2, str(value))
