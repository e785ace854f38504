"""How well a learner does on rows that it was not trained on: at its own size, or at each size."""
