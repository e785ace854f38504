"""Build a static site where students grow trees on their own tables, with nothing to install."""

import sys
from argparse import ArgumentParser, Namespace

from .._support.wording import printable


def add_arguments(command: ArgumentParser) -> None:
    command.add_argument(
        "-o", "--output", required=True, metavar="DIR", help="a new or empty folder, or an earlier workbench"
    )


def run(options: Namespace) -> None:
    from shlex import quote

    from ..teach.workbench.build import build_site

    page = build_site(options.output, lambda line: print(line, file=sys.stderr))
    print(f"wrote {printable(page)}; put the folder on any web host", file=sys.stderr)
    serve = f"python -m http.server --bind localhost --directory {quote(options.output)}"
    print(f"to try it here: {printable(serve)}", file=sys.stderr)
