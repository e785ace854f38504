"""How a split shares out the training rows that have no value for its feature."""

import numpy as np

from .._support.language import say
from .._support.wording import joined, printable
from ..growth.partition import MOST_SHARES, shares
from ..information import TIE
from ..inputs.columns import MISSING
from ..search.trials import Trial
from .arithmetic import branch_counts, branch_names, unknown_weight
from .blocks import Block, paragraph
from .figures import fraction, part_of_row
from .trace import Trace


def sharing(trace: Trace, at: int, made: Trial) -> list[Block]:
    if not unknown_weight(trace.grown.nodes[at], made):
        return []
    sizes = branch_counts(made).sum(axis=1)
    share, names = shares(sizes, np.array([0, len(sizes)])), branch_names(made)
    whole = np.allclose(sizes, sizes.round(), 1e-12, 0)  # then 5/15 shows where it comes from, and 1/3 would not
    parts = [
        say(
            "sharing.part",
            share=fraction(sizes[branch], sizes[share > 0].sum()) if whole else part_of_row(share[branch]),
            branch=names[branch],
        )
        for branch in share.nonzero()[0].tolist()
    ]
    sentences = [say("sharing.rule", name=printable(made.feature.name), parts=joined(parts))]
    if len(sizes) > MOST_SHARES:
        sentences.append(say("sharing.heaviest_only", n=MOST_SHARES))
    rows, held = trace.rows_at(at)
    if (held[trace.table.codes[made.column, rows] == MISSING] < trace.settings.smallest_to_share - TIE).any():
        sentences.append(say("sharing.too_small", least=f"{trace.settings.smallest_to_share:g}"))
    return [paragraph(*sentences)]
