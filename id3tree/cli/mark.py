"""The command `mark`: a class's scores as CSV, and feedback for each student."""

import sys
from argparse import ArgumentParser, Namespace

from .._support.language import languages
from .._support.numbers import counted
from .console import tell
from .outputs import PAPER_FORMATS


def add_options(command: ArgumentParser) -> None:
    command.add_argument("keys", metavar="KEYS", help="the folder 'keys' of a class set")
    command.add_argument("handed_in", metavar="HANDED_IN", help="their folders, zipped or not, or Moodle's or Canvas's")
    command.add_argument("-o", "--output", metavar="DIR", help="for the feedback (default: 'feedback', beside KEYS)")
    command.add_argument("--format", choices=PAPER_FORMATS, default="md", help="of the feedback")
    command.add_argument("--encoding", metavar="NAME", help="of the sheets that are not Unicode, such as cp1252 or gbk")
    command.add_argument("--lang", choices=languages(), help="of the feedback (default: that of the sheets)")


def run(options: Namespace) -> None:
    from ..teach import mark

    marks = mark(options.keys, options.handed_in, encoding=options.encoding, lang=options.lang)
    paths = marks.save(options.output, options.format)
    sys.stdout.write(marks.to_csv())
    tell(f"wrote feedback for {counted(len(marks), 'student')} in {paths[0].parent}")
    tell(f"wrote the marks in {marks.save_csv()}")
