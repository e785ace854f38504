"""Time id3tree beside scikit-learn and YDF, in one run. A ratio above 1 means that id3tree is faster.

python benchmarks/speed.py [PART ...] [--tables unseen|tuning|FOLDER] [--quick]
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
from sklearn.datasets import make_friedman1
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from timing import best_ms, heading, row

import id3tree
from id3tree import C45Classifier, CARTClassifier, CARTRegressor, CompactTreeClassifier, ID3Classifier


def summary(title, columns, named_tables, measure):
    """A line of ratios for each table, and then their geometric mean and their range."""
    heading(title, "table", *columns)
    ratios = []
    for name, *table in named_tables:
        ratios.append(measure(*table))
        row(name, *ratios[-1])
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
    summary("The faster peer's time over ours", _FIT_AND_PREDICT, tables.named(options.tables), _fit_and_predict)


def generated(options):
    summary("The faster peer's time over ours", _FIT_AND_PREDICT, tables.generated(options.rows), _fit_and_predict)


def learners(options):
    def over_id3(X, y):
        models = ID3Classifier(), C45Classifier(), *(CompactTreeClassifier(max_leaf_nodes=n) for n in (None, 8))
        id3, *others = best_ms(*(partial(model.fit, X, y) for model in models), budget=0.2)
        return [ms / id3 for ms in others]

    summary("Time to fit, over ID3's", ["C4.5", "compact", "8 leaves"], tables.named(options.tables), over_id3)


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
    summary("cross_val_score on an encoded array, over evaluate on the data frame", ["ratio"], small, ratio)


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
    summary("Their time to choose a size by 10 folds, over ours", ["GridSearchCV", "rpart"], small, ratios)


def regression(options):
    def ratios(X, y):
        found = []
        for least in (1, 5):
            ours, theirs = (kind(min_samples_leaf=least) for kind in (CARTRegressor, DecisionTreeRegressor))
            ours, theirs = best_ms(partial(ours.fit, X, y), lambda theirs=theirs: theirs.fit(encoded(X), y), budget=0.2)
            found.append(theirs / ours)
        return found

    title, columns = "scikit-learn's time to fit a regression tree, over ours", ["unpruned", "5 in a leaf"]
    summary(title, columns, tables.public("numbers"), ratios)
    summary(title, columns, [("100,000 x 20", *make_friedman1(100_000, 20, noise=1, random_state=0))], ratios)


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
    every = trees, generated, learners, folds, pruning, regression, measure, startup, scale, missing
    parts = {part.__name__: part for part in every}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)} (default: all)")
    parser.add_argument("--tables", default="unseen", help="unseen (the default), tuning, or a folder of CSV files")
    parser.add_argument("--quick", dest="rows", action="store_const", const=100_000, default=1_000_000)
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    logging.disable()  # YDF comments on the tables
    for name in options.parts or parts:
        parts[name](options)
