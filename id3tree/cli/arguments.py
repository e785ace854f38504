"""The parser. Each command is a module with `add_arguments` and `run`, and its docstring is its summary."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from .. import __version__
from .._support.wording import printable

COMMANDS = ("fit", "predict", "evaluate", "rank", "export", "explain", "exercise", "mark", "workbench")


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"id3tree: error: {printable(message)} (see {self.prog} --help)\n")


def parse(words: Sequence[str]) -> Namespace:
    """Only the command that is asked for is loaded, which makes it start sooner."""
    top = _Parser(prog="id3tree", description="Train, draw and explain decision trees.")
    top.add_argument("--version", action="version", version=f"id3tree {__version__}")
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name in words[:1] if words and words[0] in COMMANDS else COMMANDS:
        module = import_module(f".{name}", __package__)
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return top.parse_args(words)
