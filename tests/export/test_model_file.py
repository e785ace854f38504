"""Saving and loading models."""

import copy
import errno
import json
import os
import pickle
import random
from pathlib import Path

import numpy as np
import pytest
from helpers.export_runners import in_python

import id3tree
from id3tree import C45Classifier, CARTClassifier, CompactTreeClassifier, ID3Classifier, datasets

# Written by the first release. Never write them again: they prove that old files still open.
ID3_FILE, C45_FILE = (Path(__file__).parents[1] / "fixtures" / f"version-1-{kind}.json" for kind in ("id3", "c45"))


def test_a_version_1_id3_file():
    model, (X, y) = id3tree.load(ID3_FILE), datasets.load("weather")
    assert repr(model) == "ID3Classifier()"
    assert model.predict(X).tolist() == y.tolist()
    assert model.feature_names_in_.tolist() == X.columns
    assert model.tree_.root.split.gain == pytest.approx(0.2467, abs=1e-4)
    assert "|   humidity <= 77.5: yes (2 of 2 rows)" in model.to_text()


def test_a_version_1_pruned_c45_file():
    model = id3tree.load(C45_FILE)
    assert (type(model), model.class_weight) == (C45Classifier, {-1: 1, 7: 2, 10**12: 1})
    assert (model.get_n_leaves(), model.tree_.grown.n_leaves) == (3, 17)
    rows = [["red", 1, True], [None, 1, True], ["blue", 10, True], ["grey", 11, False], ["new", None, None]]
    assert model.predict(rows).tolist() == [-1, -1, 10**12, 7, 7]
    # The leaf's counts, and three rows' worth of the root's shares.
    shares = (np.array([37, 2, 0]) + 3 * np.array([39, 54, 24]) / 117) / (39 + 3)
    assert model.predict_proba(rows[:1])[0] == pytest.approx(shares)


def test_a_version_2_file():
    """Like the version 1 files, it is never written again."""
    model = id3tree.load(ID3_FILE.with_name("version-2-cart.json"))
    assert repr(model) == "CARTClassifier(class_weight={'late': 3})"
    rows = [
        {"day": "01/02/2024", "price": "900", "size": "small", "town": "Köln"},
        {"day": "01/09/2024", "price": "950,5 €", "size": "small", "town": "Köln"},
        {"day": "01/09/2024", "price": "1.200", "size": "small", "town": "KÖLN"},
        {"day": "01/09/2024", "price": "1.200", "size": "small", "town": "Bonn"},
        {"day": "01/09/2024", "price": "1.200", "size": "huge", "town": "Bonn"},
    ]
    assert model.predict(rows).tolist() == ["paid", "paid", "late", "paid", "late"]
    assert model.tree_.root.class_rows.tolist() == [16, 32]
    assert model.tree_.root.counts == pytest.approx([28.8, 19.2])


@pytest.mark.parametrize(
    ("kind", "then", "now"),
    [
        (ID3Classifier, {"confidence": 0.1}, {"pruning": "pessimistic", "confidence": 0.1}),
        (CARTClassifier, {"significance": 0.1}, {"pruning": "chi_squared", "significance": 0.1}),
        (C45Classifier, {"pruning": None, "confidence": 0.1}, {"pruning": None}),
        (CompactTreeClassifier, {"pruning": "chi_squared", "confidence": 0.02}, {"pruning": "chi_squared"}),
        (CompactTreeClassifier, {"pruning": None, "max_leaf_nodes": 4}, {"max_leaf_nodes": 4}),
    ],
)
def test_version_3s_parameters_still_ask_for_the_same_pruning(tmp_path, kind, then, now):
    kind().fit([[1], [2]], [0, 1]).save(path := tmp_path / "model.json")
    document = json.loads(path.read_text("utf-8"))
    path.write_text(json.dumps(document | {"version": 3, "params": document["params"] | then}))
    assert id3tree.load(path).get_params() == kind(**now).get_params()


def test_a_version_3_file():
    """Its predictions were shrunk by an earlier rule, and must stay so. It holds nothing to make intervals from."""
    model = id3tree.load(ID3_FILE.with_name("version-3-regressor.json"))
    rows = {"size": [1, 1, 8, 8], "town": ["Bonn", "Ulm"] * 2}
    assert model.predict(rows).tolist() == [
        1.9125085698615105,
        6.685721468074409,
        11.183935123327181,
        16.236705109301937,
    ]
    assert [leaf.rows for leaf in model.leaf_table()] == [15, 12, 17, 8, 8]
    with pytest.raises(ValueError, match="an earlier version saved it: fit it again"):
        model.predict_interval(rows)


def test_weights_groups_and_intervals_are_saved(tmp_path):
    rng = np.random.default_rng(0)
    X = {"x": rng.random(300), "farm": np.arange(300) // 3}
    y = 3 * X["x"] + rng.normal(size=100)[X["farm"]] / 3 + rng.normal(size=300) / 3
    model = id3tree.CompactTreeRegressor().fit(X, y, rng.lognormal(size=300), group_by="farm")
    model.save(first := tmp_path / "first.json")
    loaded = id3tree.load(first)
    assert loaded.predict_interval(X, 0.9).tolist() == model.predict_interval(X, 0.9).tolist()
    assert repr(loaded.leaf_table()) == repr(model.leaf_table())
    loaded.save(second := tmp_path / "second.json")
    assert second.read_bytes() == first.read_bytes()


def noisy():
    rng = random.Random(0)
    rows = [[rng.choice(["a", "b", "c", "d", None]), rng.choice([None, *range(9)]), rng.random()] for _ in range(300)]
    return rows, [int(row[0] in ("a", None)) + ((row[1] or 0) > 4) + (rng.random() < 0.15) for row in rows]


@pytest.mark.parametrize(
    "model",
    [
        ID3Classifier(),
        ID3Classifier("gain_ratio", max_depth=np.int64(3), categorical=[1], class_weight={0: 2.5, 1: 1}),
        ID3Classifier(max_depth=0),
        ID3Classifier(pruning="reduced_error"),
        ID3Classifier(pruning="pessimistic", class_weight="balanced"),
        ID3Classifier(ccp_alpha=0.01),
        C45Classifier(),
        C45Classifier(group_values=True),
        CARTClassifier(max_leaf_nodes=6, prefer=2, splits={(): ("x2", 0.25), (0,): "x0", (1,): None}),
        CompactTreeClassifier(class_weight="balanced"),
        CompactTreeClassifier(max_leaf_nodes=4),
    ],
    ids=repr,
)
def test_a_loaded_model_is_the_same_model(model, tmp_path):
    X, y = noisy()
    model.fit(X, y).save(first := tmp_path / "first.json")
    loaded = id3tree.load(first)
    assert (type(loaded), loaded.get_params()) == (type(model), model.get_params())
    assert loaded.predict_proba(X).tolist() == model.predict_proba(X).tolist()
    assert loaded.feature_importances_.tolist() == model.feature_importances_.tolist()
    for export in ("to_text", "to_rules", "to_sql", "to_python"):
        assert getattr(loaded, export)() == getattr(model, export)()
    assert loaded.to_graphviz(show_pruned=True).source == model.to_graphviz(show_pruned=True).source
    loaded.save(second := tmp_path / "second.json")
    assert second.read_bytes() == first.read_bytes()


def test_a_subclass_loads_as_what_it_extends(tmp_path):
    class Stump(ID3Classifier):
        def __init__(self):
            super().__init__(max_depth=1)

    Stump().fit(*noisy()).save(tmp_path / "model.json")
    assert repr(id3tree.load(tmp_path / "model.json")) == "ID3Classifier(max_depth=1)"


def test_a_class_that_could_not_be_loaded_is_not_saved(tmp_path):
    with pytest.raises(ValueError, match="cannot be saved"):
        ID3Classifier().fit([[1], [2]], [("a", 1), ("b", 2)]).save(tmp_path / "model.json")
    assert os.listdir(tmp_path) == []


def test_no_training_rows_are_kept(tmp_path):
    x = np.random.default_rng(0).random(20_000)
    model = ID3Classifier().fit({"x": x}, x > 0.5)
    model.save(path := tmp_path / "model.json")
    assert max(path.stat().st_size, len(pickle.dumps(model))) < 3000


@pytest.mark.parametrize("model", [ID3Classifier(), ID3Classifier(pruning="pessimistic", confidence=0.001)], ids=repr)
def test_no_value_is_kept_of_a_column_that_the_tree_does_not_test(model, tmp_path):
    X, y = {"score": [0.5] * 30 + [9.5] * 30, "home": ["Ayr", "Bude", "Cray"] * 20}, [0] * 30 + [1] * 30
    if model.pruning:  # then a split on it is grown, and pruned away
        X["home"][0], y[0] = "Deal", 1
    model.fit(X, y).save(path := tmp_path / "model.json")
    assert model.split_order() == ["score"]
    assert "Bude" not in path.read_text() and id3tree.load(path).predict(X).tolist() == model.predict(X).tolist()
    assert model.pruning or b"Bude" not in pickle.dumps(model)


def test_chosen_groups_and_a_chosen_split_on_missing_are_saved(tmp_path):
    model = CARTClassifier(splits={(): ("x0", frozenset({"a", None})), (0,): ("x1", float("inf"))}).fit(*noisy())
    assert model.tree_.root.split.groups == [("a", None), ("b", "c", "d")] and model.tree_.nodes[1].split.is_on_missing
    model.save(tmp_path / "model.json")
    assert id3tree.load(tmp_path / "model.json").splits == model.splits


@pytest.mark.parametrize("step", ["fsync", "replace"])
@pytest.mark.parametrize("failure", [OSError(errno.ENOSPC, "No space left on device"), KeyboardInterrupt()], ids=repr)
def test_a_failed_write_leaves_the_old_file_whole(tmp_path, monkeypatch, step, failure):
    def fail(*_):
        raise failure

    (path := tmp_path / "model.json").write_text("the old model")
    with monkeypatch.context() as patch, pytest.raises(type(failure)):
        patch.setattr(os, step, fail)
        id3tree.load(ID3_FILE).save(path)
    assert path.read_text() == "the old model"
    assert os.listdir(tmp_path) == ["model.json"]


def test_saving_keeps_links_and_permissions(tmp_path):
    (real := tmp_path / "real.json").touch(0o600)
    (link := tmp_path / "link.json").symlink_to(real)
    id3tree.load(ID3_FILE).save(link)
    assert link.is_symlink()
    assert (real.stat().st_mode & 0o777, id3tree.load(real).get_n_leaves()) == (0o600, 5)


def edited(document, place, value):
    document = container = copy.deepcopy(document)
    for key in place[:-1]:
        container = container[key]
    if value is ...:
        del container[place[-1]]
    else:
        container[place[-1]] = value
    return document


@pytest.mark.parametrize(
    ("place", "value", "message"),
    [
        (["version"], 5, "version 5, newer than 4: upgrade"),
        (["version"], "1", "damaged: 'version'"),
        (["format"], ..., "not an id3tree model"),
        (["estimator"], "os.system", "estimator or a parameter is unknown"),
        (["params", "__class__"], "x", "estimator or a parameter is unknown"),
        (["classes"], ["no", "no"], "distinct"),
        (["nodes"], [], "root is absent"),
        (["nodes", 0, "children"], [0, 1, 2], "cycle"),
        (["nodes", 3, "children"], [0, 3], "cycle"),
        (["nodes", 3, "children"], [4, 5], "cycle"),
        (["nodes", 7], ..., "child is absent"),
        (["nodes", 1, "counts"], [1, 3], "not the sum"),
        (["nodes", 1, "counts"], [-1, 4], "out of range"),
        (["nodes", 3, "split", "column"], 4, "out of range"),
        (["nodes", 3, "split", "threshold"], float("nan"), "not finite"),
        (["nodes", 3, "split", "threshold"], "__import__('os')", "wrong type"),
        (["nodes", 0, "split", "groups", 0], ["foggy"], "unknown or repeated category"),
    ],
)
def test_a_damaged_file_is_refused(tmp_path, place, value, message):
    id3tree.load(ID3_FILE).save(path := tmp_path / "model.json")
    path.write_text(json.dumps(edited(json.loads(path.read_text()), place, value)))
    with pytest.raises(ValueError, match=f"model.json.*{message}"):
        id3tree.load(path)


def test_other_files_are_refused(tmp_path):
    whole = ID3_FILE.read_bytes().strip()
    for content in [b"[]", b"[" * 100_000, pickle.dumps({}), *(whole[:end] for end in range(0, len(whole), 97))]:
        (path := tmp_path / "model.json").write_bytes(content)
        with pytest.raises(ValueError, match="model file"):
            id3tree.load(path)


def places(value, above=()):
    items = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, item in items:
        yield (*above, key)
        yield from places(item, (*above, key))


ODD = [..., None, True, -1, 0, 1, 2, 0.5, 1e308, 10**400, float("nan"), float("inf"), "", "red", "cut", [], [[]], {}]


@pytest.mark.parametrize("file", [ID3_FILE, C45_FILE], ids=["id3", "c45"])
@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
@pytest.mark.filterwarnings("ignore::id3tree.DataNotice")
def test_a_randomly_edited_file_is_refused_or_works(tmp_path, file, seed):
    if seed % 2:  # the present version
        id3tree.load(file).save(file := tmp_path / "migrated.json")
    rng, document = random.Random(seed), json.loads(file.read_text())
    by_field = {}  # so that rare fields are edited as often as long lists of numbers
    for place in places(document):
        by_field.setdefault(tuple(key if isinstance(key, str) else 0 for key in place), []).append(place)
    refused = 0
    for _ in range(300):
        place, value = rng.choice(rng.choice(list(by_field.values()))), rng.choice(ODD)
        (path := tmp_path / "model.json").write_text(json.dumps(edited(document, place, value)))
        try:
            model = id3tree.load(path)
        except ValueError as error:
            assert str(error).startswith(str(path)), (place, value)
            refused += 1
            continue
        features = model.tree_.features
        rows = [{f.name: rng.choice([None, *(f.categories or (1, 99))]) for f in features} for _ in range(20)]
        assert in_python(model, rows) == model.predict(rows).tolist(), (place, value)
        assert model.predict_proba(rows).sum(axis=1) == pytest.approx(1), (place, value)
        assert np.isfinite(model.feature_importances_).all(), (place, value)
        assert all([model.to_text(), model.to_rules(), model.to_sql(), model.explain(rows[0])])
        assert model.to_graphviz(show_pruned=True).source
        model.save(path)
    assert 150 < refused < 300
