"""Weights, groups, the order of time and intervals on the command line. Each must give what Python gives."""

import csv
import io
from pathlib import Path

import numpy as np
import pytest

import id3tree
from id3tree import CompactTreeClassifier, CompactTreeRegressor, ID3Classifier

COMPACT = "--algorithm", "compact"


def write(name, sep=",", **columns):
    rows = zip(*(np.asarray(column).tolist() for column in columns.values()))
    Path(name).write_text("\n".join(sep.join(map(str, row)) for row in [columns, *rows]) + "\n")


def records(text):
    return list(csv.DictReader(io.StringIO(text)))


def survey(name, seed=0, n=200):
    """The weights come last, where the target would otherwise be looked for."""
    random = np.random.default_rng(seed)
    X = {"age": random.integers(18, 80, n), "town": random.choice(["a", "b", "c"], n)}
    y = np.where(random.random(n) < np.where(X["age"] > 50, 0.85, 0.15), "yes", "no")
    w = random.lognormal(5, 0.7, n).round(2)
    write(name, **X, vote=y, w=w)
    return X, y, w


def visits(name):
    """Coin tosses, one for each patient."""
    random = np.random.default_rng(0)
    patient = np.arange(40).repeat(6)
    height = random.normal(170, 10, 40).round(1)[patient]
    write(name, who=[f"P{at}" for at in patient], height=height, sick=random.choice(["y", "n"], 40)[patient])


def test_fit_takes_a_column_of_weights_and_says_so(cli):
    X, y, w = survey("s.csv")
    result = cli("fit", "s.csv", "--weights", "w", *COMPACT, "-o", "m.json")
    model = CompactTreeClassifier().fit(X, y, w)
    assert model.to_text() in result.out
    assert f"Weights: w (relative; worth {w.sum() ** 2 / (w @ w):.0f} rows of equal weight)" in result.out
    assert f"weighted training accuracy {np.average(model.predict(X) == y, weights=w):.3f}" in result.out
    assert id3tree.load("m.json").feature_names_in_.tolist() == ["age", "town"]


def test_counts_are_named_as_counts_unless_the_user_says_otherwise(cli):
    write("t.csv", x=list("aabb"), n=[1, 30, 0, 20], y=list("pqpq"))
    options = "fit", "t.csv", "--weights", "n", *COMPACT
    assert "Weights: n (counts, which add up to 51; 1 row of weight 0 left out)" in cli(*options).out
    assert "Weights: n (relative; worth 2 rows" in cli(*options, "--weights-are", "relative").out


def test_weights_are_read_as_other_numbers_are(cli):
    write("t.csv", ";", x=["0,5", "1,5", "2,5"], w=["1.200", "3.400", "1"], y=list("pqp"))
    assert "which add up to 4,601" in cli("fit", "t.csv", "--weights", "w").out


@pytest.mark.parametrize(
    ("weights", "cause"),
    [
        (["1", "-2", "3"], "t.csv, line 3: the weight in column 'w' is negative"),
        (["1", "2", ""], "t.csv, line 4: the weight in column 'w' is missing"),
        (["1", "NA", "2"], "t.csv, line 3: the weight in column 'w' is missing"),
        (["1", "heavy", "3"], "t.csv, line 3: 'heavy' is not a number"),
        (["low", "high", "low"], "weights must be numbers, but column 'w' holds text"),
        (["0", "0", "0"], "every weight in column 'w' is zero"),
    ],
)
def test_bad_weights_are_refused_by_their_cause(cli, weights, cause):
    write("t.csv", x=list("abc"), w=weights, y=list("pqp"))
    result = cli("fit", "t.csv", "--weights", "w", "--header")
    assert result.status == 1 and cause in result.err


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--weights vote --target vote", "--weights cannot be the target"),
        ("--weights wt", "there is no column 'wt'"),
        ("--weights-are counts --target vote", "goes with --weights"),
        ("--weights w --weights-are counts", "goes with --algorithm compact"),
    ],
)
def test_options_that_cannot_work_are_refused(cli, options, cause):
    survey("s.csv")
    assert cause in cli("fit", "s.csv", *options.split()).err


def test_evaluation_and_sizes_are_weighted(cli):
    X, y, w = survey("s.csv")
    options = "evaluate", "s.csv", "--weights", "w", "--folds", "3", *COMPACT
    model = CompactTreeClassifier()
    assert str(id3tree.evaluate(model, X, y, 3, sample_weight=w)) in cli(*options).out
    assert str(id3tree.size_table(model, X, y, 3, sample_weight=w)) in cli(*options, "--sizes").out


def test_test_and_validation_files_bring_their_own_weights(cli):
    X, y, w = survey("s.csv")
    test = survey("t.csv", seed=1)
    validation = survey("v.csv", seed=2)
    result = cli("evaluate", "s.csv", "--weights", "w", "--test", "t.csv", "--validation", "v.csv", "-o", "p.csv")
    model = ID3Classifier(pruning="reduced_error")
    expected = id3tree.evaluate(model, X, y, sample_weight=w, test=test, validation=validation)
    assert str(expected) in result.out
    rows = records(Path("p.csv").read_text("utf-8-sig"))
    right = [row["prediction"] == row["vote"] for row in rows]
    assert np.average(right, weights=[float(row["w"]) for row in rows]) == pytest.approx(expected.accuracy)


def test_a_saved_model_weighs_new_rows_by_the_column_that_it_remembers(cli):
    survey("s.csv")
    X, y, w = survey("t.csv", seed=1)
    cli("fit", "s.csv", "--weights", "w", *COMPACT, "-o", "m.json")
    is_right = id3tree.load("m.json").predict(X) == y
    weighted = f"Accuracy   {np.average(is_right, weights=w):.3f}"
    result = cli("evaluate", "m.json", "--test", "t.csv")
    assert weighted in result.out and "weighted the rows of t.csv by 'w'" in result.err

    write("other.csv", **X, vote=y, people=w)
    result = cli("evaluate", "m.json", "--test", "other.csv")
    assert f"Accuracy   {is_right.mean():.3f}" in result.out and "its rows count equally" in result.err
    assert weighted in cli("evaluate", "m.json", "--test", "other.csv", "--weights", "people").out
    assert "there is no column 'w'" in cli("evaluate", "m.json", "--test", "other.csv", "--weights", "w").err


def test_the_ranking_the_picture_and_the_working_are_weighted(cli):
    X, y, w = survey("s.csv")
    best = id3tree.rank_features(X, y, sample_weight=w)[0]
    out = cli("rank", "s.csv", "--weights", "w").out
    assert f"{best.gain:.4f}" in out and f"{best.chance:.4f}" in out and "weighted" in out

    X, y = id3tree.read_csv("s.csv", "vote", ignore=["w"])
    weights = id3tree.read_csv("s.csv", "w")[1]
    model = CompactTreeClassifier().fit(X, y, weights)
    cli("fit", "s.csv", "--weights", "w", *COMPACT, "-o", "t.dot")
    assert Path("t.dot").read_text("utf-8") == model.to_graphviz(X, y, sample_weight=weights).source
    working = cli("explain", "s.csv", "--weights", "w", *COMPACT, "--prune-rules").out
    assert str(id3tree.prune_rules(model, X, y, sample_weight=w)).splitlines()[0] in working


def test_a_count_is_ranked_as_a_number_if_the_user_asks(cli):
    write("t.csv", x=list("aabb"), y=[0, 2, 2, 4])
    assert cli("rank", "t.csv", "--regression").out.splitlines()[1].split()[:2] == ["x", "0.5000"]


def test_pruned_rules_are_weighted(cli):
    X, y, w = survey("s.csv")
    out = cli("fit", "s.csv", "--weights", "w", "--prune-rules").out
    rules = id3tree.prune_rules(ID3Classifier(), X, y, sample_weight=w)
    assert str(rules).replace("class =", "vote =") in out
    assert f"weighted training accuracy {np.average(rules.predict(X) == y, weights=w):.3f}" in out


@pytest.mark.parametrize("ignored", [(), ("--ignore", "who")])
def test_a_column_that_groups_is_no_feature_even_if_ignored(cli, ignored):
    visits("v.csv")
    result = cli("fit", "v.csv", "--group-by", "who", *COMPACT, *ignored)
    assert "Groups: who" in result.out and "worth 40 independent rows" in result.out
    assert "No pattern beyond chance was found" in result.out and "1 leaf" in result.out
    assert "more values of 'who'" in result.err
    assert "grouped by 'who' (40 groups)" in cli("evaluate", "v.csv", "--group-by", "who", *ignored).out


def test_time_may_be_in_several_columns_and_go_with_groups(cli):
    day = np.arange(120)
    X = {"day": day % 10, "month": day // 10, "shop": [f"s{at % 7}" for at in day]}
    y = np.where(day % 3, "a", "b")
    write("t.csv", **X, y=y)
    expected = id3tree.evaluate(ID3Classifier(), X, y, 3, order_by=["month", "day"], group_by="shop")
    for order in ("--order-by", "month,day"), ("--order-by", "2", "--order-by", "day"):
        assert str(expected) in cli("evaluate", "t.csv", *order, "--group-by", "shop", "--folds", "3").out


def test_predict_adds_the_ends_of_an_interval(cli):
    random = np.random.default_rng(0)
    X = {"x": random.integers(0, 9, 200)}
    y = (X["x"] + random.normal(size=200)).round(2)
    write("t.csv", **X, y=y)
    cli("fit", "t.csv", "-o", "m.json")
    model = CompactTreeRegressor().fit(X, y)
    for given, coverage in ((), 0.8), (("0.5",), 0.5):
        rows = records(cli("predict", "m.json", "t.csv", "--interval", *given).out)
        ends = [[float(row[f"{end} ({coverage:.0%})"]) for end in ("low", "high")] for row in rows]
        assert ends == model.predict_interval(X, coverage).tolist()

    cli("fit", "t.csv", "--algorithm", "cart", "-o", "m.json")
    assert "CART has no intervals" in cli("predict", "m.json", "t.csv", "--interval").err
    cli("fit", "weather", "-o", "m.json")
    assert "this model predicts classes" in cli("predict", "m.json", "weather", "--interval").err
