"""Small, classic tables from the textbooks."""

from .bundled import CREDITS, load, path

__all__ = ["CREDITS", "load", "path"]
