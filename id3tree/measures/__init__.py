"""Entropy, gain and their relatives as users call them: on columns, with no tree."""
