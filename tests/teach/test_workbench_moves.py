"""Every move under every setting: it takes effect on the rows that it named, or is refused for a true reason."""

import random
import re
from itertools import product

import numpy as np
import pytest
from helpers.workbench import User, messy

from id3tree.learners import CLASSIFIERS

pytestmark = pytest.mark.filterwarnings("ignore::id3tree.DataNotice")
LIMITS = [{}, {"max_depth": 2}, {"held_out": 25}, {"max_depth": 1, "held_out": 50}]
MOVES = ["category", "threshold", "missing", "open", "leaf", "algorithm"]
SIZE, COLOUR = 1, 2
WAY_FORWARD = {"en": r"\. (Pick|Raise|Go on|Leave|Split) .*\.$", "zh": r"。请[^a-z]*。$"}


def settings():
    for algorithm, learner in CLASSIFIERS.items():
        for pruning in learner().allowed_values()["pruning"]:
            for most in (1, 2, 4) if pruning == "best_first" else (8,):
                yield {
                    "algorithm": algorithm,
                    "criterion": learner().criterion,
                    "pruning": pruning,
                    "max_leaf_nodes": most,
                }


def path_to(shown, node):
    """What the branches on the way ask of a row, as the page prints it."""
    parent = shown.tree.parents[node.number]
    if node is shown.tree.root:
        return []
    return [*path_to(shown, parent), shown.box(parent)["tests"][parent.branches.index(node)]]


def values_at(shown, node, column):
    """Those of the training rows that a prediction would send there."""
    X, y = shown.bench.training
    rows = shown.trace.training.rows
    rows = rows[np.isin(shown.trace.model.apply(X)[rows], [leaf.number for leaf in node.leaves()])]
    pairs = zip(np.asarray(X[["id", "size", "colour"][column]])[rows].tolist(), np.asarray(y)[rows].tolist())
    return [(value, label) for value, label in pairs if value is not None and value == value]


def check_reason(error, shown, node, request, setup):
    known = values_at(shown, node, request["column"])
    values = {value for value, _ in known}
    threshold = request.get("threshold")
    is_number = type(threshold) is float
    sides = {value <= threshold for value in values} if is_number else {True, len(known) >= node.rows}
    on_the_way = [other for other in shown.tree.nodes if other is not node and node in other.subtree()]
    chosen = [other for other in shown.tree.nodes if other.split and other.split.chosen]
    kept = {above for above in shown.tree.nodes for other in chosen if other in above.subtree()} - set(node.subtree())
    most_needed = 4 + sum(len(other.branches) - 1 for other in kept.union(on_the_way))  # a colour has up to 4 branches
    is_true = {
        "all the rows here have one class": np.count_nonzero(node.counts) == 1,
        "no training row": not node.rows,
        "depth limit": node.depth == setup["max_depth"],
        "too few rows for this algorithm": node.rows < (4 if setup["algorithm"] == "c45" else 2),
        "your splits would need": setup["pruning"] == "best_first" and most_needed > setup["max_leaf_nodes"],
        "only one value": len(values) <= 1,
        "no row here has a value": not values,
        "that have a value for it all have one class": len({label for _, label in known}) <= 1,
        "no row on one side": len(sides) < 2,
        "too few rows on one side": setup["algorithm"] == "c45",
        "none of their own": threshold == "missing" and setup["algorithm"] in ("id3", "c45"),
        "branch too small": setup["algorithm"] == "c45",
    }
    assert [holds for reason, holds in is_true.items() if reason in error] == [True], error


def try_move(user, kind, rng):
    shown = user.engine.shown
    node = rng.choice(shown.tree.nodes[:12])
    route = shown.routes[node.number]
    request = {
        "category": {"action": "split", "column": COLOUR},
        "threshold": {"action": "split", "column": SIZE, "threshold": rng.randrange(-1, 21) / 2},
        "missing": {"action": "split", "column": SIZE, "threshold": "missing"},
    }.get(kind, {"action": "mark", "kind": kind})
    work = user.engine.work
    unfit = shown.applied.unfit.keys()
    if error := user(route=route, lang="en", **request).get("error"):
        assert request["action"] == "split", error
        check_reason(error, shown, node, request, vars(work.setup))
        assert re.search(WAY_FORWARD["en"], error)
        assert re.search(WAY_FORWARD["zh"], user(route=route, lang="zh", **request)["error"])
        assert user.engine.work == work
        return
    after = user.engine.shown
    if kind == "algorithm":  # pruning may now cut the node, and what is above it
        assert route not in after.applied.open
        assert all(other == route or other[: len(route)] != route for other in user.engine.work.plan)
        return
    moved = after.nodes[route]
    assert path_to(after, moved) == path_to(shown, node)
    assert moved.counts == pytest.approx(node.counts)
    assert {other for other in after.applied.unfit.keys() - unfit if other[: len(route)] != route} == set()
    if request["action"] == "mark":
        assert moved.split is None
        return
    assert moved.split.column == request["column"]
    assert moved.split.is_on_missing == (kind == "missing") or kind == "category"
    if kind == "threshold":
        assert moved.split.threshold == pytest.approx(request["threshold"], abs=0.26)


def run(setup, seed, rounds=1):
    rng = random.Random(seed)
    user = User({"source": {"text": messy(48, seed)}, "setup": setup})
    for step, kind in enumerate(rng.sample(MOVES * rounds, len(MOVES) * rounds)):
        try_move(user, kind, rng)
        if step % 6 == 2:
            assert not user("finish")["can_finish"]


@pytest.mark.slow
@pytest.mark.parametrize("algorithm", CLASSIFIERS)
def test_every_move_under_every_setting(algorithm):
    for seed, (setup, limits) in enumerate(product(settings(), LIMITS)):
        if setup["algorithm"] == algorithm:
            run(setup | limits, seed)


def test_a_split_past_the_limit_on_leaves_is_refused_or_waits_for_room():
    user = User()
    user("set", name="pruning", value="best_first")
    user("set", name="max_leaf_nodes", value=2)
    assert "need 3 leaves, and the limit is 2. Raise Most leaves" in user("split", node=0, column=0)["error"]
    user("split", node=0, column=3)
    assert "need 3 leaves, and the limit is 2" in user("split", node=1, column=2)["error"]
    user("set", name="max_leaf_nodes", value=3)
    user("split", node=1, column=2)
    user("set", name="max_leaf_nodes", value=2)
    assert "Humidity is kept, but not used: your splits would need 3 leaves" in user.unfit()["1"][0]


def test_a_split_does_not_take_the_room_of_a_deeper_one():
    user = User({"source": {"example": "iris"}, "setup": {"pruning": "best_first", "max_leaf_nodes": 4}})
    for node, column, threshold in (0, 1, 3), (1, 0, 6), (3, 2, 3):
        user("split", node=node, column=column, threshold=threshold)
    assert "need 5 leaves" in user("split", node=2, column=2, threshold=3)["error"]


@pytest.mark.parametrize("algorithm", CLASSIFIERS)
def test_moving_a_threshold_keeps_the_splits_below_it(algorithm):
    user = User({"source": {"example": "iris"}})
    user("set", name="algorithm", value=algorithm)
    user("split", node=0, column=0, threshold=6.3)
    assert (user.view["panel"]["threshold"], bool(user.view["panel"]["trial"]["curve"])) == (6.3, True)
    user("split", node=1, column=1, threshold=3)
    user("mark", node=3, kind="leaf")
    before = user.titles()
    user("split", node=0, column=0, threshold=6.1)
    assert (user.edges()[0][:5], user.titles(), user.unfit()) == ("≤ 6.1", before, {})
    user("split", node=0, column=2, threshold=2.45)
    assert user.titles()[1:] == ["setosa", "?"]


def test_moving_the_algorithms_threshold_keeps_its_subtrees_and_any_choice_in_them():
    user = User({"source": {"example": "iris"}})
    user("split", node=2, column=1, threshold=3)
    user("split", node=0, column=2, threshold=3.5)
    assert user.titles()[:3] == ["petal length (cm)", "petal length (cm)", "sepal width (cm)"]
