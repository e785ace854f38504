"""Every kind of table gives the same tree and the same predictions."""

import datetime
import random
import subprocess
import sys

import numpy as np
import pytest

from id3tree import C45Classifier, DataNotice, ID3Classifier, datasets, read_csv


def generated(n):
    """Columns of text, integers, floats and booleans, some values missing; and labels that depend on them all."""
    rng = random.Random(0)
    rows = [[rng.choice("rgb") + "x", rng.randint(0, 9), rng.randint(0, 99) / 8, rng.random() < 0.5] for _ in range(n)]
    y = ["pq"[(text == "rx") ^ (whole > 4) ^ (real > 9 and flag)] for text, whole, real, flag in rows]
    columns = [[None if rng.random() < 0.05 else value for value in column] for column in zip(*rows)]
    return dict(zip(["text", "whole", "real", "flag"], columns)), y


def rows_of(columns):
    return [list(row) for row in zip(*columns.values())]


def in_pandas(*dtypes):
    def make(columns):
        pd = pytest.importorskip("pandas")
        if "pyarrow" in str(dtypes):
            pytest.importorskip("pyarrow")
        frame = pd.DataFrame({name: pd.Series(columns[name], dtype=dtype) for name, dtype in zip(columns, dtypes)})
        return frame.set_axis(range(len(frame), 0, -1))

    return make


def in_polars(types):
    def make(columns):
        pl = pytest.importorskip("polars")
        return pl.DataFrame(columns, schema=dict(zip(columns, types(pl))))

    return make


def in_arrow(text_column):
    def make(columns):
        pa = pytest.importorskip("pyarrow")
        return pa.table(columns | {"text": text_column(pa, columns["text"])})

    return make


def polars_with_nan(columns):
    real = [float("nan") if value is None and at % 2 else value for at, value in enumerate(columns["real"])]
    return pytest.importorskip("polars").DataFrame(columns | {"real": real})


KINDS = {
    "rows": rows_of,
    "tuples with NaN": lambda c: [tuple(np.nan if value is None else value for value in row) for row in rows_of(c)],
    "object array": lambda c: np.array(rows_of(c), object),
    "dicts": lambda c: [dict(zip(c, row)) for row in rows_of(c)],
    "dict of arrays": lambda c: {n: np.array(v, float if n in ("whole", "real") else object) for n, v in c.items()},
    "dict of dicts": lambda c: {name: dict(enumerate(values)) for name, values in c.items()},
    "pandas": in_pandas(None, None, None, None),
    "pandas objects": in_pandas(object, object, object, object),
    "pandas nullable": in_pandas("string", "Int64", "Float64", "boolean"),
    "pandas categories": in_pandas("category", "UInt8", "float32", "category"),
    "pandas on Arrow": in_pandas("string[pyarrow]", "int64[pyarrow]", "double[pyarrow]", "bool[pyarrow]"),
    "pandas rows": lambda c: [row for _, row in in_pandas(None, None, None, None)(c).iterrows()],
    "polars": in_polars(lambda pl: [pl.String, pl.Int64, pl.Float64, pl.Boolean]),
    "polars categories": in_polars(lambda pl: [pl.Categorical, pl.UInt8, pl.Float32, pl.Boolean]),
    "pyarrow": in_arrow(lambda pa, text: pa.array(text)),
    "pyarrow dictionaries in chunks": in_arrow(
        lambda pa, text: pa.chunked_array(
            [pa.array(part, pa.string()).dictionary_encode() for part in (text[:3], text[3:])]
        )
    ),
    "polars with NaN": polars_with_nan,
}


def outline(model):
    """The tree without its columns' names, which some kinds of table lack."""
    return [
        (node.counts.round(9).tolist(), split and (split.column, split.threshold or split.groups))
        for node in model.tree_.nodes
        for split in [node.split]
    ]


@pytest.mark.parametrize("classifier", [ID3Classifier, pytest.param(C45Classifier, marks=pytest.mark.slow)])
@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_table_gives_the_same_tree(kind, classifier):
    columns, y = generated(150)
    X = KINDS[kind](columns)
    expected, model = classifier().fit(columns, y), classifier().fit(X, y)
    assert len(model.split_order()) >= 3
    assert outline(model) == outline(expected)
    leaves = expected.apply(columns).tolist()
    assert model.apply(X).tolist() == expected.apply(X).tolist() == leaves
    for start in range(0, 50, 10):  # a few rows take a path of their own
        few = KINDS[kind]({name: values[start : start + 10] for name, values in columns.items()})
        assert model.apply(few).tolist() == leaves[start : start + 10]


def test_a_csv_file_gives_the_same_tree(tmp_path):
    columns, y = generated(150)
    lines = [[*columns, "class"], *([*row, label] for row, label in zip(rows_of(columns), y))]
    text = "\n".join(",".join("" if cell is None else str(cell) for cell in line) for line in lines)
    (path := tmp_path / "table.csv").write_text(text)
    X, labels = read_csv(path)
    from_file, from_columns = ID3Classifier().fit(X, labels), ID3Classifier().fit(columns, y)
    assert from_file.to_text() == from_columns.to_text()
    assert from_file.apply(columns).tolist() == from_columns.apply(X).tolist() == from_file.apply(X).tolist()


@pytest.mark.parametrize("dtype", ["i1", "u1", "i8", "u8", "f2", "f4", "f8", ">f8", object])
@pytest.mark.parametrize("order", "CF")
def test_numeric_arrays(dtype, order):
    rows = np.random.default_rng(0).integers(0, 120, (200, 3))
    y = (rows[:, 0] > 60) ^ (rows[:, 2] > 30)
    X = np.array(rows, dtype, order=order)
    model = ID3Classifier().fit(X, y)
    assert outline(model) == outline(ID3Classifier().fit(rows.tolist(), y))
    assert model.predict(X).tolist() == y.tolist()
    assert model.predict(X[::2]).tolist() == y[::2].tolist()
    assert X.tolist() == rows.tolist()


def test_masked_and_structured_arrays():
    masked = np.ma.array([[1], [2], [3], [99]], mask=[[0], [0], [0], [1]])
    assert outline(ID3Classifier().fit(masked, [0, 1, 1, 0])) == outline(
        ID3Classifier().fit([[1], [2], [3], [None]], [0, 1, 1, 0])
    )
    records = np.array([(1.0, "a"), (1.0, "b")], [("size", float), ("kind", "U1")])
    assert ID3Classifier().fit(records, [0, 1]).split_order() == ["kind"]


def test_integer_categories():
    pd = pytest.importorskip("pandas")
    codes, y = [10, 2, 3] * 2, list("abc") * 2
    for model in (
        ID3Classifier().fit(pd.DataFrame({"x": pd.Categorical(codes, [3, 10, 2, 7])}), y),
        ID3Classifier(categorical=["x"]).fit({"x": codes}, y),
        ID3Classifier(categorical=[0]).fit(np.array([codes], float).T, y),
        ID3Classifier(categorical="all").fit(pd.DataFrame({"x": codes}), y),
    ):
        assert model.tree_.root.split.groups == [(2,), (3,), (10,)]


def test_long_codes_beside_floats_stay_apart():
    pd = pytest.importorskip("pandas")
    X = pd.DataFrame({"code": [2**60, 2**60 + 1], "real": [0.5, 0.5]})
    assert ID3Classifier(categorical=["code"]).fit(X, ["a", "b"]).predict(X).tolist() == ["a", "b"]


def test_dates_that_are_asked_to_be_categories_are_the_same_in_every_library():
    pd, pl = pytest.importorskip("pandas"), pytest.importorskip("polars")
    days = [datetime.date(2024, 1, day) for day in (1, 2, 2)]
    times = np.array(days, "M8[ns]")
    for X in ({"x": days}, pl.DataFrame({"x": days}), pd.DataFrame({"x": times}), times[:, None], [[t] for t in times]):
        model = ID3Classifier(categorical="all").fit(X, ["a", "b", "b"])
        assert model.tree_.root.split.groups == [("2024-01-01",), ("2024-01-02",)]
        assert model.predict(X).tolist() == ["a", "b", "b"]


@pytest.mark.filterwarnings("ignore::id3tree.DataNotice")
def test_integer_labels_stay_exact_beside_a_missing_one():
    pd, pl = pytest.importorskip("pandas"), pytest.importorskip("polars")
    labels = [2**60, None, 2**60 + 1]
    for y in (labels, iter(labels), np.array(labels), pd.Series(labels, dtype="Int64"), pl.Series(labels)):
        assert ID3Classifier().fit([[1], [2], [3]], y).predict([[1], [3]]).tolist() == [2**60, 2**60 + 1]


def test_what_read_csv_returns_can_be_sliced():
    X, y = datasets.load("weather")
    assert X[0] == {"outlook": "sunny", "temperature": 85, "humidity": 85, "windy": "FALSE"}
    assert X[["windy", "outlook"]].shape == (14, 2)
    rainy = X["outlook"] == "rainy"
    assert ID3Classifier().fit(X[rainy], y[rainy]).to_rules().startswith("IF windy = FALSE THEN play = yes")


@pytest.mark.parametrize(("name", "at", "options"), [("iris", 2, {}), ("weather", 0, {"categorical_features": [0]})])
@pytest.mark.slow
def test_partial_dependence_on_a_bundled_table(name, at, options):
    inspection = pytest.importorskip("sklearn.inspection")
    X, y = datasets.load(name)
    model, before = ID3Classifier().fit(X, y), list(X)
    result = inspection.partial_dependence(model, X, [at], grid_resolution=4, **options)
    for value, average in zip(result.grid_values[0], result.average[-1], strict=True):
        rows = [row | {X.columns[at]: value} for row in before]
        assert average == pytest.approx(model.predict_proba(rows)[:, -1].mean())
    assert list(X) == before and np.ptp(result.average[-1]) > 0.1


@pytest.mark.parametrize("codes", [[2**53, 2**53 + 1], [10**20, 10**20 + 1]])
def test_whole_numbers_that_floats_would_merge_are_categories(codes):
    for X in ({"account": codes * 3}, np.array(codes * 3)[:, None], {"account": [*codes, *codes, None, None]}):
        with pytest.warns(DataNotice, match="too long"):
            assert ID3Classifier().fit(X, [0, 1] * 3).predict(X).tolist()[:4] == [0, 1, 0, 1]


@pytest.mark.parametrize(
    ("X", "y", "error", "message"),
    [
        ("data.csv", [0], TypeError, "read_csv"),
        ([1, 2], [0, 1], ValueError, "2D table"),
        ([], [], ValueError, "0 sample"),
        ([[1, 2], [3]], [0, 1], ValueError, "row 1 has 1 values"),
        ({"a": [1, 2], "b": [1]}, [0, 1], ValueError, "column 'b' has 1 values"),
        ([[1], [2]], [0], ValueError, "2 rows, but y has 1"),
        ([[1], [2]], [None, None], ValueError, "no label"),
        ({"a": [1, np.inf]}, [0, 1], ValueError, "'a' holds infinity"),
        ({"a": [[1], [2]]}, [0, 1], TypeError, "in every cell"),
    ],
)
def test_bad_tables_name_the_cause(X, y, error, message):
    with pytest.raises(error, match=message):
        ID3Classifier().fit(X, y)


def test_a_lazy_frame_is_refused():
    with pytest.raises(TypeError, match="collect"):
        ID3Classifier().fit(pytest.importorskip("polars").LazyFrame({"a": [1, 2]}), [0, 1])


@pytest.mark.slow
def test_companions_are_not_imported():
    code = """
import sys, id3tree
X, y = id3tree.datasets.load("weather")
id3tree.C45Classifier().fit(X, y).predict(X)
print(sorted({"pandas", "polars", "sklearn", "scipy"} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
