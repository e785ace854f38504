"""The compact tree: its prices by plain recursion, its budget by brute force, and what it is meant to withstand."""

from itertools import product
from math import log2

import numpy as np
import pytest
from helpers.oracle import entropy, estimated_errors, majority, random_table, seeds

from id3tree import C45Classifier, CARTClassifier, CompactTreeClassifier, ID3Classifier, datasets, evaluate, load


def prunings(node, X, root):
    """The (price, leaves) of every way to prune a grown subtree, as docs/compact.md prices them."""
    bit = 0.33 / (1 - max(root.counts) / root.weight)
    counts, n = node.counts.tolist(), node.weight
    ways = [(estimated_errors(n, n - max(counts), 0.02) + bit * n * entropy(counts), 1)]
    if node.split:
        n_features = sum(len(set(column)) > 1 for column in X.values())
        bits = log2(n_features) + node.split.penalty * n + (np.count_nonzero(counts) - 1) * log2(n) / 4
        for (left, a), (right, b) in product(*(prunings(child, X, root) for child in node.branches)):
            ways.append((0.1 + bit * bits + left + right, a + b))
    return [(price, leaves) for leaves, price in {n: p for p, n in sorted(ways, reverse=True)}.items()]


def price(tree, X):
    return max(prunings(tree.root, X, tree.root), key=lambda way: way[1])[0]


@pytest.mark.parametrize("budget", [None, 1, 2, 3, 6])
@pytest.mark.parametrize("seed", seeds(12, quick=3))
def test_it_keeps_the_cheapest_subtree(seed, budget):
    X, y = random_table(np.random.default_rng([11, seed]), 300, 5, 2 + seed % 3)
    tree = CompactTreeClassifier(max_leaf_nodes=budget, identifiers="keep").fit(X, y).tree_
    least = min(way for way in prunings(tree.grown.root, X, tree.root) if way[1] <= (budget or 300))
    assert (price(tree, X), tree.n_leaves) == (pytest.approx(least[0]), least[1])
    if budget:  # looking ahead never does worse than cutting back the greedy tree
        greedy = (
            CompactTreeClassifier(criterion="information_gain", pruning=None, identifiers="keep").fit(X, y).tree_.root
        )
        assert least[0] <= min(way for way in prunings(greedy, X, greedy) if way[1] <= budget)[0] + 1e-9


def test_looking_ahead_finds_a_pair_that_a_stronger_feature_hides():
    rng = np.random.default_rng(0)
    a, b = rng.random(4000) < 0.45, rng.random(4000) < 0.45
    X, y = {"hint": (a ^ b) ^ (rng.random(4000) < 0.3), "a": a, "b": b}, a ^ b
    assert CompactTreeClassifier().fit(X, y).split_order()[0] == "hint"
    model = CompactTreeClassifier(max_leaf_nodes=4).fit(X, y)
    assert (sorted(model.split_order()), model.score(X, y)) == (["a", "b"], 1)


def test_a_split_pays_for_the_subsets_that_it_was_picked_from():
    split = CompactTreeClassifier().fit({"x": list("abcdef") * 10}, [0, 1, 0, 1, 1, 0] * 10).tree_.root.split
    assert (split.groups, split.gain) == ([("a", "c", "f"), ("b", "d", "e")], pytest.approx(1 - log2(31) / 60))


@pytest.fixture(scope="module")
def rare():
    """At most one row in four is positive, wherever you look. So no split saves an error."""
    rng = np.random.default_rng(0)
    X = {"age": rng.integers(18, 80, 5000), "plan": rng.choice(list("abcd"), 5000)}
    return X, rng.random(5000) < 0.01 + 0.12 * (X["age"] < 30) + 0.12 * (X["plan"] == "c")


@pytest.mark.parametrize("class_weight", [None, "balanced"])
def test_a_rare_class_is_found_among_columns_of_noise(rare, class_weight):
    (X, y), rng = rare, np.random.default_rng(1)
    noise = {
        "code": [f"v{code}" for code in rng.integers(400, size=5000)],
        "day": np.datetime64("2020-01-01") + rng.integers(1000, size=5000).astype("m8[D]"),
        "note": [f"note {code}" for code in rng.zipf(1.3, 5000)],
        "account": rng.integers(10**8, 10**9, 5000),
    }
    model = CompactTreeClassifier(class_weight=class_weight)
    plain, noisy = evaluate(model, X, y, 5), evaluate(model, X | noise, y, 5)
    assert plain.auc > 0.75 and noisy.auc > plain.auc - 0.01 and noisy.leaves < 6


def test_class_weights_change_the_leaves_and_not_the_splits(rare):
    plain, balanced = (CompactTreeClassifier(class_weight=given).fit(*rare) for given in (None, "balanced"))
    assert plain.apply(rare[0]).tolist() == balanced.apply(rare[0]).tolist()
    assert not plain.predict(rare[0]).any() and balanced.predict(rare[0]).any()
    assert balanced.tree_.root.counts == pytest.approx([2500, 2500])
    assert balanced.tree_.root.class_rows.tolist() == np.bincount(rare[1]).tolist()


def test_sample_weights_are_evidence_and_class_weights_are_not():
    X, y = datasets.load("iris")
    weights = np.arange(150) % 4
    model = CompactTreeClassifier(class_weight={"setosa": 0, "virginica": 9}).fit(X, y, weights)
    assert model.tree_.grown.root.counts.tolist() == [0, weights[50:100].sum(), weights[100:].sum()]
    assert model.tree_.root.counts[2] / model.tree_.root.counts[1] == pytest.approx(
        9 * weights[100:].sum() / weights[50:100].sum()
    )


def test_missing_is_one_more_category():
    X, y = {"x": ["a"] * 22 + ["b"] * 20 + [None] * 20}, ["A"] * 22 + ["B"] * 20 + ["gap"] * 20
    assert CompactTreeClassifier().fit(X, y).predict({"x": [None, "b"]}).tolist() == ["gap", "B"]


def test_probabilities_borrow_from_the_parent():
    X, y = {"x": ["a"] * 30 + ["b"] * 10}, [0] * 30 + [1] * 10
    root, model = np.array([0.75, 0.25]), CompactTreeClassifier().fit(X, y)
    for value, counts, distance in ("a", [30, 0], 0.25), ("b", [0, 10], 0.75):
        expected = (counts + 2 / distance * root) / (sum(counts) + 2 / distance)
        assert model.predict_proba({"x": [value]})[0] == pytest.approx(expected)


def test_borrowing_never_overturns_a_majority():
    tree = CompactTreeClassifier(pruning=None).fit(*random_table(np.random.default_rng(3), 400, 5, 3)).tree_
    assert all(node.counts[node.label] == node.counts.max() for node in tree.nodes)


def test_more_evidence_never_lowers_a_probability():
    def chance(n):
        X, y = {"x": ["usual"] * 3000 + ["odd"] * n}, ["no"] * 2940 + ["yes"] * (60 + n)
        return CompactTreeClassifier().fit(X, y).predict_proba({"x": ["odd"]})[0, 1]

    chances = [chance(n) for n in (1, 2, 3, 5, 10, 30, 60, 100, 300)]
    assert chances == sorted(chances)
    assert chance(3) < 0.7 and chance(100) > 0.95


@pytest.mark.parametrize("cost", [2, 5, 9, 30])
def test_costs_and_the_matching_cutoff_flag_the_same_rows(rare, cost):
    by_cost = CompactTreeClassifier(class_weight={True: cost}).fit(*rare)
    by_cutoff = CompactTreeClassifier(cutoff=1 / (1 + cost)).fit(*rare)
    assert by_cost.predict(rare[0]).tolist() == by_cutoff.predict(rare[0]).tolist()


@pytest.mark.parametrize("kind", [CompactTreeClassifier, CARTClassifier, C45Classifier, ID3Classifier])
@pytest.mark.parametrize("positive", [None, False])
def test_a_cutoff_is_part_of_the_model(rare, kind, positive, tmp_path):
    cutoff = 0.1 if positive is None else 0.9
    kind(cutoff=cutoff, positive=positive, max_depth=3).fit(*rare).save(tmp_path / "model.json")
    model, flagged = load(tmp_path / "model.json"), positive is None
    expected = model.predict_proba(rare[0])[:, int(flagged)] >= cutoff
    assert (model.predict(rare[0]) == flagged).tolist() == expected.tolist()
    assert model.tree_.cutoff == cutoff


def test_a_cutoff_needs_two_classes():
    with pytest.raises(ValueError, match=r"needs two classes.*setosa"):
        CompactTreeClassifier(cutoff=0.2).fit(*datasets.load("iris"))


def test_cross_validation_does_not_leave_a_rare_class_one_leaf(rare):
    assert 3 <= CARTClassifier(pruning="cross_validation").fit(*rare).get_n_leaves() <= 6


@pytest.mark.parametrize("seed", seeds(20, quick=6))
def test_the_likeliest_class_is_the_prediction(seed):
    X, y = random_table(np.random.default_rng(seed), 100)
    model = CompactTreeClassifier(pruning=None, class_weight="balanced" if seed % 2 else None).fit(X, y)
    shares = model.predict_proba(X)
    assert shares.sum(axis=1) == pytest.approx(np.ones(100))
    assert model.classes_[[majority(row) for row in shares.tolist()]].tolist() == model.predict(X).tolist()


def test_raw_titanic_fits_on_a_screen(data, cli):
    result = cli("fit", data / "wild" / "titanic_raw.csv", "--target", "Survived", "--algorithm", "compact")
    assert len(result.out.splitlines()) <= 24 and "\nSex = female" in result.out


def test_fit_says_why_a_tree_is_one_leaf_or_hundreds(cli, tmp_path, rare):
    rows = [f"{age},{plan},{label}\n" for age, plan, label in zip(*rare[0].values(), rare[1])]
    (tmp_path / "rare.csv").write_text("age,plan,leaves\n" + "".join(rows))
    assert "no split saves a training error" in (cut := cli("fit", "rare.csv", "--algorithm", "c45").err)
    assert "leaves because it is unpruned" in (grown := cli("fit", "rare.csv").err)
    assert "--algorithm compact" in cut and "--algorithm compact" in grown
    assert cli("fit", "rare.csv", "--algorithm", "compact").err == cli("fit", "rare.csv", "--max-depth", 0).err == ""


def test_a_leaf_says_that_no_gain_is_left_where_a_feature_could_still_separate_its_rows():
    model = CompactTreeClassifier().fit({"x": range(80)}, [0, 1] * 20 + [2] * 40)
    assert model.tree_.root.branches[0].stop == "no_gain"
    assert "separates" not in model.to_text()


def test_class_weights_leave_the_importances_alone(rare):
    plain, weighted = (CompactTreeClassifier(class_weight=given).fit(*rare) for given in (None, "balanced"))
    assert weighted.feature_importances_ == pytest.approx(plain.feature_importances_)
