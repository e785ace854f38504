"""Write a saved model in another form, or print it."""

from argparse import ArgumentParser, Namespace

from ..classifiers import load
from .drawing import add_drawing
from .outputs import EXPORTS, add_model_outputs, check_outputs, write_model


def add_arguments(command: ArgumentParser) -> None:
    command.add_argument("model", metavar="MODEL", help="a .json file written by fit")
    add_model_outputs(command)
    add_drawing(command)


def run(options: Namespace) -> None:
    check_outputs(options.output, EXPORTS, [options.model])
    model = load(options.model)
    write_model(model, options)
    if not options.output:
        print(model.to_text())
