"""The fields of "Try a row"."""

from ..._support.wording import printable
from ...export.phrases import cut_text
from ...inputs.numerals import UNITS
from ...inputs.timetext import LAYOUTS, order_in
from ...tree import ThresholdSplit, Tree
from . import Json


def fields(tree: Tree) -> list[Json]:
    """One for each feature that the tree tests. A category is chosen by its code, and anything else is typed."""
    splits = {node.split.column: node.split for node in reversed(tree.nodes) if node.split}
    found = []
    for column, split in sorted(splits.items()):
        feature = tree.features[column]
        field: Json = {"column": column, "name": printable(feature.name)}
        if isinstance(split, ThresholdSplit):
            field |= {"time": feature.time, "example": cut_text(split, feature)}
            field["units"] = [unit for unit in UNITS if feature.notation.takes(unit)]
            if feature.time:  # the ways to write a date, and the training table's order for each separator
                order = {mark: order_in(feature.time_format, f"1{mark}") for mark in "-/."}
                field |= {"layouts": LAYOUTS, "order": order}
        else:
            field["values"] = [printable(value) for value in split.categories if value is not None]
            field["gap"] = feature.code_of.get(None)
        found.append(field)
    return found
