"""The manual's examples run, its links lead somewhere, and it names every option."""

import inspect
import re
import shlex
from pathlib import Path

import pytest

import id3tree

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
pytestmark = pytest.mark.filterwarnings("ignore::id3tree.DataNotice")


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run(page, cli):
    names = {}
    for language, code in blocks(page):
        if language == "python":
            exec(code, names)
        for line in code.splitlines() if language == "sh" else ():
            if line.startswith("id3tree "):
                result = cli(*shlex.split(line, comments=True)[1:])
                assert result.status == 0, (line, result.err)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", re.sub(r"(?s)```.*?```", "", page.read_text("utf-8")))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_shows_the_real_tree(cli):
    assert blocks(PAGES[0])[-1][1] in cli("fit", "play-tennis").out


def test_the_reference_names_everything(cli):
    reference = (ROOT / "docs" / "reference.md").read_text("utf-8")
    names = {*id3tree.__all__, *inspect.signature(id3tree.C45Classifier).parameters}
    for command in ("fit", "rank", "predict", "export", "evaluate", "explain", "exercise"):
        names |= set(re.findall(r"--[a-z]+(?:-[a-z]+)*", cli(command, "--help").out)) - {"--output"}
    assert [name for name in names if name not in reference] == []
