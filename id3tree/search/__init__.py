"""Find the best split of a node. Start at `best_split.py`."""
