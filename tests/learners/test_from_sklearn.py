"""An imported tree predicts as scikit-learn's own does, and claims nothing that the original does not hold."""

import pickle
import re
import sqlite3

import numpy as np
import pytest

import id3tree
from id3tree import from_sklearn
from id3tree.teach.trace import Trace

trees = pytest.importorskip("sklearn.tree")
ensemble = pytest.importorskip("sklearn.ensemble")
Classifier = trees.DecisionTreeClassifier
Regressor = trees.DecisionTreeRegressor
pytestmark = pytest.mark.filterwarnings("ignore::id3tree.DataNotice")

rng = np.random.default_rng(0)
X = np.column_stack([rng.normal(size=120).round(1), rng.integers(0, 5, 120), rng.normal(size=120) * 1e4])
NUMBERS = np.exp(X[:, 0] / 2 + rng.normal(size=120) / 2) + X[:, 1] % 2
LABELS = np.where(NUMBERS > 1.8, "yes", "no")
WEIGHTS = rng.uniform(0.1, 3, 120)
GAPS = np.where(rng.random(X.shape) < np.where(LABELS == "yes", 0.4, 0.05)[:, None], np.nan, X)

ORIGINALS = {
    "gini": lambda: Classifier().fit(X, LABELS),
    "entropy, three classes": lambda: Classifier(criterion="entropy").fit(X, NUMBERS.astype(int) % 3),
    "log loss, booleans": lambda: Classifier(criterion="log_loss", max_depth=3).fit(X, NUMBERS > 1),
    "missing": lambda: Classifier().fit(GAPS, LABELS),
    "on missing": lambda: Classifier().fit(GAPS, np.isnan(GAPS[:, 0])),
    "weights": lambda: Classifier(max_depth=4).fit(GAPS, LABELS, WEIGHTS),
    "balanced": lambda: Classifier(max_depth=3, class_weight="balanced").fit(X, LABELS),
    "both weights": lambda: Classifier(max_depth=3, class_weight={"yes": 3, "no": 1}).fit(X, LABELS, WEIGHTS),
    "ties": lambda: Classifier().fit(np.repeat(X[:4], 2, axis=0), ["b", "a"] * 4),
    "pruned": lambda: Classifier(ccp_alpha=0.01).fit(GAPS, LABELS),
    "best first": lambda: Classifier(max_leaf_nodes=9).fit(GAPS, LABELS),
    "monotonic classes": lambda: Classifier(monotonic_cst=[1, 0, 0]).fit(X, LABELS),
    "extra": lambda: trees.ExtraTreeClassifier(random_state=0).fit(GAPS, LABELS),
    "forest": lambda: ensemble.RandomForestClassifier(1, random_state=0).fit(GAPS, LABELS)[0],
    "one class": lambda: Classifier().fit(X, ["a"] * 120),
    "squared error": lambda: Regressor().fit(GAPS, NUMBERS),
    "weighted numbers": lambda: Regressor(max_depth=3).fit(X, NUMBERS, WEIGHTS),
    "medians": lambda: Regressor(criterion="absolute_error", max_depth=3).fit(X, NUMBERS),
    "poisson": lambda: Regressor(criterion="poisson", max_depth=3).fit(X, NUMBERS),
    "monotonic numbers": lambda: Regressor(monotonic_cst=[1, 0, 0], max_depth=5).fit(X, NUMBERS),
    "boosted numbers": lambda: ensemble.GradientBoostingRegressor(n_estimators=2).fit(X, NUMBERS)[1][0],
    "boosted classes": lambda: ensemble.GradientBoostingClassifier(n_estimators=2).fit(X, LABELS)[1][0],
    "far from zero": lambda: Regressor(max_depth=3).fit(X, NUMBERS + 1e9),
    "splits of round-off": lambda: Regressor().fit(X, np.where(X[:, 0] > 0, 1000.1, 700.7)),
    "one leaf": lambda: Regressor(min_samples_split=999).fit(X, NUMBERS),
}


@pytest.fixture(params=ORIGINALS)
def original(request):
    np.random.seed(0)
    return ORIGINALS[request.param]()


def hard_rows(original):
    """Rows with gaps, and at each split a row that reaches it, with values at and beside every edge of rounding."""
    arrays = original.tree_
    reaches = original.decision_path(X).toarray()
    rows = [*X]
    for at in np.flatnonzero((arrays.children_left >= 0) & np.isfinite(arrays.threshold)):
        single = np.float32(arrays.threshold[at])
        singles = np.array([np.nextafter(single, -np.inf), single, np.nextafter(single, np.inf)], float)
        edges = np.array([arrays.threshold[at], *singles, *(singles[1:] + singles[:-1]) / 2])
        for value in [*edges, *np.nextafter(edges, np.inf), *np.nextafter(edges, -np.inf)]:
            rows.append(X[reaches[:, at].argmax()].copy())
            rows[-1][arrays.feature[at]] = value
    allows_gaps = original.__sklearn_tags__().input_tags.allow_nan and original._support_missing_values(X)
    return np.array([*rows, *GAPS] if allows_gaps else rows)


def test_it_predicts_as_the_original_in_every_form(original, tmp_path):
    model = from_sklearn(original)
    rows = hard_rows(original)
    expected = original.predict(rows).tolist()
    model.save(tmp_path / "model.json")
    loaded = id3tree.load(tmp_path / "model.json")
    for copy in model, loaded, pickle.loads(pickle.dumps(model)):
        assert copy.tree_.is_imported
        assert copy.predict(rows).tolist() == expected
        assert copy.to_rules() == model.to_rules()
        assert copy.to_graphviz().source == model.to_graphviz().source
        if hasattr(original, "classes_"):
            np.testing.assert_allclose(copy.predict_proba(rows), original.predict_proba(rows), atol=1e-12)
    np.testing.assert_allclose(model.feature_importances_, original.feature_importances_, atol=1e-9)

    program = {}
    exec(model.to_python(), program)
    assert [program["predict"](dict(zip(["x0", "x1", "x2"], row))) for row in rows.tolist()] == expected
    database = sqlite3.connect(":memory:")
    database.execute("CREATE TABLE t (x0 REAL, x1 REAL, x2 REAL)")
    database.executemany("INSERT INTO t VALUES (?, ?, ?)", rows.tolist())
    leaves = database.execute(f"SELECT {model.to_sql('leaf')} FROM t").fetchall()
    database.close()
    assert [leaf for (leaf,) in leaves] == model.apply(rows).tolist()


def test_every_output_works(original):
    model = from_sklearn(original, ["a", "b", "c"])
    tree = model.tree_
    y = original.predict(X)
    texts = [model.to_text(), model.to_rules(), str(model.explain(X[0].round(1))), str(model.leaf_table())]
    texts.append(str(model.leaf_table(X, y)))
    assert not re.search(r"\bnan\b|\.\d{12}", "\n".join(texts))
    assert model.score(X, y) == 1
    assert str(model.evaluate(X, y))
    changes = model.explain(X[0]).changes
    assert changes.prediction != y[0]
    has_report = tree.is_regression or (tree.describes_rows and len(tree.classes) == 2)
    for style in ["colour", "plain", "report"] if has_report else ["colour", "plain"]:
        assert "runner-up" not in model.to_graphviz(style=style).source
        assert "digraph" in model.to_graphviz(X, y, style=style, lang="zh", max_depth=2).source


def test_a_threshold_of_nan_sends_every_number_right():
    original = ORIGINALS["missing"]()
    original.tree_.threshold[0] = np.nan
    assert (from_sklearn(original).predict(GAPS) == original.predict(GAPS)).all()


def test_thresholds_print_short():
    model = from_sklearn(Classifier().fit([[1.9], [3.0], [5_000_000], [5_000_001]], list("abcd")))
    assert set(re.findall(r"<= ([\d.]+)", model.to_text())) == {"2.45", "2500001.5", "5000000.5"}


@pytest.mark.parametrize("name", ["gini", "balanced"])
def test_rows_of_each_class_are_the_true_ones(name):
    model = from_sklearn(ORIGINALS[name]())
    for leaf in model.tree_.root.leaves():
        here = LABELS[model.apply(X) == leaf.number]
        assert leaf.class_rows.tolist() == [(here == "no").sum(), (here == "yes").sum()]


@pytest.mark.parametrize("name", ["weights", "both weights", "forest", "monotonic classes"])
def test_unknown_rows_of_each_class_are_not_given(name):
    model = from_sklearn(ORIGINALS[name]())
    style = "colour" if name == "monotonic classes" else "report"
    assert not re.search(r"\d of [\d,]+ (training )?row", model.to_text() + model.to_graphviz(style=style).source)


@pytest.mark.parametrize("name", ["medians", "monotonic numbers", "boosted classes", "far from zero"])
def test_other_predictions_are_not_called_means(name):
    model = from_sklearn(ORIGINALS[name]())
    pictures = [model.to_graphviz(X, NUMBERS, style=style).source for style in ("colour", "report")]
    assert not re.search(r"\bmean\b|SD |deviation|variance", "".join([model.to_rules(), *pictures]))
    assert not {"mean", "low", "typical_error"} & set(model.leaf_table()[0])


def test_the_baseline_of_medians_is_still_a_mean():
    scores = str(from_sklearn(ORIGINALS["medians"]()).evaluate(X, NUMBERS))
    assert f"({NUMBERS.std():.4g} for predicting the mean)" in scores


@pytest.mark.parametrize("value", [0.6, 1.0, 1.9, 3.0])
def test_a_value_just_past_a_suggested_change_is_enough(value):
    original = Classifier().fit([[0.6], [1.0]] if value <= 1 else [[1.9], [3.0]], ["a", "b"])
    changes = from_sklearn(original).explain([value]).changes
    sign, limit = re.search(r"were (\S+) ([\d.]+)", str(changes)).groups()
    assert len(limit) <= 11
    tried = float(limit) if sign == "<=" else np.nextafter(float(limit), np.inf)
    assert original.predict([[tried]]) == changes.prediction


def test_splits_on_categories_are_refused():
    if "categorical_features" not in Classifier().get_params():
        pytest.skip("this scikit-learn has none")
    with pytest.raises(ValueError, match="encode those columns"):
        from_sklearn(Classifier(categorical_features=[1]).fit(X, LABELS))


def test_spread_is_given_only_where_it_is_known():
    model = from_sklearn(Regressor(max_depth=2).fit(X, NUMBERS))
    for record in model.leaf_table():
        assert record.typical_error == pytest.approx(NUMBERS[model.apply(X) == record.leaf].std())
    record = from_sklearn(ORIGINALS["poisson"]()).leaf_table()[0]
    assert "mean" in record
    assert "typical_error" not in record


@pytest.mark.slow
def test_a_very_deep_tree(tmp_path):
    rows = np.arange(1200.0)[:, None]
    original = Classifier().fit(rows, np.arange(1200) % 2)
    from_sklearn(original).save(tmp_path / "deep.json")
    model = pickle.loads(pickle.dumps(id3tree.load(tmp_path / "deep.json")))
    assert model.get_depth() == original.get_depth() > 1000
    assert (model.predict(rows + 0.5) == original.predict(rows + 0.5)).all()


def test_names_come_from_a_data_frame():
    frame = pytest.importorskip("pandas").DataFrame(X, columns=["a", "b", "c"])
    original = Classifier().fit(frame, LABELS)
    model = from_sklearn(original)
    assert model.feature_names_in_.tolist() == ["a", "b", "c"]
    assert (model.predict(frame) == original.predict(frame)).all()


def test_errors_say_what_to_pass():
    from sklearn.pipeline import make_pipeline

    fitted = ORIGINALS["gini"]()
    for arguments, words in [
        ([ensemble.RandomForestClassifier(2).fit(X, LABELS)], r"estimators_\[0\]"),
        ([ensemble.GradientBoostingRegressor(n_estimators=1).fit(X, NUMBERS)], r"estimators_\[0, 0\]"),
        ([make_pipeline(fitted)], "last step"),
        ([Classifier()], "not fitted"),
        ([Regressor().fit(X, X)], "3 targets"),
        ([id3tree.CARTClassifier().fit(X, LABELS)], "takes scikit-learn's"),
        ([fitted, ["a"]], "fitted on 3"),
        ([fitted, "abc"], "list of names"),
    ]:
        with pytest.raises((TypeError, ValueError), match=words):
            from_sklearn(*arguments)
    with pytest.raises(ValueError, match="kept no working"):
        Trace(X, LABELS, from_sklearn(fitted))


def test_the_target_can_be_named():
    original = Classifier(max_depth=1).fit(X, LABELS)
    assert "THEN class = " in from_sklearn(original).to_rules()
    assert "THEN repaid = " in from_sklearn(original, target_name="repaid").to_rules()
