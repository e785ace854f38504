"""The tree as a Graphviz diagram. `picture.py` puts it together."""
