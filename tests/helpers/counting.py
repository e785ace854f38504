"""Force each way of counting on a small table, and compare the trees that come of it."""

import sys

import numpy as np
import pytest


def small_blocks(patch, size):
    """Make a small table take the paths of a large one."""
    for name, module in list(sys.modules.items()):
        if name.startswith("id3tree") and hasattr(module, "BLOCK"):
            patch.setattr(module, "BLOCK", size)
    patch.setattr("id3tree.search.counting.blocks._FEW_VALUES", 6)


def ways_of_counting(block):
    """Pause with each way in force: as it comes, in small blocks, and by sorting into dense and sparse tables."""
    yield
    with pytest.MonkeyPatch.context() as patch:
        small_blocks(patch, block)
        yield
    for sparse in (False, True):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("id3tree.search.counting.count._FREE_BINS", -np.inf)
            patch.setattr("id3tree.search.counting.sorting._WORTH_SKIPPING", 0)
            patch.setattr("id3tree.search.counting.sorting._many_classes", lambda *sizes, sparse=sparse: sparse)
            yield


def shape_of(model):
    splits = [node.split for node in model.tree_.nodes]
    return [split and (split.feature, split.threshold, getattr(split, "groups", 0), split.default) for split in splits]
