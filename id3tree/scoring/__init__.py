"""Figures for a tree that has been fitted: its scores on some rows, and its table of leaves."""
