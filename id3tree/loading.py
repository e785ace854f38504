"""Open a saved model as the learner that saved it."""

from os import PathLike

from .estimator import TreeLearner
from .learners import (
    CLASSIFIERS,
    REGRESSORS,
)


def load(path: str | PathLike[str]) -> TreeLearner:
    """Open a model written by `save`. The file is only data: loading it runs no code."""
    from .export.modelfile.reading import read_model

    kinds = {kind.__name__: kind for kind in (*CLASSIFIERS.values(), *REGRESSORS.values())}
    tree, kind, params = read_model(path, {name: list(kind._defaults()) for name, kind in kinds.items()})
    model = kinds[kind](**params)
    model.adopt(tree)
    return model
