"""Time id3tree beside scikit-learn, YDF and rpart, in one run. A ratio above 1 means that id3tree is faster.

python benchmarks/speed.py [PART ...] [--tables unseen|tuning|FOLDER] [--only TABLE ...] [--leaves N] [--quick]

rpart takes part in `pruning`, `leaves` and `leaves_generated` if Rscript is installed.
"""

import argparse
import compileall
import logging
import shutil
import subprocess
import sys
import tracemalloc
import warnings
from functools import partial
from pathlib import Path
from statistics import geometric_mean
from timeit import timeit

import numpy as np
import pandas as pd
import tables
from peers import in_r, peers_for
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from timing import best_ms, heading, row

import id3tree
from id3tree import C45Classifier, CARTClassifier, CARTRegressor, CompactTreeClassifier, ID3Classifier


def summary(title, columns, named_tables, measure, only):
    """A line of ratios for each table, and then their geometric mean and their range.

    If `only` names any tables, the others are skipped.
    """
    heading(title, "table", *columns)
    ratios = []
    for name, *table in named_tables:
        if not only or name in only:
            ratios.append(measure(*table))
            row(name, *ratios[-1])
    if not ratios:
        print("There is no such table here.")
        return
    for name, combine in {f"geometric mean of {len(ratios)}": geometric_mean, "least": min, "greatest": max}.items():
        row(name, *map(combine, zip(*ratios)))


def _fit_and_predict(X, y, weights=None):
    names, peers = zip(*peers_for(X))
    learners, gini = (ID3Classifier(), *peers), [CARTClassifier(), *(peer for _, peer in peers_for(X, "gini"))]
    ours, *theirs = best_ms(*(partial(learner.fit, X, y, weights) for learner in learners))
    cart, *their_gini = best_ms(*(partial(learner.fit, X, y, weights) for learner in gini))
    scikit = min(ms for name, ms in zip(names, theirs) if name == "scikit-learn")
    ratios = [min(theirs) / ours, scikit / ours, min(their_gini) / cart]
    for rows in (X, X[:1]):
        mine, *others = best_ms(*(partial(learner.predict, rows) for learner in learners), budget=0.1)
        ratios.append(min(others) / mine)
    return ratios


_FIT_AND_PREDICT = "ID3 fit", "on sklearn", "CART fit", "predict", "one row"


def trees(options):
    public = tables.named(options.tables)
    summary("The faster peer's time over ours", _FIT_AND_PREDICT, public, _fit_and_predict, options.only)


def generated(options):
    made = tables.generated(options.rows)
    summary("The faster peer's time over ours", _FIT_AND_PREDICT, made, _fit_and_predict, options.only)


def learners(options):
    def over_id3(X, y):
        models = ID3Classifier(), C45Classifier(), *(CompactTreeClassifier(max_leaf_nodes=n) for n in (None, 8))
        id3, *others = best_ms(*(partial(model.fit, X, y) for model in models), budget=0.2)
        return [ms / id3 for ms in others]

    columns = ["C4.5", "compact", "8 leaves"]
    summary("Time to fit, over ID3's", columns, tables.named(options.tables), over_id3, options.only)


def encoded(X):
    """The quickest way to give scikit-learn a table with text in it."""
    if isinstance(X, np.ndarray):
        return X
    return np.array([X[name] if X[name].dtype.kind in "iuf" else X[name].factorize()[0] for name in X], np.float32).T


def folds(options):
    def ratio(X, y):
        tree = DecisionTreeClassifier(criterion="entropy", random_state=0)
        theirs = partial(cross_val_score, tree, encoded(X), pd.factorize(y)[0], cv=10)
        ours, theirs = best_ms(lambda: id3tree.evaluate(ID3Classifier(), X, y).accuracy, theirs)
        return [theirs / ours]

    small = (table for table in tables.named(options.tables) if len(table[2]) < 2000)
    title = "cross_val_score on an encoded array, over evaluate on the data frame"
    summary(title, ["ratio"], small, ratio, options.only)


RPART = """
library(rpart)
rows$y <- factor(rows$y)
fit <- function() system.time(for (turn in 1:3) rpart(y ~ ., rows, cp = 0, minsplit = 2, xval = 10))[["elapsed"]]
result <- 1000 / 3 * min(fit(), fit())
"""


def pruning(options):
    def ratios(X, y):
        numbers, labels = encoded(X), pd.factorize(y)[0]
        alphas = DecisionTreeClassifier(random_state=0).cost_complexity_pruning_path(numbers, labels).ccp_alphas
        grid = {"ccp_alpha": np.quantile(alphas.clip(0), np.linspace(0, 1, 20))}
        search = GridSearchCV(DecisionTreeClassifier(random_state=0), grid, cv=10)
        (ours,) = best_ms(partial(CARTClassifier(pruning="cross_validation").fit, X, y), budget=0.2)
        theirs = 1000 * timeit(lambda: search.fit(encoded(X), labels), number=1)
        return [theirs / ours, *([in_r(RPART, X, y=y).item() / ours] if shutil.which("Rscript") else [])]

    small = (table for table in tables.named(options.tables) if len(table[2]) < 2000)
    title = "Their time to choose a size by 10 folds, over ours"
    summary(title, ["GridSearchCV", "rpart"], small, ratios, options.only)


def _fit_regression(X, y):
    ratios = []
    for least in (1, 5):
        ours, theirs = (kind(min_samples_leaf=least) for kind in (CARTRegressor, DecisionTreeRegressor))
        ours, theirs = best_ms(partial(ours.fit, X, y), lambda theirs=theirs: theirs.fit(encoded(X), y), budget=0.2)
        ratios.append(theirs / ours)
    return ratios


_FIT_REGRESSION = "scikit-learn's time to fit a regression tree, over ours", ["unpruned", "5 in a leaf"]


def regression(options):
    summary(*_FIT_REGRESSION, tables.public("numbers"), _fit_regression, options.only)


def regression_generated(options):
    summary(*_FIT_REGRESSION, [("100,000 x 20", *tables.friedman(100_000))], _fit_regression, options.only)


# rpart has no limit on leaves. Its own way to a small tree is `cp`, which stops it growing what it would prune. So it
# is timed at the cp of its largest tree within the limit. That favours it, since the search for this cp is not timed.
# Its cross-validation, competing splits and surrogate splits are turned off, and a leaf may hold one row, as in ours.
RPART_WITH_LIMIT = """
library(rpart)
if (are_classes) rows$y <- factor(rows$y)
fit <- function(cp) rpart(y ~ ., rows, cp = cp, minsplit = 2, minbucket = 1, xval = 0, maxcompete = 0, maxsurrogate = 0)
count_leaves <- function(tree) sum(tree$frame$var == "<leaf>")

# Bisect on the logarithm of cp. The tree at `high` is always within the limit.
low <- 1e-6
high <- 1
for (turn in 1:12) {
  middle <- sqrt(low * high)
  n_leaves <- count_leaves(fit(middle))
  if (n_leaves > max_leaves) low <- middle else high <- middle
  if (n_leaves == max_leaves) break
}

seconds <- c()
while (sum(seconds) < 0.2 || (length(seconds) < 3 && sum(seconds) < 3)) {
  start <- Sys.time()
  tree <- fit(high)
  seconds <- c(seconds, as.numeric(Sys.time() - start, units = "secs"))
}
result <- cbind(1000 * min(seconds), count_leaves(tree))
"""


def _fit_with_limit(max_leaves, are_classes, X, y):
    """scikit-learn's time over ours. If R is installed, also rpart's time over ours, and its number of leaves."""
    kinds = (CARTClassifier, DecisionTreeClassifier) if are_classes else (CARTRegressor, DecisionTreeRegressor)
    ours, scikit = (kind(max_leaf_nodes=max_leaves) for kind in kinds)
    scikit.set_params(random_state=0)
    our_ms, scikit_ms = best_ms(partial(ours.fit, X, y), lambda: scikit.fit(encoded(X), y), budget=0.2)
    if not shutil.which("Rscript"):
        return [scikit_ms / our_ms]
    settings = f"max_leaves <- {max_leaves}; are_classes <- {str(are_classes).upper()}"
    rpart_ms, rpart_leaves = in_r(settings + RPART_WITH_LIMIT, pd.DataFrame(X), y=y)[0]
    return [scikit_ms / our_ms, rpart_ms / our_ms, rpart_leaves]


def _with_limit(options, of_classes, of_numbers):
    columns = ["sklearn", "rpart", "its leaves"] if shutil.which("Rscript") else ["sklearn"]
    for target, named_tables in ("classes", of_classes), ("numbers", of_numbers):
        title = f"Their time to fit CART with at most {options.leaves} leaves, over ours, for {target}"
        ratios = partial(_fit_with_limit, options.leaves, target == "classes")
        summary(title, columns, named_tables, ratios, options.only)


def leaves(options):
    _with_limit(options, tables.named(options.tables), tables.public("numbers"))


def leaves_generated(options):
    sizes = 10_000, 100_000
    of_classes = ((f"{rows:,} x 20", *tables.continuous(rows)) for rows in sizes)
    of_numbers = ((f"{rows:,} x 20", *tables.friedman(rows)) for rows in sizes)
    _with_limit(options, of_classes, of_numbers)


def measure(options):
    def entropy(labels):
        shares = np.unique(labels, return_counts=True)[1] / len(labels)
        return -np.sum(shares * np.log2(shares))

    def loop(column, y):
        return entropy(y) - sum(np.mean(column == v) * entropy(y[column == v]) for v in np.unique(column))

    _, X, y = next(tables.shipped())
    X = X.to_numpy()
    looped, by_column, whole = best_ms(
        lambda: [loop(column, y) for column in X.T],
        lambda: [id3tree.information_gain(column, y, numeric="distinct") for column in X.T],
        lambda: id3tree.information_gain(X, y, numeric="distinct"),
    )
    heading("information_gain on iris, beside a NumPy loop over categories", "call", "ms", "loop ms", "ratio")
    row("column by column", by_column, looped, looped / by_column)
    row("the whole table", whole, looped, looped / whole)

    heading("information_gain on one column of text, beside that loop", "rows x categories", "ms", "loop ms", "ratio")
    for rows, values in (150, 3), (150, 12), (5000, 3), (5000, 12):
        frame, y = tables.categorical(rows, values)
        column = frame["c0"].to_numpy(object)
        ours, looped = best_ms(partial(id3tree.information_gain, column, y), partial(loop, column, y))
        row(f"{rows:,} x {values}", ours, looped, looped / ours)


def startup(options):
    compileall.compile_dir(Path(id3tree.__file__).parent, quiet=1)  # as an installed package is
    commands = ["-m", "id3tree", "fit", "iris"], ["-c", "import numpy"]
    run = partial(subprocess.run, check=True, capture_output=True)
    ours, numpy = best_ms(*(partial(run, [sys.executable, *command]) for command in commands), budget=2)
    heading("A whole process", "command", "ms", "numpy ms", "times")
    row("id3tree fit iris", ours, numpy, ours / numpy)


def time_and_memory(X, y):
    (ms,) = best_ms(partial(ID3Classifier().fit, X, y))
    tracemalloc.start()
    ID3Classifier().fit(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return np.array([ms, peak / 1e6])


def scale(options):
    heading("Growth of ID3Classifier.fit with rows", "table", "ms", "growth", "peak MB", "growth", "/ input")
    before, whole = None, tables.continuous(options.rows)
    for rows in (options.rows // 100, options.rows // 10, options.rows):
        X, y = (part[:rows] for part in whole)
        ms, peak = cost = time_and_memory(X, y)
        growth = ("", "") if before is None else cost / before
        row(f"{rows:,} x 20", ms, growth[0], peak, growth[1], 1e6 * peak / X.nbytes)
        before = cost


def missing(options):
    heading("Fitting with 30% missing, over the complete table's time", "20,000 x 20", "ID3", "CART")
    for name, (X, y) in ("numbers", tables.continuous(20_000)), ("5 categories", tables.categorical(20_000, 5, 20)):
        both = (X := pd.DataFrame(X)).mask(np.random.default_rng(0).random(X.shape) < 0.3), X
        times = (
            best_ms(*(partial(kind().fit, table, y) for table in both)) for kind in (ID3Classifier, CARTClassifier)
        )
        row(name, *(with_missing / complete for with_missing, complete in times))


if __name__ == "__main__":
    every = trees, generated, learners, folds, pruning, regression, regression_generated, leaves, leaves_generated
    every += measure, startup, scale, missing
    parts = {part.__name__: part for part in every}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)} (default: all)")
    parser.add_argument("--tables", default="unseen", help="unseen (the default), tuning, or a folder of CSV files")
    parser.add_argument("--only", nargs="+", metavar="TABLE", help="just these tables, named as the results name them")
    parser.add_argument("--leaves", type=int, default=16, help="the limit in leaves and leaves_generated (default: 16)")
    parser.add_argument("--quick", dest="rows", action="store_const", const=100_000, default=1_000_000)
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    logging.disable()  # YDF comments on the tables
    for name in options.parts or parts:
        parts[name](options)
