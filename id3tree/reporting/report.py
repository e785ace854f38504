"""Fit a tree, score it on unseen rows, and put the parts of the page together."""

from pathlib import Path
from typing import Any

from .._support.checks import check_choice
from .._support.language import say, speaking
from .._support.notices import notice
from .._support.text import printable
from ..estimator import TreeLearner
from ..evaluation.cross_validate import check_arguments, evaluate, evaluate_fitted
from ..export.dialects import DIALECTS
from ..folds import N_FOLDS
from ..growth.scheduler import no_garbage_collection
from ..inputs.weights import labelled_rows
from ..page.assets import Page, in_one_file, words
from ..page.markup import Content, Markup, markup, tag
from ..page.tree_page import EXPLORER, explorer, notes
from ..page.whole_tree import WholeTree
from ..scoring.leaves import leaf_figures
from ..scoring.result import Evaluation
from .cautions import cautions
from .cutoff import Cutoffs
from .importances import what_matters
from .predicted import predicted_against_actual
from .reference import columns_as_read, rules_and_sql
from .summary import summary

_FILES = [*EXPLORER, Path(__file__).with_name("report.css"), Path(__file__).with_name("report.js")]


def report(
    model: TreeLearner,
    X: Any = None,
    y: Any = None,
    folds: Any = N_FOLDS,
    *,
    sample_weight: Any = None,
    test: Any = None,
    group_by: Any = None,
    order_by: Any = None,
    seed: int = 0,
    positive: Any = None,
    validation: Any = None,
    title: str | None = None,
    dialect: str | None = None,
    lang: str | None = None,
) -> Page:
    """One HTML page that works offline: the whole tree, and how well it does on unseen rows.

    `X` and `y` are the training rows. The arguments up to `validation` are those of `evaluate`. Given `test` rows, a
    fitted model is scored just as it is, and `X` and `y` only give its charts.
    `dialect` is that of the SQL, and `lang` is "en" or "zh". The page shows in Jupyter, and has `save`.
    """
    check_arguments("report", model, test, order_by, refits=False)
    check_choice("dialect", dialect, tuple(DIALECTS))
    is_fitted = "tree_" in vars(model)
    stands_as_it_is = is_fitted and (test is not None or model.tree_.is_imported)
    if (X is None) != (y is None) or (X is None and not stands_as_it_is):
        raise ValueError("a report needs the training rows, X and y; or a fitted model, and test=(X, y)")

    fitted = model
    if not stands_as_it_is:
        fitted = model.unfitted_copy().fit(X, y, sample_weight, validation=validation, group_by=group_by)
        if is_fitted and fitted.to_text() != model.to_text():
            raise ValueError(
                "this model was fitted on other rows, or in another way, so cross-validation would score another tree. "
                "Pass the table, sample_weight=, group_by= and validation= that fit was given, or new rows as test="
            )
    result = None
    if test is not None:
        result = evaluate_fitted(fitted, test, positive, importances=True, seed=seed)
    elif stands_as_it_is:
        notice("a tree from scikit-learn is not fitted again, so the report has no scores: give it unseen rows as test")
    else:
        options = {"sample_weight": sample_weight, "group_by": group_by, "order_by": order_by, "validation": validation}
        result = evaluate(model, X, y, folds, seed=seed, positive=positive, importances=True, **options)

    if result is not None and len(fitted.tree_.classes) == 2:
        positive = result.positive  # an imported tree may not know which class is the rarer

    with speaking(lang), no_garbage_collection():
        whole = WholeTree(fitted.tree_, positive)
        if X is not None:
            whole.add_charts(X, y, sample_weight)
        warnings = []
        if test is not None:
            whole.tested = leaf_figures(whole.tree, *labelled_rows(test, "test"), whole.label)
            warnings = cautions(fitted, whole, X, y, group_by, test)
        return _page(whole, result, summary(whole, result, warnings, order_by), title, dialect)


def _page(whole: WholeTree, result: Evaluation | None, opening: Markup, title: str | None, dialect: str | None) -> Page:
    tree = whole.tree
    data = whole.data() | {"words": words("explorer", "leaf_table")}
    if result is not None and not (tree.root.split and result.can_show_pattern):
        result = None  # the summary has said all that there is to say of the unseen rows
    may_be_luck = result is not None and not result.shows_pattern
    warning = tag("p", say("report_part.may_be_luck"), class_="verdict wrong") if may_be_luck else None
    cutoffs = None
    if result is not None and len(tree.classes) == 2 and whole.positive is not None:
        cutoffs = Cutoffs(tree, result, whole.positive)
        data["cutoffs"] = cutoffs.data()
    key = notes(whole, say("cutoff.marks")) if cutoffs else notes(whole)
    parts = {
        "tree": _part("tree", "training", warning, tag("div", explorer(), class_="explorer"), key),
        "leaves": _part("leaves", "both" if whole.tested else "training", warning, _leaves(whole)),
    }
    if result is not None:
        parts["matters"] = _part("matters", "unseen", what_matters(result))
        if tree.is_regression:
            parts["predicted"] = _part("predicted", "unseen", predicted_against_actual(tree, result))
        elif cutoffs:
            parts["cutoff"] = _part("cutoff", "unseen", warning, cutoffs.part())
    parts["columns"] = _part("columns", "training", columns_as_read(tree))
    places, data["to_copy"] = rules_and_sql(tree, dialect)
    parts["rules"] = _part("rules", "training", places)

    title = printable(title or say("report_part.title", target=printable(tree.target_name)))
    links = [tag("button", say(f"report_part.{name}"), class_="link", data_to=f"part-{name}") for name in parts]
    contents = tag("nav", links, id="contents", aria_label=say("report_part.contents"))
    body = markup([tag("header", tag("h1", title)), tag("main", opening, contents, parts.values())])
    return Page(in_one_file(title, body, data, _FILES, may_compress=True))


def _part(name: str, rows: str, *contents: Content) -> Markup:
    """Its heading says which rows its figures are from."""
    badge = tag("small", say(f"report_rows.{rows}"), class_=f"rows {rows}")
    heading = tag("h2", say(f"report_part.{name}"), " ", badge, tabindex=-1)
    return tag("article", heading, contents, id=f"part-{name}")


def _leaves(whole: WholeTree) -> Markup:
    """`report.js` fills in the table."""
    tree = whole.tree
    sentences = [say("leaf_table.about")] if tree.root.split else []
    if tree.knows_impurity:
        sentences.append(say("leaf_table.of_means" if tree.is_regression else "leaf_table.of_rates"))
        if tree.root.split:
            sentences.append(say("leaf_table.first"))
    if whole.has_probabilities:
        sentences.append(say("leaf_table.probability"))
    if whole.tested:
        sentences.append(say("leaf_table.moved"))
    if tree.sampling.weights_are:
        sentences.append(say("whole_tree.weighted"))
    if tree.sampling.group_name is not None:
        sentences.append(say("leaf_table.groups", name=printable(tree.sampling.group_name)))
    holder = tag("div", id="leaves", class_="scroll", tabindex=0, role="group", aria_label=say("report_part.leaves"))
    how_to = tag("span", " ", say("leaf_table.how_to"), id="how-to-sort") if tree.root.split else None
    return markup([tag("p", " ".join(sentences), how_to), holder, tag("p", id="more-leaves")])
