"""scikit-learn as an optional companion."""

import numpy as np
import pytest

import id3tree
from id3tree import C45Classifier, CARTClassifier, CompactTreeClassifier, ID3Classifier, datasets
from id3tree.learners import CLASSIFIERS, REGRESSORS

sklearn = pytest.importorskip("sklearn")

from sklearn import base, ensemble, feature_selection, model_selection, pipeline, preprocessing  # noqa: E402
from sklearn.exceptions import NotFittedError  # noqa: E402
from sklearn.utils.estimator_checks import check_estimator  # noqa: E402

all_four = pytest.mark.parametrize("classifier", [ID3Classifier, C45Classifier, CARTClassifier, CompactTreeClassifier])


@pytest.fixture
def iris():
    X, y = datasets.load("iris")
    return np.asarray(X), y


@pytest.mark.parametrize("classifier", [*CLASSIFIERS.values(), *REGRESSORS.values()])
@pytest.mark.filterwarnings("ignore")
def test_check_estimator_with_nothing_excused(classifier):
    results = check_estimator(classifier(), on_fail=None)
    assert len(results) > 45
    # scikit-learn skips checks by itself where the array API is switched off or pandas is absent.
    assert [(r["check_name"], r["exception"]) for r in results if r["status"] not in ("passed", "skipped")] == []


@all_four
def test_clone_and_unfitted(classifier):
    model = base.clone(classifier(max_depth=2))
    assert base.is_classifier(model)
    assert repr(model) == f"{classifier.__name__}(max_depth=2)"
    with pytest.raises(NotFittedError):
        model.predict([[1]])


@all_four
def test_pipeline(classifier, iris):
    steps = pipeline.make_pipeline(preprocessing.StandardScaler(), classifier()).fit(*iris)
    assert steps.predict(iris[0]).tolist() == classifier().fit(*iris).predict(iris[0]).tolist()


@all_four
@pytest.mark.parametrize("as_pandas", [False, True])
def test_cross_val_score_on_text(classifier, as_pandas):
    X, y = datasets.load("contact-lenses")
    folds = model_selection.StratifiedKFold(3)
    expected = [np.mean(classifier().fit(X[a], y[a]).predict(X[b]) == y[b]) for a, b in folds.split(np.asarray(X), y)]
    table = pytest.importorskip("pandas").DataFrame(X.to_dict()) if as_pandas else X
    assert model_selection.cross_val_score(classifier(), table, y, cv=3) == pytest.approx(expected)


@pytest.mark.slow
def test_grid_search_in_two_processes():
    X, y = datasets.load("iris")
    for classifier in (ID3Classifier, C45Classifier):
        search = model_selection.GridSearchCV(classifier(), {"max_depth": [1, 3]}, n_jobs=2, error_score="raise")
        assert search.fit(X, y).best_params_ == {"max_depth": 3}
        assert search.cv_results_["mean_test_score"][0] == pytest.approx(2 / 3)  # one cut finds two species of three


@all_four
def test_bagging(classifier, iris):
    bag = ensemble.BaggingClassifier(classifier(), max_features=3, oob_score=True, n_estimators=25, random_state=0)
    assert bag.fit(*iris).oob_score_ > 0.9


@all_four
def test_boosting_improves_on_a_stump(classifier, iris):
    stump = classifier(max_depth=1)
    boosted = ensemble.AdaBoostClassifier(stump, n_estimators=30, random_state=0).fit(*iris)
    assert stump.fit(*iris).score(*iris) == pytest.approx(2 / 3)
    assert boosted.score(*iris) > 0.94


def test_select_k_best(iris):
    selector = feature_selection.SelectKBest(id3tree.information_gain, k=2).fit(*iris)
    assert selector.get_support().tolist() == [False, False, True, True]
    assert selector.scores_ == pytest.approx([0.698, 0.386, 1.418, 1.378], abs=5e-4)  # as in Weka


def test_weights_are_routed(iris):
    X, y = iris
    weights = (y != y[-1]).astype(float)
    with sklearn.config_context(enable_metadata_routing=True):
        scores = model_selection.cross_val_score(ID3Classifier(max_depth=1), X, y, params={"sample_weight": weights})
    assert scores.tolist() == [1] * 5


def test_requests_for_weights_can_be_changed_and_are_cloned(iris):
    X, y = iris
    weights = (y != y[-1]).astype(float)
    with sklearn.config_context(enable_metadata_routing=True):
        model = ID3Classifier(max_depth=1).set_fit_request(sample_weight="w").set_score_request(sample_weight=False)
        found = model_selection.cross_validate(base.clone(model), X, y, params={"w": weights}, return_estimator=True)
    assert [fitted.tree_.root.rows for fitted in found["estimator"]] == [80] * 5  # two species of three
    assert found["test_score"] == pytest.approx([2 / 3] * 5)
