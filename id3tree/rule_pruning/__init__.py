"""Rule post-pruning: a tree as a short list of rules. Start at `prune.py`."""
