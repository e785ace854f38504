"""The bundled tables, and whose they are."""

from pathlib import Path

from .._support.notices import listing
from ..inputs.files import read_csv
from ..inputs.frame import Frame
from ..inputs.target import Labels

_ZHOU = "Zhou Zhihua, Machine Learning (周志华《机器学习》)"
CREDITS = {
    "iris": "R. A. Fisher (1936), from Edgar Anderson's measurements; as scikit-learn ships it",
    "play-tennis": "J. R. Quinlan (1986); Weka's weather.nominal, under the names in T. Mitchell's Machine Learning",
    "weather": "after J. R. Quinlan (1986); Weka's weather.numeric",
    "contact-lenses": "J. Cendrowska (1987), donated to the UCI repository by Benoit Julien; as Weka ships it",
    "restaurant": "S. Russell and P. Norvig, Artificial Intelligence: A Modern Approach",
    "buys-computer": "J. Han, M. Kamber and J. Pei, Data Mining: Concepts and Techniques",
    "loan": "Li Hang, Statistical Learning Methods (李航《统计学习方法》)",
    "watermelon-2.0": _ZHOU,
    "watermelon-2.0-alpha": _ZHOU,
    "watermelon-3.0": _ZHOU,
}


def path(name: str) -> Path:
    if name not in CREDITS:
        raise ValueError(f"there is no bundled table {name!r}; choose from {listing(CREDITS, len(CREDITS))}")
    return Path(__file__).with_name(f"{name}.csv")


def load(name: str) -> tuple[Frame, Labels]:
    """A bundled table as `(X, y)`. `CREDITS` lists the names, such as "iris" and "play-tennis"."""
    return read_csv(path(name))
