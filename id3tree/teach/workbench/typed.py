"""Values that the user types into the page, read as `id3tree predict` reads a cell."""

from array import array
from typing import Any

from ...export.explanation import explain_rows
from ...inputs.features import Feature
from ...inputs.files.cells import Conventions, frame_for
from ...inputs.files.sheet import Sheet
from ...predict.predictor import predictor_of
from ...tree import Tree
from ..page import Json


class _Field(Sheet):
    def place(self, row: int) -> str:
        return self.origin


def typed_value(feature: Feature, text: str, conventions: Conventions) -> Any:
    """A number or a time; None for a gap."""
    name = str(feature.name)
    field = _Field("the field", [name], True, ",", [text.replace("\0", "")], array("q", [1]))
    return frame_for(field, {name: feature}, conventions)[0][feature.name]


def tried_row(tree: Tree, typed: dict[str, str], conventions: Conventions) -> Json:
    """The path of a row. `typed` has the text of each field by its column, and for a category that is its code."""
    predictor = predictor_of(tree)
    row: dict[Any, Any] = {feature.name: None for feature in tree.features}
    for column in predictor.router.used:
        feature, text = tree.features[column], typed.get(str(column), "")
        try:
            if text and feature.categories is not None:
                row[feature.name] = feature.categories[int(text)]
            elif text:
                row[feature.name] = typed_value(feature, text, conventions)
                predictor.readers[column](row[feature.name])  # refuses a time of another kind
        except ValueError as error:
            return {"error": str(error), "column": column, "path": []}
    explanation = next(explain_rows(predictor, [row]))
    path = [tree.nodes[at].origin for at in (*(step.node for step in explanation.steps), explanation.leaf)]
    return {"conclusion": explanation.conclusion, "steps": [step.text for step in explanation.steps], "path": path}
