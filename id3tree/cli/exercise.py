"""The command `exercise`: homework for one student or for a class."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from .._support.language import joined, languages
from .._support.numbers import counted
from ..teach import make_class_set, make_exercise
from ..teach.homework.roster import read_names
from ..teach.homework.topics import TOPICS
from .console import tell
from .outputs import PAPER_FORMATS


def add_options(command: ArgumentParser) -> None:

    command.add_argument("-o", "--output", required=True, metavar="DIR")
    command.add_argument("--topic", choices=list(TOPICS), default="id3", help="what to practise (default: id3)")
    students = command.add_mutually_exclusive_group()
    students.add_argument("--count", type=int, metavar="N", help="make a class set, for N students")
    students.add_argument("--names", metavar="FILE", help="make a class set, for the names in a file, one on each line")
    command.add_argument("--encoding", metavar="NAME", help="of the file of names, such as cp1252 or gbk")
    command.add_argument("--seed", type=int, metavar="N", help="the same seed gives the same tables (default: random)")
    formats = "of the questions and the keys; moodle is md and also quiz.xml, for a class set"
    command.add_argument("--format", choices=[*PAPER_FORMATS, "moodle"], default="md", help=formats)
    command.add_argument("--lang", choices=languages(), default="en", help="the language of what is written")


def run(options: Namespace) -> None:

    if options.count is None and options.names is None:
        made = make_exercise(options.seed, topic=options.topic, lang=options.lang)
        paths = made.save(options.output, options.format)
        tell(f"wrote {joined(list(map(str, paths)))} (seed {made.seed})")
        return
    names = None if options.names is None else read_names(options.names, options.encoding)
    sheets = make_class_set(options.count, names=names, topic=options.topic, seed=options.seed, lang=options.lang)
    sheets.save(options.output, options.format)
    students, keys, quiz = (Path(options.output, name) for name in ("students", "keys", "quiz.xml"))
    tell(f"wrote {counted(len(sheets.students), 'sheet')} to hand out in {students}")
    if names:  # so that the teacher notices if the file's title was taken for a name
        tell(f"the first is for {names[0]!r}, and the last for {names[-1]!r}")
    tell(f"wrote the keys and the seed in {keys}")
    if options.format == "moodle":
        tell(f"wrote {quiz}, which holds the answers too")
