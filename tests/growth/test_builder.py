"""The builder grows the trees that plain recursion does, whichever way it counts."""

import copy
import pickle

import numpy as np
import pytest
from helpers.counting import shape_of, ways_of_counting
from helpers.oracle import QUINLAN, Learner, assert_same_tree, random_table, random_weights, rows_of, seeds

from id3tree import C45Classifier, CARTClassifier, CompactTreeClassifier, ID3Classifier, datasets, load

pytestmark = pytest.mark.filterwarnings("ignore::id3tree.DataNotice")


def id3(rng, weights, n_rows):
    """A random classifier, and the same rules for the oracle."""
    rules = {"criterion": str(rng.choice(["information_gain", "gain_ratio", "gini", "error"]))}
    for name, values in {
        "max_depth": [0, 1, 3],
        "min_samples_split": [3, 8],
        "min_samples_leaf": [2, 5],
        "min_gain": [0.02, 0.2],
    }.items():
        if rng.random() < 0.15:
            rules[name] = rng.choice(values).item()
    fraction = rng.choice([0, 0, 0, 0, 0.02, 0.1]).item()
    model = ID3Classifier(identifiers="keep", min_weight_fraction_leaf=fraction, **rules)
    return model, rules | {"min_branch": fraction * (sum(weights) if weights else n_rows)}


def c45(groups):
    return C45Classifier(group_values=groups, pruning=None, identifiers="keep"), QUINLAN | {"group_values": groups}


def check(model, rules, X, y, weights, block):
    learner = Learner(X, y, weights, **rules)
    expected = learner.grow()
    model.fit(X, y, weights)

    # Shuffled columns make new rows, some of which reach empty leaves.
    rng = np.random.default_rng(0)
    new = {name: [column[at] for at in rng.integers(len(y), size=30)] for name, column in X.items()}
    new = {name: ["new", *column[1:]] if name in learner.categories else column for name, column in new.items()}
    assert model.predict(new).tolist() == [learner.predict(expected, row) for row in rows_of(new)]

    for _ in ways_of_counting(block):
        assert_same_tree(model.fit(X, y, weights).tree_, expected)


@pytest.mark.parametrize("seed", seeds(300, quick=40))
def test_id3_on_random_tables(seed):
    rng = np.random.default_rng(seed)
    X, y = random_table(rng)
    weights = random_weights(rng, len(y))
    check(*id3(rng, weights, len(y)), X, y, weights, block=32)


@pytest.mark.parametrize("seed", seeds(160, quick=20))
def test_c45_on_random_tables(seed):
    rng = np.random.default_rng([45, seed])
    X, y = random_table(rng, n_rows=int(rng.choice([8, 30, 80, 160])))
    model, rules = c45(groups=seed % 2 == 1)
    limit = {"min_samples_leaf": 4} if seed % 4 > 1 else {}
    check(model.set_params(**limit), rules | limit, X, y, random_weights(rng, len(y)), block=32)


@pytest.mark.parametrize("seed", seeds(16, quick=2))
def test_many_values_are_pooled_before_grouping(seed):
    rng = np.random.default_rng([16, seed])
    X, y = random_table(rng, int(rng.choice([60, 300])), 3, kinds=["many words", "many words", "words", "whole"])
    check(*c45(groups=True), X, y, random_weights(rng, len(y)), block=64)


NUMBERS, MIXED = ["real", "real", "tenths"], ["real", "tenths", "whole", "text", "words"]
# Rows, columns, classes, kinds of column, share missing, weighted, learner. From 4,097 cells in a block, cuts are
# skipped; over 2,000 rows of few values go into bins column by column; with many classes the tables are sparse.
LARGE = {
    "numbers": (1500, 4, 2, ["real"], 0, False, "information_gain"),
    "numbers, many classes": (700, 7, 12, NUMBERS, 0, False, "gain_ratio"),
    "numbers, gaps": (900, 6, 2, NUMBERS, 0.15, False, "information_gain"),
    "numbers, weights": (800, 6, 3, NUMBERS, 0, True, "gain_ratio"),
    "numbers, many classes, gaps, weights": (600, 8, 7, NUMBERS, 0.1, True, "information_gain"),
    "numbers, least leaf": (1500, 4, 2, ["real"], 0, False, "least leaf"),
    "numbers, Quinlan": (1500, 5, 2, NUMBERS, 0, False, "quinlan"),
    "numbers, groups": (1500, 5, 3, NUMBERS, 0, False, "groups"),
    "numbers, groups, many classes": (800, 6, 9, ["real"], 0, False, "groups"),
    "numbers, Quinlan, gaps, weights": (800, 6, 2, NUMBERS, 0.1, True, "quinlan"),
    "numbers, Gini, many classes": (700, 7, 12, NUMBERS, 0, False, "gini"),
    "numbers, Gini, many classes, gaps, weights": (600, 8, 7, NUMBERS, 0.1, True, "gini"),
    "numbers, error": (900, 4, 3, ["real"], 0, False, "error"),
    "few values": (4200, 5, 2, ["whole", "text"], 0, False, "information_gain"),
    "few values, gaps, weights": (2500, 5, 6, ["whole", "text"], 0.1, True, "gain_ratio"),
    "mixed": (2100, 10, 2, MIXED, 0.05, False, "information_gain"),
    "mixed, groups": (2100, 10, 3, MIXED, 0.05, False, "groups"),
    "categories, groups, many classes": (1500, 4, 20, ["words"], 0.1, True, "groups"),
}


@pytest.mark.parametrize("name", LARGE)
@pytest.mark.slow
def test_large_tables(name):
    *shape, weighted, learner = LARGE[name]
    rng = np.random.default_rng(list(name.encode()))
    X, y = random_table(rng, *shape)
    if learner in ("quinlan", "groups"):
        model, rules = c45(groups=learner == "groups")
    elif learner == "least leaf":
        model, rules = ID3Classifier(min_weight_fraction_leaf=0.005), {"min_branch": 0.005 * len(y)}
    else:
        model, rules = ID3Classifier(learner), {"criterion": learner}
    check(model, rules, X, y, rng.uniform(0.2, 3, len(y)).tolist() if weighted else None, block=512)


@pytest.mark.parametrize("model", [ID3Classifier(), C45Classifier(pruning=None)], ids=["id3", "c45"])
@pytest.mark.slow
def test_more_rows_than_a_block(model):
    """Too many rows for the oracle to grow, but they are copies of a few, and a weight equals that many copies."""
    rng = np.random.default_rng(0)
    X, y = random_table(rng, 250, 5, 3, MIXED, 0)
    copies = rng.integers(200, 600, len(y))
    rows = rng.permutation(np.arange(len(y)).repeat(copies))
    tree = model.fit({name: np.array(column, object)[rows] for name, column in X.items()}, np.array(y)[rows]).tree_
    rules = QUINLAN if isinstance(model, C45Classifier) else {}

    def count_copies(node):
        node.pieces = [(row, fraction * copies[row]) for row, fraction in node.pieces]
        node.children = [count_copies(child) for child in node.children]
        return node

    assert_same_tree(tree, count_copies(Learner(X, y, copies.tolist(), **rules).grow()))


@pytest.mark.slow
def test_keys_wider_than_32_bits():
    """Node, value and class no longer fit one 32-bit key. The splits are checked by brute force on their own rows."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(40_000, 2))
    y = rng.integers(130, size=len(X))
    y = np.where(rng.random(len(X)) < 0.5, y, (X.argsort(0).argsort(0) * 16 // len(X)) @ [16, 1] % 130)
    y = y.astype(str)
    tree = ID3Classifier(max_depth=10).fit(X, y).tree_
    assert sum(node.depth == 9 for node in tree.nodes) > 2**7
    for row in X[:5]:
        node, rows = tree.root, np.arange(len(X))
        while node.split and node.depth < 9:
            right = X[rows, node.split.column] > node.split.threshold
            branch = int(row[node.split.column] > node.split.threshold)
            node, rows = tree.children(node)[branch], rows[right == branch]
        expected = Learner({"x0": X[rows, 0].tolist(), "x1": X[rows, 1].tolist()}, y[rows].tolist(), max_depth=1).grow()
        assert [c.gain for c in node.candidates] == pytest.approx([c.gain for c in expected.candidates])
        assert node.split.threshold == pytest.approx(expected.split.threshold)


@pytest.mark.parametrize("scale", [1, 1e9])
def test_skipping_cuts_changes_nothing_with_many_heavy_candidates(scale, monkeypatch):
    rng = np.random.default_rng(0)
    X, y, weights = rng.random((20, 6000)), rng.integers(2, size=20), scale * rng.uniform(1, 2, 20)
    weights[:3] = 0.3
    model = C45Classifier(pruning=None, max_depth=1)
    skipping = [candidate.gain for candidate in model.fit(X, y, weights).tree_.root.candidates]
    monkeypatch.setattr("id3tree.search.counting.sorting._WORTH_SKIPPING", np.inf)
    assert skipping == pytest.approx([c.gain for c in model.fit(X, y, weights).tree_.root.candidates], abs=1e-11)


@pytest.mark.parametrize("seed", seeds(20, quick=4))
@pytest.mark.parametrize("kind", [ID3Classifier, C45Classifier, CARTClassifier, CompactTreeClassifier])
def test_row_order_never_matters(kind, seed):
    rng = np.random.default_rng([1, seed])
    X, y = random_table(rng, 80)
    weights, order = rng.uniform(0.1, 3, 80), rng.permutation(80)
    shuffled = {name: [column[at] for at in order] for name, column in X.items()}
    assert shape_of(kind().fit(X, y, weights)) == shape_of(kind().fit(shuffled, np.array(y)[order], weights[order]))


@pytest.mark.parametrize("seed", seeds(10, quick=3))
def test_only_the_ratios_of_weights_matter(seed):
    rng = np.random.default_rng([2, seed])
    X, y = random_table(rng, 60)
    weights, model = rng.integers(1, 4, 60), ID3Classifier(min_samples_split=4)
    expected, shares = shape_of(model.fit(X, y, weights)), model.predict_proba(X)
    for factor in (1e-300, 1e-9, 1 / 3, 1e15, 1e300):
        assert shape_of(model.fit(X, y, weights * factor)) == expected
        assert model.predict_proba(X) == pytest.approx(shares)


@pytest.mark.parametrize("seed", seeds(10, quick=3))
@pytest.mark.parametrize("kind", [ID3Classifier, C45Classifier, CARTClassifier, CompactTreeClassifier])
def test_a_weight_is_that_many_rows(kind, seed):
    rng = np.random.default_rng([3, seed])
    X, y = random_table(rng, 60, n_classes=3, missing=0)  # limits on rows count a part of one row, but not a weight
    weights = rng.integers(4, size=60)
    rows = np.arange(60).repeat(weights)
    repeated = kind().fit({name: [column[at] for at in rows] for name, column in X.items()}, np.array(y)[rows])
    weighted = kind().fit(X, y, weights)
    assert shape_of(weighted) == shape_of(repeated)
    assert weighted.predict_proba(X) == pytest.approx(repeated.predict_proba(X))


@pytest.mark.parametrize("seed", seeds(10, quick=3))
@pytest.mark.parametrize(
    "model",
    [ID3Classifier(), ID3Classifier("gain_ratio"), C45Classifier(), CARTClassifier(), CompactTreeClassifier()],
    ids=str,
)
def test_weights_of_wildly_different_sizes(model, seed):
    rng = np.random.default_rng([4, seed])
    X, y = random_table(rng, 60)
    model.fit(X, y, 10.0 ** rng.uniform(-200, 200, 60))
    assert model.predict_proba(X).sum(axis=1) == pytest.approx(np.ones(60))
    assert np.isfinite(model.feature_importances_).all()
    assert all(0 <= c.gain <= np.log2(12) for node in model.tree_.nodes for c in node.candidates)


def test_class_weights_are_sample_weights():
    X, y = random_table(np.random.default_rng(5), 60, 4, 3)
    y = [0] * 15 + y[15:]
    for class_weight, factors in (({0: 3, 2: 0.5}, [3, 1, 0.5]), ("balanced", 60 / 3 / np.bincount(y))):
        factors = np.array(factors) * 60 / (np.bincount(y) @ factors)  # the table keeps its total weight
        tree = ID3Classifier(class_weight=class_weight).fit(X, y).tree_
        assert_same_tree(tree, Learner(X, y, [factors[label] for label in y]).grow())


def test_xor_is_learned_though_the_root_gains_nothing():
    X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    model = ID3Classifier().fit(X, y)
    assert repr(model.tree_.root.split.gain) == "0.0"
    assert model.predict(X).tolist() == y
    assert model.feature_importances_.tolist() == [0, 1]


@pytest.mark.parametrize("column", [[1, 1, 1, 1], ["a"] * 4, [None] * 4])
def test_a_leaf_says_when_nothing_separates_its_rows(column):
    model = ID3Classifier().fit({"x": column}, ["b", "a", "b", "a"])
    assert model.tree_.root.stop == "inseparable"
    assert model.predict({"x": column}).tolist() == ["a"] * 4  # tied classes go to the first
    assert model.feature_importances_.tolist() == [0]


@pytest.mark.parametrize(
    "pair",
    [
        np.array([1700000001, 1700000002]),
        np.array([1.0, np.nextafter(1.0, 2)]),
        np.array([np.nextafter(1.0, 0), 1.0]),
        np.array([0.1, np.nextafter(np.float32(0.1), 1)], np.float32),
        np.array([0, 5e-324]),
        np.array([-1.7e308, 1.7e308]),
        np.array([1.6e308, 1.7e308]),
        np.array([1e-30, 3e-30]),
    ],
    ids=str,
)
@pytest.mark.parametrize("copies", [1, 2500])
def test_close_and_extreme_numbers_split(pair, copies):
    X, y = np.tile(pair[::-1], copies)[:, None], [1, 0] * copies
    model = ID3Classifier().fit(X, y)
    assert pair.item(0) <= model.tree_.root.split.threshold < pair.item(1)
    assert model.predict(X).tolist() == y


@pytest.mark.slow
def test_depth_is_no_limit(tmp_path):
    X, y = np.arange(3001)[:, None], np.arange(3001) % 2
    model = ID3Classifier().fit(X, y)
    assert (model.get_depth(), model.get_n_leaves()) == (3000, 3001)
    model.save(tmp_path / "model.json")
    for twin in (model, copy.deepcopy(model), pickle.loads(pickle.dumps(model)), load(tmp_path / "model.json")):
        assert twin.score(X[::500], y[::500]) == twin.score(X[1::500], y[1::500]) == 1
    assert len(copy.deepcopy(model.tree_.root).subtree()) == 6001
    assert len(repr(model.tree_.root) + repr(model.tree_)) < 500


def test_the_rule_for_missing_values_does_not_depend_on_the_size_of_the_table():
    X, y = random_table(np.random.default_rng(3), 400, 5, 2, ["real", "text"], 0.3)
    for n in (20, 100, 101, 400):
        part = {name: column[:n] for name, column in X.items()}
        tree = ID3Classifier().fit(part, y[:n]).tree_
        assert_same_tree(tree, Learner(part, y[:n]).grow())


@pytest.mark.filterwarnings("ignore::id3tree.DataNotice")
@pytest.mark.parametrize(
    "model", [ID3Classifier(), ID3Classifier(pruning="reduced_error"), CompactTreeClassifier()], ids=repr
)
def test_a_column_that_is_left_out_changes_nothing(model):
    X, y = random_table(np.random.default_rng(3), 150, 4, 2, ["whole", "text"], 0.3)
    assert model.fit(X, y).to_text() == model.fit(X | {"id": list(range(150))}, y).to_text()


def test_pieces_of_rows_stay_few_and_none_is_lost():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(3000, 10))
    y = X[:, :5].sum(axis=1) + rng.normal(size=3000) > 0
    X[rng.random(X.shape) < 0.3] = np.nan
    tree = ID3Classifier().fit(X, y).tree_
    assert tree.n_leaves < len(X)
    assert sum(node.weight for node in tree.nodes if not node.split) == pytest.approx(3000)


def test_probabilities_and_importances_on_play_tennis():
    X, y = datasets.load("play-tennis")
    stump = ID3Classifier(max_depth=1).fit(X, y)
    assert stump.predict_proba(X[[0, 2, 3]]) == pytest.approx(np.array([[0.6, 0.4], [0, 1], [0.4, 0.6]]))
    bits = np.array([14 * 0.24675, 0, 5 * 0.97095, 5 * 0.97095])
    assert ID3Classifier().fit(X, y).feature_importances_ == pytest.approx(bits / bits.sum(), abs=1e-5)


@pytest.mark.parametrize("missing", [0.1, 0.25, 0.5])
def test_gaps_among_many_categories(missing):
    rng = np.random.default_rng(0)
    X = {"c": [None if rng.random() < missing else f"v{v}" for v in rng.integers(40, size=300)]}
    X["x"], y = rng.integers(5, size=300).tolist(), rng.integers(2, size=300).tolist()
    check(ID3Classifier(), {}, X, y, None, block=512)


def test_gaps_among_a_thousand_categories_do_not_multiply():
    rng = np.random.default_rng(0)
    X = {"c": [None if rng.random() < 0.1 else f"v{v}" for v in rng.integers(1000, size=8000)], "x": rng.random(8000)}
    assert ID3Classifier().fit(X, rng.integers(2, size=8000)).get_n_leaves() < 8000


@pytest.mark.parametrize("seed", seeds(10, quick=3))
def test_routing_without_a_slot_for_every_category(seed, monkeypatch):
    monkeypatch.setattr("id3tree._support.arrays._SMALL_TABLE", -np.inf)
    monkeypatch.setattr("id3tree.predict._FEW_NEW_ROWS", 0)
    X, y = random_table(np.random.default_rng([7, seed]), 80, 5, kinds=["words", "text", "tenths"], missing=0.2)
    check(ID3Classifier(identifiers="keep"), {}, X, y, None, block=32)
