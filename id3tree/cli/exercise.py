"""Make a table to solve by hand, with questions and an answer key."""

import sys
from argparse import ArgumentParser, Namespace

from .._support.wording import joined, printable


def add_arguments(command: ArgumentParser) -> None:
    command.add_argument("--seed", type=int, metavar="N", help="the same seed gives the same exercise")
    command.add_argument("-o", "--output", required=True, metavar="DIR")
    command.add_argument("--format", choices=["md", "tex", "txt"], default="md", help="of the questions and the key")


def run(options: Namespace) -> None:
    from ..teach import make_exercise

    made = make_exercise(options.seed)
    paths = made.save(options.output, options.format)
    print(f"wrote {joined([printable(path) for path in paths])} (seed {made.seed})", file=sys.stderr)
