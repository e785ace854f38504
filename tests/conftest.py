"""Fixtures for the whole suite."""

import os
import shutil
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import pytest
from helpers.browsers import NAMES, PROJECTOR, hosting, started

from id3tree.cli import main

PAGE_NUMBERS = count()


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


# For the pages that are one file: the lesson, the tree and the report.


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    with hosting(tmp_path_factory.mktemp("host")) as server:
        yield server


@pytest.fixture(scope="module", params=NAMES)
def browser(request, tmp_path_factory, host):
    with started(request.param, tmp_path_factory.mktemp(request.param)) as page:
        page.visit(host, "frame.html")
        yield page


@pytest.fixture
def show(browser, host):
    """Open a page. The test fails if it raises an error or asks for anything but itself."""

    def open_page(html, size=PROJECTOR):
        html.save(host.folder / (name := f"{next(PAGE_NUMBERS)}.html"))
        browser.in_frame(f"frame.src = '{name}'", size)
        return browser

    yield open_page
    assert browser.trouble() == []
    assert [line for line in host.asked if ".html" not in line] == []


@pytest.fixture
def once(browser):
    """For a test of the page's logic, which no browser could change."""
    if browser.name != NAMES[0]:
        pytest.skip("one browser is enough")
