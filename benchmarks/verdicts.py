"""How often `evaluate` takes noise for a pattern or for a column that matters, and how often it finds real ones.

python benchmarks/verdicts.py [ROUNDS]
"""

import sys
import warnings
from itertools import product

import numpy as np
import pandas as pd

import id3tree

KINDS = "balanced", "5% rare", "rare, class weights", "skewed numbers", "weighted", "grouped", "drifting"
SIZES = [30] * 4 + [100] * 3 + [400] * 2 + [2000]  # of one round
GROUP_SIZE = 5


def generated(kind, n_rows, strength, rng):
    """The column "step" moves the target by `strength` standard deviations of its noise. Five others are idle."""
    group = np.arange(n_rows) // (GROUP_SIZE if kind == "grouped" else 1)
    X = {
        "step": rng.random(n_rows)[group],
        "of group": rng.random(n_rows)[group],
        "of row": rng.random(n_rows),
        "count": rng.poisson(2, n_rows),
        "letter": rng.choice(list("abcde"), n_rows)[group],
        "flag": rng.choice(["y", "n"], n_rows),
    }
    score = strength * ((X["step"] > 0.5) - 0.5) + rng.normal(size=n_rows)[group]
    if kind == "drifting":
        score += np.linspace(-1, 1, n_rows)
    y = np.exp(1.5 * score) if kind == "skewed numbers" else score > np.quantile(score, 0.95 if "rare" in kind else 0.5)
    weights = rng.lognormal(0, 0.8, n_rows) if kind == "weighted" else None
    return pd.DataFrame(X), y, weights, group if kind == "grouped" else None


def learners(kind):
    if kind == "skewed numbers":
        return {"compact": id3tree.CompactTreeRegressor(), "CART": id3tree.CARTRegressor()}
    class_weight = "balanced" if "class weights" in kind else None
    return {
        "compact": id3tree.CompactTreeClassifier(class_weight=class_weight),
        "CART": id3tree.CARTClassifier(class_weight=class_weight),
        "ID3": id3tree.ID3Classifier(class_weight=class_weight),
    }


def evaluated(model, kind, n_rows, strength, has_test_set, rng):
    """A test set is as large as the training set, and comes after it."""
    X, y, weights, group = generated(kind, n_rows * (1 + has_test_set), strength, rng)
    if has_test_set and y.dtype == bool and set(y[:n_rows]).isdisjoint(y[n_rows:]):  # which `evaluate` refuses
        return evaluated(model, kind, n_rows, strength, has_test_set, rng)

    def part(values, rows):
        return None if values is None else values[rows]

    first = slice(n_rows)
    options = {"sample_weight": part(weights, first), "group_by": part(group, first)}
    if has_test_set:
        options["test"] = [part(values, slice(n_rows, None)) for values in (X, y, weights)]
    elif kind == "drifting":
        options["order_by"] = np.arange(n_rows)
    return id3tree.evaluate(model, X[first], y[first], importances=True, **options)


def marked(result):
    return {row.feature for row in result.importances if row.beyond_chance}


def trials(kind, rounds):
    rng = np.random.default_rng(0)
    for n_rows, (name, model), has_test_set in product(SIZES * rounds, learners(kind).items(), (False, True)):
        noise = evaluated(model, kind, n_rows, 0, has_test_set, rng)
        real = evaluated(model, kind, n_rows, 1.5, has_test_set, rng)
        yield {
            "kind": kind,
            "rows": n_rows,
            "learner": name,
            "scored by": "test set" if has_test_set else "folds",
            "noise: pattern": noise.shows_pattern,
            "noise: better": noise.against_baseline == "better",
            "noise: any column": bool(marked(noise)),
            "real: any idle column": bool(marked(real) - {"step"}),
            "real: pattern": real.shows_pattern,
            "real: its column": "step" in marked(real),
        }


def show(found, by):
    shares = 100 * found.groupby(by, sort=False)[list(found.select_dtypes(bool))].mean()
    print(shares.round(1).assign(trials=found.groupby(by).size()).to_string(), end="\n\n")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    rounds = int(sys.argv[1]) if sys.argv[1:] else 5
    found = pd.DataFrame([trial for kind in KINDS for trial in trials(kind, rounds)])
    for by in "kind", ["kind", "rows"], ["kind", "learner", "scored by"]:
        show(found, by)
