"""Each way of pruning, against plain recursion or against the best subtree of every size."""

from itertools import permutations, product

import numpy as np
import pytest
from helpers import oracle
from helpers.oracle import QUINLAN, Learner, assert_same_tree, random_table, random_weights, rows_of, seeds

from id3tree import (
    C45Classifier,
    CARTClassifier,
    CARTRegressor,
    CompactTreeClassifier,
    CompactTreeRegressor,
    ID3Classifier,
    datasets,
    read_csv,
)
from id3tree.learners import name_of
from id3tree.pruning.chi_squared import chi_squared_test, p_value
from id3tree.pruning.pessimistic import estimated_errors

pytestmark = pytest.mark.filterwarnings("ignore::id3tree.DataNotice")


def subtrees(node, errors):
    """The (errors, leaves) of the best pruned tree of every size, given a node's errors as a leaf."""
    ways = [(0, 0)] if node.children else []
    for child in node.children:
        ways = sorted((e + more, n + extra) for (e, n), (more, extra) in product(ways, subtrees(child, errors)))
        ways = list({n: (e, n) for e, n in reversed(ways)}.values())
    return [(errors(node), 1), *ways]


def least(costs):
    """Of (cost, leaves) pairs, the cheapest; of ties, the smallest."""
    costs = list(costs)
    lowest = min(costs)[0]
    return min((pair for pair in costs if pair[0] <= lowest + 1e-9), key=lambda pair: pair[1])


def training_errors(tree):
    return sum(node.weight - node.counts.max() for node in tree.nodes if not node.split)


def test_estimated_errors():
    found = [estimated_errors(n, errors, 0.25) for n, errors in [(6, 0), (16, 1), (14, 5)]]
    assert found == pytest.approx([1.2378, 2.4757, 6.7611], abs=5e-5)


@pytest.mark.parametrize("confidence", [0.001, 0.025, 0.25, 0.5])
def test_estimated_errors_of_fractions(confidence):
    cases = np.array([(n, n * share) for n in (0, 0.3, 1, 1.4, 2, 7.5, 1e6) for share in (0, 0.05, 0.3, 0.5, 0.9)])
    expected = [oracle.estimated_errors(n, e, confidence) for n, e in cases.tolist()]
    assert [estimated_errors(n, e, confidence) for n, e in cases.tolist()] == pytest.approx(expected)


@pytest.mark.parametrize("seed", seeds(100, quick=16))
def test_pessimistic_pruning_with_raising(seed):
    rng = np.random.default_rng(seed)
    X, y = random_table(rng, int(rng.choice([30, 80, 200])), n_classes=int(rng.choice([2, 3])))
    weights, confidence = random_weights(rng, len(y)), rng.choice([0.05, 0.25, 0.5]).item()
    if seed % 2:
        model, rules = C45Classifier(confidence, identifiers="keep"), QUINLAN
    else:
        model, rules = ID3Classifier(pruning="pessimistic", confidence=confidence, identifiers="keep"), {}
    learner, tree = Learner(X, y, weights, **rules), model.fit(X, y, weights).tree_
    assert_same_tree(tree.grown, learner.grow())
    assert_same_tree(tree, learner.prune_pessimistic(learner.grow(), confidence), grown=False)
    if not any(None in column for column in X.values()):  # then every row is where the tree says it is
        arrived = np.bincount(model.apply(X), weights, len(tree.nodes))
        assert arrived == pytest.approx([0 if node.split else node.weight for node in tree.nodes])


def test_a_pruned_node_records_its_two_estimates():
    """Quinlan's example: leaves of 6, 9 and 1 rows without error, against one leaf of 16 with one."""
    X, y = {"spending": ["n"] * 6 + ["y"] * 9 + ["u"]}, ["democrat"] * 15 + ["republican"]
    tree = ID3Classifier(pruning="pessimistic").fit(X, y).tree_
    record = tree.root.pruning
    assert (tree.root.stop, record.method, record.outcome) == ("pruned", "pessimistic", "cut")
    assert (record.as_leaf, record.as_subtree) == pytest.approx((2.4757, 1.2378 + 1.2848 + 0.75), abs=1e-4)
    assert tree.grown.n_leaves == 3


def test_a_raised_subtree_takes_its_siblings_rows():
    model = ID3Classifier(pruning="pessimistic", confidence=0.05).fit(*datasets.load("iris"))
    replaced, heir = model.tree_.grown.nodes[2], model.tree_.nodes[2]
    assert (replaced.split.threshold, replaced.pruning.outcome) == (1.75, "raised")
    assert (heir.split.threshold, heir.counts.tolist()) == (4.95, [0, 50, 50])
    leaves = [(47, 0), (7, 1), (46, 2)]  # rows and errors
    assert replaced.pruning.as_raised == pytest.approx(sum(oracle.estimated_errors(*leaf, 0.05) for leaf in leaves))
    assert replaced.pruning.as_raised < replaced.pruning.as_subtree < replaced.pruning.as_leaf


@pytest.mark.parametrize("seed", seeds(40, quick=8))
def test_cost_complexity_against_every_subtree(seed):
    rng = np.random.default_rng([2, seed])
    X, y = random_table(rng, 40)
    weights, model = random_weights(rng, 40), ID3Classifier(max_depth=3, identifiers="keep")
    root = Learner(X, y, weights, max_depth=3).grow()
    weight = sum(root.counts)
    every = subtrees(root, lambda node: node.errors / weight)
    path = model.cost_complexity_pruning_path(X, y, weights)
    alphas = path.ccp_alphas.tolist()
    assert (alphas[0], path.n_leaves[-1]) == (pytest.approx(0, abs=1e-8), 1)
    assert (np.diff(alphas) > 0).all() and (np.diff(path.n_leaves) < 0).all()
    for first, last, error, leaves in zip(alphas, [*alphas[1:], 1], path.errors, path.n_leaves):
        for alpha in (first, last - 1e-7):  # both ends of the step
            cost, size = least((e + alpha * n, n) for e, n in every)
            assert (error + alpha * leaves, leaves) == (pytest.approx(cost, abs=1e-9), size)
            tree = model.set_params(pruning="cost_complexity", ccp_alpha=alpha).fit(X, y, weights).tree_
            assert (training_errors(tree) / weight, tree.n_leaves) == (pytest.approx(error, abs=1e-9), size)


@pytest.mark.parametrize(
    "model",
    [
        CARTClassifier(max_depth=4),
        CARTClassifier(max_leaf_nodes=2),
        CARTClassifier(max_leaf_nodes=9),
        C45Classifier(),
        CompactTreeClassifier(),
        CompactTreeClassifier(max_leaf_nodes=6, class_weight={0: 4}),
        CARTRegressor(max_depth=4),
        CompactTreeRegressor(),
    ],
    ids=repr,
)
def test_each_alpha_of_a_path_gives_its_size(model):
    X, y = random_table(np.random.default_rng(6), 300, 4, 3, ["real", "text"], 0.1)
    path = model.cost_complexity_pruning_path(X, y)
    sizes = [model.unfitted_copy().set_params(ccp_alpha=alpha).fit(X, y).get_n_leaves() for alpha in path.ccp_alphas]
    assert sizes == path.n_leaves.tolist()


@pytest.mark.parametrize("seed", seeds(12, quick=3))
def test_cross_validation_against_fitting_every_size_on_every_fold(seed):
    X, y = random_table(np.random.default_rng([5, seed]), 80, 3, 2, ["real", "whole"], 0.1)
    X, y = np.array(list(X.values()), float).T, np.array(y)
    costs = {0: 1, 1: 1} if seed % 3 == 1 else None
    kind, options = (CARTRegressor, {}) if seed % 3 == 2 else (CARTClassifier, {"class_weight": costs})
    model = kind(pruning="cross_validation", max_depth=3, **options)

    def loss(n, fold):
        (test, _), fitted = fold.held_out, kind(max_leaf_nodes=n, max_depth=3).fit(X[fold.rows], y[fold.rows])
        by_probability = kind is CARTClassifier and not costs
        return np.mean(
            ((fitted.predict_proba(X[test])[:, 1] if by_probability else fitted.predict(X[test])) - y[test]) ** 2
        )

    sizes, folds = range(1, kind(max_depth=3).fit(X, y).get_n_leaves() + 1), model.prepare(X, y).folds
    assert sorted(row for fold in folds for row in fold.held_out[0]) == list(range(80))
    losses = np.array([[loss(n, fold) for fold in folds] for n in sizes])
    best = losses[losses.mean(axis=1).argmin()]
    picked = next(n for n, own in zip(sizes, losses) if own.mean() <= best.mean() + best.std(ddof=1) / 10**0.5 + 1e-12)
    assert model.fit(X, y).apply(X).tolist() == kind(max_leaf_nodes=picked, max_depth=3).fit(X, y).apply(X).tolist()


@pytest.mark.parametrize(("statistic", "degrees"), [(3.841, 1), (5.991, 2), (7.815, 3), (18.307, 10), (124.342, 100)])
def test_the_five_percent_points_of_chi_squared(statistic, degrees):
    assert p_value(statistic, degrees) == pytest.approx(0.05, abs=2e-5)


def test_chi_squared_pruning_of_the_restaurant(data):
    X, y = read_csv(data / "textbook" / "restaurant.csv")
    tree = ID3Classifier(pruning="chi_squared", significance=0.05).fit(X, y).tree_
    assert (tree.n_leaves, tree.depth) == (3, 1)
    full = next(node for node in tree.grown.root.branches if node.split)
    for node, expected in (tree.root, (6.667, 2, 0.036)), (full, (1.5, 1, 0.22)):
        assert chi_squared_test(node)[2:] == pytest.approx(expected, abs=1e-3)


def test_keeping_ties_gives_zhous_seven_leaves(data):
    X, y = read_csv(data / "textbook" / "watermelon-2.0.csv")
    train = np.isin(np.arange(1, 18), [1, 2, 3, 6, 7, 10, 14, 15, 16, 17])
    model = ID3Classifier(pruning="reduced_error", keep_ties=True, prefer="是", splits={(): "脐部"})
    model.fit(X[train], y[train], validation=(X[~train], y[~train]))
    assert (model.get_n_leaves(), model.score(X[~train], y[~train])) == (7, pytest.approx(5 / 7))


@pytest.mark.parametrize("pruning", ["reduced_error", "cross_validation"])
def test_the_order_of_the_columns_does_not_change_which_rows_are_held_out(pruning):
    X, y = datasets.load("iris")
    held = set()
    for names in permutations(X.columns):
        training = ID3Classifier(pruning=pruning).prepare({name: X[name] for name in names}, y)
        held.add(tuple((training.folds or [training])[0].held_out[0]))
    assert len(held) == 1


@pytest.mark.parametrize("n", range(4, 12))
def test_a_classs_only_row_is_never_held_out(n):
    model = ID3Classifier(pruning="reduced_error").fit({"x": np.arange(n + 9) / 2}, ["a"] * n + ["b"] + ["c"] * 8)
    assert model.tree_.root.counts[1] == 1


@pytest.mark.parametrize("kind", [ID3Classifier, C45Classifier, CARTClassifier, CompactTreeClassifier])
@pytest.mark.parametrize("pruning", [None, "pessimistic", "chi_squared", "cross_validation", "reduced_error"])
@pytest.mark.parametrize(
    ("name", "value", "its_method"),
    [("confidence", 0.1, "pessimistic"), ("significance", 0.1, "chi_squared"), ("keep_ties", True, "reduced_error")],
)
def test_a_parameter_tunes_its_method_and_never_asks_for_it(cli, kind, pruning, name, value, its_method):
    model = kind(pruning=pruning, **{name: value})
    option = ["--" + name.replace("_", "-"), *([] if value is True else [value])]
    result = cli("fit", "weather", "--algorithm", name_of(model), "--pruning", pruning or "none", *option)
    if pruning == its_method:
        assert model.fit(*datasets.load("weather")).to_text() in result.out
        return
    with pytest.raises(ValueError, match=f"{name} is used only with .*{its_method}"):
        model.fit(*datasets.load("weather"))
    assert result.status == 1 and f"{option[0]} goes with --pruning" in result.err and its_method in result.err


def test_each_method_has_its_own_default_in_the_compact_tree():
    X, y = random_table(np.random.default_rng(3), 600, 5, 3)
    usual, at_25, at_2 = (
        CompactTreeClassifier(pruning="pessimistic", confidence=confidence).fit(X, y).to_text()
        for confidence in (None, 0.25, 0.02)
    )
    assert usual == at_25 != at_2


def test_min_gain_is_what_the_criterion_compares():
    X, y = datasets.load("play-tennis")  # Outlook has a gain of 0.247, and a ratio of 0.156
    assert [ID3Classifier(c, min_gain=0.2).fit(X, y).get_n_leaves() for c in ("information_gain", "gain_ratio")] == [
        5,
        1,
    ]


def test_cost_complexity_records_costs_in_rows():
    tree = ID3Classifier(ccp_alpha=0.1).fit(*datasets.load("play-tennis")).tree_
    assert (tree.n_leaves, tree.root.pruning.method) == (1, "cost_complexity")
    assert (tree.root.pruning.as_leaf, tree.root.pruning.as_subtree) == pytest.approx((5 + 1.4, 5 * 1.4))


@pytest.mark.parametrize("seed", seeds(40, quick=8))
def test_reduced_error_against_every_subtree(seed):
    rng = np.random.default_rng([3, seed])
    whole, labels = random_table(rng, 90)
    (X, y), (new, actual) = (
        ({name: column[part] for name, column in whole.items()}, labels[part]) for part in (slice(50), slice(50, 90))
    )
    actual[0] = 99  # a class that the tree never saw
    if seed % 2:
        model = C45Classifier(pruning="reduced_error", max_depth=3, identifiers="keep")
    else:
        model = ID3Classifier(pruning="reduced_error", max_depth=3, identifiers="keep")
    learner = Learner(X, y, max_depth=3, **QUINLAN if seed % 2 else {})
    root, wrong = learner.grow(), {}
    for row, label in zip(rows_of(new), actual):
        for node in learner.path(root, row):
            if node.pieces:  # else an empty leaf, which predicts as its parent does
                guess = learner.classes[oracle.majority(node.counts)]
            wrong[node] = wrong.get(node, 0) + (guess != label)
    errors, leaves = least(subtrees(root, lambda node: wrong.get(node, 0)))
    model.fit(X, y, validation=(new, actual))
    assert (np.count_nonzero(model.predict(new) != actual), model.get_n_leaves()) == (errors, leaves)
    if record := model.tree_.root.pruning:
        assert (record.as_leaf, min(record.as_leaf, record.as_subtree)) == (wrong[root], errors)


@pytest.mark.parametrize("kind", [ID3Classifier, C45Classifier])
@pytest.mark.parametrize("seed", seeds(10, quick=3))
def test_reduced_error_holds_out_rows_by_itself(kind, seed):
    rng = np.random.default_rng([4, seed])
    X, y = random_table(rng, 120, n_classes=3, kinds=["real", "whole", "text"])
    X, y = {name: np.array(column, object) for name, column in X.items()}, np.array(y)

    def part(rows):
        return {name: column[rows] for name, column in X.items()}, y[rows]

    model = kind(pruning="reduced_error").fit(X, y)
    assert model.tree_.root.counts.tolist() == [30, 30, 30]
    held = np.isin(np.arange(120), kind(pruning="reduced_error").prepare(X, y).held_out[0])
    assert kind(pruning="reduced_error").fit(*part(rng.permutation(120))).to_text() == model.to_text()
    by_hand = kind(pruning="reduced_error").fit(*part(~held), validation=part(held))
    assert by_hand.predict_proba(X) == pytest.approx(model.predict_proba(X))


@pytest.mark.parametrize("kind", [ID3Classifier, C45Classifier])
@pytest.mark.parametrize("pruning", ["pessimistic", "reduced_error", "cost_complexity"])
def test_pruning_a_single_leaf(kind, pruning):
    model = kind(pruning=pruning).fit([[1], [2], [3], [4]], ["a"] * 4)
    assert (model.get_n_leaves(), model.predict([[9]]).tolist()) == (1, ["a"])


@pytest.mark.parametrize("pruning", ["pessimistic", "reduced_error", "cost_complexity"])
@pytest.mark.slow
def test_pruning_a_deep_tree(pruning):
    X, y = np.arange(1100).repeat(8)[:, None], np.arange(1100).repeat(8) % 2
    given = {"validation": (X, y)} if pruning == "reduced_error" else {}
    model = ID3Classifier(pruning=pruning).fit(X, y, **given)
    assert (model.get_depth(), model.score(X, y)) == (1099, 1)


@pytest.mark.parametrize(
    ("params", "given", "message"),
    [
        ({"pruning": "hard"}, {}, "pessimistic"),
        ({"confidence": 0}, {}, "confidence"),
        ({"ccp_alpha": -1}, {}, "ccp_alpha"),
        ({"keep_ties": True}, {}, "keep_ties is used only with"),
        ({"pruning": "best_first"}, {}, "max_leaf_nodes"),
        ({}, {"validation": ([[1]], [0])}, "reduced_error"),
        ({"pruning": "reduced_error"}, {}, "too few"),
        ({"pruning": "reduced_error"}, {"validation": ([[1]], [None])}, "label"),
    ],
)
def test_bad_requests(params, given, message):
    with pytest.raises(ValueError, match=message):
        ID3Classifier(**params).fit([[1], [2]], [0, 1], **given)
