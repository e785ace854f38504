"""What the user can decide about a tree: its splits, its ties and its size."""

import numpy as np
import pytest
from helpers.oracle import Learner, assert_same_tree, random_table, random_weights, rows_of, seeds

from id3tree import (
    C45Classifier,
    CARTClassifier,
    CARTRegressor,
    CompactTreeClassifier,
    CompactTreeRegressor,
    DataNotice,
    ID3Classifier,
    datasets,
    evaluate,
    load,
    size_table,
)
from id3tree.teach import worked_solution

KINDS = [ID3Classifier, C45Classifier, CARTClassifier, CompactTreeClassifier]


@pytest.mark.parametrize("kind", KINDS)
def test_a_chosen_root_stands_whatever_pruning_thinks(kind):
    root = kind(splits={(): "Wind"}).fit(*datasets.load("play-tennis")).tree_.root
    assert (root.split.feature, root.split.chosen, root.split.groups) == ("Wind", True, [("Strong",), ("Weak",)])


def test_the_rest_grows_as_usual():
    X, y = datasets.load("play-tennis")
    root = ID3Classifier(splits={(): "Wind"}).fit(X, y).tree_.root
    assert root.split.gain == pytest.approx(0.0481, abs=1e-4)
    learner = Learner({name: X[name].tolist() for name in X.columns}, y.tolist())
    for branch, value in zip(root.branches, ["Strong", "Weak"]):
        expected = learner.grow([(row, 1.0) for row in np.flatnonzero(X["Wind"] == value)])
        assert [n.counts.tolist() for n in branch.branches] == [n.counts for n in expected.children]
        assert branch.split.feature == expected.split.feature


def test_thresholds_leaves_and_paths():
    X, y = datasets.load("iris")
    model = ID3Classifier(splits={(): (X.columns[0], 5.512345), (1,): 3, (0,): None}).fit(X, y)
    left, right = model.tree_.root.branches
    assert (model.tree_.root.split.threshold, left.stop, right.split.column) == (5.512345, "chosen", 3)
    assert left.rows == np.count_nonzero(X[X.columns[0]] <= 5.512345) and "<= 5.512345" in model.to_text()
    assert model.tree_.root.split.gain == pytest.approx(0.5572, abs=1e-4)


@pytest.mark.parametrize(
    ("splits", "message"),
    [
        ({(): "Colour"}, "split the root on 'Colour': there is no such feature"),
        ({(): ("outlook", 3)}, "categorical, so it takes no threshold"),
        ({(): ("humidity", 5)}, "no row on one side"),
        ({(): ("humidity", "damp")}, "the root on .*'damp'"),
        ({(1,): "outlook"}, r"path \(1,\) on 'outlook': it has only one value here"),
        ({(0,): "windy"}, r"path \(0,\) on 'windy': it is a leaf: all its rows have one class"),
        ({(3,): None}, r"path \(3,\) a leaf: the root has only the branches 0 to 2"),
        ({(): None, (1,): "windy"}, r"path \(1,\) on 'windy': the root is a leaf"),
        ({0: "windy"}, "tuple of branch numbers"),
        ("windy", "must be a dict"),
    ],
)
def test_a_choice_that_cannot_apply_names_the_node(splits, message):
    with pytest.raises(ValueError, match=message):
        ID3Classifier(splits=splits).fit(*datasets.load("weather"))


@pytest.mark.parametrize("kind", KINDS)
def test_choices_that_do_not_fit_the_budget(kind):
    with pytest.raises(ValueError, match="more leaves than max_leaf_nodes=2"):
        kind(splits={(): 0, (1,): 3}, max_leaf_nodes=2).fit(*datasets.load("iris"))


def test_the_command_line(cli):
    assert "\nWind = Strong" in cli("fit", "play-tennis", "--root", "wind").out
    assert "\nhumidity <= 82" in cli("fit", "weather", "--root", "humidity <= 82").out
    assert "no such feature" in cli("fit", "weather", "--root", "colour").err


def test_the_preferred_class_wins_ties_and_nothing_else():
    X, y = {"x": list("aabbb")}, [0, 1, 0, 0, 1]
    assert [ID3Classifier(prefer=p).fit(X, y).predict({"x": ["a", "b"]}).tolist() for p in (None, 1)] == [
        [0, 0],
        [1, 0],
    ]
    with pytest.raises(ValueError, match="prefer is 2, but the classes are 0, 1"):
        ID3Classifier(prefer=2).fit(X, y)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("seed", range(15))
def test_limits_on_leaves_hold(kind, seed):
    rng = np.random.default_rng([14, seed])
    X, y = random_table(rng, 200, 5)
    weights, most, least = random_weights(rng, 200), int(rng.integers(1, 12)), int(rng.integers(2, 15))
    assert kind(max_leaf_nodes=most).fit(X, y, weights).get_n_leaves() <= most
    tree = kind(min_samples_leaf=least, class_weight="balanced").fit(X, y, weights).tree_
    assert all(node.rows >= least - 1e-6 or node.stop == "empty" for node in tree.nodes)


@pytest.mark.parametrize("seed", range(20))
def test_pre_pruning_splits_only_where_validation_accuracy_rises(seed):
    X, y = random_table(np.random.default_rng([15, seed]), 120, 4, 2, missing=0)
    (X, y), (new, actual) = (
        ({name: c[part] for name, c in X.items()}, y[part]) for part in (slice(70), slice(70, None))
    )
    learner = Learner(X, y)
    root = learner.grow()

    def right():
        return sum(learner.predict(root, row) == label for row, label in zip(rows_of(new), actual))

    below = {}
    for node in (nodes := [root]):
        nodes += node.children
        below[node], node.children = node.children, []
    for node in (nodes := [root]):
        before, node.children = right(), below[node]
        if right() <= before:
            node.cut()
        nodes += node.children
    model = ID3Classifier(pruning="early", identifiers="keep").fit(X, y, validation=(new, actual))
    assert_same_tree(model.tree_, root, grown=False)


def by_path(tree):
    """What each node asks of a row, or else what it predicts."""
    found = {}
    for path, node in (waiting := [((), tree.root)]):
        split = node.split
        question = split and (split.column, split.threshold, getattr(split, "branch_of", None), split.default)
        found[path] = (round(node.rows, 6), question or round(node.summary.prediction, 6))
        waiting += [((*path, at), child) for at, child in enumerate(node.branches)]
    return found


@pytest.mark.filterwarnings("ignore::id3tree.DataNotice")
@pytest.mark.parametrize(
    "model",
    [
        CompactTreeClassifier(max_leaf_nodes=8),
        CompactTreeClassifier(),
        C45Classifier(),
        C45Classifier(group_values=True, max_leaf_nodes=12),
        CARTClassifier(max_leaf_nodes=8),
        CARTClassifier(pruning="pessimistic"),
        CARTClassifier(pruning="cross_validation"),
        ID3Classifier(pruning="reduced_error"),
        CARTRegressor(ccp_alpha=0.005),
        CompactTreeRegressor(),
    ],
    ids=repr,
)
@pytest.mark.parametrize("seed", seeds(10, 2))
def test_a_choice_changes_only_what_is_below_it(model, seed, tmp_path):
    """Make one choice after another, each further down the tree that the last one gave."""
    rng = np.random.default_rng([16, seed])
    X, y = random_table(rng, 400, 5, 3, kinds=["real", "tenths", "text"])
    model = model.unfitted_copy().fit(X, y)
    for depth in 1, 2, 3:
        seen = by_path(model.tree_)
        paths = [path for path in seen if len(path) == depth and (*path, 0) in seen]
        if not paths:
            break
        path = paths[rng.integers(len(paths))]
        numbers = [name for name, values in X.items() if not any(isinstance(value, str) for value in values)]
        choice = numbers[rng.integers(len(numbers))] if numbers and rng.random() < 0.5 else None
        try:
            model.set_params(splits=(model.splits or {}) | {path: choice}).fit(X, y)
        except ValueError as error:
            assert choice is not None and f"cannot split the node at path {path}" in str(error)
            return
        now = by_path(model.tree_)
        assert now[path][0] == seen[path][0] and ((*path, 0) in now) == (choice is not None)
        for other in (seen | now).keys() - {path}:
            if other[:depth] != path:
                assert now[other] == seen[other]
    model.save(tmp_path / "model.json")
    assert load(tmp_path / "model.json").to_text() == model.to_text()
    assert "Node 0" in str(worked_solution(X, y, model, levels=4))


def test_other_splits_make_way_if_a_limit_has_no_room_for_a_choice():
    X, y = datasets.load("iris")
    seen = CARTClassifier(max_leaf_nodes=4).fit(X, y).tree_.root
    assert seen.branches[1].branches[0].split and not seen.branches[1].branches[1].split
    with pytest.warns(DataNotice, match="other splits make way"):
        model = CARTClassifier(max_leaf_nodes=4, splits={(1, 1): 2}).fit(X, y)
    assert model.get_n_leaves() == 4 and model.tree_.root.branches[1].branches[1].split.column == 2


def test_a_fold_makes_the_choices_that_it_can():
    X, y = datasets.load("play-tennis")
    splits = {(): "Temperature", (0,): "Wind"}  # without its one No, the Cool branch is pure
    result = evaluate(ID3Classifier(splits=splits), X, y, 14)
    assert dict(result.roots) == {"Temperature": 14}
    root = ID3Classifier(splits=splits, pruning="cross_validation").fit(X, y).tree_.root
    assert (root.split.feature, root.branches[0].split.feature) == ("Temperature", "Wind")
    assert size_table(ID3Classifier(splits=splits), X, y)[0]["leaves"] == 4
    with pytest.raises(ValueError, match="no such feature"):
        evaluate(ID3Classifier(splits={(): "Colour"}), X, y)


def test_a_pure_leaf_of_numbers_is_not_said_to_have_a_class():
    with pytest.raises(ValueError, match="all its rows have the same value of the target"):
        CARTRegressor(splits={(0,): "x"}).fit({"x": [1, 2, 3, 4]}, [5, 5, 7, 7])
