"""What a reader must know before trusting scores on test rows. A page is handed over without the terminal's notes."""

from typing import Any

import numpy as np

from .._support.language import say
from .._support.text import sentence
from ..evaluation.overlap import shared_groups
from ..inputs.weights import labelled_rows
from ..model import Model
from ..page.whole_tree import WholeTree


def cautions(model: Model, whole: WholeTree, X: Any, y: Any, group_by: Any, test: Any) -> list[str]:
    """`X` and `y` are the training rows, if they were given."""
    assert whole.tested is not None
    test_X, test_y, _ = labelled_rows(test, "test")
    found = list(whole.tested.changed_columns)
    if X is None:
        return found
    if np.array_equal(np.asarray(y, str), np.asarray(test_y, str)) and (model.apply(X) == model.apply(test_X)).all():
        return [say("summary.same_rows"), *found]
    return [*map(sentence, shared_groups(whole.tree, X, group_by, test_X)), *found]
