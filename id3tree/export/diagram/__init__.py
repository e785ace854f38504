"""The tree as a Graphviz diagram."""

from .drawing import Diagram, to_graphviz

__all__ = ["Diagram", "to_graphviz"]
