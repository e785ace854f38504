"""The command `report`: one page with the whole tree, and how far to trust it."""

from argparse import ArgumentParser, Namespace

from .._support.language import languages
from ..loading import load
from ..reporting.report import report
from .console import tell
from .data import add_training_data, is_saved_model, labelled_like, training_data
from .evaluate import add_scoring, check_saved, other_rows, scoring_options
from .learning import add_learning, learner
from .model_outputs import add_dialect
from .outputs import add_outputs, check_outputs


def add_options(command: ArgumentParser) -> None:
    command.epilog = "If DATA is a saved model, it is scored as it is, on the rows of --test."
    add_training_data(command)
    add_outputs(command, ".html, which must be given")
    add_scoring(command)
    command.add_argument("--title", metavar="TEXT", help="the page's heading")
    command.add_argument("--lang", choices=languages(), help="the language of the page (default: en)")
    add_dialect(command)
    add_learning(command, default="compact")


def run(options: Namespace) -> None:
    if not options.output:
        raise ValueError("a report is a page, so name its file: -o report.html")
    check_outputs(options, (".html",))
    shown = {name: getattr(options, name) for name in ("positive", "title", "dialect", "lang")}
    if is_saved_model(options.data):
        check_saved(options)
        if not options.test:
            raise ValueError("a saved model has no rows to be scored on: add --test FILE, or use export -o tree.html")
        model = load(options.data)
        new_rows = labelled_like(options.test, options, model.tree_, needs_labels=True)
        page = report(model, test=new_rows, seed=options.seed, **shown)
    else:
        data = training_data(options)
        model = learner(options, data, default="compact")
        validation, test = other_rows(options, model, data)
        scoring = scoring_options(options, data)
        page = report(model, data.X, data.y, test=test, validation=validation, **scoring, **shown)
    for path in options.output:
        page.save(path)
        tell(f"wrote {path}")
