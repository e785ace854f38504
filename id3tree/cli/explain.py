"""Work out the tree step by step."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from .._support.language import languages
from .._support.wording import counted, printable
from ..inputs.columns import to_column
from ..inputs.frame import Frame
from ..inputs.target import Labels
from .learning import add_learning, classifier, validation_rows
from .outputs import add_outputs, check_outputs, write_text
from .tables import add_training_data, open_sheet, training_data


def add_arguments(command: ArgumentParser) -> None:
    add_training_data(command)
    add_outputs(command, ".txt, .md or .tex (worked solution), or .html (lesson page)")
    command.add_argument("--steps", metavar="DIR", help="write one slide for each split")
    command.add_argument("--steps-format", choices=["svg", "png", "pdf"], default="svg")
    command.add_argument("--node", type=int, metavar="N", help="work out this node alone; the root is 0")
    command.add_argument("--levels", type=int, metavar="N", help="work out the first N levels")
    command.add_argument("--quiz", type=int, metavar="N", help="open the lesson page as a quiz of at most N questions")
    command.add_argument("--no-rows", action="store_true", help="leave the training rows out of the page or solution")
    command.add_argument("--lang", choices=languages(), default="en", help="the language of what is written")
    add_learning(command)


def run(options: Namespace) -> None:
    from ..teach import lesson, slides, worked_solution

    check_outputs(
        options.output, (".txt", ".md", ".tex", ".html"), list(filter(None, [options.data, options.validation]))
    )
    X, y = training_data(options)
    model, rows = classifier(options, X, y), not options.no_rows
    validation = _numbered_validation(options, X, y)
    pages = [path for path in options.output if Path(path).suffix.lower() == ".html"]
    if options.quiz is not None and not pages:
        raise ValueError("--quiz goes with a lesson page, such as -o quiz.html")
    if len(pages) < len(options.output) or not (pages or options.steps):
        solution = worked_solution(
            X, y, model, validation=validation, node=options.node, levels=options.levels, rows=rows, lang=options.lang
        )
        for path in options.output:
            if path not in pages:
                solution.save(path)
                print(f"wrote {printable(path)}", file=sys.stderr)
        if not options.output:
            print(solution)
    for path in pages:
        page = lesson(
            X, y, model, validation=validation, levels=options.levels, rows=rows, quiz=options.quiz, lang=options.lang
        )
        write_text(path, page)
        if rows:
            print(f"note: {printable(path)} holds training rows; --no-rows leaves them out", file=sys.stderr)
    if options.steps:
        written = slides(X, y, options.steps, model, levels=options.levels, format=options.steps_format)
        print(f"wrote {counted(len(written), 'slide')} in {printable(options.steps)}", file=sys.stderr)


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
