"""Tables and models for testing the teaching material: one model for each kind of working."""

import math
import re

import numpy as np
import pytest

from id3tree import (
    C45Classifier,
    CARTClassifier,
    CARTRegressor,
    CompactTreeClassifier,
    CompactTreeRegressor,
    ID3Classifier,
)

MODELS = {
    "id3": ID3Classifier(),
    "ratio": ID3Classifier("gain_ratio"),
    "error": ID3Classifier("error", min_samples_leaf=3),
    "c45": C45Classifier(),
    "groups": C45Classifier(0.05, group_values=True, min_branch=1),
    "cart": CARTClassifier(min_samples_leaf=4),
    "compact": CompactTreeClassifier(),
    "costs": CompactTreeClassifier(class_weight="balanced"),
    "budget": CompactTreeClassifier(max_leaf_nodes=4, ccp_alpha=0.001),
    "pessimistic": CARTClassifier(pruning="pessimistic"),
    "early": ID3Classifier(pruning="early"),
    "reduced_error": CARTClassifier(pruning="reduced_error"),
    "weakest_link": CARTClassifier(ccp_alpha=0.02),
    "best_first": ID3Classifier(max_leaf_nodes=6),
    "everything": CARTClassifier(pruning="pessimistic", ccp_alpha=0.012, max_leaf_nodes=4),
    "chosen": C45Classifier(splits={(): (1, 0.0), (0,): 0}, ccp_alpha=0.03),
    "chi_squared": ID3Classifier(pruning="chi_squared"),
    "cross_validation": CARTClassifier(pruning="cross_validation"),
    "keep_ties": ID3Classifier(pruning="reduced_error", keep_ties=True),
}
REGRESSORS = {
    "numbers": CARTRegressor(min_samples_leaf=2),
    "numbers_compact": CompactTreeRegressor(),
    "numbers_early": CARTRegressor(pruning="early"),
    "numbers_reduced_error": CARTRegressor(pruning="reduced_error", max_depth=3),
    "numbers_weakest_link": CARTRegressor(ccp_alpha=0.1, max_leaf_nodes=6),
    "numbers_cross_validation": CARTRegressor(pruning="cross_validation", max_depth=4),
}
LEARNERS = MODELS | REGRESSORS


def learners(*quick):
    """Every learner's name, with all but some marked as slow."""
    return [pytest.param(name, marks=() if name in quick else pytest.mark.slow) for name in LEARNERS]


def value_of(steps):
    """Do the written sum with a calculator that knows nothing of the package."""
    code = steps.replace("−", "-").replace("×", "*").replace(",", "")
    code = code.replace("²", "**2").replace("^", "**").replace("√", "sqrt")
    code = code.replace("log₂(", "log2(")
    code = re.sub(r"(\d) log₂", r"\1 * log₂", code)
    return eval(re.sub(r"log₂ ([\d./e+-]+)", r"log2(\1)", code), {"log2": math.log2, "sqrt": math.sqrt})


def mixed_table(seed, rows=60):
    rng = np.random.default_rng(seed)
    X = {"n": rng.integers(8, size=rows) / 2, "m": rng.normal(size=rows).round(1)}
    X["c"] = rng.choice(list("abcde"), rows).astype(object)
    y = np.where((X["n"] > 1.5) ^ np.isin(X["c"], ["a", "c"]), "p", rng.choice(["q", "q", "r"], rows))
    X["n"][rng.random(rows) < 0.15], X["c"][rng.random(rows) < 0.15] = np.nan, None
    return X, y, rng.integers(1, 4, rows) if seed % 2 else None


def table_for(name, seed, rows=60):
    """The mixed table, with a target of numbers if the learner of that name needs one."""
    X, y, weights = mixed_table(seed, rows)
    if name in REGRESSORS:
        y = (4 * (y == "p") - 2 + X["m"] + np.random.default_rng(seed).normal(size=rows) / 2).round(1)
    return X, y, weights
