"""The report does not let odd test rows, weights or units mislead its reader."""

import re
from pathlib import Path

import numpy as np
import pytest
from helpers.pages import customers, data_of, text_of

import id3tree
from id3tree import CARTClassifier, CompactTreeClassifier, CompactTreeRegressor, evaluate, report

pytestmark = pytest.mark.filterwarnings("ignore::id3tree.DataNotice")
X, Y = customers()
NEW_X, NEW_Y = customers(seed=1)


def summary(*arguments, **options):
    return text_of(report(*arguments, **options), "summary")


def test_sound_test_rows_get_no_caution():
    assert summary(CompactTreeClassifier(), X, Y, test=(NEW_X, NEW_Y)).startswith("This tree predicts")


def test_the_training_rows_are_not_passed_off_as_unseen():
    assert summary(CARTClassifier(), X, Y, test=(X, Y)).startswith("The test rows seem to be the training rows")


def test_test_rows_from_the_training_groups(cli):
    rows = X | {"shop": np.arange(600) % 60}, Y
    test = NEW_X | {"shop": 40 + np.arange(600) % 60}, NEW_Y
    warning = "n 200 of the 600 test rows, 'shop' has a value that the training rows have too"
    assert warning in summary(CompactTreeClassifier(), *rows, test=test, group_by="shop")
    with pytest.warns(id3tree.DataNotice, match=warning):
        evaluate(CompactTreeClassifier(), *rows, test=test, group_by="shop")
    for name, (columns, labels) in ("old.csv", rows), ("new.csv", test):
        lines = [f"{calls},{shop},{label}" for calls, shop, label in zip(columns["calls"], columns["shop"], labels)]
        Path(name).write_text("\n".join(["calls,shop,churn", *lines]))
    for ignored in [], ["--ignore", "shop"]:
        assert warning in cli("evaluate", "old.csv", "--test", "new.csv", "--group-by", "shop", *ignored).err


@pytest.mark.parametrize(
    ("calls", "caution"),
    [(np.full(600, np.nan), "Column 'calls' has no value"), (NEW_X["calls"] * 10, "calls is outside its training")],
)
def test_a_column_that_has_changed(calls, caution):
    page = report(CompactTreeClassifier().fit(X, Y), test=(NEW_X | {"calls": calls}, NEW_Y))
    assert caution in text_of(page, "summary")
    data = data_of(page)
    moved = data["headings"].index("Moved")
    assert any("share" in data["nodes"][leaf]["cells"][moved] for leaf in data["orders"][0])


def test_test_rows_of_one_class_are_no_verdict_on_the_tree():
    page = text_of(report(CompactTreeClassifier().fit(X, Y), test=(NEW_X, ["stayed"] * 600)))
    assert "cannot show whether" in page and not re.search(r"\bnan\b|no better than", page)


def test_charts_of_other_rows_say_so():
    model = CompactTreeClassifier().fit(X, Y)
    assert "The charts alone" in model.to_html(NEW_X, NEW_Y) and "The charts alone" not in model.to_html(X, Y)


def test_a_cutoff_does_not_change_the_costs_that_were_given():
    result = evaluate(CompactTreeClassifier(class_weight={"left": 5}, cutoff=0.8, positive="left"), X, Y)
    assert result.cost == pytest.approx(np.mean((result.predictions != Y) * np.where(Y == "left", 5, 1)))


def test_a_single_leaf_is_no_worse_than_the_mean():
    rng = np.random.default_rng(0)
    for _ in range(10):
        y = np.arange(600) / 10 + rng.normal(size=600)
        result = evaluate(CompactTreeRegressor(), {"idle": X["idle"]}, y, order_by=np.arange(600))
        assert result.leaves > 1 or result.against_baseline == "same"


def test_hidden_class_weights_do_not_weaken_the_baseline():
    trees = pytest.importorskip("sklearn.tree")
    weights = np.random.default_rng(0).uniform(0.5, 2, 600)
    original = trees.DecisionTreeClassifier(max_depth=2, class_weight={"left": 20, "stayed": 1})
    model = id3tree.from_sklearn(original.fit(X["calls"][:, None], Y, weights))
    page = text_of(report(model, test=(NEW_X["calls"][:, None], NEW_Y)))
    assert f"always answers “stayed”, is right {np.mean(NEW_Y == 'stayed'):.1%}" in page
    assert "unseen rows as “left”" in page and "its rates include any class weights" in page
    with pytest.raises(TypeError, match="from_sklearn"):
        report(original, test=(NEW_X, NEW_Y))


@pytest.mark.parametrize(("cell", "error"), [("${}", r"\$[\d.]+"), ("{}%", r"[\d.]+ percentage points")])
def test_errors_and_fields_are_in_the_files_own_units(cli, cell, error):
    rows = [f"{calls * 1.5}%,{cell.format(round(9 + calls + idle, 1))}" for calls, idle in zip(X["calls"], X["idle"])]
    Path("t.csv").write_text("\n".join(["rate,loss", *rows]))
    cli("fit", "t.csv", "-o", "m.json")
    for arguments in ["t.csv"], ["m.json", "--test", "t.csv"]:
        assert cli("report", *arguments, "-o", "r.html").status == 0
        page = Path("r.html").read_text("utf-8")
        assert re.search(f"off by {error} on average", page) and data_of(page)["fields"][0]["name"] == "rate (%)"


def test_a_tree_of_one_class_meets_another_in_the_test_rows():
    page = summary(CARTClassifier(), X, ["stayed"] * 600, test=(NEW_X, NEW_Y))
    assert f"right {np.mean(NEW_Y == 'stayed'):.1%}" in page
