"""What each command does. Modules that only some commands need are imported by those, to start quickly."""

import os
import sys
from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from .. import datasets, evaluation
from ..estimator import C45Classifier, ID3Classifier, TreeClassifier, load
from ..export.phrases import standings
from ..inputs.csvfile import column_named, labels_of, without_unlabelled
from ..inputs.frame import Frame
from ..inputs.table import Feature
from ..inputs.target import Labels
from ..messages import progress
from ..prediction import predictor_of
from ..ranking import rank_features
from ..tree import Tree
from ..wording import counted, joined, printable, text_table
from .tables import csv_text, is_bundled, new_rows, open_for_tree, training_data

_PICTURES = (".svg", ".png", ".pdf", ".dot")
_EXPORTS = (*_PICTURES, ".json", ".txt", ".sql", ".py")


def fit(options: Namespace) -> None:
    _check_outputs(options.output, _EXPORTS, [options.data])
    X, y = training_data(options)
    if options.highlight is not None and not 1 <= options.highlight <= len(X):
        raise ValueError(f"--highlight takes a row from 1 to {len(X)}")
    model = _model(options).fit(X, y)
    size = f"{counted(model.get_n_leaves(), 'leaf', 'leaves')}, depth {model.get_depth()}"
    report = f"{_what_was_read(options.data, X, model.tree_)}\n\n{model.to_text()}\n\n"
    report += f"{size}, training accuracy {model.score(X, y):.3f} (`id3tree evaluate` measures it on unseen rows)"
    try:  # files first, so that a reader who closes the pipe early still gets them
        _write(model, options, X, y, None if options.highlight is None else X[[options.highlight - 1]])
    finally:
        print(report)


def rank(options: Namespace) -> None:
    X, y = training_data(options)
    shared = {"categorical": options.categorical, "identifiers": options.identifiers}
    ranking = rank_features(X, y, options.criterion, options.numeric, **shared)
    tree = ID3Classifier(options.criterion, **shared).fit(X, y).tree_
    places = {name: str(place) for place, name in enumerate(tree.split_order(), 1)}
    order = ["split order", *(places.get(row.feature, "-") for row in ranking)]
    print(text_table([[*row[:3], place, *row[3:]] for row, place in zip(ranking.cells(), order)]))
    if tree.root.split:
        winner, tied, _ = standings(tree.root)
        names = [printable(candidate.feature) for candidate in (winner, *tied)]
        tie = f", tied with {joined(names[1:])}; the leftmost column wins" if tied else ""
        print(f"\nThe tree's root is {names[0]}, with gain {winner.gain:.4f}{tie}.")


def predict(options: Namespace) -> None:
    _check_outputs(options.output, (".csv",), [options.data, options.model])
    model = load(options.model)
    sheet = open_for_tree(options.data, options, model.tree_)
    X = new_rows(sheet, model.tree_, options.decimal)
    added = [("prediction", [str(label) for label in model.predict(X).tolist()])]
    if options.proba:
        for label, shares in zip(model.classes_.tolist(), model.predict_proba(X).T.tolist()):
            added.append((f"p({label})", [f"{share:.8g}" for share in shares]))
    if options.explain:
        from ..export.explanation import explain_rows

        paths: list[str] = []
        with progress(f"explaining: row {{:,}} of {len(X):,}") as report:
            for explanation in explain_rows(predictor_of(model.tree_), X):
                paths.append(str(explanation).replace("\n", "; "))
                report(len(paths))
        added.append(("explanation", paths))
    names = list(sheet.names)
    for name, _ in added:
        while name in names:
            name += "_"
        names.append(name)
    text = csv_text(names, [*map(sheet.cells, range(len(sheet.names))), *(column for _, column in added)])
    for path in options.output:
        _write_file(path, text)
    if not options.output:
        sys.stdout.write(
            "".join(f"{printable(row)}\n" for row in text[:-1].split("\n")) if sys.stdout.isatty() else text
        )


def export(options: Namespace) -> None:
    _check_outputs(options.output, _EXPORTS, [options.model])
    model = load(options.model)
    _write(model, options)
    if not options.output:
        print(model.to_text())


def evaluate(options: Namespace) -> None:
    X, y = training_data(options)
    model, test = _model(options), None
    if options.seed < 0:
        raise ValueError("--seed must not be negative")
    if options.test:
        tree = _model(options).fit(X, y).tree_  # says which columns the test file needs, and of which types
        sheet = open_for_tree(options.test, options, tree)
        target = column_named(sheet.names, tree.target) or (None if sheet.has_header else sheet.names[-1])
        if target is None:
            raise ValueError(f"{sheet.origin} lacks the target column {tree.target!r}")
        sheet = without_unlabelled(sheet, target)
        labels = labels_of(
            sheet, target, options.decimal, y.dtype.kind == "U", options.keep_case, tree.classes.tolist()
        )
        test = new_rows(sheet, tree, options.decimal), labels
    print(evaluation.evaluate(model, X, y, options.folds, test=test, seed=options.seed))


def explain(options: Namespace) -> None:
    from ..teach import lesson, slides, worked_solution

    _check_outputs(options.output, (".txt", ".md", ".tex", ".html"), [options.data])
    X, y = training_data(options)
    model, rows = _model(options), not options.no_rows
    pages = [path for path in options.output if Path(path).suffix.lower() == ".html"]
    if len(pages) < len(options.output) or not (pages or options.steps):
        solution = worked_solution(X, y, model, node=options.node, levels=options.levels, rows=rows)
        for path in options.output:
            if path not in pages:
                solution.save(path)
                print(f"wrote {printable(path)}", file=sys.stderr)
        if not options.output:
            print(solution)
    for path in pages:
        _write_file(path, lesson(X, y, model, levels=options.levels, rows=rows))
        if rows:
            print(f"note: {printable(path)} holds training rows; --no-rows leaves them out", file=sys.stderr)
    if options.steps:
        written = slides(X, y, options.steps, model, levels=options.levels, format=options.steps_format)
        print(f"wrote {counted(len(written), 'slide')} in {printable(options.steps)}", file=sys.stderr)


def exercise(options: Namespace) -> None:
    from ..teach import make_exercise

    made = make_exercise(options.seed)
    paths = made.save(options.output, options.format)
    print(f"wrote {joined([printable(path) for path in paths])} (seed {made.seed})", file=sys.stderr)


def _model(options: Namespace) -> TreeClassifier:
    names = ("criterion", "max_depth", "min_samples_split", "min_gain", "class_weight", "confidence", "ccp_alpha")
    params = {name: value for name in names if (value := getattr(options, name)) is not None}
    params |= {"identifiers": options.identifiers, "categorical": options.categorical or None}
    if options.pruning or options.confidence is not None:
        params["pruning"] = None if options.pruning == "none" else options.pruning or "pessimistic"
    if options.algorithm == "id3":
        return ID3Classifier(**params)
    return C45Classifier(group_values=not options.no_groups, **params)


def _what_was_read(name: str, X: Frame, tree: Tree) -> str:
    def some(texts: list[str]) -> str:
        return ", ".join(texts[:30]) + (f" and {len(texts) - 30:,} more" if len(texts) > 30 else "")

    def kind(feature: Feature) -> str:
        return "Left out" if feature.identifier else "Numeric" if feature.categories is None else "Categorical"

    classes = [printable(label) for label in tree.classes.tolist()]
    lines = [f"Read {counted(len(X), 'row')} from {'standard input' if name == '-' else printable(name)}"]
    if is_bundled(name):
        lines[0] += f" ({datasets.CREDITS[name]})"
    lines.append(f"Target: {printable(tree.target)} ({counted(len(classes), 'class', 'classes')}: {some(classes)})")
    for title in ("Numeric", "Categorical", "Left out"):
        if names := [printable(feature.name) for feature in tree.features if kind(feature) == title]:
            lines.append(f"{title}: {some(names)}")
    return "\n".join(lines)


def _check_outputs(paths: Iterable[str], suffixes: tuple[str, ...], inputs: list[str]) -> None:
    """Before any work, so that a slip costs no time and no file."""
    for path in map(Path, paths):
        for name in inputs:
            file = datasets.path(name) if is_bundled(name) else Path(name)
            given = os.fstat(0) if name == "-" else file.stat() if file.exists() else None
            if given and path.exists() and os.path.samestat(path.stat(), given):
                raise ValueError(f"-o {path} would overwrite this command's own input")
        if path.suffix.lower() not in suffixes:
            raise ValueError(f"-o {path}: the name must end in {joined(suffixes, 'or')}")
        if not path.parent.is_dir():
            raise ValueError(f"-o {path}: there is no folder {path.parent}")


def _write(
    model: TreeClassifier, options: Namespace, X: Frame | None = None, y: Labels | None = None, highlight: Any = None
) -> None:
    texts = {".txt": model.to_rules, ".sql": model.to_sql, ".py": model.to_python}
    drawing = {name: getattr(options, name) for name in ("direction", "font", "style", "show_pruned")}
    # Pictures go last: if Graphviz is absent, the model is still saved.
    for path in sorted(options.output, key=lambda path: Path(path).suffix.lower() in _PICTURES):
        suffix = Path(path).suffix.lower()
        if suffix in texts:
            _write_file(path, texts[suffix]().rstrip("\n") + "\n")
            continue
        if suffix == ".json":
            model.save(path)
        else:
            model.render(path, X, y, max_depth=options.draw_depth, highlight=highlight, **drawing)
        print(f"wrote {printable(path)}", file=sys.stderr)


def _write_file(path: str, text: str) -> None:
    from ..export.files import write_file

    write_file(path, text)
    print(f"wrote {printable(path)}", file=sys.stderr)
