"""SQL and Python agree with `predict` on the user's own table, however it was typed and loaded."""

import csv
import datetime as dt
import io
import random
from functools import cache

import numpy as np
import pytest
from helpers.export_cases import awkward, generated
from helpers.export_runners import (
    DIALECTS,
    InSql,
    connect,
    every_engine,
    every_runner,
    gives_no_answer,
    in_python,
    is_mysql,
    select,
)

from id3tree import CARTClassifier, CompactTreeClassifier, ID3Classifier, datasets, read_csv

pytestmark = pytest.mark.filterwarnings("ignore::id3tree.DataNotice")


def one_leaf_each(cells, **options):
    """A model in which each different cell of the column x has a class of its own."""
    labels = [f"c{cells.index(cell)}" for cell in cells]
    return ID3Classifier(identifiers="keep", **options).fit({"x": cells}, labels)


def agrees(run, model, cells):
    rows = [{"x": cell} for cell in cells]
    return run(model, rows, "leaf") == model.apply(rows).tolist()


def test_the_positive_class():
    X, y = datasets.load("play-tennis")
    model = ID3Classifier(max_depth=1).fit(X, y)
    assert model.to_sql("probability") == model.to_sql("probability", positive="No")  # the rarer
    assert "weighted" not in model.to_sql("probability") + model.to_python()
    with pytest.raises(ValueError, match="classes are 'No', 'Yes'"):
        model.to_sql("probability", positive="Maybe")
    with pytest.raises(ValueError, match="name one of the classes"):
        ID3Classifier().fit(*datasets.load("iris")).to_sql("probability")


@every_runner
@pytest.mark.parametrize("classifier", [ID3Classifier, CompactTreeClassifier])
def test_weighted_probabilities_say_so(run, classifier):
    rows, y = generated(0)
    model = classifier(max_depth=2, class_weight={"a": 5}).fit(rows, y)
    assert "weighted" in model.to_sql("probability", positive="a")
    assert "weighted" in model.to_python()
    assert run(model, rows, "probability", "a") == model.predict_proba(rows)[:, 0].tolist()


@every_runner
def test_text_is_compared_exactly(run):
    cells = ["zz", "zz", "a", "A", "a ", "á", "a\\", "a\\'", "a\r\nb", "🌳", "🌲", "%s", "0"]
    assert agrees(run, one_leaf_each(cells), [*cells, "A ", "ä", "🍎", "", None])


@every_runner
@pytest.mark.parametrize(
    ("trained", "given"),
    [
        ([0, 1, 2, 3, 3], ["1.0", "1", "2", "0", "01", "2.00", "8"]),
        ([0, 1, 2, 3, 3], [0.0, 1.0, 2.5, None]),
        (["1", "2", "007", "9", "9"], [1, 2, 7, 0]),
        (["1", "2", "007", "9", "9"], [1.0, 2.0, 7.0, None]),
        (["1", "01", "2", "9", "9"], ["1", "01", "1.0", "2 "]),
        ([0.1, 0.2, 1e-05, 7.0, 7.0], [0.1, 0.2, 1e-05, 7.0, 0.3]),
        ([0.1, 0.2, 0.3, 0.3], list(np.float32([0.1, 0.2, 0.3]))),
        (list(np.float32([0.1, 0.2, 1 / 3, 0.3, 0.3])), list(np.float32([0.1, 0.2, 1 / 3]))),
        ([2**60, 2**60 + 1, 5, 5], [2**60, 2**60 + 1, 2**60 + 2, None]),
        ([True, False, False], [True, False, None]),
        ([True, True, False], ["TRUE", "False", "false"]),
        (["True", "False", "False"], [True, False, None]),
        (["TRUE", "TRUE", "FALSE"], [True, False, None]),
        (["a", 0, 1, "b", "b"], ["a", "0", "1", "c"]),
    ],
)
def test_categories_under_another_type(run, trained, given):
    assert agrees(run, one_leaf_each(trained, categorical="all"), given)


@every_runner
def test_infinity_as_a_category(run):
    cells = [0.5, 1.0, 1.0] if is_mysql(run) else [np.inf, -np.inf, 0.5, 1.0, 1.0]  # it has no infinity
    assert agrees(run, one_leaf_each(cells, categorical="all"), cells)


@every_runner
def test_32_bit_floats_beside_a_threshold(run):
    model = ID3Classifier().fit({"x": [0.0, 0.2, 0.4, 0.4]}, list("abcc"))
    assert agrees(run, model, list(np.float32([0.1, 0.3, 0.0999999, 0.2999999])))


@every_runner
def test_numbers_stored_as_text(run):
    assert agrees(run, one_leaf_each([-5, 9, 9, 10, 100, None]), ["-5", "9", "10", "1e2", "9.6", " 9", ".5", None])


@every_runner
def test_nan_is_a_missing_value(run):
    for cells in ([1, 1, 30], [1, 30, 30]):
        assert agrees(run, one_leaf_each(cells), [1.0, None if is_mysql(run) else np.nan])


OTHER_TEXT = {
    "numbers": ([1, 30], ["$20", "20,5", "10-20", "1 200", "12abc", "0x10", "?", "NA", "1e", "inf", "1_000"]),
    "numbers as categories": ([1, 30], ["$30", "1-2"]),
    "dates": (
        [dt.date(2024, 1, 1), dt.date(2024, 3, 1)],
        [
            "13/01/69",
            "25/03/2024",
            "May 1",
            "2024-01-05 9:00",
            "2024-13-05",
            "2024-02-30",
            "10-20",
            "2024-1-5",
            "45000",
        ],
    ),
    "times": (
        [dt.datetime(2024, 1, 1, 8), dt.datetime(2024, 3, 1, 8)],
        ["2024-01-05 9:00", "2024-01-05 01:00 PM", "2024-01-05 09:00:00+02:00", "2024-01-05 25:00", "09:00", "2024"],
    ),
    "times of day": ([dt.time(8), dt.time(15)], ["1:00 PM", "01:00 PM", "9:00", "10-20", "09:00-10:00", "2024-01-05"]),
}


@every_runner
@pytest.mark.parametrize("kind", OTHER_TEXT)
def test_other_text_never_gets_a_class(run, kind):
    trained, texts = OTHER_TEXT[kind]
    model = one_leaf_each(trained, categorical="all" if "categories" in kind else None)
    assert run(model, [{"x": str(cell)} for cell in trained]) == ["c0", "c1"]
    assert [text for text in texts if not gives_no_answer(run, model, {"x": text})] == []


def from_cells(cells):
    """A model of a file in which each cell has a class of its own."""
    text = "x;y\n" + "".join(f"{cell};c{at}\n" for at, cell in enumerate(cells))
    return ID3Classifier(identifiers="keep").fit(*read_csv(io.StringIO(text), "y", header=True))


@every_runner
def test_a_numeral_is_refused_where_training_grouped_thousands_by_a_point(run):
    model = from_cells(["9,5 €", "950 €", "1.200,50 €"])
    assert run(model, [{"x": 1.2}, {"x": 1200.0}]) == ["c0", "c2"]
    assert gives_no_answer(run, model, {"x": "1.200"})


def test_an_export_says_what_each_column_must_hold():
    for cells, words in [
        (["$5", "$1,200.50"], "x: numbers in $, as 1200.5"),
        (["25/01/2024", "25/03/2024"], "x: dates, as 2024-01-31"),
        (["a", "b"], "x: categories"),
    ]:
        model = from_cells(cells)
        assert words in model.to_sql().partition("CASE")[0]
        assert words in model.to_python().partition("def ")[0]


@pytest.mark.slow
@pytest.mark.parametrize("run", [run for run in DIALECTS if is_mysql(run)])
def test_types_that_only_mysql_has(run):
    rows = [{"x": "30"}, {"x": "1"}]
    for categorical in (None, "all"):
        assert run(one_leaf_each([1, 30], categorical=categorical), rows, column_type="ENUM('30', '1')") == ["c1", "c0"]
    for model in (one_leaf_each([0, 1]), one_leaf_each([False, True])):
        assert "No column may be a BIT, or a TIMESTAMP" in model.to_sql(dialect="mysql")
    assert run(one_leaf_each([0, 1]), [{"x": 0}, {"x": 1}], column_type="BIT(1)") == ["c0", "c1"]


@pytest.mark.slow
@pytest.mark.parametrize("engine", ["duckdb", "postgresql"])
def test_dates_in_a_column_with_a_time_zone_are_an_error(engine):
    model = one_leaf_each([dt.date(2024, 1, 1), dt.date(2024, 3, 1)])
    with pytest.raises(Exception, match="not a date as the top of this query shows"):
        InSql(engine, engine)(model, [{"x": dt.datetime(2024, 1, 1, tzinfo=dt.UTC)}])


START = dt.datetime(2023, 12, 29, 22)
ZONES = [dt.timezone(dt.timedelta(hours=hours)) for hours in (-8, 0, 5.5)]
MICROSECOND = dt.timedelta(microseconds=1)


def moments(step):
    """Training times, and then those with each threshold and its closest neighbours."""
    trained = [START + step * at for at in range(0, 24, 2)]
    return trained, [START + step * at + MICROSECOND * off for at in range(24) for off in (-1, 0, 1)]


TIMES = {
    "dates": (dt.timedelta(days=1), dt.datetime.date, {}),
    "times": (dt.timedelta(minutes=50), lambda moment: moment, {}),
    "fractions": (dt.timedelta(milliseconds=1), lambda moment: moment, {}),
    "times of day": (dt.timedelta(minutes=1), dt.datetime.time, {}),
    "instants": (
        dt.timedelta(hours=1),
        lambda moment: moment.replace(tzinfo=dt.UTC).astimezone(ZONES[moment.hour % 3]),
        {"portable": "name a dialect", "mysql": "with a zone"},
    ),
    "durations": (
        dt.timedelta(hours=7),
        lambda moment: moment - START - dt.timedelta(days=1),
        {"portable": "durations", "sqlite": "durations", "postgresql": "durations", "mysql": "durations"},
    ),
}


def refused(run, model, causes):
    """Whether this runner's dialect is one of those that must refuse the model, which is then checked."""
    if not isinstance(run, InSql) or (cause := causes.get(run.dialect or "portable")) is None:
        return False
    with pytest.raises(ValueError, match=cause):
        model.to_sql(dialect=run.dialect)
    return True


@every_runner
@pytest.mark.parametrize("kind", TIMES)
def test_times(run, kind):
    step, made, refusals = TIMES[kind]
    trained, given = ([made(moment) for moment in some] for some in moments(step))
    model = one_leaf_each([*trained, None])
    assert model.tree_.features[0].time
    if not refused(run, model, refusals):
        assert agrees(run, model, [*given, None])
        if kind != "durations":
            assert agrees(run, model, [*map(str, given), None])
            assert agrees(run, model, [moment.isoformat() for moment in given])


@every_runner
def test_a_time_of_a_day_counts_as_that_day(run):
    trained, given = moments(dt.timedelta(days=1))
    assert agrees(run, one_leaf_each([moment.date() for moment in trained]), given)


@pytest.fixture(params=[ID3Classifier, CARTClassifier])
def messy(request, tmp_path):
    """A file, and the model that was trained on it, which uses every column."""
    rng = random.Random(0)
    choices = {
        "sky": ["Light  rain", "Light rain", " sunny", "Sunny", "SUNNY", "fog", "?", ""],
        "windy": ["True", "False", ""],
        "member": ["yes", "no"],
        "size": ["9", "10", "100", "2.5", ""],
        "zip": ["007", "010", "123"],
        "day": ["2024-01-05", "2024-02-05", "2024-03-15", ""],
    }
    with open(path := tmp_path / "table.csv", "w", newline="") as file:
        rows = [[at, *map(rng.choice, choices.values()), rng.choice("pq")] for at in range(300)]
        csv.writer(file).writerows([["position_", *choices, "class"], *rows])
    X, y = read_csv(path, categorical=["zip"], ignore=["position_"])
    model = request.param().fit(X, y)
    assert len(model.split_order()) == len(choices)
    return path, model, model.apply(X).tolist()


@every_runner
def test_a_file_loaded_as_text(run, messy):
    """As a COPY into columns of text does, which makes NULL of an empty cell."""
    path, model, leaves = messy
    with open(path, newline="") as file:
        rows = [
            {name: cell or None for name, cell in row.items() if name != "position_"} for row in csv.DictReader(file)
        ]
    assert run(model, rows, "leaf") == leaves


@pytest.mark.slow
@pytest.mark.parametrize("dates", [[], ["day"]])
def test_a_file_loaded_by_pandas(messy, dates):
    path, model, leaves = messy
    frame = pytest.importorskip("pandas").read_csv(path, parse_dates=dates)
    assert in_python(model, frame.to_dict("records"), "leaf") == leaves
    with connect("sqlite") as cursor:
        frame.to_sql("t", cursor.connection)
        for dialect in (None, "sqlite"):
            assert select(cursor, model.to_sql("leaf", dialect=dialect)) == leaves


@pytest.mark.slow
@pytest.mark.parametrize("dialect", [None, "duckdb"])
def test_a_file_loaded_by_duckdb(messy, dialect):
    path, model, leaves = messy
    with connect("duckdb") as cursor:
        cursor.execute(f"CREATE TEMPORARY TABLE t AS FROM '{path}'")
        assert select(cursor, model.to_sql("leaf", dialect=dialect)) == leaves


@every_runner
@pytest.mark.parametrize("cells", [["a", "b"], ["smoker", "no"], [1, 2], [dt.date(2024, 1, 1), dt.date(2024, 3, 1)]])
def test_an_absent_column_never_gets_a_class(run, cells):
    for name in ("smoker", "纹理", "2019", "2024-02-01"):
        rows = [{name: cell} for cell in cells]
        model = ID3Classifier(identifiers="keep").fit(rows, ["p", "q"])
        assert run(model, rows) == ["p", "q"]
        assert gives_no_answer(run, model, {"other": 1})


@every_runner
def test_names_that_differ_only_in_case(run):
    rows = [{"a": a, "A": b} for a in "xy" for b in "xy"]
    model = ID3Classifier().fit(rows, list("pqrs"))
    if not refused(run, model, dict.fromkeys(["portable", "sqlite", "duckdb", "mysql"], "'a', 'A' have one name")):
        assert run(model, rows) == list("pqrs")


def test_durations_as_categories_are_refused():
    with pytest.raises(ValueError, match="durations"):
        one_leaf_each([dt.timedelta(hours=3), dt.timedelta(days=2)], categorical="all").to_sql()


@cache
def many_values(n_values, n_columns):
    rng = random.Random(0)
    rows = [{f"x{at}": f"v{rng.randrange(n_values)}" for at in range(n_columns)} for _ in range(4 * n_values)]
    return ID3Classifier().fit(rows, [rng.choice("abc") for _ in rows]), rows


@every_runner
def test_empty_leaves_share_one_list_of_values(run):
    model, rows = many_values(60, 3)
    assert model.to_sql("leaf").count("'v7'") < 40  # and not once for each of some 60 empty leaves
    rows = rows + awkward(model, rows, 600)
    assert sum(not model.tree_.nodes[leaf].rows for leaf in model.apply(rows)) > 50
    assert run(model, rows, "leaf") == model.apply(rows).tolist()
    assert run(model, rows) == model.predict(rows).tolist()


def sizes(model):
    texts = [model.to_text(), model.to_rules(), model.to_sql(), model.to_sql("leaf"), model.to_python()]
    return np.array(list(map(len, texts)))


@pytest.mark.slow
def test_exports_grow_as_the_tree_does_with_many_values():
    assert (sizes(many_values(400, 2)[0]) < 5 * sizes(many_values(100, 2)[0])).all()


@cache
def chain(depth):
    """Each split takes off one row, which is heavier than all the rest, so the chain is never the default branch."""
    rows = [{"x": x} for x in range(depth)]
    model = ID3Classifier().fit(rows, [x % 2 for x in range(depth)])
    for node in model.tree_.nodes:
        if node.split:
            node.split.default = [branch.split for branch in node.branches].index(None)
    assert model.get_depth() == depth - 1
    return model, rows


@pytest.mark.slow
def test_exports_grow_as_a_chain_does():
    assert (sizes(chain(800)[0]) < 5 * sizes(chain(200)[0])).all()


@pytest.mark.slow
def test_rules_grow_as_a_chain_of_many_features_does():
    small, large = (ID3Classifier().fit(np.eye(2 * n, n), np.arange(2 * n) < n).to_rules() for n in (100, 400))
    assert len(large) < 5 * len(small)
    assert "\nPath 2: path 1 AND x40 <= 0.5 AND " in small


@every_runner
def test_a_chain_runs(run):
    model, rows = chain(150)
    assert agrees(run, model, [*range(len(rows)), None])


FLAGS = [[True, False, False], [True, True, False], ["TRUE", "FALSE", "FALSE"], ["true", "true", "false"]]


@every_runner
@pytest.mark.parametrize("trained", FLAGS)
def test_true_and_false_stored_as_numbers(run, trained):
    model = one_leaf_each(trained)
    expected = model.predict({"x": [trained[0], trained[-1]]}).tolist()
    for cells in ([1.0, 0.0], [1, 0], ["1", "0"], ["1.0", "0.0"]):
        rows = [{"x": cell} for cell in cells]
        assert run(model, rows) == model.predict(rows).tolist() == expected
    assert agrees(run, model, [10, 100, 2, None])
    if isinstance(run, InSql):
        assert run(model, [{"x": 1}, {"x": 0}], column_type="DECIMAL(8, 3)") == expected


@every_runner
@pytest.mark.parametrize("categorical", [None, "all"])
@pytest.mark.parametrize("trained", [[1, 0, 0], [1.0, 1.0, 0.0], [1, None, 0], ["1", "0", "0"], ["1", "1", "0"]])
def test_ones_and_zeros_stored_as_booleans(run, trained, categorical):
    model = one_leaf_each(trained, categorical=categorical)
    assert run(model, [{"x": True}, {"x": False}]) == model.predict({"x": [trained[0], trained[-1]]}).tolist()
    assert agrees(run, model, [True, False, None])


@pytest.mark.slow
@pytest.mark.parametrize("style", ["SQL, DMY", "German", "Postgres, MDY"])
def test_postgresql_may_write_dates_in_any_style(style):
    run = InSql("postgresql", "postgresql")
    with connect("postgresql") as cursor:
        cursor.execute(f"SET DateStyle = '{style}'")
        try:
            for kind in ("dates", "times", "times of day", "instants"):
                step, made, _ = TIMES[kind]
                trained, given = ([made(moment) for moment in some] for some in moments(step))
                assert agrees(run, one_leaf_each(trained), [*given, None])
                assert agrees(run, one_leaf_each(trained), [*map(str, given), None])
                assert agrees(run, one_leaf_each(trained, categorical="all"), trained)
        finally:
            cursor.execute("RESET DateStyle")


LAX_TEXT = {
    "sqlite": ["TEXT COLLATE NOCASE", "TEXT COLLATE RTRIM"],
    "duckdb": ["TEXT COLLATE NOCASE", "TEXT COLLATE NOACCENT"],
    "postgresql": ["TEXT COLLATE lax"],
    "mysql": ["TEXT COLLATE utf8mb4_unicode_ci", "VARCHAR(20) CHARACTER SET latin1"],
}
LAX_COLLATION = "CREATE COLLATION IF NOT EXISTS lax (provider = icu, locale = 'und-u-ks-level1', deterministic = false)"


@every_engine
@pytest.mark.parametrize(
    "trained",
    [["z", "z", "a", "A", "á", "a "], ["z", "z", "a"], ["no", "no", "yes", "Yes"], ["2", "2", "1a", "1A"], [1, 1, "a"]],
)
def test_a_collation_does_not_merge_categories(run, trained):
    if run.engine == "postgresql":
        with connect(run.engine) as cursor:
            cursor.execute(LAX_COLLATION)
    model = one_leaf_each(trained)
    rows = [{"x": cell} for cell in ["a", "A", "á", "a ", "z", "yes", "Yes", "YES", "1a", "1A", "1a ", None]]
    for column_type in LAX_TEXT[run.engine.replace("mariadb", "mysql")]:
        assert run(model, rows, "leaf", column_type=column_type) == model.apply(rows).tolist()
