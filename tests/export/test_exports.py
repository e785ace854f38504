"""Rules, SQL, Python and explanations say what `predict` says."""

import csv
import datetime as dt
import io
import itertools
import json
import random
import re
from enum import StrEnum

import numpy as np
import pytest
from helpers.export_cases import MODELS, awkward, case, generated, passes, shuffled
from helpers.export_runners import by_explaining, every_runner, in_python, in_sqlite

from id3tree import (
    CARTClassifier,
    CARTRegressor,
    CompactTreeClassifier,
    CompactTreeRegressor,
    ID3Classifier,
    datasets,
    load,
    read_csv,
)
from id3tree.export import explanation
from id3tree.export.conditions import condition
from id3tree.export.rules import rules_of
from id3tree.predict import predictor_of

pytestmark = pytest.mark.filterwarnings("ignore::id3tree.DataNotice")

UCI = "anneal breast-cancer credit-g hepatitis mushroom penguins sick soybean titanic vote zoo"


def printed_rules(model):
    found = re.findall(r"^IF (.+) THEN .+? = (.+)  \[(.+)\]$", model.to_rules(), re.M)
    assert len(found) == model.get_n_leaves()
    return [([] if tests == "TRUE" else tests.split(" AND "), label, figures) for tests, label, figures in found]


def by_rules(model, rows):
    """For each row, the classes of the rules that it meets."""
    rules = printed_rules(model)
    return [[label for tests, label, _ in rules if all(passes(test, row) for test in tests)] for row in rows]


def matches(rule, X):
    """Which rows of a table meet a rule, by its conditions as data."""
    source, positions, matrix = predictor_of(rule.tree).values(X)
    columns = dict(zip(positions, matrix))
    return np.all([np.ones(source.n_rows, bool), *(test.holds(columns[test.column]) for test in rule.conditions)], 0)


# A seed picks the learner, and whether none, a few or many values are missing.
every_case = pytest.mark.parametrize(
    "seed",
    [pytest.param(seed, marks=[] if seed in (1, 2, 4) else pytest.mark.slow) for seed in range(2 * len(MODELS))],
)


@every_runner
@every_case
def test_code_agrees_with_predict_on_what_read_csv_returns(seed, run):
    model, rows, leaves = case(seed)
    assert run(model, rows) == model.predict(rows).tolist()
    assert run(model, rows, "leaf") == leaves
    shares = run(model, rows, "probability", "b")
    assert shares == model.predict_proba(rows)[:, 1].tolist()
    assert set(map(type, shares)) == {float}


@every_case
def test_so_do_the_rules_the_explanations_and_the_saved_model(seed, tmp_path):
    model, rows, leaves = case(seed)
    X = {name: [row[name] for row in rows] for name in rows[0]}
    for rule in rules_of(model.tree_)[:: 1 + model.get_n_leaves() // 20]:
        assert matches(rule, X).tolist() == [leaf == rule.leaf.number for leaf in leaves], rule
    assert [model.explain(row).leaf for row in rows[::25]] == leaves[::25]
    model.save(tmp_path / "model.json")
    loaded = load(tmp_path / "model.json")
    assert loaded.apply(X).tolist() == leaves
    assert (loaded.to_sql(), loaded.to_rules()) == (model.to_sql(), model.to_rules())


@every_case
def test_each_row_meets_one_printed_rule_and_it_is_right(seed):
    rows, y = generated(seed, 120)
    model = list(MODELS.values())[seed % len(MODELS)]().fit(rows, y)
    rows += shuffled(rows, random.Random(seed), 60)
    assert by_rules(model, rows) == [[label] for label in model.predict(rows)]
    for tests, _, _ in printed_rules(model):
        names = [re.search("colour|shape|count|mass|wet", test)[0] for test in tests]
        assert len(set(names)) == len(names)


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["id3", "compact"])
@pytest.mark.parametrize("name", UCI.split())
def test_exports_agree_on_published_tables(data, name, kind):
    categorical = json.loads((data / "uci" / "columns.json").read_text())[name]["categorical"]
    X, y = read_csv(data / "uci" / f"{name}.csv", categorical=categorical)
    kept = np.random.default_rng(0).permutation(len(X))[:1500]
    model, rows = MODELS[kind]().fit(X[kept], y[kept]), list(X[kept[:300]])
    rows += awkward(model, rows, 300)
    expected = model.predict(rows).tolist()
    assert in_sqlite(model, rows) == expected
    assert in_python(model, rows) == expected
    assert by_explaining(model, rows[::20]) == expected[::20]


def test_rules_count_the_rows_that_meet_them():
    rows, y = generated(0)
    model = ID3Classifier(max_depth=4).fit(rows, y)
    for tests, label, figures in printed_rules(model):
        met = [actual == label for row, actual in zip(rows, y) if all(passes(test, row) for test in tests)]
        numbers = [float(number) for number in re.findall(r"[\d.]+", figures)]
        expected = [len(met), 100 * len(met) / len(rows), 100 * np.mean(met)] if met else [0]
        assert numbers == pytest.approx(expected, abs=0.051)


def test_after_a_subtree_is_raised_coverage_is_still_what_matches():
    raised = 0
    for seed in range(60):
        rng = random.Random(seed)
        rows = [{"a": rng.choice("pqr"), "b": rng.choice("stuvw")} for _ in range(14)]
        model = CARTClassifier(pruning="pessimistic").fit(rows, [rng.choice("01") for _ in rows])
        raised += any(node.pruning and node.pruning.outcome == "raised" for node in model.tree_.grown.nodes)
        assert by_rules(model, rows) == [[label] for label in model.predict(rows)], seed
        assert all(matches(rule, rows).sum() == rule.leaf.rows for rule in rules_of(model.tree_)), seed
    assert raised


def test_a_branch_for_many_other_categories_names_those_it_lacks():
    rows = [{"x": 0, "c": f"v{at}"} for at in range(12)] * 2 + [{"x": 1, "c": c} for c in ("v0", "v1", "v1")]
    model = CARTClassifier(splits={(): "x"}).fit(rows, ["a"] * 24 + ["b", "c", "c"])
    assert "IF x > 0.5 AND c not in {v0} THEN class = c" in model.to_rules()


def test_missing_is_mentioned_only_where_it_can_arrive():
    model = ID3Classifier().fit({"x": [1, 1, 1, 1, 1, 2, 2, 3, None]}, list("aaaaabbca"))
    assert [line.split(":")[0] for line in model.to_text().splitlines()] == [
        *("x <= 1.5 (or missing)", "x > 1.5", "|   x <= 2.5", "|   x > 2.5")
    ]


@every_runner
@pytest.mark.parametrize("known", [[1, 2, 3], [dt.date(2024, 1, day) for day in (1, 2, 3)], "ordered"])
def test_a_split_on_missing_itself(run, known):
    cells = column = [*(["low", "mid", "top"] if known == "ordered" else known), None]
    if known == "ordered":
        column = pytest.importorskip("pandas").Categorical(cells, cells[:3], True)
    model = CARTClassifier(identifiers="keep").fit({"x": column}, list("aaab"))
    assert model.to_text() == "x is not missing: a (3 of 3 rows)\nx is missing: b (1 of 1 row)"
    assert "IF x is missing THEN class = b" in model.to_rules()
    assert str(model.explain({"x": None})) == "x is missing\nso class = b (1 of 1 row)"
    assert run(model, [{"x": cell} for cell in cells]) == list("aaab")


def test_a_learned_side_is_not_called_the_heaviest():
    model = CARTClassifier().fit({"x": [1, 1, 1, 1, 5, None]}, list("aaaabb"))
    assert "IF x > 3 (or missing) THEN class = b" in model.to_rules()
    assert model.explain({"x": None}).steps[0].text.endswith("the branch that training chose for missing values: > 3")


@every_runner
@pytest.mark.parametrize("regressor", [CARTRegressor(max_depth=5), CompactTreeRegressor()])
def test_regression(run, regressor):
    rows, labels = generated(2)
    model = regressor.fit(rows, [ord(label) + (row["mass"] or 9) / 3 for row, label in zip(rows, labels)])
    rows += awkward(model, rows, 100)
    assert model.get_depth() > 1
    assert run(model, rows) == model.predict(rows).tolist()
    assert run(model, rows, "leaf") == model.apply(rows).tolist()


def test_regression_in_words():
    """Li Hang's exercise, whose root has the means 5.06 and 8.176."""
    y = np.array([4.50, 4.75, 4.91, 5.34, 5.80, 7.05, 7.90, 8.23, 8.70, 9.00])
    model = CARTRegressor(max_depth=1, identifiers="keep").fit({"x": range(1, 11)}, y)
    assert model.to_text() == "x <= 5.5: 5.06 (5 rows)\nx > 5.5: 8.176 (5 rows)"
    assert f"= 5.06  [coverage 5 rows, 50.0%; mean 5.06, standard deviation {y[:5].std():.3g}]" in model.to_rules()
    explained = model.explain({"x": 7})
    assert explained.conclusion.endswith("= 8.176 (5 rows)")
    assert (explained.prediction, explained.changes.prediction) == pytest.approx((8.176, 5.06))
    with pytest.raises(ValueError, match="predicts numbers"):
        model.to_sql("probability")
    assert "x <= 5.5: 1000000005.1 " in model.fit({"x": range(1, 11)}, y + 1e9).to_text()


RARE = {"x": ["risky"] * 40 + ["safe"] * 160}, ["bad"] * 12 + ["good"] * 186 + ["bad"] * 2


def test_a_constant_export_says_so_and_gives_the_rare_class_its_rate():
    model = ID3Classifier().fit(*RARE)
    assert "x = risky: good (28 of 40 rows; 30% are bad" in model.to_text()
    assert "accuracy 70.0%; 30% are bad]" in model.to_rules()
    for text in (model.to_rules(), model.to_sql(), model.to_python()):
        assert "Every row gets the same prediction, good." in text
        assert "from 0.0125 to 0.3" in text and "--cutoff" in text
    assert "same prediction" not in model.to_sql("probability")
    assert model.explain({"x": "safe"}).changes == []


@every_runner
def test_a_cutoff_is_exported_and_stated(run):
    model = ID3Classifier(cutoff=0.2).fit(*RARE)
    assert run(model, [{"x": "risky"}, {"x": "safe"}]) == ["bad", "good"]
    for text in (model.to_text(), model.to_rules(), model.to_sql(), model.to_python()):
        assert "at least the cut-off, 0.2" in text and "same prediction" not in text
    assert model.explain({"x": "risky"}).conclusion.endswith("(12 of 40 rows; 30% are bad; p(bad) = 0.3; cut-off 0.2)")


@pytest.mark.parametrize("kind", MODELS)
def test_changes_are_the_fewest_that_give_another_class(kind):
    """Against trying every row that differs from it."""
    rng = random.Random(0)
    values = {"a": [0, 1, 2, 3, None], "b": ["p", "q", "r", None], "c": [0, 1, 2, None], "d": ["u", "v", None]}
    every = [dict(zip(values, cells)) for cells in itertools.product(*values.values())]
    rows = rng.choices(every, k=400)
    model = MODELS[kind]().fit(rows, [(row["a"] == 2) + (row["b"] == "q") + (row["c"] == 0) > 1 for row in rows])
    predicted, leaves, sizes = model.predict(every), model.apply(every), set()
    for row, label in zip(every[::7], predicted[::7]):
        differences = [{name for name in row if other[name] != row[name]} for other in every]
        changes = model.explain(row).changes
        sizes.add(len(changes))
        assert len(changes) == min(len(names) for names, other in zip(differences, predicted) if other != label)
        assert changes.prediction != label
        for other, names, leaf in zip(every, differences, leaves):
            if names == {change.feature.name for change in changes}:
                is_met = all(passes(str(change), other) for change in changes)
                assert is_met == (leaf == changes.leaf)
    assert sizes == {1, 2}


def test_changes_are_the_smallest_and_in_the_units_of_the_file():
    model = ID3Classifier().fit(*read_csv(io.StringIO("pay,ok\n$0,no\n$2.00002,yes\n$50,yes\n$90,no\n")))
    outcome = "the predicted ok would be no (1 of 1 row)."
    assert str(model.explain({"pay": 5}).changes) == f"If pay ($) were <= 1.00001 instead of 5, {outcome}"
    assert repr(model.explain({"pay": 60})).endswith(f"\nIf pay ($) were > 70 instead of 60, {outcome}")


@pytest.mark.parametrize(
    ("values", "labels", "now", "change"),
    [
        (["lo", "hi", None], "aab", "lo", "missing instead of lo"),
        (["lo", "hi", None], "bba", None, "not missing"),
        (["lo", "hi"], "ab", "lo", "hi instead of lo"),
        (["lo", "mid", "hi"], "abb", "lo", "one of {hi, mid} instead of lo"),
        ([1, 2, None], "aab", 1, "missing instead of 1"),
        ([1, 2, None], "bba", None, "not missing"),
        ([1, 2, None], "aba", None, "> 1.5 instead of missing"),
        ([1, 2, 3], "aba", 1, "> 1.5 and <= 2.5 instead of 1"),
    ],
)
def test_a_change_reads_as_a_sentence(values, labels, now, change):
    model = CARTClassifier().fit({"grade": values}, list(labels))
    text = str(model.explain({"grade": now}).changes)
    assert text.startswith(f"If grade were {change}, the predicted class would be b (")


def test_explaining_many_rows_words_each_branch_once(monkeypatch):
    """A branch with thousands of categories, worded for every row, would take quadratic time."""
    X = {"customer": [f"c{at % 50}" for at in range(200)]}
    model, calls = CARTClassifier(identifiers="keep").fit(X, [at % 2 for at in range(200)]), []
    monkeypatch.setattr(explanation, "condition", lambda *args: calls.append(args) or condition(*args))
    assert len(list(explanation.explain_rows(predictor_of(model.tree_), X))) == 200
    assert len(calls) == 2


@pytest.fixture
def weather():
    return ID3Classifier().fit(*datasets.load("weather"))


def test_text(weather):
    assert weather.to_text().splitlines() == [
        "outlook = overcast: yes (4 of 4 rows)",
        "outlook = rainy",
        "|   windy = FALSE: yes (3 of 3 rows)",
        "|   windy = TRUE: no (2 of 2 rows)",
        "outlook = sunny",
        "|   humidity <= 77.5: yes (2 of 2 rows)",
        "|   humidity > 77.5: no (3 of 3 rows)",
    ]
    assert weather.to_text(max_depth=1).splitlines()[1] == "outlook = rainy: ... (2 leaves, 5 rows)"


def test_rules_merge_a_feature_into_a_range():
    model = ID3Classifier().fit({"x": [1, 2, 3, 4]}, list("abba"))
    assert "IF 1.5 < x <= 3.5 THEN class = b  [coverage 2 rows, 50.0%; accuracy 100.0%]" in model.to_rules()


def test_small_sql_reads_well(weather):
    assert weather.to_sql().splitlines() == [
        "/* Each column must hold the following, or NULL. Other text gives NULL or an error.",
        "   outlook: categories, spelled as in training",
        "   humidity: numbers, as 1200.5",
        "   windy: categories, spelled as in training */",
        "CASE",
        """  WHEN "outlook" <> "OUTLOOK" /* no such column */ THEN NULL""",
        """  WHEN TYPEOF("humidity") IN ('text', 'blob', 'VARCHAR') AND (CAST("humidity" AS DOUBLE) <> "humidity" """
        """OR LTRIM(CAST("humidity" AS TEXT), '+-.0123456789eE ') <> '') THEN NULL""",
        """  WHEN "windy" <> "WINDY" /* no such column */ THEN NULL""",
        """  WHEN CAST("outlook" AS TEXT) COLLATE "binary" = 'overcast' THEN 'yes'""",
        """  WHEN CAST("outlook" AS TEXT) COLLATE "binary" = 'sunny' THEN CASE""",
        """    WHEN NULLIF(CAST("humidity" AS DOUBLE), 'NaN') <= 77.5 THEN 'yes'""",
        "    ELSE 'no'",
        "  END",
        """  WHEN (CAST("windy" AS TEXT) COLLATE "binary" IN ('TRUE', 'True', 'true', '1', '1.0') """
        """OR RTRIM(CAST("windy" AS TEXT), '0') = '1.') THEN 'no'""",
        "  ELSE 'yes'",
        "END",
    ]


def test_small_python_reads_well(weather):
    body = """
    if outlook == 'overcast':
        return 'yes'
    if outlook == 'sunny':
        if humidity <= 77.5:
            return 'yes'
        return 'no'
    if windy == 'TRUE':
        return 'no'
    return 'yes'
"""
    assert body in weather.to_python()


def test_python_takes_rows_from_any_csv_reader(weather):
    labels = datasets.load("weather")[1].tolist()
    with open(datasets.path("weather"), newline="") as file:
        assert in_python(weather, csv.DictReader(file)) == labels
    frame = pytest.importorskip("pandas").read_csv(datasets.path("weather"))  # which makes booleans of windy
    assert in_python(weather, frame.to_dict("records")) == labels


@pytest.mark.parametrize(
    ("trained", "given"),
    [(["2", "4", "more"], [2, 4.0, "more"]), ([1, 2, 3.5], ["1", "2", "3.5"]), ([False, True], ["FALSE", "true"])],
)
def test_python_finds_a_category_under_another_type(trained, given):
    labels = list("abc"[: len(trained)])
    model = ID3Classifier(categorical="all").fit({"x": trained}, labels)
    rows = [{"x": value} for value in given]
    assert in_python(model, rows) == model.predict(rows).tolist() == labels


def test_python_knows_every_kind_of_missing_value():
    model = CompactTreeClassifier().fit({"x": ["a", "a", "b", None] * 9, "z": [1, 9, 1, 1] * 9}, list("pqqr") * 9)
    blanks = [None, np.nan, np.float32("nan"), pytest.importorskip("pandas").NA]
    rows = [{"x": blank, "z": 1} for blank in blanks] + [{"x": "a", "z": blank} for blank in [*blanks, ""]]
    assert in_python(model, rows) == model.predict(rows).tolist() == ["r"] * 4 + ["p"] * 5


def test_python_writes_enums_as_their_values():
    colours = StrEnum("Colour", ["red", "blue"])
    model = ID3Classifier().fit({"x": [1, 2]}, list(colours))
    assert in_python(model, [{"x": 1}, {"x": 2}]) == ["red", "blue"]


@every_runner
def test_a_single_leaf(run):
    assert run(ID3Classifier().fit({"x": [1, 1, 1]}, list("abb")), [{"x": 5}]) == ["b"]


@every_runner
def test_light_branches_may_nest_without_limit(run):
    """Rising weights put the deep side of every split on the branch that needs a test."""
    rows = [{"x": x} for x in range(120)]
    model = ID3Classifier().fit(rows, [x % 2 for x in range(120)], [1.7**x for x in range(120)])
    assert model.get_depth() > 100
    rows.append({"x": None})
    assert run(model, rows) == model.predict(rows).tolist()


def test_explanations(weather):
    row = {"outlook": "sunny", "temperature": 70, "humidity": 90, "windy": "TRUE"}
    for form in (row, [row], list(row.values()), np.array([list(row.values())], object)):
        lines = ["outlook = sunny", "humidity = 90, which is > 77.5", "so play = no (3 of 3 rows)"]
        assert str(weather.explain(form)).splitlines() == lines
    explained = weather.explain(row | {"humidity": None})
    assert explained.steps[1].text == "humidity is missing, so it takes the heaviest branch: > 77.5"
    assert (explained.prediction, explained.probability) == ("no", 1)
    assert explained.leaf == weather.apply([row])[0]
    unseen = weather.explain(row | {"outlook": "foggy"}).steps[0].text
    assert unseen == "outlook = foggy, never seen in training, so it takes the heaviest branch: rainy"
    with pytest.raises(ValueError, match="one row, not 2"):
        weather.explain([row, row])


def test_an_explanation_is_true_between_a_threshold_and_its_rounding():
    model = ID3Classifier().fit({"x": [0.0, 2.00002]}, ["a", "b"])
    assert "x <= 1:" in model.to_text()
    assert model.explain({"x": 1.000005}).steps[0].text == "x = 1.000005, which is <= 1.00001"


@pytest.mark.parametrize("kind", ["dates", "times", "intervals", "periods", "durations"])
def test_categories_that_are_neither_text_nor_numbers(kind):
    pd, days = pytest.importorskip("pandas"), [1, 2, 2] * 2
    dates = pd.to_datetime([f"2020-01-0{day}" for day in days])
    columns = {"dates": dates, "times": dates + pd.Timedelta(hours=3), "intervals": pd.cut(days, 2)}
    X = pd.DataFrame({"d": (columns | {"periods": dates.to_period("D"), "durations": dates - dates[0]})[kind]})
    model = ID3Classifier().fit(X, list("abbabb"))
    assert in_python(model, X.to_dict("records")) == model.predict(X).tolist() == list("abbabb")
    if kind in ("dates", "times"):
        assert in_sqlite(model, [{"d": str(date)} for date in X["d"]]) == list("abbabb")


@every_runner
def test_empty_text_takes_the_branch_for_missing_values(run):
    model = CompactTreeClassifier().fit({"c": ["a"] * 30 + [None] * 20}, ["p"] * 30 + ["q"] * 20)
    rows = [{"c": ""}, {"c": None}, {"c": "a"}]
    assert run(model, rows) == model.predict(rows).tolist() == ["q", "q", "p"]
