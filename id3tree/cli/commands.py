"""The command line. Results go to standard output; notices and errors go to standard error, a line each."""

import io
import os
import signal
import sys
import warnings
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from .. import __version__
from .._support.notices import DataNotice
from .._support.text import printable

# Each command's module, which has the functions `add_COMMAND` and `run_COMMAND`, and its summary.
COMMANDS = {
    "fit": ("fit", "Grow a tree and print it."),
    "predict": ("fit", "Write the input's columns, then the prediction, as CSV."),
    "evaluate": ("evaluate", "Measure accuracy on rows that the tree has not seen."),
    "rank": ("course", "Show each feature's gain beside what chance would give it, and its place in the tree."),
    "export": ("fit", "Write a saved model in another form, or print it."),
    "explain": ("course", "Work out the tree step by step."),
    "exercise": ("course", "Make a table to solve by hand, with an answer key; or one for each student of a class."),
    "mark": ("course", "Score the answers that a class handed in, and write feedback for each student."),
    "workbench": ("course", "Build a static site where students grow trees on their own tables."),
}


def main(argv: Sequence[str] | None = None) -> int:
    _prepare_streams()
    if argv is None:  # the process is ours, so let a request to end it unwind the stack, which removes half a file
        signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    arguments = _parse(sys.argv[1:] if argv is None else argv)
    said: set[str] = set()

    def show(message: object, *_: object, **__: object) -> None:
        if str(message) not in said:
            said.add(str(message))
            tell(f"note: {message}")

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("always", DataNotice)
            warnings.showwarning = show
            arguments.run(arguments)
            sys.stdout.flush()
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        return _end(141)
    except KeyboardInterrupt:
        return 130
    except MemoryError:
        return _end(1, "there is not enough memory for this table")
    except OSError as error:
        return _end(1, f"{error.filename}: {error.strerror}" if error.filename else error)
    except (ValueError, RuntimeError) as error:
        return _end(1, error)
    return 0


def tell(line: str) -> None:
    """A line for the user that is no part of the results. It may hold any text, such as a file's name."""
    print(printable(line), file=sys.stderr)


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"id3tree: error: {printable(message)} (see {self.prog} --help)\n")


def _parse(words: Sequence[str]) -> Namespace:
    top = _Parser(prog="id3tree", description="Train, draw and explain decision trees.")
    top.add_argument("--version", action="version", version=f"id3tree {__version__}")
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, (module_name, summary) in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if words and words[0] == name:  # only the command that is asked for is loaded, so that it starts sooner
            module = import_module(f".{module_name}", __package__)
            getattr(module, f"add_{name}")(command)
            command.set_defaults(run=getattr(module, f"run_{name}"))
    return top.parse_args(words)


def _prepare_streams() -> None:
    # A stream that was closed before the command began is None. Results that cannot be written must be an error.
    for name, mode in ("stdin", "r"), ("stdout", "r"), ("stderr", "w"):
        setattr(sys, name, getattr(sys, name) or open(os.devnull, mode))  # noqa: SIM115
    if isinstance(getattr(sys.stdout, "buffer", None), io.FileIO):
        # Unbuffered, as under PYTHONUNBUFFERED, Python drops the rest of a write that the system takes only part of.
        sys.stdout = open(sys.stdout.fileno(), "w", buffering=1, closefd=False)  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")


def _end(status: int, cause: object = None) -> int:
    try:
        sys.stdout.flush()
    except OSError:  # drop what is left, or Python would try again as it exits, and report that in its own way
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    if cause:
        tell(f"id3tree: error: {cause}")
    return status
