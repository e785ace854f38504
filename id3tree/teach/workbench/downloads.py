"""The files that the workbench hands out."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from ..lesson import lesson_of
from ..solution import solution_of
from .bench import Grown


def _model(grown: Grown) -> str:
    with TemporaryDirectory() as folder:
        grown.trace.model.save(path := Path(folder, "model.json"))
        return path.read_text("utf-8")


# By file name. The picture is DOT, which the worker draws with Graphviz.
FILES: dict[str, Callable[[Grown], str]] = {
    "tree.svg": lambda grown: str(grown.trace.model.to_graphviz(*grown.bench.training).source),
    "solution.md": lambda grown: solution_of(grown.trace).written_as("md"),
    "solution.tex": lambda grown: solution_of(grown.trace).written_as("tex"),
    "solution.txt": lambda grown: solution_of(grown.trace).written_as("txt"),
    "rules.txt": lambda grown: grown.trace.model.to_rules() + "\n",
    "model.json": _model,
    "lesson.html": lambda grown: lesson_of(grown.trace),
}
