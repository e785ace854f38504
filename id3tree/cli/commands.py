"""The entry point: find the command that was asked for, run it, and turn any error into one line and a status."""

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
from .console import finish, prepare_streams, tell

# Each command's summary. A command is the module of the same name, which has the functions `add_options` and `run`.
COMMANDS = {
    "fit": "Grow a tree and print it.",
    "predict": "Write the input's columns, then the prediction, as CSV.",
    "evaluate": "Measure accuracy on rows that the tree has not seen.",
    "report": "Write one page with the whole tree, and how well it does on unseen rows.",
    "rank": "Show each feature's gain beside what chance would give it, and its place in the tree.",
    "export": "Write a saved model in another form, or print it.",
    "explain": "Work out the tree step by step.",
    "exercise": "Make a table to solve by hand, with an answer key; or one for each student of a class.",
    "mark": "Score the answers that a class handed in, and write feedback for each student.",
    "workbench": "Build a static site where students grow trees on their own tables.",
}

_KILLED_BY = 128  # shells report a process that a signal ended as this plus the signal's number
_SIGPIPE = 13  # Windows has no `signal.SIGPIPE`


def main(argv: Sequence[str] | None = None) -> int:
    prepare_streams()
    if argv is None:
        # Run as a program. Exit by an exception when asked to stop, so that a half-written file is removed.
        signal.signal(signal.SIGTERM, lambda number, _: sys.exit(_KILLED_BY + number))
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
        return finish(_KILLED_BY + _SIGPIPE)
    except KeyboardInterrupt:
        return _KILLED_BY + signal.SIGINT.value
    except MemoryError:
        return finish(1, "there is not enough memory for this table")
    except OSError as error:
        return finish(1, f"{error.filename}: {error.strerror}" if error.filename else error)
    except (ValueError, RuntimeError) as error:
        return finish(1, error)
    return 0


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"id3tree: error: {printable(message)} (see {self.prog} --help)\n")


def _parse(words: Sequence[str]) -> Namespace:
    top = _Parser(prog="id3tree", description="Train, draw and explain decision trees.")
    top.add_argument("--version", action="version", version=f"id3tree {__version__}")
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if words and words[0] == name:  # only the command that is asked for is loaded, so that it starts sooner
            module = import_module(f".{name}", __package__)
            module.add_options(command)
            command.set_defaults(run=module.run)
    return top.parse_args(words)
