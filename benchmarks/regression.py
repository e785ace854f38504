"""Cross-validate the compact regressor beside rpart and scikit-learn, all on the same folds.

python benchmarks/regression.py

rpart takes part if Rscript is installed.
"""

import shutil
import warnings
from functools import partial

import numpy as np
import pandas as pd
import tables
from peers import in_r
from sklearn.model_selection import GridSearchCV
from sklearn.tree import DecisionTreeRegressor

from id3tree import CARTRegressor, CompactTreeRegressor

FOLDS, MOST_ROWS = 10, 3000

# The subtree with the least error in rpart's own cross-validation.
RPART = """
library(rpart)
set.seed(0)
predicted <- rows$y
leaves <- c()
for (fold in unique(rows$fold)) {
  held <- rows$fold == fold
  model <- rpart(y ~ . - fold, rows[!held, ], cp = 0, minsplit = 10)
  model <- prune(model, cp = model$cptable[which.min(model$cptable[, "xerror"]), "CP"])
  predicted[held] <- predict(model, rows[held, ])
  leaves <- c(leaves, sum(model$frame$var == "<leaf>"))
}
result <- cbind(predicted, mean(leaves))
"""


def cross_validate(make, X, y, fold):
    """Each row's prediction from the tree that did not see it, and the trees' mean number of leaves."""
    predicted, leaves = np.empty(len(y)), []
    for held in (fold == k for k in range(FOLDS)):
        model = make().fit(X[~held], y[~held])
        predicted[held] = model.predict(X[held])
        leaves.append(getattr(model, "best_estimator_", model).get_n_leaves())
    return predicted, np.mean(leaves)


def with_noise(X, y, fold):
    codes = np.random.default_rng(0).integers(400, size=len(y))
    return cross_validate(CompactTreeRegressor, X.assign(added=[f"v{code}" for code in codes]), y, fold)


def scikit(X, y, fold):
    def search():
        return GridSearchCV(DecisionTreeRegressor(random_state=0), {"min_samples_leaf": [3, 5, 10, 20, 40]})

    return cross_validate(search, pd.get_dummies(X).to_numpy(float), y, fold)


def rpart(X, y, fold):
    found = in_r(RPART, X, y=y, fold=fold)
    return found[:, 0], found[0, 1]


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    learners = {
        "compact": partial(cross_validate, CompactTreeRegressor),
        "compact, with 400 random values": with_noise,
        "CART, cross-validated": lambda *table: cross_validate(
            lambda: CARTRegressor(pruning="cross_validation"), *table
        ),
        "scikit-learn, tuned": scikit,
    } | ({"rpart, tuned": rpart} if shutil.which("Rscript") else {})
    scores = []
    for name, X, y in tables.public("numbers"):
        rows = np.sort(np.random.RandomState(0).permutation(len(y))[:MOST_ROWS])
        X, y, fold = X.iloc[rows], y[rows], np.random.RandomState(0).permutation(len(rows)) % FOLDS
        for learner, run in learners.items():
            predicted, leaves = run(X, y, fold)
            scores.append((name, learner, 1 - np.mean((predicted - y) ** 2) / y.var(), leaves))
    scores = pd.DataFrame(scores, columns=["table", "learner", "R2", "leaves"])
    r2, leaves = (scores.pivot(index="table", columns="learner", values=name) for name in ("R2", "leaves"))
    leads = r2.rsub(r2["compact"], axis=0)
    means = {"R2": r2.mean(), "leaves": np.exp(np.log(leaves).mean()), "lead": leads.mean(), "its s.e.": leads.sem()}
    print(pd.DataFrame(means | {"greatest lead": leads.max()}).round(4).to_string())
