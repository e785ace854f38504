"""The notebooks run from top to bottom, so their own assertions hold, and they are stored with their outputs."""

import json
import re
from pathlib import Path

import pytest

NOTEBOOKS = sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb"))


def kinds_of_output(cells):
    """Anything on standard error is a warning, which a reader should not meet."""
    outputs = [cell["outputs"] for cell in cells if cell["cell_type"] == "code"]
    assert not [output for cell in outputs for output in cell if output.get("name") == "stderr"]
    return [{kind for output in cell for kind in output.get("data", [output["output_type"]])} for cell in outputs]


def test_there_are_four():
    assert len(NOTEBOOKS) == 4


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_stored_after_one_clean_run(path):
    text = path.read_text(encoding="utf-8")
    cells = json.loads(text)["cells"]
    counts = [cell["execution_count"] for cell in cells if cell["cell_type"] == "code"]
    assert counts == list(range(1, len(counts) + 1))
    kinds = set().union(*kinds_of_output(cells))
    assert "error" not in kinds and kinds & {"image/png", "image/svg+xml"}
    assert not re.search(r"site-packages|ipykernel_\d", text)


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_runs(path, tmp_path, monkeypatch):
    nbclient, nbformat, *_ = map(pytest.importorskip, ["nbclient", "nbformat", "ipykernel", "matplotlib.pyplot"])
    monkeypatch.delenv("MPLBACKEND", raising=False)  # the kernel picks the inline one
    notebook = nbformat.read(path, as_version=4)
    stored = kinds_of_output(notebook.cells)
    nbclient.NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    assert kinds_of_output(notebook.cells) == stored
