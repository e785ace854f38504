"""The kinds of input that break other tree packages."""

import copy
import csv
import io
import math
import pickle
import random
import re
from pathlib import Path

import numpy as np
import pytest
from helpers.export_runners import RUNNERS, in_python, in_sqlite

import id3tree
from id3tree import C45Classifier, DataNotice, ID3Classifier, datasets, read_csv
from id3tree.export.spreadsheet import csv_text
from id3tree.inputs.files import read_sheet
from id3tree.inputs.files.sheet import Hints

both = pytest.mark.parametrize("classifier", [ID3Classifier, C45Classifier])


@pytest.fixture
def reloaded(tmp_path):
    def save_and_load(model):
        model.save(tmp_path / "model.json")
        return id3tree.load(tmp_path / "model.json")

    return save_and_load


def csv_column(cells, **options):
    text = "x,y\n" + "".join(f"{cell},{'ab'[at % 2]}\n" for at, cell in enumerate(cells))
    return [row["x"] for row in read_csv(io.StringIO(text), header=True, **options)[0]]


def test_an_unseen_value_takes_the_heaviest_branch():
    model = ID3Classifier().fit([["red"], ["red"], ["blue"]], ["a", "a", "b"])
    for times in (1, 50):
        assert model.predict([["green"], [None], [3]] * times).tolist() == ["a"] * 3 * times
    assert model.predict_proba([["green"]]).tolist() == [[1, 0]]


@pytest.mark.parametrize(
    "labels",
    [[-1, 7, 10**12], [True, False], ["1", "01", ""], [1, "1"], [1.0, 3.0], [10**20, 10**20 + 1], [-1, 2**63 + 1]],
    ids=repr,
)
@both
def test_labels_come_back_unchanged(classifier, labels, reloaded):
    rows = [{"x": x} for x in range(len(labels))]
    model = classifier().fit(rows * 10, labels * 10)
    for answers in (model.predict(rows).tolist(), reloaded(model).predict(rows).tolist(), in_python(model, rows)):
        assert repr(answers) == repr(labels)


def test_a_number_as_the_target(cli):
    with pytest.raises(ValueError, match=r"this is a classifier.*discretize"):
        ID3Classifier().fit([[1], [2], [3]], [0.31, 2.7, 1.18])
    result = cli("fit", "iris", "--algorithm", "id3", "--target", datasets.load("iris")[0].columns[0])
    assert result.status == 1 and "--algorithm cart or compact" in result.err


@pytest.mark.parametrize(
    "pair",
    [
        np.array([1700000001, 1700000002]),
        np.array([2**53 - 2, 2**53 - 1]),
        np.array([1.0, math.nextafter(1, 2)]),
        np.array([math.nextafter(0.3, 0), 0.3]),
        np.array([0.1, np.nextafter(np.float32(0.1), np.float32(1))], np.float32),
        np.array([0, 5e-324]),
        np.array([1.6e308, 1.7e308]),
        np.array([-1.7e308, 1.7e308]),
    ],
    ids=str,
)
@pytest.mark.parametrize("run", RUNNERS)
@pytest.mark.slow
def test_precision(pair, run, reloaded):
    model = reloaded(ID3Classifier().fit({"x": pair}, ["low", "high"]))
    lower, upper = pair.tolist()
    assert lower <= model.tree_.root.split.threshold < upper
    assert lower <= float(model.to_text().split()[2].rstrip(":")) < upper
    assert model.predict(pair.repeat(20)[:, None]).tolist() == ["low"] * 20 + ["high"] * 20
    assert run(model, [{"x": lower}, {"x": upper}]) == ["low", "high"]


@pytest.mark.parametrize("run", RUNNERS)
@pytest.mark.slow
def test_adjacent_floats_of_any_size(run):
    rng = random.Random(0)
    lows = [rng.uniform(-1, 1) * 10.0 ** rng.randint(-12, 18) for _ in range(150)]
    lows += [round(rng.uniform(0, 1000), rng.randint(1, 6)) for _ in range(150)]
    lows += [6.1929284, 2.84002135, 7806.030026535866]  # SQLite 3.40 misreads these digits
    rows, y = [{"x": x} for low in lows for x in (low, math.nextafter(low, math.inf))], [0, 1] * len(lows)
    assert run(ID3Classifier().fit(rows, y), rows) == y


@pytest.mark.slow
def test_printed_thresholds_are_short_and_safe():
    assert ID3Classifier().fit({"x": [0.360, 0.403]}, [0, 1]).to_text().startswith("x <= 0.3815:")
    assert ID3Classifier().fit({"x": [0.1, 0.2]}, [0, 1]).to_rules().startswith("IF x <= 0.15 THEN")
    rng = random.Random(0)
    for _ in range(200):
        lower = rng.uniform(-1, 1) * 10.0 ** rng.randint(-9, 9)
        upper = lower + abs(lower) * 10.0 ** rng.randint(-14, 0)
        assert lower <= float(ID3Classifier().fit({"x": [lower, upper]}, [0, 1]).to_rules().split()[3]) < upper


def test_a_constant_target_scores_exactly_zero():
    x, y = [0.1, 0.2, 0.3] * 7, ["a"] * 21
    model = ID3Classifier().fit({"x": x}, y, np.full(21, 0.1))
    figures = id3tree.entropy(labels=y), id3tree.information_gain(x, y), id3tree.gain_ratio(x, y)
    assert {repr(float(f)) for f in (*figures, model.tree_.root.entropy, *model.feature_importances_)} == {"0.0"}


@both
def test_ties_and_row_order(classifier):
    X, y = datasets.load("iris")
    columns = X.to_dict() | {f"copy of {name}": X[name] for name in X.columns}
    expected = classifier().fit(columns, y).to_text()
    assert "copy" not in expected
    for seed in range(5):
        order = np.random.default_rng(seed).permutation(len(y))
        assert classifier().fit({name: x[order] for name, x in columns.items()}, y[order]).to_text() == expected


@pytest.mark.parametrize(("off", "on"), [(0, 1), ("off", "on"), (False, True)])
def test_xor(off, on):
    X = [[off, off], [off, on], [on, off], [on, on]]
    assert ID3Classifier().fit(X, [0, 1, 1, 0]).predict(X).tolist() == [0, 1, 1, 0]


@pytest.mark.parametrize("value", [1, "same", None, np.nan])
def test_nothing_separates_the_rows(value):
    model = ID3Classifier().fit([[value]] * 3, ["a", "b", "b"])
    assert model.to_text() == "b (2 of 3 rows; no feature separates its rows)"


@both
def test_weight_zero_is_no_row_and_weight_two_is_two(classifier):
    X, y = datasets.load("iris")
    weights = np.random.default_rng(0).integers(0, 3, len(y))
    rows = np.arange(len(y)).repeat(weights)
    weighted, repeated = classifier().fit(X, y, weights), classifier().fit(X[rows], y[rows])
    assert weighted.to_sql() == repeated.to_sql()
    assert weighted.predict_proba(X) == pytest.approx(repeated.predict_proba(X))


@both
@pytest.mark.parametrize("weights", [[5e-324], [1e-30], [1e30], [1.7e308], [0, 1e-300, 1e300]], ids=str)
def test_extreme_weights(classifier, weights, reloaded):
    X, y = datasets.load("iris")
    model = reloaded(classifier().fit(X, y, np.resize(weights, len(y))))
    assert model.predict_proba(X).sum(axis=1) == pytest.approx(1)
    assert model.feature_importances_.sum() == pytest.approx(1)
    assert model.score(X, y, np.resize(weights, len(y))) > 0.9
    assert "nan" not in model.to_rules() + model.to_text()
    if classifier is ID3Classifier and len(weights) == 1:
        assert model.to_sql() == classifier().fit(X, y).to_sql()


@pytest.mark.parametrize("run", RUNNERS)
def test_names_are_shown_as_given(run, reloaded):
    names = [0, 7, "select", "a b", "a-b", "a_b", "a.b", "class"]
    rows = [{name: int(name == hot) for name in names} for hot in [*names, None]]
    model = reloaded(ID3Classifier().fit(rows, range(9)))
    assert model.split_order() == names
    assert all(f"{name} <= 0.5" in model.to_text() for name in names)
    assert run(model, rows) == list(range(9))


@pytest.mark.slow
def test_duplicate_names_are_refused():
    with pytest.raises(ValueError, match="duplicate column names: '1'"):
        ID3Classifier().fit({1: [0, 1], "1": [0, 1]}, [0, 1])
    frame = pytest.importorskip("pandas").DataFrame([[0, 1], [1, 0]], columns=["a", "a"])
    with pytest.raises(ValueError, match="duplicate column names: 'a'"):
        ID3Classifier().fit(frame, [0, 1])


def test_terminal_escapes_are_spelled_out(cli, monkeypatch):
    Path("t.csv").write_text("\x1b[2Jx,\x1b[1my\n" + "\x1b[31mred,\x07a\nblue,b\n" * 2)
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    for command in (
        "fit t.csv -o m.json",
        "rank t.csv",
        "predict m.json t.csv",
        "export m.json",
        "fit t.csv --target z",
    ):
        result = cli(*command.split())
        assert "\\x1b[2Jx" in result.out + result.err
        assert not {"\x1b", "\x07"} & set(result.out + result.err)


def test_whatever_is_written_as_csv_is_read_back_the_same_and_is_no_formula():
    rng = np.random.default_rng(0)
    cells = ["".join(rng.choice([*"''+-=@1.e,;\"x\t"], rng.integers(1, 5))) for _ in range(3000)]
    text = csv_text(["=cell", "'+n"], [cells, ["n"] * len(cells)])
    sheet = read_sheet(io.StringIO(text), hints=Hints(header=True))
    assert (sheet.names, sheet.cells(0)) == (["=cell", "'+n"], cells)
    written = [cell for row in csv.reader(io.StringIO(text)) for cell in row]
    assert [cell for cell in written if re.match(r"[=@]|[\t+-].*[x=@]", cell)] == []


def test_predictions_and_tables_of_leaves_are_read_back_the_same(cli):
    Path("t.csv").write_text("test,y\n+ve,=ill\n-ve,@well\n")
    cli("fit", "t.csv", "-o", "model.json", "-o", "leaves.csv")
    cli("predict", "model.json", "t.csv", "-o", "once.csv")
    cli("predict", "model.json", "once.csv", "-o", "twice.csv")
    assert read_sheet("twice.csv").columns == ["+ve\0-ve", *["=ill\0@well"] * 3]
    assert "@well\0=ill" in read_sheet("leaves.csv").columns


def test_formulas_in_csv_output(cli):
    formulas, harmless = ["=1+1", "@SUM(A1)", "+A1", "-2+3", "-cmd|x"], ["-1.5", "+2", "-1e-5", "+", "-", "a=b"]
    ID3Classifier().fit({"x": [0]}, ["=label"]).save("model.json")
    Path("new.csv").write_text("x,=note\n" + "".join(f"0,{cell}\n" for cell in formulas + harmless))
    header, *rows = csv.reader(io.StringIO(cli("predict", "model.json", "new.csv").out))
    assert header == ["x", "'=note", "prediction"]
    assert rows == [["0", cell, "'=label"] for cell in [f"'{cell}" for cell in formulas] + harmless]


@pytest.fixture(scope="module")
def deep():
    rows, y = [{"x": x} for x in range(1500)], [x % 2 for x in range(1500)]
    return ID3Classifier().fit(rows, y), rows, y


@pytest.mark.slow
def test_depth(deep, reloaded):
    model, rows, y = deep
    assert model.get_depth() == 1499
    assert len(model.to_text().splitlines()) == 2 * 1499
    assert model.to_rules().count("IF ") == 1500
    assert model.explain(rows[-1]).prediction == 1
    assert model.to_graphviz().source
    for same in (model, pickle.loads(pickle.dumps(model)), copy.deepcopy(model), reloaded(model)):
        assert same.predict(rows).tolist() == y


@pytest.mark.parametrize("run", RUNNERS)
@pytest.mark.slow
def test_depth_in_code(deep, run):
    model, rows, y = deep
    assert run(model, rows) == y


@both
@pytest.mark.parametrize(("n_categories", "n_classes", "times"), [(1000, 2, 3), (100, 100, 5), (1, 1, 1), (5, 1, 2)])
@pytest.mark.slow
def test_breadth(classifier, n_categories, n_classes, times, reloaded):
    rows = [{"x": f"value {at}"} for at in range(n_categories)]
    y = [at % n_classes for at in range(n_categories)]
    model = reloaded(classifier().fit(rows * times, y * times))
    assert model.predict(rows).tolist() == in_sqlite(model, rows) == in_python(model, rows)
    assert classifier is C45Classifier or model.predict(rows).tolist() == y
    assert model.to_graphviz(rows, y).source.startswith("digraph")


def test_the_training_type_is_used(cli):
    Path("old.csv").write_text("code,y\n" + "007,a\n12,b\n1.50,c\nA1,d\nB2,d\nC3,d\n" * 2)
    Path("new.csv").write_text("code,y\n12,b\n007,a\n1.50,c\n")
    cli("fit", "old.csv", "-o", "model.json")
    assert cli("predict", "model.json", "new.csv").out == "code,y,prediction\n12,b,b\n007,a,a\n1.50,c,c\n"
    model = id3tree.load("model.json")
    assert model.predict(read_csv("new.csv")[0]).tolist() == model.predict([[12], [7], [1.5]]).tolist() == list("bac")
    numeric = ID3Classifier().fit({"x": [2, 10]}, ["low", "high"])
    assert numeric.predict({"x": ["3", "10"]}).tolist() == ["low", "high"]
    with pytest.raises(ValueError, match="'x' was numeric in training, but now holds 'ten'"):
        numeric.predict({"x": ["ten"]})


def test_columns_at_prediction():
    X, y = datasets.load("weather")
    model = ID3Classifier().fit(X, y)
    needed = X[["windy", "humidity", "outlook"]]
    for table in (needed, list(needed), {"extra": range(14)} | needed.to_dict()):
        assert model.predict(table).tolist() == y.tolist()
    with pytest.raises(ValueError, match="lacks: 'humidity'"):
        model.predict(X[["outlook", "temperature", "windy"]])
    with pytest.raises(ValueError, match="same order"):
        model.predict(pytest.importorskip("pandas").DataFrame(X[X.columns[::-1]].to_dict()))


def test_a_column_does_not_stand_in_for_one_that_differs_in_case(cli):
    ID3Classifier().fit({"p": [0, 0, 1, 1], "P": [0, 1, 0, 1]}, [0, 1, 1, 0]).save("model.json")
    Path("new.csv").write_text("p,y\n0,1\n1,0\n")
    assert "lacks: 'P'" in cli("predict", "model.json", "new.csv").err
    with pytest.raises(ValueError, match="lacks: 'P'"):
        id3tree.load("model.json").predict(read_csv("new.csv")[0])


@pytest.mark.parametrize(
    "spellings",
    [
        ["Sunny", "sunny ", "SUNNY"],
        ["Yes", "yes"],
        ["\u00e9t\u00e9", "e\u0301te\u0301", "Été"],
        ["high", "high.", "ｈｉｇｈ"],
    ],
)
def test_spellings_are_one_category(spellings):
    with pytest.warns(DataNotice, match="--keep-case"):
        assert csv_column([*spellings, spellings[0], "other"]) == [spellings[0]] * (len(spellings) + 1) + ["other"]
    assert len(set(csv_column(spellings, keep_case=True))) > 1


@pytest.mark.parametrize("values", [["AA", "Aa", "aa"], ["hid", "hId", "hEd"], ["A", "a", "B", "b"]])
def test_case_that_means_something(values):
    assert csv_column(values * 2) == values * 2


def test_vowels_stay_apart(data):
    assert len(set(read_csv(data / "uci" / "vowel.csv")[1])) == 11


@pytest.mark.parametrize("n", [4, 200])
def test_a_stray_cell_in_a_numeric_column(n):
    numbers = [60 + at / 4 for at in range(n)]
    assert csv_column(["#DIV/0!", *numbers]) == [None, *numbers]
    for cells, line in (([*numbers, "about 70"], n + 2), (["kg", *numbers], 2)):
        with pytest.raises(ValueError, match=f"line {line}: .* is not a number, but column 'x'.*--categorical"):
            csv_column(cells)
        assert csv_column(cells, categorical=["x"]) == list(map(str, cells))


@pytest.mark.parametrize("cells", [[2, 3, 4, "5more"], [*range(40), *(f"about {at}" for at in range(25))]])
def test_many_stray_cells_make_categories_but_never_silently(cells):
    with pytest.warns(DataNotice, match="mixes numbers and text"):
        assert csv_column(cells * 5) == list(map(str, cells * 5))
