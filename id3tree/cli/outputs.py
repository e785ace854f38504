"""The -o option: checking the names given, and writing each file."""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from .. import datasets
from .._support.wording import joined, printable
from ..estimator import TreeClassifier
from ..export.files import check_writable, write_file
from ..inputs.frame import Frame
from ..inputs.target import Labels
from .drawing import drawing_options
from .tables import is_bundled

PICTURES = (".svg", ".png", ".pdf", ".dot")
EXPORTS = (*PICTURES, ".json", ".txt", ".sql", ".py")
EXPORTS_HELP = f"{' '.join(PICTURES)} (diagram), .json (model), .txt (rules), .sql or .py"
SQL_DIALECTS = ("sqlite", "duckdb", "postgresql", "mysql")
SQL_OUTPUTS = ("class", "probability", "leaf")


def add_outputs(command: ArgumentParser, kinds: str) -> None:
    command.add_argument(
        "-o", "--output", action="append", default=[], metavar="FILE", help=f"{kinds}; may be repeated"
    )


def add_model_outputs(command: ArgumentParser) -> None:
    """For the commands that write a model in any of its forms."""
    add_outputs(command, EXPORTS_HELP)
    add = command.add_argument_group("SQL").add_argument
    add("--dialect", choices=SQL_DIALECTS, help="default: SQL that runs in both SQLite and DuckDB")
    add("--sql-output", choices=SQL_OUTPUTS, default="class", help="what the query gives for a row (default: class)")
    command.add_argument(
        "--positive",
        metavar="CLASS",
        help="the class of interest, for --style report and --sql-output probability (default: the rarer of two)",
    )


def check_outputs(paths: Iterable[str], suffixes: tuple[str, ...], inputs: list[str]) -> None:
    """Before any work, so that a slip costs no time and no file."""
    for path in map(Path, paths):
        for name in inputs if path.exists() else []:
            file = datasets.path(name) if is_bundled(name) else Path(name)
            given = os.fstat(0) if name == "-" else file.stat() if file.exists() else None
            if given and os.path.samestat(path.stat(), given):
                raise ValueError(f"-o {path} would overwrite this command's own input")
        if path.suffix.lower() not in suffixes:
            raise ValueError(f"-o {path}: the name must end in {joined(suffixes, 'or')}")
        if not path.parent.is_dir():
            raise ValueError(f"-o {path}: there is no folder {path.parent}")
        if path.is_dir():
            raise ValueError(f"-o {path} is a folder")
        check_writable(path)


def write_model(
    model: TreeClassifier, options: Namespace, X: Frame | None = None, y: Labels | None = None, highlight: Any = None
) -> None:
    if options.positive is not None:
        model.tree_.class_named(options.positive)  # a slip in its name is an error, even where no output uses it
    texts = {".txt": model.to_rules, ".sql": lambda: _sql_file(model, options), ".py": model.to_python}
    # The model goes first and pictures last, so that the least is lost if SQL is refused or Graphviz is absent.
    suffixes = {path: Path(path).suffix.lower() for path in options.output}
    for path, suffix in sorted(suffixes.items(), key=lambda named: (named[1] != ".json", named[1] in PICTURES)):
        if suffix in texts:
            write_text(path, texts[suffix]().rstrip("\n") + "\n")
            continue
        if suffix == ".json":
            model.save(path)
        else:
            model.render(path, X, y, highlight=highlight, **drawing_options(options))
        print(f"wrote {printable(path)}", file=sys.stderr)


def _sql_file(model: TreeClassifier, options: Namespace) -> str:
    """The expression, under a comment that says what it gives, and on which engine."""
    from ..export.dialects import DIALECTS

    expression = model.to_sql(options.sql_output, positive=options.positive, dialect=options.dialect)
    gives = options.sql_output
    if gives == "probability":
        gives += f" of {printable(model.classes_.tolist()[model.tree_.class_named(options.positive)])}"
    dialect = f"{options.dialect or 'portable'} ({DIALECTS[options.dialect].title})"
    return f"-- Dialect: {dialect}. For each row, this expression gives the {gives}.\n{expression}"


def write_text(path: str, text: str) -> None:
    write_file(path, text)
    print(f"wrote {printable(path)}", file=sys.stderr)
