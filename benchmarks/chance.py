"""How often chance is presented as evidence: patterns in noise, intervals that miss, and false alarms.

python benchmarks/chance.py [noise | intervals]

rpart takes part if Rscript is installed.
"""

import shutil
import sys
import warnings
from itertools import product

import numpy as np
import pandas as pd
import tables
from peers import in_r
from sklearn.model_selection import GridSearchCV
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from id3tree import CompactTreeClassifier, CompactTreeRegressor

MOST_ROWS = 600
GROUP_SIZE = 4
TARGETS = "classes", "numbers", "skewed numbers"
SAMPLES = "plain", "weighted", "grouped"

# For each trial, the leaves with rpart's defaults, and after pruning by its cross-validation and one standard error.
RPART = """
library(rpart)
set.seed(0)
result <- t(sapply(split(rows, rows$trial), function(trial) {
  folds <- trial$group %%%% 10 + 1
  model <- rpart(y ~ . - trial - weight - group, trial, weights = weight, method = "%s", xval = folds)
  sizes <- model$cptable
  if (nrow(sizes) == 1) return(c(1, 1))
  best <- which.min(sizes[, "xerror"])
  chosen <- which(sizes[, "xerror"] <= sizes[best, "xerror"] + sizes[best, "xstd"])[1]
  c(sum(model$frame$var == "<leaf>"), sizes[chosen, "nsplit"] + 1)
}))
"""


def compact(target):
    return CompactTreeClassifier() if target == "classes" else CompactTreeRegressor()


def noise(X, y, target, sample, rng):
    """Real columns beside a target that has nothing to do with them. A group's rows share their features and luck."""
    rows = rng.permutation(len(y))[:MOST_ROWS]
    group = np.arange(len(rows)) // (GROUP_SIZE if sample == "grouped" else 1)
    y = np.exp(1.5 * rng.normal(size=len(y))) if target == "skewed numbers" else rng.permutation(y)
    own_luck = rng.random(len(rows)) < 0.3
    weights = rng.lognormal(0, 0.8, len(rows)) if sample == "weighted" else np.ones(len(rows))
    return X.iloc[rows[group]], np.where(own_luck, rng.permutation(y)[rows], y[rows[group]]), weights, group


def scikit_learn(X, y, weights, group, target):
    """`ccp_alpha` by a grid search that keeps groups whole, and that includes the root alone."""
    kind = DecisionTreeClassifier if target == "classes" else DecisionTreeRegressor
    X = X.apply(lambda column: column if column.dtype.kind in "fi" else column.factorize()[0]).to_numpy(float)
    impurity = 1 if target == "classes" else np.var(y)
    folds = [(np.flatnonzero(group % 5 != k), np.flatnonzero(group % 5 == k)) for k in range(5)]
    search = GridSearchCV(kind(random_state=0), {"ccp_alpha": impurity * np.array([1, 0.03, 0.01, 0.003])}, cv=folds)
    return search.fit(X, y, sample_weight=weights).best_estimator_.get_n_leaves()


def patterns_in_noise():
    found = {}
    for target, sample in product(TARGETS, SAMPLES):
        rng = np.random.default_rng(0)
        leaves = {"compact": [], "scikit-learn, tuned": [], "rpart": [], "rpart, tuned": []}
        for _, X, y in tables.public("unseen" if target == "classes" else "numbers"):
            if target == "classes" and X.select_dtypes(exclude="number").nunique().max() > 15:
                continue  # rpart would try every subset of these categories
            trials = [noise(X, y, target, sample, rng) for _ in range(3 if target == "classes" else 5)]
            for rows, labels, weights, group in trials:
                model = compact(target).fit(rows, labels, weights, group_by=group if sample == "grouped" else None)
                leaves["compact"].append(model.get_n_leaves())
                leaves["scikit-learn, tuned"].append(scikit_learn(rows, labels, weights, group, target))
            if shutil.which("Rscript"):
                every_X, *columns = zip(*trials)
                columns = dict(zip(["y", "weight", "group"], map(np.concatenate, columns)))
                trial = np.arange(len(trials)).repeat(len(every_X[0]))
                script = RPART % ("class" if target == "classes" else "anova")
                by_default, tuned = in_r(script, pd.concat(every_X), trial=trial, **columns).T
                leaves["rpart"] += by_default.tolist()
                leaves["rpart, tuned"] += tuned.tolist()
        shares = {learner: 100 * np.mean(np.array(counts) > 1) for learner, counts in leaves.items() if counts}
        found[target, sample] = {"trials": len(leaves["compact"]), **shares}
    print("Trees with a split, %", pd.DataFrame(found).T.round().astype(int).to_string(), sep="\n")


def pattern(n_rows, target, sample, rng, scale=1.0):
    """A step, a slope and four idle columns. A group's rows share three columns, and half of their noise."""
    group = np.arange(n_rows) // (GROUP_SIZE if sample == "grouped" else 1)
    X = np.hstack([rng.random((n_rows, 3))[group], rng.random((n_rows, 3))])
    luck = (rng.normal(size=n_rows)[group] + rng.normal(size=n_rows)) / np.sqrt(2)
    score = scale * (X[:, 0] > 0.5) + X[:, 3] + luck
    y = {"classes": score > 1, "numbers": score, "skewed numbers": np.exp(score)}[target]
    weights = rng.lognormal(0, 0.8, n_rows) if sample == "weighted" else None
    return X, y, weights, group if sample == "grouped" else None


def intervals_and_alarms():
    found = {}
    for target, sample in product(TARGETS, SAMPLES):
        rng = np.random.default_rng(0)
        positive = {"positive": True} if target == "classes" else {}
        all_X, all_y, _, _ = pattern(100_000, target, "plain", rng)
        results = {"95% of leaves": [], "false alarms": [], "true alarms": [], "50%": [], "80%": [], "90%": []}
        for n_rows in [400, 2000] * 100:
            X, y, weights, group = pattern(n_rows, target, sample, rng)
            model = compact(target).fit(X, y, weights, group_by=group)
            at = model.apply(all_X)
            table = model.leaf_table(**positive)
            results["95% of leaves"] += [leaf.low <= all_y[at == leaf.leaf].mean() <= leaf.high for leaf in table]
            for name, scale in ("false alarms", 1), ("true alarms", 0):
                X, y, weights, _ = pattern(n_rows, target, sample, rng, scale)
                results[name].append(any(leaf.moved for leaf in model.leaf_table(X, y, sample_weight=weights)))
            for coverage in (0.5, 0.8, 0.9) if target != "classes" else ():
                low, high = model.predict_interval(all_X[:5000], coverage).T
                results[f"{coverage:.0%}"].append(np.mean((low <= all_y[:5000]) & (all_y[:5000] <= high)))
        found[target, sample] = {name: 100 * np.mean(values) for name, values in results.items() if values}
    print("Coverage and alarms, %", pd.DataFrame(found).T.round(1).to_string(), sep="\n")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for name, run in {"noise": patterns_in_noise, "intervals": intervals_and_alarms}.items():
        if name in sys.argv[1:] or not sys.argv[1:]:
            run()
