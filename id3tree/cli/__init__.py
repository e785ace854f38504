"""The command line. Results go to standard output; notices and errors go to standard error, a line each."""

import sys
import warnings
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from .. import __version__
from .._support.messages import DataNotice
from .._support.wording import printable
from .streams import drop_unwritten_output, prepare_streams, tell

# Each command's module, which has the functions `add_COMMAND` and `run_COMMAND`, and its summary.
COMMANDS = {
    "fit": ("fit", "Grow a tree and print it."),
    "predict": ("saved", "Write the input's columns, then the prediction, as CSV."),
    "evaluate": ("evaluate", "Measure accuracy on rows that the tree has not seen."),
    "rank": ("evaluate", "Show each feature's gain beside what chance would give it, and its place in the tree."),
    "export": ("saved", "Write a saved model in another form, or print it."),
    "explain": ("course", "Work out the tree step by step."),
    "exercise": ("course", "Make a table to solve by hand, with an answer key; or one for each student of a class."),
    "mark": ("course", "Score the answers that a class handed in, and write feedback for each student."),
    "workbench": ("course", "Build a static site where students grow trees on their own tables."),
}


def main(argv: Sequence[str] | None = None) -> int:
    prepare_streams()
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
        drop_unwritten_output()
        return 141
    except KeyboardInterrupt:
        return 130
    except MemoryError:
        return _fail("there is not enough memory for this table")
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}" if error.filename else error)
    except (ValueError, RuntimeError) as error:
        return _fail(error)
    return 0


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


def _fail(cause: object) -> int:
    drop_unwritten_output()
    tell(f"id3tree: error: {cause}")
    return 1
