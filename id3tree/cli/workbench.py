"""The command `workbench`: build the static site."""

import os
from argparse import ArgumentParser, Namespace
from shlex import quote
from subprocess import list2cmdline

from .console import tell


def add_options(command: ArgumentParser) -> None:
    command.add_argument("-o", "--output", required=True, metavar="DIR", help="a new folder, or an earlier workbench")


def run(options: Namespace) -> None:
    from ..teach.workbench.build import build_site

    page = build_site(options.output, tell)
    tell(f"wrote {page}; put the folder on any web host")
    folder = list2cmdline([options.output]) if os.name == "nt" else quote(options.output)  # as its shell quotes
    tell(f"to try it here: python -m http.server --bind localhost --directory {folder}")
