"""How a slide looks. What it says is decided in `teach/slides.py`."""

from .layout import Slide, page
from .sketch import Scene

__all__ = ["Scene", "Slide", "page"]
