"""Each column's score as the only split of a tree."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from .._support.arrays import Array
from ..growth.rows import root_rows
from ..growth.settings import Settings
from ..information import ENTROPY, IMPURITIES, TIE
from ..inputs.features import Feature
from ..inputs.table import Table
from ..search.gain import score_features
from .discretization import in_intervals, supervised_cuts


class RootScores(NamedTuple):
    """Each array has an element for each column."""

    gain: Array
    split_information: Array
    ratio: Array
    score: Array  # the gain or the ratio, as the criterion says
    cuts: dict[int, list[int]]  # for a column that was cut: the codes after which


def root_scores(table: Table, criterion: str, numeric: str) -> RootScores:
    """What the search finds at the root of a tree, once the numbers have been made categories if need be."""
    cuts: dict[int, list[int]] = {}
    if numeric != "threshold":  # a number's category is its interval where the column was cut, or else its own value
        codes = table.codes.copy()
        values = list(table.values)
        if numeric == "mdl":
            numbers = table.numeric.nonzero()[0]
            found = supervised_cuts(codes[numbers], table.y, weights=table.weights)
            codes[numbers] = in_intervals(codes[numbers], found)
            cuts = dict(zip(numbers.tolist(), found))
        for at, after in cuts.items():
            values[at] = range(len(after) + 1)
        features = [Feature(f.name, f.categories or (), f.identifier, f.has_missing) for f in table.features]
        table = replace(table, features=features, codes=codes, values=values)
    settings = Settings(criterion="gain_ratio" if is_in_bits(criterion) else criterion)
    scores = score_features(root_rows(table, settings)[0].batch)
    if numeric == "threshold":
        has_cut = (scores.gain[:, 0] >= 0) & table.numeric
        cuts = {at: [scores.upper.item(at) - 1] for at in has_cut.nonzero()[0].tolist()}
    gain = np.maximum(scores.gain[:, 0], 0)
    split = np.zeros(len(gain)) if scores.split_information is None else scores.split_information[:, 0]
    ratio = gain / np.maximum(split, TIE)
    return RootScores(gain, split, ratio, ratio if criterion == "gain_ratio" else gain, cuts)


def is_in_bits(criterion: str) -> bool:
    return IMPURITIES.get(criterion) is ENTROPY
