"""Score the answers that a class handed in, and write feedback for each student."""

import sys
from argparse import ArgumentParser, Namespace

from .._support.language import languages
from .._support.wording import counted, printable
from .tables import csv_text

_COLUMNS = ("student", "score", "out_of", "status", "first_wrong", "mistake", "note")


def add_arguments(command: ArgumentParser) -> None:
    command.add_argument("keys", metavar="KEYS", help="the folder 'keys' of a class set")
    command.add_argument("handed_in", metavar="HANDED_IN", help="holds folders named as the students' are")
    command.add_argument("-o", "--output", metavar="DIR", help="for the feedback (default: 'feedback', beside KEYS)")
    command.add_argument("--format", choices=["md", "tex", "txt", "html"], default="md", help="of the feedback")
    command.add_argument("--encoding", metavar="NAME", help="of the sheets that are not Unicode, such as cp1252 or gbk")
    command.add_argument("--lang", choices=languages(), help="of the feedback (default: that of the sheets)")


def run(options: Namespace) -> None:
    from ..teach import mark
    from ..teach.homework.names import kept_as_text

    marks = mark(options.keys, options.handed_in, encoding=options.encoding, lang=options.lang)
    paths = marks.save(options.output, options.format)
    students, *results = ([_text(getattr(one, name)) for one in marks] for name in _COLUMNS)
    sys.stdout.write(csv_text(_COLUMNS, [kept_as_text(students), *results]))
    print(f"wrote feedback for {counted(len(marks), 'student')} in {printable(paths[0].parent)}", file=sys.stderr)


def _text(cell: object) -> str:
    return "" if cell is None else str(cell)
