"""The viewer of trees that the lesson, the workbench and the report share, and the page that shows a tree alone.

Python works out and words everything, and the scripts in this folder lay it out.
"""
