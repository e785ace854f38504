"""Convert a column of any library (NumPy, pandas, polars, pyarrow or a list) to numbers, times or categories."""

from functools import lru_cache
from typing import Any

import numpy as np

from .columns import EXACT_INTEGERS, MISSING, Coded, Column, Times, factorize, in_microseconds, is_number, plain
from .ranks import ranks
from .times import Time, to_time


def library_of(data: object) -> str:
    """The package that an object's type comes from, so that pandas, polars and pyarrow need never be imported."""
    kind: type = type(data)
    return _library_of_type(kind)


@lru_cache(64)
def _library_of_type(kind: type) -> str:
    packages = (base.__module__.partition(".")[0] for base in kind.__mro__)
    return next((name for name in packages if name in ("pandas", "polars", "pyarrow")), "builtins")


def is_masked(data: object) -> bool:
    return hasattr(data, "mask") and isinstance(data, np.ma.MaskedArray)  # in this order: np.ma is slow to import


def to_column(data: Any) -> Column:
    """Numbers stay numbers. Text, booleans and category types are coded, and times become Python's own."""
    if isinstance(data, Coded):
        return data
    library = library_of(data)
    if library == "pandas":
        return _from_pandas(data)
    if library == "polars":
        return _from_polars(data)
    if library == "pyarrow":
        return _from_arrow(data)
    if isinstance(data, Times):
        distinct = to_categories(data.seconds)
        return Coded(distinct.codes, [to_time(seconds, data.kind) for seconds in distinct.values])
    if not hasattr(data, "__array__") or is_masked(data):
        return _from_objects(cells_of(data))
    array = np.asarray(data)
    if array.dtype.kind == "b":
        return Coded(array.astype(np.intp), [False, True])
    return array if array.dtype.kind in "iuf" else _from_objects(in_microseconds(array).tolist())


def stored_times(data: Any) -> Times | None:
    """The quick way, for a column that its library stores as counts of time. None for any other."""
    if isinstance(data, Times):
        return data
    library = library_of(data)
    dtype = getattr(data, "dtype", None)
    kind = getattr(dtype, "kind", "O")  # NumPy's letter: M for dates, m for durations, O for objects
    if library == "polars" and str(dtype).startswith(("Date", "Duration")):
        counts = data.to_numpy()
        zone = getattr(dtype, "time_zone", None)
    elif library == "pyarrow" or (kind in "Mm" and hasattr(dtype, "pyarrow_dtype")):
        array = arrow_array(data)
        if not str(array.type).startswith(("timestamp", "date", "duration")):
            return None
        counts = array.to_numpy(zero_copy_only=False)
        zone = getattr(array.type, "tz", None)
    elif kind in "Mm" and not is_masked(data):
        counts = np.asarray(data, f"{kind}8[us]")
        zone = getattr(dtype, "tz", None)
    else:
        return None
    counts = counts.astype(f"{counts.dtype.kind}8[us]", copy=False)
    seconds = np.where(np.isnat(counts), np.nan, counts.view(np.int64) / 1e6)
    if counts.dtype.kind == "m":
        return Times(seconds, Time.DURATION)
    return Times(seconds, Time.INSTANT if zone else Time.DATETIME)


def to_categories(column: Column) -> Coded:
    """Every distinct value as a category, in sorted order."""
    if isinstance(column, Coded):
        return column.renamed(column.in_use())
    if not len(column):
        return Coded(np.zeros(0, np.intp), [])
    codes, (values,) = ranks(column[None].copy())
    return Coded(codes[0].astype(np.intp), values.tolist())


def exact_categories(data: Any) -> Coded:
    """Every distinct value as a category. Long integers stay apart, even where a missing value made floats of them."""
    column = to_column(data)
    if isinstance(column, Coded):
        return column
    coded = to_categories(column)
    if column.dtype.kind == "f" and coded.values and max(-coded.values[0], coded.values[-1]) >= EXACT_INTEGERS:
        coded = factorize(cells_of(data))
        return coded.renamed([plain(value) for value in coded.values])
    return coded


def cells_of(data: Any) -> list[Any]:
    """A column of any library as a list of its own values."""
    for way in ("to_pylist", "to_list", "tolist"):
        if hasattr(data, way):
            return list(getattr(data, way)())
    return list(data)


def arrow_array(data: Any) -> Any:
    """The pyarrow array that data is, or that a pandas column wraps."""
    return data if library_of(data) == "pyarrow" else getattr(data, "array", data).__arrow_array__()


def _from_objects(items: list[Any]) -> Column:
    may_be_numbers = items and type(items[0]) is not str  # which saves looking at every cell of a text column
    if may_be_numbers and set(map(type, items)) <= {int, float, np.float64, np.int64}:
        numbers = np.array(items)
        if numbers.dtype.kind in "if":  # it is another kind if some integer is too large
            return numbers
    try:
        coded = factorize(items)
    except TypeError as error:
        raise TypeError(f"each argument must be a string, a boolean or a number in every cell ({error})") from None
    return _numbers_if_all_are(coded)


def _numbers_if_all_are(coded: Coded) -> Column:
    values = [plain(value) for value in coded.values]
    if str not in map(type, values) and all(value is None or is_number(value) for value in values):
        return np.asarray(np.array([*values, None], float)[coded.codes])
    return coded.renamed(values) if None in values else Coded(coded.codes, values)


def _from_pandas(series: Any) -> Column:
    """From a Series, or from the array inside one."""
    dtype = series.dtype
    if isinstance(dtype, np.dtype) and dtype.kind in "iufb":
        return to_column(np.asarray(series))
    if hasattr(dtype, "pyarrow_dtype") or getattr(dtype, "storage", None) == "pyarrow":
        return _from_arrow(arrow_array(series))
    if dtype.kind in "iuf":
        return np.asarray(series.to_numpy(float, na_value=np.nan) if series.isna().any() else series.tolist())
    array = getattr(series, "array", series)
    if dtype.name == "category":
        return Coded(array.codes.astype(np.intp), [*map(plain, dtype.categories.tolist())], bool(dtype.ordered))
    codes, values = array.factorize()
    return _numbers_if_all_are(Coded(codes, np.asarray(values, object).tolist()))


def _from_arrow(array: Any) -> Column:
    kind = str(array.type)
    if kind.startswith(("int", "uint", "halffloat", "float", "double")):
        return np.asarray(array.to_numpy(zero_copy_only=False))
    if not kind.startswith(("string", "large_string", "dictionary")):
        return _from_objects(array.to_pylist())
    if hasattr(array, "chunks"):  # each may have a dictionary of its own, which combining makes one
        array = array.chunk(0) if array.num_chunks == 1 else array.combine_chunks()
    if not kind.startswith("dictionary"):
        encoded = array.dictionary_encode(null_encoding="encode")
        return _numbers_if_all_are(Coded(encoded.indices.to_numpy(), encoded.dictionary.to_pylist()))
    codes = array.indices.cast("int32").fill_null(MISSING).to_numpy()
    return Coded(codes, [*map(plain, array.dictionary.to_pylist())], array.type.ordered)


def _from_polars(series: Any) -> Column:
    kind = str(series.dtype.base_type())
    if series.dtype.is_integer() or series.dtype.is_float():
        return np.asarray((series.cast(float) if "128" in kind else series).to_numpy())  # NumPy has no such integers
    if kind == "Enum":
        codes = series.to_physical().cast(int).fill_null(MISSING).to_numpy()
        return Coded(codes.astype(np.intp), series.dtype.categories.to_list(), ordered=True)
    return _from_objects(series.to_list())
