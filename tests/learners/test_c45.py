"""C45Classifier beside Weka 3.6.14's J48, and what it adds. test_builder.py checks its rules on random tables."""

import json

import numpy as np
import pytest

from id3tree import C45Classifier, ID3Classifier, datasets, evaluate, read_csv

# J48's trees, with each threshold as J48 prints it: a value in the data, not the midpoint.
J48 = {
    "iris": [
        ("setosa", lambda length, width: width <= 0.6),
        ("versicolor", lambda length, width: 0.6 < width <= 1.7 and length <= 4.9),
        ("virginica", lambda length, width: 0.6 < width <= 1.5 and length > 4.9),
        ("versicolor", lambda length, width: 1.5 < width <= 1.7 and length > 4.9),
        ("virginica", lambda length, width: width > 1.7),
    ],
    "weather": [
        ("yes", lambda outlook, humidity, windy: outlook == "sunny" and humidity <= 75),
        ("no", lambda outlook, humidity, windy: outlook == "sunny" and humidity > 75),
        ("yes", lambda outlook, humidity, windy: outlook == "overcast"),
        ("no", lambda outlook, humidity, windy: outlook == "rainy" and windy == "TRUE"),
        ("yes", lambda outlook, humidity, windy: outlook == "rainy" and windy == "FALSE"),
    ],
    "contact-lenses": [
        ("none", lambda sight, astigmatism, tears: tears == "reduced"),
        ("soft", lambda sight, astigmatism, tears: (tears, astigmatism) == ("normal", "no")),
        ("hard", lambda sight, astigmatism, tears: (tears, astigmatism, sight) == ("normal", "yes", "myope")),
        ("none", lambda sight, astigmatism, tears: (tears, astigmatism, sight) == ("normal", "yes", "hypermetrope")),
    ],
}


@pytest.mark.parametrize(
    ("name", "columns", "right"), [("iris", [2, 3], 147), ("weather", [0, 2, 3], 14), ("contact-lenses", [1, 2, 3], 22)]
)
def test_j48s_partitions(name, columns, right):
    X, y = datasets.load(name)
    model = C45Classifier().fit(X, y)
    leaves, predicted = model.apply(X), model.predict(X)
    for label, rule in J48[name]:
        rows = np.array([rule(*(row[X.columns[at]] for at in columns)) for row in X])
        assert np.array_equal(rows, leaves == leaves[rows][0])
        assert set(predicted[rows]) == {label}
    assert (model.get_n_leaves(), np.count_nonzero(predicted == y)) == (len(J48[name]), right)


@pytest.mark.parametrize(
    ("name", "leaves", "right"),
    [("diabetes", 20, 646), ("glass", 30, 206), ("ionosphere", 18, 350), ("segment", 39, 2285), ("credit-g", 98, 855)],
)
def test_j48s_sizes(data, name, leaves, right):
    X, y = read_csv(data / "uci" / f"{name}.csv")
    categorical = json.loads((data / "uci" / "columns.json").read_text())[name]["categorical"]
    model = C45Classifier().set_params(categorical=categorical).fit(X, y)
    assert model.get_n_leaves() == pytest.approx(leaves, rel=0.15)
    if name != "glass":  # docs/classifiers.md says why
        features, splits = model.tree_.features, [node for node in model.tree_.nodes if node.split]
        branches = [len(features[node.split.column].categories or node.children) for node in splits]
        assert sum(branches) - len(splits) + 1 == leaves  # J48 counts each empty branch as a leaf
        assert np.count_nonzero(model.predict(X) == y) == right


def test_a_cut_pays_for_being_picked_from_many():
    X, y = {"x": list(range(20))}, [0] * 10 + [1] * 10
    assert C45Classifier().fit(X, y).tree_.root.split.gain == pytest.approx(
        1 - np.log2(17) / 20
    )  # each side needs 2 rows


def test_c45_does_not_split_without_gain():
    X, y = [["a", "a"], ["a", "b"], ["b", "a"], ["b", "b"]] * 10, [0, 1, 1, 0] * 10
    assert C45Classifier().fit(X, y).tree_.root.stop == "no_candidate"


def test_values_that_behave_alike_share_a_branch():
    X, y = {"x": list("abcdef") * 10}, [0, 1, 0, 1, 1, 0] * 10
    split = C45Classifier(group_values=True).fit(X, y).tree_.root.split
    assert split.groups == [("a", "c", "f"), ("b", "d", "e")]
    assert split.gain == pytest.approx(1 - np.log2(31) / 60)  # 31 ways to put six values in two groups
    assert C45Classifier().fit(X, y).get_n_leaves() == 6


def test_a_thousand_values_are_grouped():
    codes = np.arange(1000).repeat(6)
    X, y = {"x": [f"v{code}" for code in codes]}, codes % 3
    model = C45Classifier(group_values=True).fit(X, y)
    assert (model.get_n_leaves(), model.score(X, y)) == (3, 1)


def test_it_keeps_the_five_leaves_of_play_tennis_with_their_own_frequencies():
    X, y = datasets.load("play-tennis")
    model = C45Classifier().fit(X, y)
    assert (model.get_n_leaves(), model.predict_proba(X[[0]]).tolist()) == (5, [[1, 0]])


def test_weights_that_sum_to_one_are_rescaled():
    X, y = datasets.load("iris")
    assert C45Classifier().fit(X, y, np.full(150, 1 / 150)).to_text() == C45Classifier().fit(X, y).to_text()


def test_on_noise_it_is_smaller_and_better_than_id3():
    rng = np.random.default_rng(0)
    X = rng.random((600, 5))
    y = ((X[:, 0] > 0.5) & (X[:, 1] > 0.3)) ^ (rng.random(600) < 0.15)
    c45, id3 = evaluate(C45Classifier(), X, y), evaluate(ID3Classifier(), X, y)
    assert c45.leaves < 12 and id3.leaves > 50
    assert c45.accuracy > id3.accuracy + 0.05


def test_the_command_line_gives_quinlans_tree(cli):
    result = cli("fit", "iris", "--algorithm", "c45")
    assert "5 leaves, depth 4, training accuracy 0.980" in result.out


def test_only_a_leaf_that_had_a_subtree_is_called_pruned():
    reasons = set()
    for seed in range(20):
        rng = np.random.default_rng(seed)
        X = rng.choice(["a", "b"], (150, 6), p=[0.7, 0.3])
        tree = C45Classifier().fit(X, (X[:, :2] == "a").all(axis=1) ^ (rng.random(150) < 0.3)).tree_
        for leaf in (node for node in tree.nodes if node.stop):
            assert (leaf.stop == "pruned") == bool(tree.grown.nodes[leaf.origin].split)
            assert leaf.stop != "pure" or np.count_nonzero(leaf.counts) == 1
            reasons.add(leaf.stop)
    assert "raised" in reasons
