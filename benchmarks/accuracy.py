"""Cross-validate id3tree beside scikit-learn's trees, all on the same folds.

python benchmarks/accuracy.py [FOLDER] [--refinements] [--tuned]

FOLDER holds CSV files with the class last. Without it, the tables that come with scikit-learn are used.
"""

import argparse
import warnings
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import fmean, geometric_mean

import numpy as np
import pandas as pd
import tables
from id3tree.settings import REFINEMENTS
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.tree import DecisionTreeClassifier

from id3tree import C45Classifier, DataNotice, ID3Classifier
from id3tree._support.wording import text_table

FOLDS = 10


class Without(C45Classifier):
    """The default, but with one refinement back at its unrefined value."""

    def __init__(self, refinement):
        super().__init__()
        self.undone = {refinement: getattr(C45Classifier(refined=False)._settings(), refinement)}

    def _settings(self):
        return replace(super()._settings(), **self.undone)


def tuned_tree():
    grid = {"ccp_alpha": [0, *np.geomspace(1e-4, 0.1, 7)]}
    return GridSearchCV(DecisionTreeClassifier(random_state=0), grid, cv=KFold(5, shuffle=True, random_state=0))


def learners(options):
    """For each name: how to make the learner, and whether it needs categories one-hot encoded."""
    ours, theirs = {"C45Classifier": C45Classifier}, {}
    if options.refinements:
        ours |= {f"without {name}": partial(Without, name) for name in REFINEMENTS}
        ours["without any"] = partial(C45Classifier, refined=False)
        ours["without group_values"] = partial(C45Classifier, group_values=False, refined=True)
        ours["confidence 0.25"] = partial(C45Classifier, confidence=0.25)
    else:
        ours |= {"Quinlan's C4.5": partial(C45Classifier, 0.25, group_values=False), "ID3Classifier": ID3Classifier}
        theirs["scikit-learn"] = partial(DecisionTreeClassifier, criterion="entropy", random_state=0)
    if options.tuned:
        theirs["scikit-learn, tuned"] = tuned_tree
    return {name: (make, name in theirs) for name, make in (ours | theirs).items()}


def held_out_rows(y):
    """Shuffle, sort by class, and deal into folds. A small table's score is noisy, so it is dealt three times."""
    for seed in range(1 if len(y) > 1000 else 3):
        shuffled = np.random.RandomState(seed).permutation(len(y))  # this generator's stream never changes
        dealt = shuffled[y[shuffled].argsort(kind="stable")]
        for fold in range(min(FOLDS, len(y))):
            yield np.isin(np.arange(len(y)), dealt[fold::FOLDS])


def measure(make, X, y):
    """Accuracy and Brier score over all held-out rows, and the mean number of leaves."""
    classes, y = np.unique(y, return_inverse=True)
    hits, squares, rows, leaves = 0, 0.0, 0, []
    for held in held_out_rows(y):
        model = make().fit(X[~held], y[~held])
        error = -np.eye(len(classes))[y[held]]
        error[:, model.classes_] += model.predict_proba(X[held])  # the training rows may lack a rare class
        hits += np.count_nonzero(model.predict(X[held]) == y[held])
        squares, rows = squares + np.square(error).sum(), rows + len(error)
        leaves.append(getattr(model, "best_estimator_", model).get_n_leaves())
    return hits / rows, squares / rows, fmean(map(int, leaves))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", nargs="?", type=Path, help="CSV files, class last (default: scikit-learn's tables)")
    parser.add_argument("--refinements", action="store_true", help="switch off each of C45Classifier's in turn")
    parser.add_argument("--tuned", action="store_true", help="add scikit-learn with ccp_alpha searched for (slow)")
    options = parser.parse_args()
    warnings.simplefilter("ignore", DataNotice)

    entrants = learners(options)
    results = {name: [] for name in entrants}
    print(f"Accuracy % (leaves) of: {'; '.join(entrants)}\n")
    for table, X, y in tables.in_folder(options.folder) if options.folder else tables.shipped():
        for name, (make, one_hot) in entrants.items():
            results[name].append(measure(make, pd.get_dummies(X).to_numpy(float) if one_hot else X, y))
        latest = [scores[-1] for scores in results.values()]
        print(f"{table:<16}", *(f"{100 * right:.1f} ({size:.0f})".rjust(12) for right, _, size in latest), flush=True)

    summary = [["learner", "mean accuracy %", "mean Brier score", "geometric mean of leaves"]]
    for name, scores in results.items():
        accuracy, brier, leaves = zip(*scores)
        summary.append([name, f"{100 * fmean(accuracy):.2f}", f"{fmean(brier):.4f}", f"{geometric_mean(leaves):.1f}"])
    print(f"\n{text_table(summary)}")


if __name__ == "__main__":
    main()
