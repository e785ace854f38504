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
from ..inputs.frame import Frame
from ..inputs.target import Labels
from .drawing import drawing_options
from .tables import is_bundled

PICTURES = (".svg", ".png", ".pdf", ".dot")
EXPORTS = (*PICTURES, ".json", ".txt", ".sql", ".py")
EXPORTS_HELP = f"{' '.join(PICTURES)} (diagram), .json (model), .txt (rules), .sql or .py"


def add_outputs(command: ArgumentParser, kinds: str) -> None:
    command.add_argument(
        "-o", "--output", action="append", default=[], metavar="FILE", help=f"{kinds}; may be repeated"
    )


def add_model_outputs(command: ArgumentParser) -> None:
    """For the commands that write a model in any of its forms."""
    add_outputs(command, EXPORTS_HELP)
    command.add_argument(
        "--positive",
        metavar="CLASS",
        help="the class of interest, for --style report and --sql-output probability (default: the rarer of two)",
    )


def check_outputs(paths: Iterable[str], suffixes: tuple[str, ...], inputs: list[str]) -> None:
    """Before any work, so that a slip costs no time and no file."""
    for path in map(Path, paths):
        for name in inputs:
            file = datasets.path(name) if is_bundled(name) else Path(name)
            given = os.fstat(0) if name == "-" else file.stat() if file.exists() else None
            if given and path.exists() and os.path.samestat(path.stat(), given):
                raise ValueError(f"-o {path} would overwrite this command's own input")
        if path.suffix.lower() not in suffixes:
            raise ValueError(f"-o {path}: the name must end in {joined(suffixes, 'or')}")
        if not path.parent.is_dir():
            raise ValueError(f"-o {path}: there is no folder {path.parent}")


def write_model(
    model: TreeClassifier, options: Namespace, X: Frame | None = None, y: Labels | None = None, highlight: Any = None
) -> None:
    texts = {".txt": model.to_rules, ".sql": model.to_sql, ".py": model.to_python}
    # Pictures go last: if Graphviz is absent, the model is still saved.
    for path in sorted(options.output, key=lambda path: Path(path).suffix.lower() in PICTURES):
        suffix = Path(path).suffix.lower()
        if suffix in texts:
            write_text(path, texts[suffix]().rstrip("\n") + "\n")
            continue
        if suffix == ".json":
            model.save(path)
        else:
            model.render(path, X, y, highlight=highlight, **drawing_options(options))
        print(f"wrote {printable(path)}", file=sys.stderr)


def write_text(path: str, text: str) -> None:
    from ..export.files import write_file

    write_file(path, text)
    print(f"wrote {printable(path)}", file=sys.stderr)
