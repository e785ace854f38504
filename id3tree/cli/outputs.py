"""The files that a command writes: the option -o, its checks, and the headings of added columns."""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from pathlib import Path

from .. import datasets
from .._support.arrays import Array
from .._support.language import joined
from ..export.files import check_writable, write_file
from .console import tell
from .data import (
    is_bundled,
)


def add_outputs(command: ArgumentParser, kinds: str) -> None:
    command.add_argument("-o", "--output", action="append", default=[], metavar="FILE", help=f"{kinds}; repeatable")


def check_outputs(options: Namespace, suffixes: tuple[str, ...]) -> None:
    """Call it before any work, so that a mistyped name wastes no time and overwrites no input."""
    given = [vars(options).get(option) for option in ("data", "model", "validation", "test")]
    inputs = [name for name in given if name]
    for path in map(Path, options.output):
        if path.exists() and any(_is_same_file(path, name) for name in inputs):
            raise ValueError(f"-o {path} would overwrite this command's own input")
        if path.suffix.lower() not in suffixes:
            raise ValueError(f"-o {path}: the name must end in {joined(suffixes, 'or')}")
        if not path.parent.is_dir():
            raise ValueError(f"-o {path}: there is no folder {path.parent}")
        if path.is_dir():
            raise ValueError(f"-o {path} is a folder")
        check_writable(path)


def _is_same_file(output: Path, input_name: str) -> bool:
    if input_name == "-":  # the shell may have opened the same file as standard input, which is descriptor 0
        return os.path.samestat(output.stat(), os.fstat(0))
    file = datasets.path(input_name) if is_bundled(input_name) else Path(input_name)
    return file.exists() and output.samefile(file)


def write_text(path: str, text: str) -> None:
    write_file(path, text.rstrip("\n") + "\n")
    tell(f"wrote {path}")


def probability_names(classes: Array, are_weighted: bool) -> list[str]:
    """Under class weights a probability is no longer a rate, so its heading says so."""
    return [f"weighted p({label})" if are_weighted else f"p({label})" for label in classes.tolist()]


def with_added(names: Iterable[str], added: Iterable[str]) -> list[str]:
    """A file's own columns keep their names. An added one that would repeat a name gets an underscore."""
    headings = list(names)
    for name in added:
        while name in headings:
            name += "_"
        headings.append(name)
    return headings


PAPER_FORMATS = ("md", "tex", "txt", "html")
