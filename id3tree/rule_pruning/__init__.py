"""Rule post-pruning, as in Mitchell's *Machine Learning*: make a rule of each leaf, and prune each rule by itself."""
