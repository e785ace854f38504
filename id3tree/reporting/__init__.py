"""The report: one page with the whole tree, and how far to trust it. Each file but `report.py` makes one part of it."""
