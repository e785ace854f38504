"""ID3 and its family of decision trees in NumPy, drawn clearly and with every number explained."""

from typing import TYPE_CHECKING

from ._support.lazy import import_on_first_use
from ._support.notices import DataNotice
from .imported import from_sklearn
from .learners import (
    C45Classifier,
    CARTClassifier,
    CARTRegressor,
    CompactTreeClassifier,
    CompactTreeRegressor,
    ID3Classifier,
)
from .loading import load

if TYPE_CHECKING:  # the same names as below, for editors and type checkers
    from .evaluation.alphas import alpha_table
    from .evaluation.cross_validate import evaluate
    from .evaluation.sizes import size_table
    from .inputs.files import read_csv
    from .measures.columns import conditional_entropy, entropy, gain_ratio, information_gain, split_information
    from .measures.discretization import cut_points, discretize
    from .measures.ranking import rank_features
    from .reporting.report import report
    from .rule_pruning.prune import prune_rules

import_on_first_use(
    __name__,
    {
        "datasets": "datasets",
        "plot": "plot",
        "teach": "teach",
        "alpha_table": "evaluation.alphas",
        "evaluate": "evaluation.cross_validate",
        "size_table": "evaluation.sizes",
        "read_csv": "inputs.files",
        "conditional_entropy": "measures.columns",
        "entropy": "measures.columns",
        "gain_ratio": "measures.columns",
        "information_gain": "measures.columns",
        "split_information": "measures.columns",
        "cut_points": "measures.discretization",
        "discretize": "measures.discretization",
        "rank_features": "measures.ranking",
        "report": "reporting.report",
        "prune_rules": "rule_pruning.prune",
    },
)

__version__ = "0.4.0"
__all__ = [
    "C45Classifier",
    "CARTClassifier",
    "CARTRegressor",
    "CompactTreeClassifier",
    "CompactTreeRegressor",
    "DataNotice",
    "ID3Classifier",
    "alpha_table",
    "conditional_entropy",
    "cut_points",
    "datasets",
    "discretize",
    "entropy",
    "evaluate",
    "from_sklearn",
    "gain_ratio",
    "information_gain",
    "load",
    "plot",
    "prune_rules",
    "rank_features",
    "read_csv",
    "report",
    "size_table",
    "split_information",
    "teach",
]
