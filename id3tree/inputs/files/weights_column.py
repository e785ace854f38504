"""A file's column of weights. It is read as any column of numbers is, but every row must have one."""

from collections.abc import Collection, Mapping

import numpy as np

from ..features import Feature
from ..frame import Frame
from ..messages import refusal
from ..target import Labels
from .column_types import Conventions, typed_frame
from .sheet import Sheet


def frame_and_weights(
    sheet: Sheet,
    names: list[str],
    conventions: Conventions,
    text: Collection[str],
    features: Mapping[str, Feature],
    weights: str | None,
) -> tuple[Frame, Labels | None]:
    """What `typed_frame` gives, and the column called `weights`, which knows its name.

    They are read together, since one column may show which decimal mark the others use.
    """
    if weights is None:
        return typed_frame(sheet, names, conventions, text, features), None
    frame = typed_frame(sheet, list(dict.fromkeys([*names, weights])), conventions, set(text) - {weights}, features)
    if not isinstance(frame.data[weights], np.ndarray):
        raise refusal("input.text_weights", origin=sheet.origin, column=weights, cell=str(frame[weights][0]))
    column: Labels = np.asarray(frame.data[weights], float).view(Labels)
    column.name = weights
    for key, is_bad in ("input.missing_weight", np.isnan(column)), ("input.negative_weight", column < 0):
        if n_bad := np.count_nonzero(is_bad):
            raise refusal(key, place=sheet.place(int(is_bad.argmax())), column=weights, n=n_bad, total=len(column))
    if not column.any():
        raise refusal("input.zero_weights", origin=sheet.origin, column=weights)
    return frame if weights in names else frame.without(weights), column
