"""Plumbing that knows nothing about trees: array helpers, wording, messages and scikit-learn's protocol."""
