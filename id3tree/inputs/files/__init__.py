"""From a file to typed columns. Each format gives a sheet of cells as text; then we work out what the cells hold."""

from .column_types import Conventions, typed_frame
from .opening import File, read_sheet
from .reading import columns_named, labelled_frame, read_csv
from .target_column import labels_of, without_unlabelled
from .weights_column import frame_and_weights

__all__ = [
    "Conventions",
    "File",
    "columns_named",
    "frame_and_weights",
    "labelled_frame",
    "labels_of",
    "read_csv",
    "read_sheet",
    "typed_frame",
    "without_unlabelled",
]
