"""The bundled tables, and whose they are."""

from pathlib import Path

from .._support.language import catalogue
from .._support.notices import listing
from ..inputs.files import read_csv
from ..inputs.frame import Frame
from ..inputs.target import Labels

CREDITS: dict[str, str] = catalogue("en")["example_credit"]


def path(name: str) -> Path:
    if name not in CREDITS:
        raise ValueError(f"there is no bundled table {name!r}; choose from {listing(CREDITS, len(CREDITS))}")
    return Path(__file__).with_name(f"{name}.csv")


def load(name: str) -> tuple[Frame, Labels]:
    """A bundled table as `(X, y)`. `CREDITS` lists the names, such as "iris" and "play-tennis"."""
    return read_csv(path(name))
