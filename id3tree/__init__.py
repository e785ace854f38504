"""ID3 and its family of decision trees in NumPy, drawn clearly and with every number explained."""

from importlib import import_module
from typing import TYPE_CHECKING

from ._support.wording import DataNotice
from .classifiers import (
    C45Classifier,
    CARTClassifier,
    CARTRegressor,
    CompactTreeClassifier,
    CompactTreeRegressor,
    ID3Classifier,
    load,
)

# The other names are imported when they are first used, so that no program waits for what it does not need.
if TYPE_CHECKING:
    from . import datasets, plot, teach
    from .evaluation import evaluate, size_table
    from .export.rule_pruning import prune_rules
    from .inputs.files import read_csv
    from .measures import conditional_entropy, entropy, gain_ratio, information_gain, split_information
    from .measures.discretization import cut_points, discretize
    from .measures.ranking import rank_features
else:
    _MODULES = ".inputs.files", ".measures", ".measures.discretization", ".measures.ranking", ".evaluation"
    _MODULES += (".export.rule_pruning",)

    def __getattr__(name):
        if name in ("datasets", "plot", "teach"):
            return import_module(f".{name}", __name__)
        for module in _MODULES if name in __all__ else ():
            if hasattr(found := import_module(module, __name__), name):
                return globals().setdefault(name, getattr(found, name))
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__():
        return sorted({*globals(), *__all__})


__version__ = "0.3.0"
__all__ = ["C45Classifier", "CARTClassifier", "CompactTreeClassifier", "ID3Classifier"]
__all__ += ["CARTRegressor", "CompactTreeRegressor"]
__all__ += ["conditional_entropy", "entropy", "gain_ratio", "information_gain", "split_information"]
__all__ += ["cut_points", "discretize", "evaluate", "prune_rules", "rank_features", "size_table"]
__all__ += ["DataNotice", "datasets", "load", "plot", "read_csv", "teach"]
