"""The command `export`: a saved model in another form."""

from argparse import ArgumentParser, Namespace

from ..loading import load
from .learning import POSITIVE_HELP
from .model_outputs import MODEL_SUFFIXES, add_model_outputs, write_model
from .outputs import check_outputs


def add_options(command: ArgumentParser) -> None:
    command.add_argument("model", metavar="MODEL", help="a .json file written by fit")
    command.add_argument("--positive", metavar="CLASS", help=POSITIVE_HELP)
    add_model_outputs(command)


def run(options: Namespace) -> None:
    check_outputs(options, MODEL_SUFFIXES)
    model = load(options.model)
    write_model(model, options)
    if not options.output:
        print(model.to_text())
