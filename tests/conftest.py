"""Fixtures for the whole suite."""

import os
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest

from id3tree.cli import main


@pytest.fixture(scope="session")
def data():
    """A folder of other people's tables, with `textbook`, `wild` and `uci` in it. They are not ours to ship."""
    folder = Path(os.environ.get("ID3TREE_DATA", Path(__file__).parents[2] / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("set ID3TREE_DATA to a folder of the published tables")
    return folder


@dataclass
class Result:
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Run the command line in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        return Result(status, *capsys.readouterr())

    return run


@pytest.fixture(params=["dot", "pygraphviz"])
def renderer(request, monkeypatch):
    """Run a test with each way of drawing that is installed."""
    if request.param == "pygraphviz":
        pytest.importorskip("pygraphviz", minversion="2")
        monkeypatch.setenv("PATH", "")
    elif not shutil.which("dot"):
        pytest.skip("there is no dot on PATH")
    return request.param
