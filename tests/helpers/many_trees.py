"""Trees of every kind, to compare between two builds of NumPy. It runs both natively and in the browser."""

import json
import warnings
from random import Random

from id3tree import C45Classifier, CARTClassifier, CompactTreeClassifier, ID3Classifier

MODELS = [
    ID3Classifier(),
    ID3Classifier(pruning="reduced_error"),
    C45Classifier(),
    C45Classifier(group_values=True),
    CARTClassifier(ccp_alpha=0.001),
    CompactTreeClassifier(),
    CompactTreeClassifier(max_leaf_nodes=8, class_weight="balanced"),
]


def table(n, n_classes, gaps, weighted):
    draw = Random(n + n_classes).random
    X = {name: [int(draw() * values) for _ in range(n)] for name, values in zip("abcde", (10**6, 40, 5, 30, 2))}
    y = [
        int(n_classes * (draw() if draw() < 0.2 else (a / 10**6 + b / 80 + c / 5 + d % 3 / 3) % 1))
        for a, b, c, d, _ in zip(*X.values())
    ]
    X |= {"a": [a / 7 for a in X["a"]], "b": [b * 10**10 for b in X["b"]]}  # beyond 32 bits
    X |= {name: [f"v{value}" for value in X[name]] for name in "cd"}
    X = {name: [None if draw() < gaps else value for value in column] for name, column in X.items()}
    return X, y, [0.25 + 3 * draw() for _ in y] if weighted else None


def trees():
    """For each model and table: every node's test and class, and the leaf of every row."""
    found = {}
    for shape in [(2000, 2, 0, False), (600, 3, 0.1, True), (800, 40, 0.03, False), (500, 12, 0, True)]:
        X, y, weights = table(*shape)
        for model in MODELS:
            with warnings.catch_warnings(action="ignore"):
                model.fit(X, y, weights)
                nodes = [
                    [n.split.column, n.split.threshold, getattr(n.split, "groups", None)] if n.split else n.label
                    for n in model.tree_.nodes
                ]
                found[f"{model} on {shape}"] = [nodes, model.apply(X).tolist()]
    return json.dumps(found)
