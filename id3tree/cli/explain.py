"""The command `explain`: a tree's working, as a worked solution, slides or a lesson page."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from .._support.language import languages, speaking
from .._support.numbers import counted
from .console import tell
from .data import add_training_data, training_data
from .learning import add_learning, learner, rows_like
from .outputs import add_outputs, check_outputs, write_text

_SOLUTIONS = (".txt", ".md", ".tex")


def add_options(command: ArgumentParser) -> None:
    add_training_data(command)
    add_outputs(command, ".txt, .md or .tex (worked solution), .pdf (slides), or .html (lesson page)")
    command.add_argument("--node", type=int, metavar="N", help="work out this node alone; the root is 0")
    command.add_argument("--levels", type=int, metavar="N", help="work out the first N levels")
    command.add_argument("--quiz", type=int, metavar="N", help="open the lesson page as a quiz of at most N questions")
    command.add_argument("--no-rows", action="store_true", help="list no training or validation row")
    command.add_argument("--lang", choices=languages(), default="en", help="the language of what is written")
    add = command.add_argument_group("slides").add_argument
    add("--steps", metavar="DIR", help="write a file for each slide")
    add("--steps-format", choices=["svg", "png", "pdf"], help="default: svg")
    add("--font", metavar="NAME", help="default: Arial, with your system's font for Chinese")
    add("--style", choices=["colour", "plain"], default="colour", help="plain is for print")
    add_learning(command, rules=True, default="id3, or cart for a target of numbers")


def run(options: Namespace) -> None:
    from ..teach.lesson import lesson_of
    from ..teach.slides import slides_of
    from ..teach.solution import solution_of
    from ..teach.trace import Trace

    check_outputs(options, (*_SOLUTIONS, ".pdf") if options.prune_rules else (*_SOLUTIONS, ".pdf", ".html"))
    solutions = [path for path in options.output if path.lower().endswith(_SOLUTIONS)]
    pages = [path for path in options.output if path.lower().endswith(".html")]
    decks = [path for path in options.output if path.lower().endswith(".pdf")]
    prints = not (options.output or options.steps)
    if options.quiz is not None and not pages:
        raise ValueError("--quiz goes with a lesson page, such as -o quiz.html")
    if options.node is not None and not (solutions or prints):
        raise ValueError("--node goes with a worked solution; for slides or a lesson page, use --levels")
    data = training_data(options)
    X, y, weights = data
    model = learner(options, data, for_numbers="cart")
    validation = rows_like(options.validation, options, model, data)
    with speaking(options.lang):  # one fit serves every output
        trace = Trace(
            X,
            y,
            model,
            weights,
            validation,
            lists_rows=not options.no_rows,
            prune_rules=options.prune_rules,
            group_by=options.group_by,
        )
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
        formats = dict.fromkeys(decks)  # a PDF file's name says its format
        if options.steps:
            formats[options.steps] = options.steps_format
        for path, format in formats.items():
            written = slides_of(trace, path, options.levels, format, options.font, options.style)
            tell(f"wrote {path}" if written == [Path(path)] else f"wrote {counted(len(written), 'slide')} in {path}")
