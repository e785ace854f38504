"""Work out the tree step by step."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from .._support.language import languages
from .._support.wording import counted, printable
from ..inputs.columns import to_column
from ..inputs.frame import Frame
from ..inputs.target import Labels
from .drawing import FONT_HELP
from .learning import add_learning, classifier, validation_rows
from .outputs import add_outputs, check_outputs, write_text
from .tables import add_training_data, open_sheet, training_data

_SOLUTIONS, _PAGE, _DECK = (".txt", ".md", ".tex"), ".html", ".pdf"


def add_arguments(command: ArgumentParser) -> None:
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
    add("--font", metavar="NAME", help=FONT_HELP)
    add("--style", choices=["colour", "plain"], default="colour", help="plain is for print")
    add_learning(command)


def run(options: Namespace) -> None:
    from ..teach import lesson, slides, worked_solution

    check_outputs(options.output, (*_SOLUTIONS, _DECK, _PAGE), list(filter(None, [options.data, options.validation])))
    solutions, pages, decks = (
        [path for path in options.output if Path(path).suffix.lower() in suffixes]
        for suffixes in (_SOLUTIONS, [_PAGE], [_DECK])
    )
    prints = not (options.output or options.steps)
    if options.quiz is not None and not pages:
        raise ValueError("--quiz goes with a lesson page, such as -o quiz.html")
    if options.node is not None and not (solutions or prints):
        raise ValueError("--node goes with a worked solution; for slides or a lesson page, use --levels")
    X, y = training_data(options)
    given: dict[str, Any] = {  # the same for every kind of material, so that all are of one tree
        "model": classifier(options, X, y),
        "validation": _numbered_validation(options, X, y),
        "levels": options.levels,
        "rows": not options.no_rows,
        "lang": options.lang,
    }
    if solutions or prints:
        solution = worked_solution(X, y, node=options.node, **given)
        for path in solutions:
            solution.save(path)
            print(f"wrote {printable(path)}", file=sys.stderr)
        if prints:
            print(solution)
    for path in pages:
        write_text(path, lesson(X, y, quiz=options.quiz, **given))
        if not options.no_rows:
            print(f"note: {printable(path)} holds training rows; --no-rows leaves them out", file=sys.stderr)
    slide_outputs = [(deck, None) for deck in decks]
    if options.steps:
        slide_outputs.append((options.steps, options.steps_format))
    for path, format in slide_outputs:
        written = slides(X, y, path, format=format, font=options.font, style=options.style, **given)
        what = "" if written == [Path(path)] else f"{counted(len(written), 'slide')} in "
        print(f"wrote {what}{printable(path)}", file=sys.stderr)


def _numbered_validation(options: Namespace, X: Frame, y: Labels) -> tuple[Frame, Labels] | None:
    """With the columns that the tree does not read as well, since one of them may number the rows."""
    validation = validation_rows(options, X, y)
    if validation is None or options.validation == "-":
        return validation
    (rows, labels), sheet = validation, open_sheet(options.validation, options, [str(y.name)])
    if sheet.has_header and len(sheet.lines) == len(rows):
        for at, name in enumerate(sheet.names):
            if name in X.columns and name not in rows.columns:
                rows.data[name] = to_column([cell.strip() for cell in sheet.cells(at)])
    return rows, labels
