"""Columns that name rows, or groups of rows, are left out. Real features that look like them stay."""

import pickle
import random

import pytest

from id3tree import C45Classifier, DataNotice, ID3Classifier, datasets, read_csv

pytestmark = pytest.mark.filterwarnings("ignore::id3tree.DataNotice")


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
        ("Zeile", count(60)),
        ("column1", count(214)),
        ("invoice", count(50, start=50_001)),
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
        ("chick", count(200, each=5)),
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
        ("position", shuffled(count(200))),
        ("heat index", count(14, start=80)),
        ("id", [at / 2 for at in range(30)]),
        ("shop_id", shuffled(count(300, each=25))),
        ("visits per patient", shuffled(count(60, each=5))),
        ("city", [f"city {n}" for n in count(30, each=3)]),
    ],
)
def test_real_features_stay(name, values):
    assert verdict(name, values) == "feature"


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
