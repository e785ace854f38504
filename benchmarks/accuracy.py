"""Cross-validate the compact tree beside its peers, all on the same folds.

python benchmarks/accuracy.py [default] [budget] [rare] [noise] [--tables unseen|tuning|FOLDER]

C5.0 takes part if Rscript and its package C50 are installed. FOLDER holds CSV files with the class last.
"""

import argparse
import shutil
import subprocess
import warnings
from functools import partial

import numpy as np
import pandas as pd
import tables
from peers import in_r
from sklearn.metrics import roc_auc_score
from sklearn.tree import DecisionTreeClassifier

from id3tree import C45Classifier, CARTClassifier, CompactTreeClassifier, ID3Classifier

FOLDS = 10
MOST_ROWS = 5000
RARE = 0.2  # a class is rare below this share of a table of two classes and at least 1,000 rows

C50 = """
library(C50)
X <- rows[startsWith(names(rows), "x")]
y <- factor(rows$y)
shares <- matrix(0, nrow(rows), nlevels(y))
leaves <- c()
for (fold in unique(rows$fold)) {
  held <- rows$fold == fold
  model <- C5.0(X[!held, , drop = FALSE], y[!held])
  shares[held, ] <- predict(model, X[held, , drop = FALSE], type = "prob")
  leaves <- c(leaves, model$size)
}
result <- cbind(shares, mean(leaves))
"""


def sampled(X, y, most):
    """With each class as a number."""
    rows = np.sort(np.random.RandomState(0).permutation(len(y))[:most])  # this generator's stream never changes
    return X.iloc[rows], np.unique(y[rows], return_inverse=True)[1]


def folds_of(y):
    """Shuffle, sort by class, and deal."""
    shuffled, fold = np.random.RandomState(0).permutation(len(y)), np.empty(len(y), int)
    fold[shuffled[y[shuffled].argsort(kind="stable")]] = np.arange(len(y)) % FOLDS
    return fold


def cross_validate(make, X, y):
    """Each row's probabilities from the tree that did not see it, and the trees' mean number of leaves."""
    if isinstance(make(), DecisionTreeClassifier):
        X = pd.get_dummies(X).to_numpy(float)
    fold, shares, leaves = folds_of(y), np.zeros((len(y), y.max() + 1)), []
    for held in (fold == k for k in range(FOLDS)):
        model = make().fit(X[~held], y[~held])
        shares[np.ix_(held, model.classes_)] = model.predict_proba(X[held])
        leaves.append(model.get_n_leaves())
    return shares, np.mean(leaves)


def c50(X, y):
    """As `cross_validate`."""
    found = in_r(C50, X, y=y, fold=folds_of(y))
    return found[:, :-1], found[0, -1]


def scores(y, shares, leaves):
    truth, fold = y[:, None] == np.arange(shares.shape[1]), folds_of(y)
    found = {"accuracy": 100 * np.mean(shares.argmax(1) == y), "Brier": ((shares - truth) ** 2).sum(1).mean()}
    if shares.shape[1] == 2:
        found["AUC"] = np.mean([roc_auc_score(y[fold == k], shares[fold == k, 1]) for k in range(FOLDS)])
    return found | {"leaves": leaves}


def compare(title, learners, named_tables, measures):
    """Print each learner's means, and the first one's lead over it on the first measure."""
    rows = [
        {"learner": learner, "table": name, **scores(y, *run(X, y))}
        for name, X, y in named_tables
        for learner, run in learners.items()
    ]
    table = pd.DataFrame(rows)
    groups = table.groupby("learner", sort=False)
    means = groups[measures].mean().assign(leaves=groups["leaves"].agg(lambda n: np.exp(np.log(n).mean())))
    first = table.pivot(index="table", columns="learner", values=measures[0])
    leads = first.rsub(first[next(iter(learners))], axis=0)
    means = means.assign(lead=leads.mean(), standard_error=leads.sem(), worst=leads.min())
    print(f"\n{title}, on {len(first)} tables\n\n{means.round(4).to_string()}", flush=True)


def learner(kind, **params):
    return partial(cross_validate, partial(kind, **params))


def scikit(criterion, leaves=None):
    return learner(DecisionTreeClassifier, criterion=criterion, max_leaf_nodes=leaves, random_state=0)


def default(named_tables):
    kinds = CompactTreeClassifier, C45Classifier, CARTClassifier, ID3Classifier
    learners = {kind.__name__: learner(kind) for kind in kinds} | {"scikit-learn": scikit("gini")}
    load_c50 = ["Rscript", "-e", "library(C50)"]
    if shutil.which("Rscript") and not subprocess.run(load_c50, capture_output=True).returncode:
        learners["C5.0"] = c50
    compare("Defaults", learners, [(n, *sampled(X, y, MOST_ROWS)) for n, X, y in named_tables], ["accuracy", "Brier"])


def budget(named_tables):
    for n in 4, 8, 16:
        learners = {"compact": learner(CompactTreeClassifier, max_leaf_nodes=n)}
        learners |= {f"scikit-learn, {criterion}": scikit(criterion, n) for criterion in ("gini", "entropy")}
        small = [(name, *sampled(X, y, MOST_ROWS)) for name, X, y in named_tables]
        compare(f"At most {n} leaves", learners, small, ["accuracy"])


def with_rare_class(named_tables):
    coded = [(name, *sampled(X, y, 2 * MOST_ROWS)) for name, X, y in named_tables]
    return [
        (name, X, y) for name, X, y in coded if y.max() == 1 and len(y) >= 1000 and abs(y.mean() - 0.5) > 0.5 - RARE
    ]


def rare(named_tables):
    learners = {
        "compact": learner(CompactTreeClassifier),
        "compact, balanced": learner(CompactTreeClassifier, class_weight="balanced"),
        "scikit-learn, entropy, 8 leaves": scikit("entropy", 8),
    }
    compare("A rare class", learners, with_rare_class(named_tables), ["AUC"])


def noise(named_tables):
    columns = {
        "400 values": lambda rng, n: [f"v{code}" for code in rng.integers(400, size=n)],
        "a date": lambda rng, n: np.datetime64("2020-01-01") + rng.integers(1100, size=n).astype("m8[D]"),
        "free text": lambda rng, n: [f"note {code}" for code in rng.zipf(1.2, n)],
        "an account number": lambda rng, n: rng.integers(10**8, 10**9, n),
    }

    def adding(column, run):
        return lambda X, y: run(X.assign(added=column(np.random.default_rng(0), len(y))), y)

    for class_weight in None, "balanced":
        plain = learner(CompactTreeClassifier, class_weight=class_weight)
        learners = {f"with {name}": adding(column, plain) for name, column in columns.items()} | {"as it is": plain}
        order = dict(reversed(learners.items()))
        compare(f"A random column added, class_weight={class_weight}", order, with_rare_class(named_tables), ["AUC"])


if __name__ == "__main__":
    parts = {part.__name__: part for part in (default, budget, rare, noise)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)} (default: all)")
    parser.add_argument("--tables", default="unseen")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    for name in options.parts or parts:
        parts[name](list(tables.named(options.tables)))
