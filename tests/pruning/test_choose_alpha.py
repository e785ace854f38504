"""Cross-validation of alpha, against fitting every alpha on every fold."""

import numpy as np
import pytest
from helpers.oracle import random_table, random_weights, seeds

from id3tree import (
    C45Classifier,
    CARTClassifier,
    CARTRegressor,
    CompactTreeClassifier,
    CompactTreeRegressor,
    ID3Classifier,
    alpha_table,
    datasets,
    evaluate,
    load,
)
from id3tree.teach import worked_solution

pytestmark = pytest.mark.filterwarnings("ignore::id3tree.DataNotice")
MODELS = [
    CARTRegressor(max_depth=4),
    CARTClassifier(max_depth=4),
    C45Classifier(),
    ID3Classifier(max_depth=2, class_weight={0: 3}),
    CompactTreeClassifier(class_weight={1: 2}),
    CompactTreeRegressor(),
    CARTClassifier(max_leaf_nodes=8, cutoff=0.25, positive=1),
    CARTClassifier(pruning="reduced_error"),
]


@pytest.mark.parametrize("seed", seeds(16, quick=4))
def test_each_error_is_that_of_evaluating_its_alpha(seed):
    rng = np.random.default_rng([31, seed])
    X, y = random_table(rng, 120, 3, 2, ["real", "whole", "text"], 0.1)
    weights = random_weights(rng, 120)
    model = MODELS[seed % len(MODELS)].unfitted_copy()
    table = alpha_table(model, X, y, sample_weight=weights)
    assert [row.leaves for row in table[::-1]] == model.cost_complexity_pruning_path(X, y, weights).n_leaves.tolist()
    for row in table:
        model.ccp_alpha = row.alpha or 1e-300
        assert model.fit(X, y, weights).get_n_leaves() == row.leaves
        result = evaluate(model, X, y, sample_weight=weights)  # which deals the same folds
        if isinstance(model, CARTRegressor):
            assert row.error == pytest.approx(result.rmse**2)
        else:
            costs = np.ones(2) if result.costs is None else result.costs
            of_rows = costs[result.actual] * (1 if result.weights is None else result.weights)
            assert row.error == pytest.approx(np.average(result.actual != result.predicted, weights=of_rows))
    best = next(row for row in table if row.error <= min(other.error for other in table) + 1e-12)
    model.set_params(ccp_alpha="cross_validation").fit(X, y, weights)
    assert best.chosen and (model.ccp_alpha_, model.get_n_leaves()) == (best.alpha, best.leaves)


def test_chosen_splits_stay_on_the_path():
    X, y = datasets.load("iris")
    model = CARTClassifier(splits={(): 1, (0,): 0}, ccp_alpha="cross_validation")
    assert alpha_table(model, X, y)[0].leaves >= 3
    assert model.fit(X, y).tree_.root.branches[0].split.chosen


def test_the_alpha_is_printed_worked_out_and_saved(cli):
    X, y = datasets.load("iris")
    model = CARTClassifier(pruning="cost_complexity", ccp_alpha="cross_validation").fit(X, y)
    printed = cli("fit", "iris", "--algorithm", "cart", "--ccp-alpha", "cross_validation", "-o", "m.json").out
    assert repr(alpha_table(model, X, y)) in printed and model.to_text() in printed
    assert load("m.json").ccp_alpha_ == model.ccp_alpha_ > 0
    assert f"is least at α = {model.ccp_alpha_:g}." in str(worked_solution(X, y, model))
    with pytest.raises(ValueError, match="cross_validation"):
        CARTClassifier(ccp_alpha="cv").fit(X, y)
