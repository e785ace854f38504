"""The sentences under a picture."""

import numpy as np

from ..._support.language import say
from ..._support.wording import counted
from .boxes import Boxes, class_rows


def all_notes(boxes: Boxes) -> list[str]:
    """A sentence for each thing in this picture that would puzzle a reader."""
    view, notes = boxes.view, boxes.scoring_notes() + boxes.notes()
    nodes = list(map(view.node, view.shown))
    if any(abs(rows - round(rows)) > 1e-6 for node in nodes if node.class_rows is not None for rows in node.class_rows):
        notes.append(say("diagram_note.parts_of_rows"))
    given = [(node, boxes.spread[node].class_rows) for node in nodes if node in boxes.spread]
    if any(node.class_rows is not None and not np.allclose(rows, class_rows(node)) for node, rows in given):
        given_rows, trained = counted(given[0][1].sum(), "row"), counted(view.final.root.rows, "row")
        notes.append(say("diagram_note.other_rows", given=given_rows, trained=trained))
    if any(map(boxes.has_leaf_number, nodes)):
        notes.append(say("diagram_note.leaf_numbers"))
    if any(map(view.is_gone, view.shown)):
        notes.append(say("diagram_note.pruned"))
    if folded := view.tree.n_leaves - sum(view.tree.nodes[at].split is None for at in view.shown):
        leaves, depth = f"{view.tree.n_leaves:,}", f"{view.tree.depth:,}"
        key = "diagram_note.folded" if view.tree is view.final else "diagram_note.folded_unpruned"
        notes.append(say(key, folded=f"{folded:,}", leaves=leaves, depth=depth))
    return notes
