"""Four small, classic tables."""

from pathlib import Path

from .._support.messages import listing
from ..inputs.files import read_csv
from ..inputs.frame import Frame
from ..inputs.target import Labels

CREDITS = {
    "iris": "R. A. Fisher (1936), from Edgar Anderson's measurements; as scikit-learn ships it",
    "play-tennis": "J. R. Quinlan (1986); Weka's weather.nominal, under the names in T. Mitchell's Machine Learning",
    "weather": "after J. R. Quinlan (1986); Weka's weather.numeric",
    "contact-lenses": "J. Cendrowska (1987), donated to the UCI repository by Benoit Julien; as Weka ships it",
}


def path(name: str) -> Path:
    if name not in CREDITS:
        raise ValueError(f"there is no bundled table {name!r}; choose from {listing(CREDITS)}")
    return Path(__file__).with_name(f"{name}.csv")


def load(name: str) -> tuple[Frame, Labels]:
    """A bundled table as `(X, y)`: "iris", "play-tennis", "weather" or "contact-lenses"."""
    return read_csv(path(name))
