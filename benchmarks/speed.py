"""Time id3tree beside scikit-learn and YDF, in one run. A ratio above 1 means that id3tree is faster.

python benchmarks/speed.py [PART ...] [--tables unseen|tuning|FOLDER] [--quick]
"""

import argparse
import compileall
import logging
import subprocess
import sys
import tracemalloc
import warnings
from functools import partial
from pathlib import Path
from statistics import geometric_mean

import numpy as np
import pandas as pd
import tables
from peers import peers_for
from sklearn.model_selection import cross_val_score
from sklearn.tree import DecisionTreeClassifier
from timing import best_ms, heading, row

import id3tree
from id3tree import C45Classifier, CARTClassifier, CompactTreeClassifier, ID3Classifier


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


def folds(options):
    def ratio(X, y):
        numbers = X.apply(lambda column: column if column.dtype.kind in "iuf" else column.factorize()[0])
        tree = DecisionTreeClassifier(criterion="entropy", random_state=0)
        theirs = partial(cross_val_score, tree, numbers.to_numpy(np.float32), pd.factorize(y)[0], cv=10)
        ours, theirs = best_ms(lambda: id3tree.evaluate(ID3Classifier(), X, y).accuracy, theirs)
        return [theirs / ours]

    small = (table for table in tables.named(options.tables) if len(table[2]) < 2000)
    summary("cross_val_score on an encoded array, over evaluate on the data frame", ["ratio"], small, ratio)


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
        trace = ("", "") if before is None else cost / before
        row(f"{rows:,} x 20", ms, trace[0], peak, trace[1], 1e6 * peak / X.nbytes)
        before = cost


def gaps(options):
    heading("ID3Classifier.fit with 30% missing, over the complete table's cost", "20,000 x 20", "time", "memory")
    for name, (X, y) in {
        "numbers": tables.continuous(20_000),
        "5 categories": tables.categorical(20_000, 5, 20),
    }.items():
        X = pd.DataFrame(X)
        row(name, *time_and_memory(X.mask(np.random.default_rng(0).random(X.shape) < 0.3), y) / time_and_memory(X, y))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (trees, generated, learners, folds, measure, startup, scale, gaps)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)} (default: all)")
    parser.add_argument("--tables", default="unseen", help="unseen (the default), tuning, or a folder of CSV files")
    parser.add_argument("--quick", dest="rows", action="store_const", const=100_000, default=1_000_000)
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    logging.disable()  # YDF comments on the tables
    for name in options.parts or parts:
        parts[name](options)
