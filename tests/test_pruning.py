"""Each way of pruning, against plain recursion or against the best subtree of every size."""

from itertools import product

import numpy as np
import oracle
import pytest
from oracle import QUINLAN, Learner, assert_same_tree, random_table, random_weights, rows_of, seeds

from id3tree import C45Classifier, ID3Classifier, datasets
from id3tree.pruning.pessimistic import estimated_errors
from id3tree.training import rows_to_hold_out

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
    assert (alphas[0], path.n_leaves[-1]) == (0, 1)
    assert (np.diff(alphas) > 0).all() and (np.diff(path.n_leaves) < 0).all()
    for first, last, error, leaves in zip(alphas, [*alphas[1:], 1], path.errors, path.n_leaves):
        for alpha in (first, last - 1e-7):  # both ends of the step
            cost, size = least((e + alpha * n, n) for e, n in every)
            assert (error + alpha * leaves, leaves) == (pytest.approx(cost, abs=1e-9), size)
            tree = model.set_params(pruning="cost_complexity", ccp_alpha=alpha).fit(X, y, weights).tree_
            assert (training_errors(tree) / weight, tree.n_leaves) == (pytest.approx(error, abs=1e-9), size)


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
    held = rows_to_hold_out(kind().prepare(X, y, None).table, np.arange(120), None, 0.25)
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
        ({}, {"validation": ([[1]], [0])}, "reduced_error"),
        ({"pruning": "reduced_error"}, {}, "too few"),
        ({"pruning": "reduced_error"}, {"validation": ([[1]], [None])}, "label"),
    ],
)
def test_bad_requests(params, given, message):
    with pytest.raises(ValueError, match=message):
        ID3Classifier(**params).fit([[1], [2]], [0, 1], **given)
