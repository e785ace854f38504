"""Columns that name rows, or groups of rows, are left out. Real features that look like them stay."""

import io
import pickle
import random

import pytest

from id3tree import C45Classifier, DataNotice, ID3Classifier, datasets, read_csv

pytestmark = pytest.mark.filterwarnings("ignore::id3tree.DataNotice")
SUBJECTS = ["Art", "Biology", "Drama", "English", "French", "Geography", "History", "Latin", "Maths", "Physics"]


def count(n, start=1, each=1):
    return [start + at // each for at in range(n)]


def shuffled(values):
    return random.Random(0).sample(values, len(values))


def verdict(name, values, is_first=True):
    other = {"hint": [at % 3 == 0 for at in range(len(values))]}
    X = {name: values} | other if is_first else other | {name: values}
    table = ID3Classifier().prepare(X, [2 * at >= len(values) for at in range(len(values))]).table
    feature = table.features[0 if is_first else 1]
    return "groups" if feature.names_groups else "rows" if feature.identifier else "feature"


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("name", [f"person {at}" for at in range(30)]),
        ("ticket", [f"T{min(at, 25)}" for at in range(30)]),
        *((name, list(range(500, 800, 10))) for name in ("id", "PassengerId", "", "Unnamed: 0", "#", "编号", "index")),
        ("rownames", [*range(85, 226), *range(4, 84, 2)]),
        ("customer_id", [*range(7000, 7390, 10), 7000]),
        ("id", [*count(11), None]),
        ("No.", [*count(9), 8, 9, 10]),
        ("No", [1, 2, 3, 5, 6, 7, 8, 9, 11, 12]),
        ("Day", count(14)),
        ("X", count(189)),
        ("X", shuffled(count(189))[:140]),
        ("invoice no", count(50, start=50_001)),
    ],
)
def test_columns_that_name_rows(name, values):
    assert verdict(name, values) == verdict(name, values, is_first=False) == "rows"


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("id", count(120, each=6)),
        ("Subject", shuffled(count(600, start=308, each=50))),
        ("patient_id", [f"P{n}" for n in count(40, each=4)]),
        ("email", [f"user{n}@ex.test" for n in count(12, each=2)]),
        ("order_id", shuffled(count(90, start=700, each=3))),
        ("subject", [f"S{n}" for n in count(3000, each=300)]),
        ("patient", list("ABCDEFGHIJ") * 4),
    ],
)
def test_columns_that_name_groups(name, values):
    assert verdict(name, values) == "groups"


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("x", count(10)),
        ("x", count(200)),
        ("height", count(20)),
        ("age", count(100, start=0)),
        ("Alter", count(60, start=18)),
        ("Jahr", count(70, start=1950)),
        ("day", list(range(0, 60, 2))),
        ("day", count(200, each=5)),
        ("visits", count(200, start=0, each=5)),
        ("tenure", shuffled(count(200, each=5))),
        ("tenure", count(2000, each=28)),
        ("temperature", count(100)),
        ("subject", SUBJECTS * 300),
        ("Subject name", SUBJECTS * 5),
        ("client", SUBJECTS * 300),
        ("position", shuffled(count(200))),
        ("heat index", count(14, start=80)),
        ("id", [at / 2 for at in range(30)]),
        ("shop_id", shuffled(count(300, each=25))),
        ("visits per patient", shuffled(count(60, each=5))),
        ("city", [f"city {n}" for n in count(30, each=3)]),
    ],
)
def test_real_features_stay(name, values):
    assert verdict(name, values) == verdict(name, shuffled(values)) == "feature"


def left_out(columns, labels=None):
    n = len(next(iter(columns.values())))
    rows = zip(*columns.values(), labels or ["ab"[at % 2] for at in range(n)])
    X, y = read_csv(io.StringIO("\n".join(",".join(map(str, row)) for row in [(*columns, "y"), *rows])))
    return [feature.name for feature in ID3Classifier().prepare(X, y).table.features if feature.identifier]


@pytest.mark.parametrize("order", [list, shuffled])
def test_a_name_that_says_nothing_needs_a_files_first_column_of_1_to_n(order):
    other = [at % 3 for at in range(60)]
    with pytest.warns(DataNotice, match="'Zeile', because the file's first column holds each number from 1"):
        assert left_out({"Zeile": order(count(60)), "k": other}) == ["Zeile"]
    assert left_out({"Zeile": order(count(60)), "k": other}, ["a", "b", ""] * 20) == ["Zeile"]
    assert left_out({"k": other, "Zeile": order(count(60))}) == []
    assert left_out({"age": order(count(60)), "k": other}) == left_out({"Zeile": order(count(60))}) == []
    for values in count(60, start=2), count(60, each=2), [*count(59), 59]:
        assert left_out({"Zeile": order(values), "k": other}) == []


def test_the_only_column_and_those_of_an_array_stay():
    y = [at > 20 for at in range(60)]
    assert ID3Classifier().fit({"width": count(60)}, y).split_order() == ["width"]
    assert ID3Classifier().fit([[at, 0] for at in range(60)], y).split_order() == ["x0"]


def test_the_user_is_told_and_may_keep_them():
    X, y = {"No": count(12), "hint": [at >= 5 for at in range(12)]}, [at >= 6 for at in range(12)]
    y[3] = None  # so that the count skips a number
    with pytest.warns(DataNotice, match="left out as identifiers: 'No'"):
        assert ID3Classifier().fit(X, y).split_order() == ["hint"]
    assert ID3Classifier(identifiers="keep").fit(X, y).split_order() == ["No"]


@pytest.mark.parametrize("classifier", [ID3Classifier, C45Classifier])
@pytest.mark.parametrize("each", [1, 3])
def test_a_model_keeps_no_identifiers(classifier, each, tmp_path):
    columns, y = datasets.load("iris")
    X = {"customer": [f"Ann {n}" for n in count(150, each=each)]} | columns.to_dict()
    model = classifier().fit(X, y)
    model.save(tmp_path / "model.json")
    assert b"Ann " not in (tmp_path / "model.json").read_bytes() + pickle.dumps(model)
    assert model.predict(X).tolist() == classifier().fit(columns, y).predict(columns).tolist()


@pytest.mark.slow
def test_the_benchmark_tables_lose_no_feature(data):
    for path in (data / "uci").glob("*.csv"):
        features = ID3Classifier().prepare(*read_csv(path)).table.features
        assert [feature.name for feature in features if feature.identifier] == [], path.name
