"""Two things that a user takes for granted, checked for every learner, from frames and from files."""

import csv

import numpy as np
import pytest
from helpers.oracle import random_table, seeds

from id3tree import (
    C45Classifier,
    CARTClassifier,
    CARTRegressor,
    CompactTreeClassifier,
    CompactTreeRegressor,
    ID3Classifier,
)

pytestmark = pytest.mark.filterwarnings("ignore::id3tree.DataNotice")

LEARNERS = {
    ID3Classifier: "id3",
    C45Classifier: "c45",
    CARTClassifier: "cart",
    CompactTreeClassifier: "compact",
    CARTRegressor: "cart",
    CompactTreeRegressor: "compact",
}
PRUNING = ["cross_validation", "reduced_error", "early", "pessimistic", "chi_squared", None]


def table(kind, rng):
    """With columns that look like identifiers once they are sorted. The target comes last."""
    n = int(rng.choice([24, 60, 150]))
    X, y = random_table(rng, n, 4, int(rng.choice([2, 3])))
    lookalikes = {
        "tenure": np.resize(np.arange(1, 13), n).tolist(),
        "temperature": (np.argsort(np.argsort(y + rng.random(n) * 2)) + 1).tolist(),
        "year": list(range(1900, 1900 + n)),
        "patient_id": [f"P{at // 3:03}" for at in range(n)],
    }
    chosen = rng.permutation(list(lookalikes))[: rng.integers(1, 5)].tolist()
    is_regressor = issubclass(kind, CARTRegressor)
    target = (y + rng.normal(size=n) / 3).round(2).tolist() if is_regressor else [f"class {label}" for label in y]
    return {name: lookalikes[name] for name in chosen} | X | {"target": target}


def some_pruning(kind, rng):
    """Half the time, the learner's own."""
    offered = [name for name in PRUNING if name in kind().allowed_values()["pruning"]]
    return {"pruning": offered[rng.integers(len(offered))]} if rng.random() < 0.5 else {}


def in_order(columns, order):
    return {name: [values[at] for at in order] for name, values in columns.items()}


@pytest.fixture(params=["frame", "file"])
def fit(request, cli):
    """The columns that are used and the tree, as text."""

    def from_frame(kind, columns, params):
        frame = pytest.importorskip("pandas").DataFrame(columns)
        model = kind(**params).fit(frame.drop(columns="target"), frame["target"])
        return [(feature.name, feature.kind) for feature in model.tree_.features], model.to_text()

    def from_file(kind, columns, params):
        with open("table.csv", "w", newline="") as file:
            csv.writer(file).writerows([columns, *zip(*columns.values())])
        options = [f"--{name.replace('_', '-')}={'none' if value is None else value}" for name, value in params.items()]
        result = cli("fit", "table.csv", "--algorithm", LEARNERS[kind], *options)
        assert result.status == 0, result.err
        return result.out

    from_frame.takes_any_value = True
    from_file.takes_any_value = False
    return from_frame if request.param == "frame" else from_file


@pytest.mark.parametrize("kind", LEARNERS)
@pytest.mark.parametrize("seed", seeds(12, 3))
def test_the_order_of_the_rows_changes_nothing(fit, kind, seed):
    rng = np.random.default_rng([29, seed])
    columns = table(kind, rng)
    params = some_pruning(kind, rng) | ({"max_leaf_nodes": 5} if rng.random() < 0.3 else {})
    first = next(iter(columns.values()))
    shuffled = rng.permutation(len(first))
    by_first_column = np.argsort(first, kind="stable")
    by_target = np.argsort(columns["target"], kind="stable")
    expected = fit(kind, columns, params)
    for order in shuffled, by_first_column, by_first_column[::-1], by_target:
        assert fit(kind, in_order(columns, order), params) == expected


def idle_options(kind, pruning):
    """Each default as the manual gives it, and limits that no tree here reaches."""
    criterion = {"id3": "information_gain", "cart": "gini"}.get(LEARNERS[kind], "gain_ratio")
    options = [
        {"min_samples_split": 2, "min_samples_leaf": 1, "min_gain": 0, "ccp_alpha": 0, "identifiers": "drop"},
        {"max_depth": 1000},
    ]
    if not issubclass(kind, CARTRegressor):
        options.append({"criterion": criterion})
    if (kind, pruning) != (CompactTreeClassifier, "compact"):  # there a limit asks for another search
        options.append({"max_leaf_nodes": 1000})
    if pruning == "pessimistic":
        options.append({"confidence": 0.25})
    if pruning == "chi_squared":
        options.append({"significance": 0.05})
    if (kind, pruning) == (CompactTreeClassifier, "compact"):
        options.append({"confidence": 0.02})
    return [*options, {"pruning": pruning}]


@pytest.mark.parametrize("kind", LEARNERS)
@pytest.mark.parametrize("seed", seeds(12, 3))
def test_a_default_or_a_limit_that_is_never_reached_changes_nothing(fit, kind, seed):
    rng = np.random.default_rng([30, seed])
    columns = table(kind, rng)
    params = some_pruning(kind, rng)
    expected = fit(kind, columns, params)
    options = idle_options(kind, params.get("pruning", kind.pruning))
    if fit.takes_any_value:
        options += [{"splits": {}}, {"categorical": []}, {"min_weight_fraction_leaf": 0, "validation_fraction": 0.25}]
        options += [] if issubclass(kind, CARTRegressor) else [{"class_weight": {"class 0": 1}}]
    for option in options:
        assert fit(kind, columns, params | option) == expected, option
