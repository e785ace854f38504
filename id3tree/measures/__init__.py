"""Entropy, gain and their relatives, for use without a tree."""
