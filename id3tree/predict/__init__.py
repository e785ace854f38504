"""From new rows to leaves, classes and probabilities."""
