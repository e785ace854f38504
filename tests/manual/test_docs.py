"""The manual's examples run, its links lead somewhere, and it names every option."""

import inspect
import re
import shlex
from pathlib import Path

import pytest

import id3tree
from id3tree.cli.commands import COMMANDS

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
pytestmark = pytest.mark.filterwarnings("ignore::id3tree.DataNotice")


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run(page, cli):
    names, printed = {}, ""
    for language, code in blocks(page):
        if language == "python":
            exec(code, names)
        for line in code.splitlines() if language == "sh" else ():
            if line.startswith("id3tree "):
                result = cli(*shlex.split(line, comments=True)[1:])
                assert result.status == 0, (line, result.err)
                printed = result.out
        if language == "text" and page.name in ("evaluation.md", "rare-class.md"):  # these quote the last command
            assert [line for line in code.splitlines() if line.removesuffix("...") not in printed] == []


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?s)```.*?```", "", page.read_text("utf-8"))
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"


def test_the_readme_shows_the_real_tree(cli):
    assert blocks(PAGES[0])[-1][1] in cli("fit", "play-tennis").out


def test_the_manual_names_everything(cli):
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    names = {*id3tree.__all__, *inspect.signature(id3tree.C45Classifier).parameters}
    for command in COMMANDS:
        names |= set(re.findall(r"--[a-z]+(?:-[a-z]+)*", cli(command, "--help").out)) - {"--output"}
    assert [name for name in names if name not in manual] == []


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in PAGES[0].read_text("utf-8")] == []
