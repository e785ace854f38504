"""ID3 and its family of decision trees in NumPy: fast, drawn clearly, and every number explained."""

from importlib import import_module
from typing import TYPE_CHECKING

from . import datasets
from ._support.messages import DataNotice
from .classifiers import C45Classifier, CARTClassifier, CompactTreeClassifier, ID3Classifier, load
from .evaluation import evaluate
from .inputs.files.reading import read_csv
from .measures.columns import conditional_entropy, entropy, gain_ratio, information_gain, split_information
from .measures.discretization import cut_points, discretize
from .measures.ranking import rank_features

if TYPE_CHECKING:
    from . import plot
else:

    def __getattr__(name):
        """`id3tree.plot` is imported when it is first used, so that no command waits for it."""
        if name == "plot":
            return import_module(".plot", __name__)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


__version__ = "0.1.0"
__all__ = [
    "C45Classifier",
    "CARTClassifier",
    "CompactTreeClassifier",
    "DataNotice",
    "ID3Classifier",
    "conditional_entropy",
    "cut_points",
    "datasets",
    "discretize",
    "entropy",
    "evaluate",
    "gain_ratio",
    "information_gain",
    "load",
    "plot",
    "rank_features",
    "read_csv",
    "split_information",
]
