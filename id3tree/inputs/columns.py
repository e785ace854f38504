"""One column of any library or type, as numbers, times or categories; and a small integer in place of each value."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, count
from numbers import Real
from typing import Any

import numpy as np

from .._support.arrays import Array, changes
from .times import DAY, Time, to_time

MISSING = -1  # the code of a missing value; as an index, it picks a list's last item
EXACT_INTEGERS = 2**53  # a float holds every integer up to here
_GREATEST_COUNTED = 2**30  # so that such a number and its column's offset fit in the 32 bits that a browser gives


@dataclass(slots=True, eq=False)
class Coded:
    """A categorical column: row i holds `values[codes[i]]`, or nothing if its code is MISSING."""

    codes: Array
    values: list[Any]
    ordered: bool = False  # the values are in an order that the user declared, as low < medium < high

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, rows: Array | slice) -> "Coded":
        return Coded(self.codes[rows], self.values, self.ordered)

    def decoded(self) -> Array:
        return np.asarray(np.fromiter([*self.values, None], object, len(self.values) + 1)[self.codes])

    def renamed(self, values: Sequence[Any], order: list[Any] | None = None) -> "Coded":
        """With new values, sorted or in `order`. Equal ones become one category, and None becomes missing."""
        distinct = order or sorted(set(values) - {None}, key=_sort_key)
        code = {value: at for at, value in enumerate(distinct)}
        codes = np.array([code.get(value, MISSING) for value in values] + [MISSING], np.intp)
        return Coded(codes.take(self.codes), distinct, order is not None)

    def counts(self) -> Array:
        """How many rows hold each value."""
        return np.bincount(self.codes - MISSING, minlength=len(self.values) + 1)[1:]

    def first_row(self, code: int) -> int:
        return int((self.codes == code).argmax())

    def in_use(self) -> list[Any]:
        """The values, with None in place of each that no row holds."""
        return [value if rows else None for value, rows in zip(self.values, self.counts().tolist())]


@dataclass(slots=True, eq=False)
class Times:
    """A column of dates or times."""

    seconds: Array  # NaN where missing
    kind: Time
    format: str | None = None  # how their dates were typed, if as text that is not ISO 8601

    def __len__(self) -> int:
        return len(self.seconds)

    def __getitem__(self, rows: Array | slice) -> "Times":
        return replace(self, seconds=self.seconds[rows])

    def simplest(self) -> "Times":
        """Times that are all midnight are dates, since libraries differ on whether a date has a time."""
        if self.kind is Time.DATETIME and not np.any(self.seconds % DAY > 0):
            return replace(self, kind=Time.DATE)
        return self


Column = Array | Coded  # an array holds numbers, with NaN where missing


def library_of(data: object) -> str:
    """The package that an object's type comes from, so that pandas, polars and pyarrow need never be imported."""
    packages = (base.__module__.partition(".")[0] for base in type(data).__mro__)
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
    return array if array.dtype.kind in "iuf" else _from_objects(_in_microseconds(array).tolist())


def stored_times(data: Any) -> Times | None:
    """The quick way, for a column that its library stores as counts of time. None for any other."""
    if isinstance(data, Times):
        return data
    library = library_of(data)
    dtype = getattr(data, "dtype", None)
    if library == "polars" and str(dtype).startswith(("Date", "Duration")):
        counts = data.to_numpy()
        zone = getattr(dtype, "time_zone", None)
    elif library == "pyarrow" or (getattr(dtype, "kind", "O") in "Mm" and hasattr(dtype, "pyarrow_dtype")):
        array = arrow_array(data)
        if not str(array.type).startswith(("timestamp", "date", "duration")):
            return None
        counts = array.to_numpy(zero_copy_only=False)
        zone = getattr(array.type, "tz", None)
    elif (kind := getattr(dtype, "kind", "O")) in "Mm" and not is_masked(data):
        counts = np.asarray(data, f"{kind}8[us]")
        zone = getattr(dtype, "tz", None)
    else:
        return None
    counts = counts.astype(f"{counts.dtype.kind}8[us]", copy=False)
    seconds = np.where(np.isnat(counts), np.nan, counts.view(np.int64) / 1e6)
    return Times(seconds, Time.DURATION if counts.dtype.kind == "m" else Time.INSTANT if zone else Time.DATETIME)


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


def factorize(items: Sequence[Any]) -> Coded:
    """Code each item by the first appearance of its value."""
    code: dict[Any, int] = defaultdict(count().__next__)  # a new value takes the next number
    codes = np.fromiter(map(code.__getitem__, items), np.intp, len(items))
    return Coded(codes, list(code))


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


def is_unique_text(n_distinct: int, n_known: int) -> bool:
    """Unique or nearly so, among enough rows to tell."""
    return n_distinct == n_known >= 6 or (n_distinct >= 10 and 3 * n_distinct >= 2 * n_known)


def ranks(numbers: Array) -> tuple[Array, list[Array]]:
    """For (columns, rows), which it may overwrite: each number's rank in its column, and the distinct values.

    Only the order of numbers matters to a tree, and small integers sort and count quickly.
    """
    if numbers.dtype.kind != "f":
        least = numbers.item(numbers.argmin())
        greatest = numbers.item(numbers.argmax())  # quicker than min and max
        if greatest - least < numbers.shape[1] and max(-least, greatest) < _GREATEST_COUNTED:
            return _by_counting(numbers.astype(np.intp), least, greatest - least + 1)
    return _by_sorting(numbers)


def _by_counting(numbers: Array, least: int, span: int) -> tuple[Array, list[Array]]:
    """Whole numbers in a narrow range need no sorting: a number's rank is how many smaller ones are present."""
    numbers += np.arange(-least, len(numbers) * span - least, span)[:, None]
    present = np.zeros((len(numbers), span), bool)
    present.ravel()[numbers] = True
    rank = np.add.accumulate(present, axis=1, dtype=np.int32) - 1
    return rank.take(numbers), _split(present.nonzero()[1] + least, (rank[:, -1] + 1).tolist())


def _by_sorting(numbers: Array) -> tuple[Array, list[Array]]:
    missing = numbers != numbers
    if has_missing := np.count_nonzero(missing):
        numbers[missing] = np.inf  # which sorts last as NaN does, but several times faster
    order = numbers.argsort()
    order += np.arange(0, numbers.size, numbers.shape[1])[:, None]  # positions in the flattened array
    ordered = numbers.take(order)
    new = changes(ordered)
    if has_missing:  # they take no rank of their own
        new &= np.arange(numbers.shape[1]) < np.count_nonzero(~missing, axis=1, keepdims=True)
    counted = np.add.accumulate(new, axis=1, dtype=np.int32)
    codes = np.empty(numbers.shape, np.int32)
    codes.ravel()[order] = counted - 1
    codes[missing] = MISSING
    return codes, _split(ordered.compress(new.ravel()), counted[:, -1].tolist())


def _split(values: Array, sizes: list[int]) -> list[Array]:
    return [values[end - size : end] for size, end in zip(sizes, accumulate(sizes))]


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


def _sort_key(value: Any) -> tuple[int, Any]:
    """Numbers, then text, then anything else: values of different types cannot be compared directly."""
    if type(value) is str:
        return 1, value
    return (0, value) if isinstance(value, Real) else (2, str(value))
