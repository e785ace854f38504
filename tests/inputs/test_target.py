"""Whether a target is numbers or classes: one rule, for every command and for the workbench."""

import io
import random
import warnings
from pathlib import Path

import pytest

from id3tree import CARTRegressor, ID3Classifier, load, read_csv
from id3tree.inputs.files import read_sheet
from id3tree.inputs.target import is_measurement
from id3tree.teach.workbench.notes import worded
from id3tree.teach.workbench.table import EditedTable

pytestmark = pytest.mark.filterwarnings("ignore::id3tree.DataNotice")

PAY = [1000 * n * n for n in range(1, 13)]
VISITS = [*range(21)] * 3


def table(cells):
    return "x,y\n" + "".join(f'{at % 7},"{cell}"\n' for at, cell in enumerate(cells))


def labels(cells):
    return read_csv(io.StringIO(table(cells)))[1]


@pytest.mark.parametrize(
    ("cells", "are_numbers", "even_for_id3"),
    [
        ([1, 2, 2.5] * 4, True, True),
        ([*range(101)] * 2, True, True),
        (["$10", "$20"] * 4, True, False),
        (["5%", "10%"] * 4, True, False),
        (PAY, True, False),
        ([1, 2, 3, 4, 5, 6, 7, 8, 6, 7, 8], True, False),
        ([1, 2, 3, 4, 5, 6, 7, 8, 5, 6, 7, 8], False, False),
        ([*range(7)], False, False),
        ([*range(20)] * 2, False, False),
        ([*range(1, 400), "007"], False, False),
    ],
)
def test_the_rule(cells, are_numbers, even_for_id3):
    for y in labels(cells), labels(cells[::-1]):
        assert (is_measurement(y), is_measurement(y, wants_classes=True)) == (are_numbers, even_for_id3)


@pytest.mark.parametrize("command", ["fit", "rank", "evaluate", "explain"])
def test_every_command_asks_when_it_could_be_either(cli, command):
    Path("t.csv").write_text(table(VISITS))
    result = cli(command, "t.csv")
    assert result.status == 1 and "pass --regression to predict a number, or --categorical 'y'" in result.err


@pytest.mark.parametrize(
    ("cells", "options", "is_regression"),
    [
        (PAY, "", True),
        (PAY, "--algorithm cart", True),
        (PAY, "--algorithm id3", False),
        (VISITS, "--algorithm c45", False),
        (VISITS, "--categorical y", False),
        (VISITS, "--regression", True),
    ],
)
def test_options_settle_it(cli, cells, options, is_regression):
    Path("t.csv").write_text(table(cells))
    assert cli("fit", "t.csv", "-o", "m.json", *options.split()).status == 0
    assert load("m.json").tree_.is_regression == is_regression


@pytest.mark.parametrize(("cells", "cause"), [(PAY, "holds measurements"), (VISITS, "amounts or classes")])
def test_the_workbench_has_the_same_rule(cells, cause):
    sheet = read_sheet(io.StringIO(table(cells)))
    with pytest.raises(ValueError) as error:
        EditedTable(sheet, [], {})
    assert cause in worded(error.value) and "Read as categories" in worded(error.value)
    assert EditedTable(sheet, [], {"categorical": ["y"]}).y.tolist() == [*map(str, cells)]


def test_a_target_in_kilograms_is_not_classes():
    with pytest.raises(ValueError, match="'y' holds numbers with units"):
        labels([f"{n} kg" for n in PAY])


@pytest.mark.parametrize("library", ["pandas", "polars", "pyarrow"])
def test_a_frame_of_one_column_is_as_a_series(library):
    module = pytest.importorskip(library)
    frame = module.table if library == "pyarrow" else module.DataFrame
    X = {"x": [1, 2, 3]}
    with warnings.catch_warnings(action="error"):
        classifier = ID3Classifier().fit(X, frame({"kind": ["a", "b", "a"]}))
        regressor = CARTRegressor().fit(X, frame({"price": [1.5, 2.5, 4.0]}))
    assert (classifier.tree_.target_name, classifier.predict(X).tolist()) == ("kind", ["a", "b", "a"])
    assert (regressor.tree_.target_name, regressor.predict(X).tolist()) == ("price", [1.5, 2.5, 4.0])


def test_row_order_changes_no_columns_kind():
    n = 60
    columns = {
        "tenure": [at // 2 + 1 for at in range(n)],
        "patient": [f"P{at // 4}" for at in range(n)],
        "due": [*["", "?", "NA", "-", "n/a"] * 2, *(f"{13 + at % 15} Mar 2024" for at in range(n - 10))],
        "cost": [f"${at}.5" if at % 9 else "" for at in range(n)],
        "y": [at * at for at in range(n)],
    }
    lines = [",".join(map(str, row)) for row in zip(*columns.values())]
    for seed in range(20):
        X, y = read_csv(io.StringIO("\n".join([",".join(columns), *lines])))
        for rows in X, list(X):
            features = ID3Classifier().prepare(rows, y).table.features
            assert [feature.kind for feature in features] == ["numbers", "identifier", "times", "numbers"]
        assert is_measurement(y)
        random.Random(seed).shuffle(lines)
