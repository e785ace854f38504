"""CART, against brute force, scikit-learn and the books' figures."""

import numpy as np
import pytest
from oracle import CART, Learner, Node, Split, random_table, random_weights, seeds
from test_builder import ways_of_counting

from id3tree import CARTClassifier, ID3Classifier, read_csv


def assert_every_split_is_best(tree, learner):
    """Subsets often tie, so the oracle follows the tree's own splits, and checks each against every other."""

    def check(node, pieces):
        own = Node(pieces, learner.count(pieces))
        assert node.counts == pytest.approx(own.counts)
        if node.candidates == ():
            return
        best = [split for name in learner.X if (split := learner.best_split(name, own))]
        assert [(c.feature, pytest.approx(c.gain, abs=1e-9)) for c in node.candidates] == [
            (s.feature, s.gain) for s in best
        ]
        if node.split:
            split = Split(node.split.feature, 0, 0, node.split.threshold, getattr(node.split, "groups", None))
            known = [piece for piece in pieces if learner.X[split.feature][piece[0]] is not None]
            sides = [learner.count(part) for part in learner.divide(known, split)]
            before, *after = (sum(c) * learner.impurity(c) for c in (learner.count(known), *sides))
            assert (before - sum(after)) / node.weight == pytest.approx(learner.choose(best).gain, abs=1e-9)
            for child, part in zip(node.branches, learner.divide(pieces, split), strict=True):
                check(child, part)

    check(tree.root, [(row, 1.0) for row in learner.rows])


@pytest.mark.parametrize("seed", seeds(60, quick=10))
def test_two_subsets_against_every_pair_of_subsets(seed):
    rng = np.random.default_rng([12, seed])
    X, y = random_table(rng, int(rng.choice([12, 60])), 3, kinds=["text", "words", "words", "tenths"])
    weights, rules = (
        random_weights(rng, len(y)),
        {"criterion": str(rng.choice(["gini", "gini", "information_gain", "error"]))},
    )
    if len(set(y)) > 2 and seed % 2:  # with a least size, sorting by share is no longer exact
        X = {
            name: [value if not isinstance(value, str) else value[:2] + str(int(value[1:]) % 5) for value in c]
            for name, c in X.items()
        }
        rules["min_samples_leaf"] = 4
    for _ in ways_of_counting(32):
        tree = CARTClassifier(identifiers="keep", **rules).fit(X, y, weights).tree_
        assert_every_split_is_best(tree, Learner(X, y, weights, **CART | rules))


def test_two_classes_are_exact_beyond_the_limit_on_values():
    rng = np.random.default_rng(0)
    X, y = {"x": [f"v{code}" for code in rng.integers(13, size=200)]}, rng.integers(2, size=200).tolist()
    assert_every_split_is_best(CARTClassifier(max_depth=1).fit(X, y).tree_, Learner(X, y, **CART))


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
    weights = rng.uniform(0.5, 2, 400) if seed % 2 else None
    limits = [{}, {"min_samples_leaf": 7}, {"max_leaf_nodes": 9}, {"min_samples_split": 20, "max_depth": 5}][
        seed // 2 % 4
    ]
    other = theirs.DecisionTreeClassifier(random_state=0, **limits).fit(X, y, weights).tree_

    def compare(node, at):
        if other.children_left[at] < 0 or not node.split:
            assert not node.split
            assert other.children_left[at] < 0 or other.impurity[at] < 1e-9  # round-off makes it split a pure node
            return 0
        sides = other.children_left[at], other.children_right[at]
        left = sum(other.weighted_n_node_samples[side] * other.impurity[side] for side in sides) / node.weight
        assert node.split.gain == pytest.approx(other.impurity[at] - left, abs=1e-9)
        if (node.split.column, node.split.threshold) != (
            other.feature[at],
            pytest.approx(other.threshold[at], abs=1e-6),
        ):
            return 0  # a tie
        return 1 + sum(map(compare, node.branches, sides))

    for _ in ways_of_counting(256):
        assert compare(CARTClassifier(**limits).fit(X, y, weights).tree_.root, 0) >= 5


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
