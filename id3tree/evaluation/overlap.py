"""Whether the user's test rows come from the same groups as the training rows, which flatters a tree."""

from typing import Any

import numpy as np

from .._support.language import say
from ..inputs.groups import group_names
from ..tree import Tree


def shared_groups(tree: Tree, X: Any, group_by: Any, test_X: Any) -> list[str]:
    """A warning, or none. It can only be seen if the test rows have the column of the groups."""
    name = tree.sampling.group_name
    if name is None:
        return []
    trained_on = group_names(name, X, group_by)
    tested = group_names(name, test_X)
    n_shared = np.count_nonzero(np.isin(tested, trained_on))
    return [say("test_rows.shared_groups", n=n_shared, total=len(tested), name=name)] if n_shared else []
