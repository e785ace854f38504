"""CART, against brute force, scikit-learn and the books' figures."""

import numpy as np
import pytest
from helpers.counting import ways_of_counting
from helpers.oracle import (
    assert_every_two_way_split_is_best,
    assert_same_as_scikit_learn,
    random_table,
    random_weights,
    scikit_learn_is_exact_with_gaps,
    seeds,
)

from id3tree import CARTClassifier, CompactTreeClassifier, ID3Classifier, load, read_csv


@pytest.mark.parametrize("seed", seeds(60, quick=10))
def test_two_subsets_against_every_pair_of_subsets(seed):
    rng = np.random.default_rng([12, seed])
    X, y = random_table(rng, int(rng.choice([12, 60])), 3, kinds=["text", "words", "words", "tenths"])
    weights, criterion = random_weights(rng, len(y)), str(rng.choice(["gini", "gini", "information_gain", "error"]))
    least = 4 if seed % 2 else 1
    if least > 1:  # with a least size, sorting by share is no longer exact
        X = {name: [f"v{int(v[1:]) % 4}" if isinstance(v, str) else v for v in column] for name, column in X.items()}
    for _ in ways_of_counting(32):
        tree = CARTClassifier(criterion, identifiers="keep", min_samples_leaf=least).fit(X, y, weights).tree_
        assert_every_two_way_split_is_best(tree, X, y, weights, least)


@pytest.mark.parametrize("seed", seeds(40, quick=8))
def test_missing_numbers_take_the_better_side(seed):
    rng = np.random.default_rng([19, seed])
    X, y = random_table(rng, 50, 3, kinds=["real", "tenths", "whole", "constant"], missing=0.3)
    weights, least = random_weights(rng, len(y)), 1 + 2 * (seed % 2)
    for _ in ways_of_counting(32):
        model = CARTClassifier(min_samples_leaf=least).fit(X, y, weights)
        assert_every_two_way_split_is_best(model.tree_, X, y, weights, least)
    arrived = np.bincount(model.apply(X), weights, len(model.tree_.nodes))
    assert arrived == pytest.approx([0 if node.split else node.weight for node in model.tree_.nodes])


@pytest.mark.parametrize("kind", [CARTClassifier, CompactTreeClassifier])
@pytest.mark.parametrize("values", [range(200), [1] * 200, np.datetime64("2024-01-01") + np.arange(200, dtype="m8[D]")])
def test_hiding_a_value_does_not_get_a_loan_approved(kind, values, tmp_path):
    income = [None if at % 4 == 0 else value for at, value in enumerate(values)]
    kind().fit({"income": income}, y := ["good" if at % 4 else "bad" for at in range(200)]).save(tmp_path / "m.json")
    model = load(tmp_path / "m.json")
    assert model.tree_.root.split.is_on_missing
    assert model.predict({"income": income}).tolist() == y
    assert model.predict([{"income": None}]).tolist() == ["bad"]


def test_ordered_categories_learn_where_missing_values_go(tmp_path):
    pd = pytest.importorskip("pandas")
    X = pd.DataFrame({"size": pd.Categorical(["s", "m", "l", None] * 5, ["s", "m", "l"], ordered=True)})
    for y, is_on_missing in ([0, 1, 1, 0] * 5, False), ([0, 0, 1, 1] * 5, False), ([0, 0, 0, 1] * 5, True):
        CARTClassifier().fit(X, y).save(tmp_path / "model.json")
        model = load(tmp_path / "model.json")
        assert (model.get_n_leaves(), model.score(X, y), model.tree_.root.split.is_on_missing) == (2, 1, is_on_missing)


@pytest.mark.parametrize("seed", seeds(60, quick=10))
def test_after_raising_every_row_is_where_the_tree_counts_it(seed):
    X, y = random_table(np.random.default_rng([20, seed]), 60, 4, 2, ["words", "text", "whole"], 0.2)
    model = CARTClassifier(pruning="pessimistic").fit(X, y)
    arrived = np.bincount(model.apply(X), minlength=len(model.tree_.nodes))
    assert arrived.tolist() == [0 if node.split else node.rows for node in model.tree_.nodes]


def test_two_classes_are_exact_beyond_the_limit_on_values():
    rng = np.random.default_rng(0)
    X, y = {"x": [f"v{code}" for code in rng.integers(11, size=60)]}, rng.integers(2, size=60).tolist()
    assert_every_two_way_split_is_best(CARTClassifier(max_depth=1).fit(X, y).tree_, X, y)


def test_many_values_of_many_classes_are_sorted_into_their_classes():
    codes = np.arange(900).repeat(3)
    model = CARTClassifier().fit(X := {"x": [f"v{code}" for code in codes]}, codes % 5)
    assert (model.get_n_leaves(), model.score(X, codes % 5)) == (5, 1)


@pytest.mark.parametrize("seed", seeds(24, quick=6))
def test_it_grows_scikit_learns_tree_wherever_there_is_no_tie(seed):
    theirs = pytest.importorskip("sklearn.tree")
    rng = np.random.default_rng([13, seed])
    X = rng.normal(size=(400, 5)).round(1 if seed % 3 == 0 else 4).astype(np.float32)
    y = (X[:, :3].sum(axis=1) + rng.normal(size=400)).argsort().argsort() * [2, 3, 12][seed // 3 % 3] // 400
    X[rng.random(X.shape) < 0.15 * (seed % 4 == 1 and scikit_learn_is_exact_with_gaps())] = np.nan
    weights = rng.uniform(0.5, 2, 400) if seed % 2 else None
    limits = [{}, {"min_samples_leaf": 7}, {"max_leaf_nodes": 9}, {"min_samples_split": 20, "max_depth": 5}][
        seed // 2 % 4
    ]
    other = theirs.DecisionTreeClassifier(random_state=0, **limits).fit(X, y, weights).tree_

    for _ in ways_of_counting(256):
        assert assert_same_as_scikit_learn(CARTClassifier(**limits).fit(X, y, weights).tree_.root, other) >= 5


@pytest.mark.parametrize(
    ("name", "gini", "each_value", "two_subsets", "alone"),
    [
        ("buys-computer", 0.4592, [0.3429, 0.4405, 0.3673, 0.4286], [0.3571, 0.4429, 0.3673, 0.4286], "middle_aged"),
        ("loan", 0.48, [0.4267, 0.32, 0.2667, 0.2844], [0.44, 0.32, 0.2667, 0.32], "是"),
        (
            "watermelon-2.0",
            0.4983,
            [0.4275, 0.4223, 0.4235, 0.2771, 0.3445, 0.4941],
            [0.4373, 0.4392, 0.4392, 0.2859, 0.3620, 0.4941],
            "清晰",
        ),
    ],
)
def test_the_books_gini_figures(data, name, gini, each_value, two_subsets, alone):
    X, y = read_csv(data / "textbook" / f"{name}.csv")
    for model, expected in (ID3Classifier("gini"), each_value), (CARTClassifier(), two_subsets):
        tree = model.fit(X, y).tree_
        assert tree.impurity(tree.root) == pytest.approx(gini, abs=1e-4)
        assert [gini - candidate.gain for candidate in tree.root.candidates] == pytest.approx(expected, abs=2e-4)
    assert (alone,) in tree.root.split.groups
