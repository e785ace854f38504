"""Grow a tree with some of its splits chosen by the user. The builder grows all that is below them.

A node is named by its path: the branch taken at each node from the root. The user reads that path off a tree, which may
have been pruned. So the rest of that tree is grown again just as it was, and only what is below the choice can change.
"""

from collections.abc import Mapping, Set
from dataclasses import dataclass, field, replace
from math import inf, isclose
from numbers import Integral
from typing import Any

import numpy as np

from ._support.language import say
from ._support.notices import keyed, listing, notice
from .builder import id3, step
from .growth.partition import partition
from .growth.rows import Rows
from .growth.scheduler import each
from .growth.settings import Branching, Settings
from .inputs.matching import reader
from .search.trials import SkipReason, Trial, branch_summaries, trials, with_split
from .tree import CategorySplit, Node, Split, Stop, ThresholdSplit, Tree

Path = tuple[int, ...]


def checked_choices(splits: Any) -> dict[Path, Any]:
    if splits is None:
        return {}
    if not isinstance(splits, Mapping):
        raise ValueError(f"splits must be a dict such as {{(): 'Wind'}}, not {splits!r}")
    for path in splits:
        if not (isinstance(path, tuple) and all(isinstance(branch, Integral) and int(branch) >= 0 for branch in path)):
            raise ValueError(f"a key of splits is a tuple of branch numbers, such as () or (0, 1), not {path!r}")
    return {tuple(map(int, path)): choice for path, choice in splits.items()}


@dataclass(frozen=True)
class Choices:
    splits: dict[Path, Any] = field(default_factory=dict)
    is_strict: bool = True  # a fold has other rows than the user saw, so it makes only the choices that it can

    def divided(self) -> tuple["Choices", "Choices"]:
        """All but the deepest choices, and the deepest."""
        depth = max(map(len, self.splits))
        earlier = {path: choice for path, choice in self.splits.items() if len(path) < depth}
        last = {path: choice for path, choice in self.splits.items() if len(path) == depth}
        return replace(self, splits=earlier), replace(self, splits=last)

    def under(self, path: Path) -> "Choices":
        """Those at a node, or below it."""
        return replace(self, splits={at: choice for at, choice in self.splits.items() if at[: len(path)] == path})


async def as_chosen(
    rows: Rows, settings: Settings, choices: Choices, path: Path = (), seen: Node | None = None
) -> Node:
    """As `id3`, but for the choices, which are all at this node or below it. `seen` is this node as the user saw it."""
    if not (choices.splits or seen):
        return await id3(rows, settings)
    node, split, _ = await step(rows, settings)  # even if it is overruled, so that the two can be compared
    if path in choices.splits and node.candidates != ():
        split = _overrule(node, split, rows, choices, path)
    elif seen and seen.split:
        node.stop = None
        split = _as_seen(seen.split, node, rows)
    elif seen and (not choices.splits or seen.stop is Stop.CHOSEN):  # a path may lead on into what pruning cut
        node.stop = seen.stop
        split = None
    if choices.is_strict:
        _check_paths(node, split, choices, path)
    if split is None:
        return node

    split.settled = True
    subsets = await partition(rows, split)
    as_seen = seen.branches if seen and seen.split and path not in choices.splits else [None] * len(subsets)
    subtrees = [
        as_chosen(subset, settings, choices.under((*path, branch)), (*path, branch), as_seen[branch])
        for branch, subset in enumerate(subsets)
    ]
    return node.divide(split, await each(subtrees))


def make_room(grown: Tree, max_leaves: int, is_strict: bool) -> None:
    """If a limit on leaves has no room for the chosen splits, then the others may be cut after all."""

    def n_needed() -> int:
        return 1 + sum([len(grown.nodes[at].branches) - 1 for at in grown.protected()])

    if n_needed() <= max_leaves:
        return
    splits = [node.split for node in grown.nodes if node.split]
    for split in splits:
        split.settled = False
    if n_needed() > max_leaves:
        if is_strict:
            raise no_room(n_needed(), max_leaves)
        for split in splits:
            split.chosen = False
    elif is_strict:
        notice(f"max_leaf_nodes={max_leaves} has no room for a split that was chosen, so other splits make way for it")


def no_room(n_leaves: int, max_leaves: int) -> ValueError:
    text = f"the chosen splits need more leaves than max_leaf_nodes={max_leaves} allows"
    return ValueError(keyed("no_room", text, n=n_leaves, most=max_leaves))


def _overrule(node: Node, best: Split | None, rows: Rows, choices: Choices, path: Path) -> Split | None:
    """The split that was chosen for a node, or None for a leaf."""
    if choices.splits[path] is None:
        node.stop = Stop.CHOSEN
        return None
    try:
        split = _chosen_split(rows, choices.splits[path], path)
    except ValueError:
        if choices.is_strict:
            raise
        return best
    node.stop = None
    return split


def _as_seen(seen: Split, node: Node, rows: Rows) -> Split:
    """Subtree raising may have put a split where the search does not offer it. It then stands as a choice."""
    split = replace(seen)
    is_offered = any(other.column == split.column and isclose(other.gain, split.gain) for other in node.candidates)
    if not (is_offered or split.chosen):
        (trial,) = trials(rows, [split.column])
        with_split(rows, trial, split)
        split.chosen = True
    return split


def _check_paths(node: Node, split: Split | None, choices: Choices, path: Path) -> None:
    for other, choice in choices.splits.items():
        if node.stop and (other != path or choice is not None):
            leaf = "it" if other == path else _named(path)
            raise _cannot(other, choice, f"leaf_{node.stop}", f"{leaf} is a leaf: {node.reason}")
        if split and other != path and other[len(path)] >= split.n_branches:
            last = split.n_branches - 1
            raise _cannot(other, choice, "no_branch", f"{_named(path)} has only the branches 0 to {last}")


def _chosen_split(rows: Rows, choice: Any, path: Path) -> Split:
    name, *how = choice if isinstance(choice, tuple | list) and len(choice) == 2 else (choice,)
    features = rows.batch.table.features
    texts = [str(feature.name) for feature in features]
    columns = _columns_named(name, texts)
    if len(columns) != 1:
        raise _cannot(path, choice, "no_feature", f"there is no such feature; the features are {listing(texts, 30)}")
    if features[columns[0]].identifier:
        raise _cannot(path, choice, "identifier")
    tried = trials(rows, columns)
    if not tried:
        raise _cannot(path, choice, SkipReason.ONE_VALUE)
    (trial,) = tried
    if trial.split is None:
        raise _cannot(path, choice, trial.skip_reason or SkipReason.ONE_VALUE)
    split = trial.split
    if how:
        try:
            made = _in_groups(rows, trial, how[0]) if isinstance(how[0], Set) else _at_threshold(rows, trial, how[0])
        except ValueError as error:  # the threshold cannot be read
            raise _cannot(path, choice, "not_a_threshold", str(error)) from None
        if isinstance(made, str):
            raise _cannot(path, choice, made)
        split = made
        with_split(rows, trial, split)
    elif trial.candidate:  # the search picked the threshold or subsets, so its penalty stands
        split.gain = trial.candidate.gain
        split.penalty = trial.penalty
        split.choice_bits = trial.choice_bits
    split.chosen = True
    return split


def _columns_named(name: object, names: list[str]) -> list[int]:
    """By the exact name, or else in any case, or else by position."""
    exact = [at for at, other in enumerate(names) if other == str(name)]
    in_any_case = [at for at, other in enumerate(names) if other.casefold() == str(name).casefold()]
    by_position = [name] if type(name) is int and 0 <= name < len(names) else []
    return exact or in_any_case or by_position


def _at_threshold(rows: Rows, trial: Trial, given: Any) -> Split | str:
    """The split, or the reason that there is none. For ordered categories, `given` is the last one on the left.

    Infinity asks for the split on missing itself.
    """
    if trial.thresholds is None:
        return "no_threshold"
    if given == inf and not rows.batch.settings.learns_missing:
        return "shares_missing"
    table = trial.thresholds.table
    feature = trial.feature
    threshold = inf if given == inf else reader(feature)(given)
    values = trial.codes if feature.categories else table.values[trial.column][trial.codes].astype(float)
    n_left = int(np.count_nonzero(values <= threshold))
    if not (0 < n_left < len(values) or (threshold == inf and trial.missing_counts is not None)):
        return "empty_side"
    if (lower := trial.codes[n_left - 1]) not in trial.thresholds.lower:
        return "small_side"
    split = trial.thresholds.split(int(trial.thresholds.lower.searchsorted(lower)))
    if isinstance(split, ThresholdSplit):
        return replace(split, threshold=threshold, margin=0.0)  # so that it prints just as it was given
    return replace(split, branch_of={code: int(code > threshold) for code in split.branch_of})


def _in_groups(rows: Rows, trial: Trial, on_left: Set[Any]) -> Split | str:
    """The split of these categories against the others, or the reason that there is none."""
    settings = rows.batch.settings
    read = reader(trial.feature)
    is_grouped = settings.branching is not Branching.EACH_VALUE and not trial.feature.ordered
    if not (is_grouped and isinstance(trial.split, CategorySplit)):
        return "no_grouping"
    left = {read(value) for value in on_left}
    branch_of = {code: int(code not in left) for code in trial.codes.tolist()}
    if len(set(branch_of.values())) < 2:
        return "empty_side"
    split = replace(trial.split, branch_of=branch_of, n_branches=2, choice_bits=0.0)
    sides = branch_summaries(rows, split)
    are_large = all(side.rows >= settings.least_rows_in_branch and side.weight >= settings.min_branch for side in sides)
    return split if are_large else "small_side"


def _named(path: Path) -> str:
    return f"the node at path {path}" if path else "the root"


def _cannot(path: Path, choice: Any, key: str, why: str = "") -> ValueError:
    wish = f"make {_named(path)} a leaf" if choice is None else f"split {_named(path)} on {choice!r}"
    return ValueError(keyed(f"cannot_split.{key}", f"cannot {wish}: {why or say(f'cannot_split.{key}')}"))
