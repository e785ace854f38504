"""The decisions of pruning in words, with the figures that each method itself logged."""
