"""Rules, SQL, Python and explanations say what `predict` says."""

import csv
import datetime as dt
import io
import json
import math
import random
import re
from enum import StrEnum
from functools import cache

import numpy as np
import pytest
from export_runners import by_explaining, every_runner, in_python, in_sqlite

from id3tree import C45Classifier, CARTClassifier, CompactTreeClassifier, ID3Classifier, datasets, load, read_csv
from id3tree.export.rules import rules_of

pytestmark = pytest.mark.filterwarnings("ignore::id3tree.DataNotice")

UCI = "adult anneal breast-cancer credit-g hepatitis mushroom penguins sick soybean titanic vote zoo"
MODELS = {
    "id3": ID3Classifier,
    "compact": CompactTreeClassifier,
    "compact unpruned": lambda: CompactTreeClassifier(pruning=None),
    "c45": C45Classifier,
    "cart": CARTClassifier,
}


def generated(seed, n=300):
    rng = random.Random(seed)
    rows, y = [], []
    for _ in range(n):
        row = {
            "colour": rng.choices(["red", "green", "blue", "grey", "pink", "teal"], [9, 7, 5, 3, 1, 1])[0],
            "shape": rng.choice(["disc", "cube", "rod"]),
            "count": rng.randint(0, 12),
            "mass": rng.gauss(0, 3),
            "wet": rng.random() < 0.4,
        }
        signal = len(row["colour"]) + (row["count"] // 4) * (row["shape"] != "rod") + (row["mass"] > 1 and row["wet"])
        y.append("abc"[signal % 3 if rng.random() < 0.9 else rng.randrange(3)])
        rows.append({name: None if rng.random() < 0.05 * (seed % 3) else value for name, value in row.items()})
    return rows, y


def shuffled(rows, rng, n):
    """Rows with some cells taken from other rows, which reach branches that no training row did."""
    return [
        {name: rng.choice(rows)[name] if rng.random() < 0.3 else value for name, value in row.items()}
        for row in rng.choices(rows, k=n)
    ]


def awkward(model, rows, n):
    """Shuffled rows with missing values, never-seen categories, and numbers at or just above a threshold."""
    rng, cuts, features = random.Random(0), {}, model.tree_.features
    for node in model.tree_.nodes:
        if node.split and node.split.threshold not in (None, math.inf) and not features[node.split.column].time:
            cut = node.split.threshold
            cuts.setdefault(node.split.feature, []).extend([cut, math.nextafter(cut, math.inf)])
    rows = shuffled(rows, rng, n)
    for row in rows:
        for name, value in row.items():
            if (chance := rng.random()) < 0.1:
                row[name] = None
            elif chance < 0.2:
                row[name] = "never seen" if isinstance(value, str) else rng.choice(cuts.get(name, [value]))
    return rows


def passes(test, row):
    """Read one printed condition as a person would."""
    bare = test.removesuffix(" (or missing)")
    if found := re.fullmatch(r"(\S+) is missing", bare):
        return row[found[1]] is None
    low, name, sign, right = re.fullmatch(r"(?:(\S+) < )?(\S+) (<=|>|=|in|not in) (.+)", bare).groups()
    if (value := row[name]) is None:
        return bare != test
    if sign in ("=", "in", "not in"):
        return (str(value) in ([right] if sign == "=" else right[1:-1].split(", "))) != (sign == "not in")
    return value > float(right) if sign == ">" else float(low or "-inf") < value <= float(right)


def printed_rules(model):
    found = re.findall(r"^IF (.+) THEN .+? = (.+)  \[(.+)\]$", model.to_rules(), re.M)
    assert len(found) == model.get_n_leaves()
    return [([] if tests == "TRUE" else tests.split(" AND "), label, figures) for tests, label, figures in found]


def by_rules(model, rows):
    """For each row, the classes of the rules that it meets."""
    rules = printed_rules(model)
    return [[label for tests, label, _ in rules if all(passes(test, row) for test in tests)] for row in rows]


def typed_file(seed):
    """What `read_csv` makes of a file with a column of each kind, written as people write them."""
    rng = random.Random(seed)
    rows, y = generated(seed)
    day, clock = rng.choice(["%d/%m/%Y", "%d %b %Y", "%Y-%m-%d"]), rng.choice(["%H:%M", "%I:%M %p"])
    price = rng.choice(["${:,.2f}", "{:.1f}%", "{}"])
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow([*rows[0], "price", "day", "clock", "moment", "shop", "code", "class"])
    for row, label in zip(rows, y):
        moment = dt.datetime(2023, 1, 1) + dt.timedelta(days=rng.randrange(400), minutes=rng.randrange(1440))
        more = [price.format(rng.random() * 3000), moment.strftime(day), moment.strftime(clock)]
        more += [moment + dt.timedelta(days=rng.randrange(90)), f"s{rng.randrange(25)}", rng.choice([1, 2, 5, 40])]
        writer.writerow([*row.values(), *("?" if rng.random() < 0.04 * (seed % 3) else cell for cell in more), label])
    text.seek(0)
    return read_csv(text, categorical=["code"])


@cache
def case(seed):
    """A model, rows to try it on, and the leaves that they reach."""
    X, y = typed_file(seed)
    model = list(MODELS.values())[seed % len(MODELS)]().fit(X, y)
    assert model.get_depth() > 1
    rows = list(X) + awkward(model, list(X), 150)
    leaves = model.apply(rows).tolist()
    assert leaves[: len(X)] == model.apply(X).tolist()
    return model, rows, leaves


# Each learner meets tables with none, a few and many values missing.
every_case = pytest.mark.parametrize(
    "seed",
    [pytest.param(seed, marks=[] if seed < len(MODELS) else pytest.mark.slow) for seed in range(3 * len(MODELS))],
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
        assert rule.matches(X).tolist() == [leaf == rule.leaf.number for leaf in leaves], rule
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
        """  WHEN "outlook" = 'overcast' THEN 'yes'""",
        """  WHEN "outlook" = 'sunny' THEN CASE""",
        """    WHEN NULLIF(CAST("humidity" AS DOUBLE), 'NaN') <= 77.5 THEN 'yes'""",
        "    ELSE 'no'",
        "  END",
        """  WHEN CAST("windy" AS TEXT) IN ('TRUE', 'True', 'true', '1') THEN 'no'""",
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
    explanation = weather.explain(row | {"humidity": None})
    assert explanation.steps[1].text == "humidity is missing, so it takes the heaviest branch: > 77.5"
    assert (explanation.prediction, explanation.probability) == ("no", 1)
    assert explanation.leaf == weather.apply([row])[0]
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
