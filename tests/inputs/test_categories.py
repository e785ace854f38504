"""Categories and labels are found again at prediction, or the user is told."""

import io
import os
import subprocess
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from id3tree import C45Classifier, DataNotice, ID3Classifier, datasets, read_csv
from id3tree.inputs.features import Feature
from id3tree.inputs.matching import reader
from id3tree.inputs.weights import class_costs


def test_threads_read_categories_as_one_thread_does():
    feature, interval = Feature("zip", tuple(f"{at:05}" for at in range(5000))), sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as threads:
            assert list(threads.map(reader(feature), range(4990, 5000))) == list(range(4990, 5000))
    finally:
        sys.setswitchinterval(interval)


@pytest.mark.parametrize("times", [1, 30])
def test_categories_never_seen_are_pointed_out_once(times):
    model = ID3Classifier().fit([["red"], ["red"], ["blue"]], ["a", "a", "b"])
    with pytest.warns(DataNotice, match=rf"'x0': {times} of {3 * times} rows .* never seen .*\('Blue'\)") as said:
        model.predict([["Blue"], ["red"], [None]] * times)
    assert len(said) == 1
    with warnings.catch_warnings(action="error"):
        model.predict([["blue"], [""], [None], [np.nan]] * times)


@pytest.mark.parametrize("library", ["builtins", "pandas", "polars", "pyarrow"])
def test_large_codes_beside_a_gap_stay_apart(library):
    codes, module = [2**60, 2**60 + 1, None] * 8, pytest.importorskip(library)
    X = {
        "builtins": lambda: {"code": codes},
        "pandas": lambda: module.DataFrame({"code": codes}, dtype="Int64"),
        "polars": lambda: module.DataFrame({"code": codes}),
        "pyarrow": lambda: module.table({"code": codes}),
    }[library]()
    model = ID3Classifier(categorical="all").fit(X, ["a", "b", "a"] * 8)
    assert model.tree_.features[0].categories == (2**60, 2**60 + 1)
    assert model.predict(X).tolist()[:2] == model.predict([[2**60], [2**60 + 1]]).tolist() == ["a", "b"]


def test_categories_of_32_bit_floats_are_the_numbers_meant():
    short = np.array([[0.1], [0.2], [0.2]])
    for trained in (short, short.astype("f4")):
        model = ID3Classifier(categorical="all").fit(trained, ["a", "b", "b"])
        assert model.tree_.features[0].categories == (0.1, 0.2)
        for rows in (short, short.astype("f4"), short.astype("f4").repeat(10, 0)):
            assert model.predict(rows)[0] == "a"


def test_categories_that_were_saved_rounded_are_still_found():
    assert reader(Feature("x", (0.10000000149011612, 0.5)))(np.float32(0.1)) == 0


@pytest.mark.filterwarnings("ignore::id3tree.DataNotice")
def test_a_feature_knows_how_its_file_spelled_it():
    cells = ["Light rain", "Light  rain", " Sun", "Sun", "SUN ", "?", "NA", ""]
    text = "name,sky,y\n" + "".join(f" guest {at},{cell},{'bbaaaaaa'[at]}\n" for at, cell in enumerate(cells))
    model = ID3Classifier().fit(*read_csv(io.StringIO(text), header=True))
    name, sky = model.tree_.features
    assert (name.identifier, name.spellings) == (True, ())
    assert dict(sky.spellings) == {" Sun": "Sun", "SUN ": "Sun", "Light  rain": "Light rain", "?": None, "NA": None}
    with warnings.catch_warnings(action="error"):
        assert model.predict({"sky": cells})[:5].tolist() == list("bbaaa")


@pytest.mark.parametrize(
    "cells",
    [
        ["4.9 cm", "5.1 cm", "6 cm"] * 9,
        [f"{at}kg" for at in range(8)],
        [f"{at}.5 {'cm' if at else 'mm'}" for at in range(9)],
    ],
)
def test_numbers_with_units_are_refused(cells):
    labels = [at % 2 for at in range(len(cells))]
    text = "x,y\n" + "".join(f"{cell},{label}\n" for cell, label in zip(cells, labels))
    for fit in (lambda: read_csv(io.StringIO(text)), lambda: ID3Classifier().fit({"x": cells}, labels)):
        with pytest.raises(ValueError, match=r"'x' holds numbers with units.*--categorical"):
            fit()
    assert ID3Classifier(categorical="x").fit(*read_csv(io.StringIO(text), categorical="x")).split_order() == ["x"]


@pytest.mark.parametrize(
    "cells",
    [["12 months", "36 months", "60 months"], [f"{at}th" for at in range(4, 20)], [f"{at}A" for at in range(20)]],
)
def test_numbered_words_are_categories(cells):
    assert len(ID3Classifier().fit({"x": cells * 2}, cells * 2).tree_.features[0].categories) == len(cells)


@pytest.mark.parametrize("form", ["${:,.2f}", "{}%", "{} €"])
def test_prices_as_text_in_a_frame_are_refused_and_not_left_out(form):
    with pytest.raises(ValueError, match="numbers with units"):
        ID3Classifier().fit({"x": [form.format(at * 150) for at in range(20)]}, [0, 1] * 10)


def test_a_target_of_many_whole_numbers_is_refused():
    X = np.arange(101)[:, None]
    with pytest.raises(ValueError, match=r"101 different numbers.*discretize"):
        ID3Classifier().fit(X, X[:, 0] * 1000)
    assert len(ID3Classifier(max_depth=1).fit(X, X[:, 0].astype(str)).classes_) == 101
    assert len(ID3Classifier(max_depth=1).fit(X, X[:, 0] % 100).classes_) == 100


def test_only_the_ratio_of_class_weights_matters():
    classes, y = np.array(["a", "b"]), np.array([0, 0, 0, 1])
    assert class_costs(classes, y, None, {"a": 100, "b": 100}) == pytest.approx([1, 1])
    for class_weight in ({"b": 3}, {"a": 100, "b": 300}, {"a": 1e-200, "b": 3e-200}, "balanced"):
        assert class_costs(classes, y, None, class_weight) == pytest.approx([2 / 3, 2])
    assert class_costs(classes, y, np.array([1.0, 1, 2, 4]), {"b": 3}) == pytest.approx([0.5, 1.5])
    X, y = datasets.load("iris")
    assert C45Classifier(class_weight=dict.fromkeys(y, 100)).fit(X, y).to_text() == C45Classifier().fit(X, y).to_text()


def test_a_bundled_table_serves_other_libraries():
    pd, sklearn = pytest.importorskip("pandas"), pytest.importorskip("sklearn")
    pytest.importorskip("matplotlib").use("agg")
    X, y = datasets.load("play-tennis")
    assert pd.DataFrame(X).to_dict("records") == list(X)
    assert (
        sklearn.pipeline.make_pipeline(sklearn.preprocessing.OneHotEncoder(), ID3Classifier()).fit(X, y).score(X, y)
        == 1
    )
    X, y = datasets.load("iris")
    X = X[X.columns[2:]]
    display = sklearn.inspection.DecisionBoundaryDisplay.from_estimator(ID3Classifier().fit(X, y), X)
    assert [display.ax_.get_xlabel(), display.ax_.get_ylabel()] == X.columns


def test_predictions_are_marked_as_utf8_for_excel(cli):
    Path("t.csv").write_text("x,y\n1,été\n2,hiver\n", encoding="utf-8")
    cli("fit", "t.csv", "-o", "m.json")
    cli("predict", "m.json", "t.csv", "-o", "out.csv")
    assert Path("out.csv").read_bytes() == cli("predict", "m.json", "t.csv").out.encode("utf-8-sig")


def test_predictions_cut_short_are_an_error(cli):
    resource = pytest.importorskip("resource")
    cli("fit", "iris", "-o", "m.json")
    with open("out.csv", "wb") as out:
        result = subprocess.run(
            [sys.executable, "-Bum", "id3tree", "predict", "m.json", "iris"],
            stdout=out,
            stderr=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])},
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
        )
    assert (result.returncode, b"too large" in result.stderr) == (1, True)
