"""SQL and Python agree with `predict` on the user's own table, however it was typed and loaded."""

import csv
import datetime as dt
import io
import random
import sqlite3

import numpy as np
import pytest
from export_runners import DIALECTS, RUNNERS, InSql, connect, in_duckdb, in_python, in_sqlite, select
from test_exports import MODELS, awkward, generated

from id3tree import CARTClassifier, CompactTreeClassifier, ID3Classifier, datasets, load, read_csv

pytestmark = pytest.mark.filterwarnings("ignore::id3tree.DataNotice")
every_runner = pytest.mark.parametrize("run", RUNNERS)


def one_leaf_each(cells, **options):
    """A model in which each different cell of the column x has a class of its own."""
    labels = [f"c{cells.index(cell)}" for cell in cells]
    return ID3Classifier(identifiers="keep", **options).fit({"x": cells}, labels)


def agrees(run, model, cells):
    rows = [{"x": cell} for cell in cells]
    return run(model, rows, "leaf") == model.apply(rows).tolist()


@every_runner
@pytest.mark.parametrize("kind", MODELS)
def test_leaves_and_probabilities(run, kind):
    rows, y = generated(1)
    model = MODELS[kind]().fit(rows, y)
    rows += awkward(model, rows, 200)
    assert run(model, rows, "leaf") == model.apply(rows).tolist()
    shares = run(model, rows, "probability", "b")
    assert shares == model.predict_proba(rows)[:, 1].tolist()
    assert set(map(type, shares)) == {float}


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
        ([0, 1, 2, 3, 3], ["1.0", "1", "2", "0", "other", ""]),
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


@pytest.mark.parametrize("run", [run for run in RUNNERS if "mysql" not in run.__name__])  # which has no infinity
def test_infinity_as_a_category(run):
    cells = [np.inf, -np.inf, 0.5, 1.0, 1.0]
    assert agrees(run, one_leaf_each(cells, categorical="all"), cells)


@every_runner
def test_32_bit_floats_beside_a_threshold(run):
    model = ID3Classifier().fit({"x": [0.0, 0.2, 0.4, 0.4]}, list("abcc"))
    assert agrees(run, model, list(np.float32([0.1, 0.3, 0.0999999, 0.2999999])))


@every_runner
def test_numbers_stored_as_text(run):
    assert agrees(run, one_leaf_each([-5, 9, 9, 10, 100, None]), ["-5", "9", "10", "1e2", "9.6", "", "?", "NA", None])


@pytest.mark.parametrize("run", [in_sqlite, *DIALECTS])
def test_text_that_is_no_number_gives_null_and_not_a_guess(run):
    assert run(one_leaf_each([1, 30]), [{"x": "$20"}, {"x": "20,5"}, {"x": "20"}]) == [None, None, "c1"]


NOTATIONS = {
    "dollars": {"-$3": -3, "$5": 5, "$70.25": 70.25, "$1,200": 1200, "$1,200.50": 1200.5, "$1,200,000": 1200000},
    "percentages": {"5%": 5, "5.5 %": 5.5, "12%": 12},
    "decimal commas": {"0,5": 0.5, "1,234": 1.234, "1,5": 1.5, "7": 7},
    "euros": {"1,234 €": 1.234, "9,5 €": 9.5, "950": 950, "1.200": 1200, "1.200,50\u00a0€": 1200.5},
    "spaces and apostrophes": {"7.5": 7.5, "1 200": 1200, "1'300.5": 1300.5},
    "bare": {"1": 1, "2.5": 2.5},
}


def from_cells(cells):
    """A model of a file in which each number has a class of its own."""
    text = "x;y\n" + "".join(f"{cell};c{at}\n" for at, cell in enumerate(cells))
    return ID3Classifier().fit(*read_csv(io.StringIO(text), "y", header=True))


@every_runner
@pytest.mark.parametrize("gaps", [[], ["", "?", "#DIV/0!", "n.a.", "–"]], ids=["whole", "gaps"])
@pytest.mark.parametrize("notation", NOTATIONS)
def test_numbers_as_the_file_wrote_them(run, notation, gaps, tmp_path):
    numbers = NOTATIONS[notation] | dict.fromkeys(gaps)
    from_cells(numbers).save(tmp_path / "model.json")
    model = load(tmp_path / "model.json")
    as_text, as_numbers = ([{"x": cell} for cell in cells] for cells in (numbers, numbers.values()))
    leaves = model.apply(as_numbers).tolist()
    assert len(set(leaves)) == len(NOTATIONS[notation])
    assert model.apply(as_text).tolist() == run(model, as_text, "leaf") == run(model, as_numbers, "leaf") == leaves


@every_runner
def test_a_decimal_comma_is_not_dropped_as_if_it_marked_thousands(run):
    model, rows = from_cells(NOTATIONS["dollars"]), [{"x": "1,5"}, {"x": "$1,25"}, {"x": "1,2345"}]
    for row in rows:
        with pytest.raises(ValueError, match="was numeric in training"):
            model.predict([row])
        if run is in_python:
            with pytest.raises(ValueError, match="could not convert"):
                run(model, [row])
    assert run is in_python or run(model, rows) == [None] * 3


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
        {"portable": "name a dialect", "sqlite": "durations", "postgresql": "durations", "mysql": "durations"},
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
        assert agrees(run, model, [*map(str, given), "", None])
        if kind != "durations":
            assert agrees(run, model, [moment.isoformat() for moment in given])


@pytest.mark.parametrize("run", [in_sqlite, in_duckdb, *DIALECTS])
def test_a_date_in_another_format_gives_null(run):
    model = one_leaf_each(["2024-01-01", "2024-03-01"])
    assert run(model, [{"x": "25/03/2024"}, {"x": "2024-03-25"}]) == [None, "c1"]


@every_runner
def test_a_time_of_a_day_counts_as_that_day(run):
    trained, given = moments(dt.timedelta(days=1))
    assert agrees(run, one_leaf_each([moment.date() for moment in trained]), given)


@every_runner
@pytest.mark.parametrize(
    "layout",
    ["%d/%m/%Y", "%m/%d/%y", "%Y-%m", "%Y年%m月%d日", "%d.%m.%Y %H:%M:%S", "%d %b %Y", "%B %d, %Y %I:%M %p"],
)
def test_dates_as_the_file_wrote_them(run, layout):
    trained, given = moments(dt.timedelta(days=17, hours=1))
    written = [[moment.strftime(layout).replace("/0", "/") for moment in some] for some in (trained, given)]
    model = one_leaf_each([*written[0], "?"])
    assert model.tree_.features[0].time_format == layout
    refusals = {"portable": "name a dialect"} | ({"sqlite": "written as"} if "b" in layout.lower() else {})
    if not refused(run, model, refusals):
        assert agrees(run, model, [*written[1], "", "?", None])
        assert agrees(run, model, [moment.replace(microsecond=0) for moment in given])


@pytest.fixture(params=[ID3Classifier, lambda: CompactTreeClassifier(pruning=None), CARTClassifier])
def messy(request, tmp_path):
    """A file, and the model that was trained on it, which uses every column."""
    rng = random.Random(0)
    choices = {
        "sky": ["Light  rain", "Light rain", " sunny", "Sunny", "SUNNY", "fog", "?", ""],
        "windy": ["True", "False", ""],
        "member": ["yes", "no"],
        "size": ["9", "10", "100", "2.5", "?"],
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
    """As `.import` in SQLite's shell does, or a COPY into columns of text."""
    path, model, leaves = messy
    with open(path, newline="") as file:
        rows = [{name: cell for name, cell in row.items() if name != "position_"} for row in csv.DictReader(file)]
    assert run(model, rows, "leaf") == leaves


@pytest.mark.parametrize("dates", [[], ["day"]])
def test_a_file_loaded_by_pandas(messy, dates):
    path, model, leaves = messy
    frame = pytest.importorskip("pandas").read_csv(path, parse_dates=dates)
    assert in_python(model, frame.to_dict("records"), "leaf") == leaves
    with connect("sqlite") as cursor:
        frame.to_sql("t", cursor.connection)
        for dialect in (None, "sqlite"):
            assert select(cursor, model.to_sql("leaf", dialect=dialect)) == leaves


@pytest.mark.parametrize("dialect", [None, "duckdb"])
def test_a_file_loaded_by_duckdb(messy, dialect):
    path, model, leaves = messy
    with connect("duckdb") as cursor:
        cursor.execute(f"CREATE TABLE t AS FROM '{path}'")
        assert select(cursor, model.to_sql("leaf", dialect=dialect)) == leaves


def test_an_absent_column_is_an_error_in_sqlite():
    with connect("sqlite") as cursor, pytest.raises(sqlite3.OperationalError, match="no such column: x"):
        cursor.execute(f"SELECT {one_leaf_each(['a', 'b']).to_sql(dialect='sqlite')} FROM (SELECT 1 AS y)")


@every_runner
def test_names_that_differ_only_in_case(run):
    rows = [{"a": a, "A": b} for a in "xy" for b in "xy"]
    model = ID3Classifier().fit(rows, list("pqrs"))
    if not refused(run, model, dict.fromkeys(["portable", "sqlite", "duckdb", "mysql"], "'a', 'A' have one name")):
        assert run(model, rows) == list("pqrs")


def test_durations_as_categories_are_refused():
    with pytest.raises(ValueError, match="durations"):
        one_leaf_each([dt.timedelta(hours=3), dt.timedelta(days=2)], categorical="all").to_sql()


def many_values(n_values, n_columns):
    rng = random.Random(0)
    rows = [{f"x{at}": f"v{rng.randrange(n_values)}" for at in range(n_columns)} for _ in range(4 * n_values)]
    return ID3Classifier().fit(rows, [rng.choice("abc") for _ in rows]), rows


@every_runner
def test_empty_leaves_share_one_list_of_values(run):
    model, rows = many_values(60, 3)
    assert "COALESCE" in model.to_sql()
    rows += awkward(model, rows, 600)
    assert sum(not model.tree_.nodes[leaf].rows for leaf in model.apply(rows)) > 50
    assert run(model, rows, "leaf") == model.apply(rows).tolist()
    assert run(model, rows) == model.predict(rows).tolist()


def sizes(model):
    texts = [model.to_text(), model.to_rules(), model.to_sql(), model.to_sql("leaf"), model.to_python()]
    return np.array(list(map(len, texts)))


def test_exports_grow_as_the_tree_does_with_many_values():
    assert (sizes(many_values(800, 2)[0]) < 5 * sizes(many_values(200, 2)[0])).all()


def chain(depth):
    """Each split takes off one row, which is heavier than all the rest, so the chain is never the default branch."""
    rows = [{"x": x} for x in range(depth)]
    model = ID3Classifier().fit(rows, [x % 2 for x in range(depth)])
    for node in model.tree_.nodes:
        if node.split:
            node.split.default = [branch.split for branch in node.branches].index(None)
    assert model.get_depth() == depth - 1
    return model, rows


def test_exports_grow_as_a_chain_does():
    assert (sizes(chain(800)[0]) < 5 * sizes(chain(200)[0])).all()


def test_rules_grow_as_a_chain_of_many_features_does():
    small, large = (ID3Classifier().fit(np.eye(2 * n, n), np.arange(2 * n) < n).to_rules() for n in (100, 400))
    assert len(large) < 5 * len(small)
    assert "\nPath 2: path 1 AND x40 <= 0.5 AND " in small


@pytest.mark.parametrize("run", RUNNERS)
def test_a_chain_runs(run):
    model, rows = chain(300)
    assert agrees(run, model, [*range(len(rows)), None])
