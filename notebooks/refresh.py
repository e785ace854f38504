"""Run each lab with its tasks undone, and store the outputs in it: python notebooks/refresh.py"""

import re
from pathlib import Path

import nbformat
from nbclient import NotebookClient


def refresh(path):
    notebook = nbformat.read(path, as_version=4)
    NotebookClient(notebook, record_timing=False, coalesce_streams=True).execute()
    # Versions and memory addresses belong to one machine, and would change the file on every run.
    notebook.metadata.language_info = {"name": "python"}
    path.write_text(re.sub(r" at 0x[0-9a-fA-F]+>", ">", nbformat.writes(notebook)) + "\n", encoding="utf-8")


if __name__ == "__main__":
    for path in sorted(Path(__file__).parent.glob("*.ipynb")):
        refresh(path)
