"""ID3 and C4.5 decision trees in NumPy: fast, drawn clearly, and every number explained."""

from .estimator import C45Classifier, ID3Classifier, load
from .inputs.csvfile import read_csv
__version__ = "0.1.0"
