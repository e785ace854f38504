"""What a fitted tree can do: predict, describe itself, and be written out. Outputs are imported when first used."""

import sys
from functools import cached_property
from os import PathLike, fspath
from typing import TYPE_CHECKING, Any

import numpy as np

from ._support.arrays import Array
from ._support.scikit_learn import NotFittedError, ScikitLearnProtocol
from .inputs.frame import Name
from .inputs.target import known_targets
from .inputs.weights import sample_weights
from .predict import Predictor, as_table, predictor_of
from .scoring.formulas import mean_squared_error, r_squared
from .tree import COVERAGES, Tree

if TYPE_CHECKING:
    import graphviz

    from .export.explanation import Explanation
    from .export.records import Records
    from .page.assets import Page
    from .scoring.result import Evaluation


class Model(ScikitLearnProtocol):
    classes_: Array  # only for a classifier
    n_features_in_: int
    feature_names_in_: Array  # only if the training columns had names, all of them text

    @cached_property
    def tree_(self) -> Tree:
        """Fitting puts the tree in the place of this method, so it is reached only before fitting."""
        error: type[Exception] = getattr(sys.modules.get("sklearn.exceptions"), "NotFittedError", NotFittedError)
        raise error(f"This {type(self).__name__} is not fitted yet: call fit first")

    @property
    def _predictor(self) -> Predictor:
        return predictor_of(self.tree_)

    def predict(self, X: Any) -> Array:
        """The class, or the number, of each row."""
        return self._predictor.predictions.take(self.apply(X))

    def predict_interval(self, X: Any, coverage: float = 0.8) -> Array:
        """(rows, 2): the range that each row's number should lie in, with a chance of 0.5, 0.8 or 0.9.

        Only the compact regressor has these.
        """
        tree = self.tree_
        if coverage not in COVERAGES:
            raise ValueError(f"coverage must be 0.5, 0.8 or 0.9, not {coverage!r}")
        if not tree.is_regression:
            raise ValueError("this model predicts classes, so it has no intervals; predict_proba says how sure it is")
        if not tree.shrinkage:
            raise ValueError(
                "CART has no intervals, since its leaves fit their own rows too closely: use the compact regressor"
            )
        if tree.ranges is None:
            raise ValueError("this model has no intervals, since an earlier version saved it: fit it again")
        intervals: Array = tree.ranges[self.apply(X), COVERAGES.index(coverage)]
        return intervals

    def apply(self, X: Any) -> Array:
        """The leaf of each row, as a position in `tree_.nodes`."""
        return self._predictor.leaves(X, type(self).__name__)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The accuracy, or for numbers R², on the rows that have a target."""
        tree = self.tree_
        predicted = self._predictor.answers[self.apply(X)]
        actual, is_known = known_targets(y, len(predicted), tree.classes, "scored")
        given = sample_weights(sample_weight, len(predicted))
        weights = is_known * (1.0 if given is None else given)
        if not weights.any():
            raise ValueError("there is no row with both a label and a weight to score")
        if not tree.is_regression:
            return float(np.average(predicted == actual, weights=weights))
        r2 = r_squared(actual, predicted, weights)
        if np.isnan(r2):  # the target is constant; scikit-learn then gives 1 for predicting it, and 0 otherwise
            return float(not mean_squared_error(actual, predicted, weights))
        return r2

    @property
    def feature_importances_(self) -> Array:
        """Each feature's share of the tree's total gain."""
        return self.tree_.importances()

    def get_depth(self) -> int:
        return self.tree_.depth

    def get_n_leaves(self) -> int:
        return self.tree_.n_leaves

    def split_order(self) -> list[Name]:
        """The features in order of first use, breadth-first."""
        return self.tree_.split_order()

    def explain(self, row: Any) -> "Explanation":
        """The path of one prediction, in the data's own words. `row` is a mapping, a sequence or a one-row table.

        The result's `changes` are the fewest that would give the row another prediction.
        """
        from .export.explanation import explain_rows

        return next(explain_rows(self._predictor, as_table(row)))

    def evaluate(self, X: Any, y: Any, *, sample_weight: Any = None, positive: Any = None) -> "Evaluation":
        """The scores of this fitted tree on these rows, and its table of leaves with then and now side by side."""
        from .scoring.fitted import on_rows

        result = on_rows("The fitted tree", self, self.tree_, self.apply(X), y, sample_weight, positive)
        result.leaf_table = self.leaf_table(X, y, sample_weight=sample_weight, positive=positive)
        return result

    def leaf_table(self, X: Any = None, y: Any = None, *, sample_weight: Any = None, positive: Any = None) -> "Records":
        """Each leaf's rule, rows and rate or mean, the highest first. Given new rows, it also says what has moved.

        `sample_weight` is for the new rows. The training rows' figures follow the weights that `fit` was given.
        """
        from .scoring.leaves import leaf_table

        return leaf_table(self.tree_, X, y, sample_weight, positive)

    def to_text(self, max_depth: int | None = None) -> str:
        """The tree as indented text."""
        from .export.text import to_text

        return to_text(self.tree_, max_depth)

    def to_rules(self) -> str:
        """One IF-THEN rule for each leaf, with its coverage and accuracy."""
        from .export.rules import to_rules

        return to_rules(self.tree_)

    def to_sql(self, output: str = "class", *, positive: Any = None, dialect: str | None = None) -> str:
        """One expression: `SELECT <expression> FROM table`.

        `output` is "class", "leaf", or the "probability" of the class `positive` (by default the rarer of two).
        For a regression tree, "class" gives the predicted number.
        `dialect` is "sqlite", "duckdb", "postgresql" or "mysql". With none, it runs in both SQLite and DuckDB.
        """
        from .export.sql import to_sql

        return to_sql(self.tree_, output, positive, dialect)

    def to_python(self) -> str:
        """Source that needs no package, and defines `predict`, `predict_proba` and `leaf` for a row as a mapping."""
        from .export.python import to_python

        return to_python(self.tree_)

    def to_graphviz(self, X: Any = None, y: Any = None, **options: Any) -> "graphviz.Digraph":
        """The diagram. Given the data, each split shows how its classes are distributed.

        Options: `sample_weight` (for the rows of X), `max_depth`, `direction` ("TB" or "LR"), `font`, `style`
        ("colour", "plain" or "report"), `positive` (the class that a report is about), `colours` (a dict of class to
        colour), `title`, `highlight` (a row whose path to mark), `show_pruned` and `lang`.
        """
        from .export.diagram.picture import to_graphviz

        return to_graphviz(self.tree_, X, y, **options)

    def to_html(self, X: Any = None, y: Any = None, **options: Any) -> "Page":
        """The whole tree on one page, to pan, zoom and fold. Given the data, each split has a chart.

        It shows in Jupyter, and has `save`. Options: `sample_weight`, `positive`, `colours`, `title` and `lang`.
        """
        from .page.tree_page import tree_page

        return tree_page(self.tree_, X, y, **options)

    def render(self, path: str | PathLike[str], X: Any = None, y: Any = None, **options: Any) -> "Page | None":
        """Write the diagram as .svg, .png, .pdf or .dot, with the options of `to_graphviz`.

        Or write .html, with the options of `to_html`. The page is then returned too, so that Jupyter shows it.
        """
        from .export.diagram.rendering import render

        if fspath(path).lower().endswith(".html"):
            page = self.to_html(X, y, **options)
            page.save(path)
            return page
        render(self.to_graphviz(X, y, **options).source, path)
        return None

    def save(self, path: str | PathLike[str]) -> None:
        """Write the model as JSON, for `id3tree.load`."""
        from .export.files import write_file
        from .export.modelfile.writing import to_json

        # A user's subclass is saved as the classifier that it extends, since loading imports nothing.
        kind: Any = next(base for base in type(self).__mro__ if base.__module__.startswith("id3tree."))
        params = {name: getattr(self, name) for name in kind._defaults()}
        # Half a surrogate pair has no UTF-8 form, but its backslash escape is valid JSON.
        write_file(path, to_json(self.tree_, kind.__name__, params).encode(errors="backslashreplace"))

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        if "tree_" not in vars(self):
            return {}
        from .export.diagram.rendering import notebook_picture

        return notebook_picture(self.to_graphviz().source) or {"text/plain": self.to_text()}
