"""The commands for a course: `explain`, `rank`, `exercise`, `mark` and `workbench`."""

import os
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from shlex import quote
from subprocess import list2cmdline

from .._support.language import joined, languages, speaking
from .._support.numbers import counted
from .._support.text import printable
from .._support.text_tables import text_table
from ..export.spreadsheet import csv_text
from ..information import IMPURITIES
from ..learners import ID3Classifier
from .commands import tell
from .data import add_outputs, add_training_data, check_outputs, training_data, write_text
from .learning import add_learning, learner, rows_like

_SOLUTIONS = (".txt", ".md", ".tex")
_PAPER_FORMATS = ("md", "tex", "txt", "html")
_MARK_COLUMNS = ("student", "score", "out_of", "status", "first_wrong", "mistake", "note")


def add_explain(command: ArgumentParser) -> None:
    add_training_data(command)
    add_outputs(command, ".txt, .md or .tex (worked solution), .pdf (slides), or .html (lesson page)")
    command.add_argument("--node", type=int, metavar="N", help="work out this node alone; the root is 0")
    command.add_argument("--levels", type=int, metavar="N", help="work out the first N levels")
    command.add_argument("--quiz", type=int, metavar="N", help="open the lesson page as a quiz of at most N questions")
    command.add_argument("--no-rows", action="store_true", help="list no training or validation row")
    command.add_argument("--lang", choices=languages(), default="en", help="the language of what is written")
    add = command.add_argument_group("slides").add_argument
    add("--steps", metavar="DIR", help="write a file for each slide: one for each split and each step of pruning")
    add("--steps-format", choices=["svg", "png", "pdf"], help="default: svg")
    add("--font", metavar="NAME", help="default: Arial, with your system's font for Chinese")
    add("--style", choices=["colour", "plain"], default="colour", help="plain is for print")
    add_learning(command, rules=True)


def run_explain(options: Namespace) -> None:
    from ..teach.lesson import lesson_of
    from ..teach.slides import slides_of
    from ..teach.solution import solution_of
    from ..teach.trace import Trace

    check_outputs(options, (*_SOLUTIONS, ".pdf") if options.prune_rules else (*_SOLUTIONS, ".pdf", ".html"))
    solutions, pages, decks = (
        [path for path in options.output if path.lower().endswith(ending)] for ending in (_SOLUTIONS, ".html", ".pdf")
    )
    prints = not (options.output or options.steps)
    if options.quiz is not None and not pages:
        raise ValueError("--quiz goes with a lesson page, such as -o quiz.html")
    if options.node is not None and not (solutions or prints):
        raise ValueError("--node goes with a worked solution; for slides or a lesson page, use --levels")
    X, y = training_data(options)
    model = learner(options, X, y)
    validation = rows_like(options.validation, options, model, X, y)
    with speaking(options.lang):  # one fit serves every output
        trace = Trace(X, y, model, None, validation, lists_rows=not options.no_rows, prune_rules=options.prune_rules)
        if solutions or prints:
            solution = solution_of(trace, options.node, options.levels)
            for path in solutions:
                solution.save(path)
                tell(f"wrote {path}")
            if prints:
                print(solution)
        for path in pages:
            write_text(path, lesson_of(trace, options.levels, False if options.quiz is None else options.quiz))
            if not options.no_rows:
                tell(f"note: {path} holds training rows; --no-rows leaves them out")
        formats = dict.fromkeys(decks) | ({options.steps: options.steps_format} if options.steps else {})
        for path, format in formats.items():
            written = slides_of(trace, path, options.levels, format, options.font, options.style)
            tell(f"wrote {path}" if written == [Path(path)] else f"wrote {counted(len(written), 'slide')} in {path}")


def add_rank(command: ArgumentParser) -> None:
    from ..measures.ranking import NUMERIC

    add_training_data(command)
    command.add_argument("--numeric", choices=NUMERIC, default="threshold", help="how to score numbers and dates")
    command.add_argument("--criterion", choices=list(IMPURITIES), default="information_gain")


def run_rank(options: Namespace) -> None:
    from ..export.standings import standings
    from ..measures.ranking import GAIN_NAMES, rank_features

    X, y = training_data(options)
    shared = {"categorical": options.categorical, "identifiers": options.identifiers}
    ranking = rank_features(X, y, options.criterion, options.numeric, **shared)
    tree = ID3Classifier(options.criterion, **shared).fit(X, y).tree_
    places = {name: str(place) for place, name in enumerate(tree.split_order(), 1)}
    order = ["split order", *(places.get(row.feature, "-") for row in ranking)]
    cells = ranking.cells()
    at = cells[0].index("excess") + 1
    print(text_table([[*row[:at], place, *row[at:]] for row, place in zip(cells, order)]))
    print("\nChance is the mean with the classes shuffled. The order is by excess, or by score where chance is alike.")
    if tree.root.split:
        winner, tied, _ = standings(tree.root)
        names = [printable(candidate.feature) for candidate in (winner, *tied)]
        tie = f", tied with {joined(names[1:])}; the leftmost column wins" if tied else ""
        gain = f"{GAIN_NAMES.get(options.criterion, 'gain')} {winner.gain:.4f}"
        print(f"The tree's root is {names[0]}, with {gain}{tie}.")


def add_exercise(command: ArgumentParser) -> None:
    from ..teach.homework.topics import TOPICS

    command.add_argument("-o", "--output", required=True, metavar="DIR")
    command.add_argument("--topic", choices=list(TOPICS), default="id3", help="what to practise (default: id3)")
    students = command.add_mutually_exclusive_group()
    students.add_argument("--count", type=int, metavar="N", help="make a class set, for N students")
    students.add_argument("--names", metavar="FILE", help="make a class set, for the names in a file, one on each line")
    command.add_argument("--encoding", metavar="NAME", help="of the file of names, such as cp1252 or gbk")
    command.add_argument("--seed", type=int, metavar="N", help="the same seed gives the same tables (default: random)")
    formats = "of the questions and the keys; moodle is md and also quiz.xml, for a class set"
    command.add_argument("--format", choices=[*_PAPER_FORMATS, "moodle"], default="md", help=formats)
    command.add_argument("--lang", choices=languages(), default="en", help="the language of what is written")


def run_exercise(options: Namespace) -> None:
    from ..teach import make_class_set, make_exercise
    from ..teach.homework.roster import read_names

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
    if names:  # a title that was taken for a name shows here
        tell(f"the first is for {names[0]!r}, and the last for {names[-1]!r}")
    tell(f"wrote the keys and the seed in {keys}")
    if options.format == "moodle":
        tell(f"wrote {quiz}, which holds the answers too")


def add_mark(command: ArgumentParser) -> None:
    command.add_argument("keys", metavar="KEYS", help="the folder 'keys' of a class set")
    command.add_argument("handed_in", metavar="HANDED_IN", help="their folders, zipped or not, or Moodle's or Canvas's")
    command.add_argument("-o", "--output", metavar="DIR", help="for the feedback (default: 'feedback', beside KEYS)")
    command.add_argument("--format", choices=_PAPER_FORMATS, default="md", help="of the feedback")
    command.add_argument("--encoding", metavar="NAME", help="of the sheets that are not Unicode, such as cp1252 or gbk")
    command.add_argument("--lang", choices=languages(), help="of the feedback (default: that of the sheets)")


def run_mark(options: Namespace) -> None:
    from ..teach import mark
    from ..teach.homework.roster import kept_as_text

    marks = mark(options.keys, options.handed_in, encoding=options.encoding, lang=options.lang)
    paths = marks.save(options.output, options.format)
    cells = [[getattr(one, name) for one in marks] for name in _MARK_COLUMNS]
    students, *results = (["" if cell is None else str(cell) for cell in column] for column in cells)
    sys.stdout.write(csv_text(_MARK_COLUMNS, [kept_as_text(students), *results]))
    tell(f"wrote feedback for {counted(len(marks), 'student')} in {paths[0].parent}")


def add_workbench(command: ArgumentParser) -> None:
    command.add_argument("-o", "--output", required=True, metavar="DIR", help="a new folder, or an earlier workbench")


def run_workbench(options: Namespace) -> None:
    from ..teach.workbench.build import build_site

    page = build_site(options.output, tell)
    tell(f"wrote {page}; put the folder on any web host")
    folder = list2cmdline([options.output]) if os.name == "nt" else quote(options.output)  # as its shell quotes
    tell(f"to try it here: python -m http.server --bind localhost --directory {folder}")
