"""What every textbook's ID3 agrees on, tested at each node of a student's tree.

The books grow different trees from one table, so there is no one tree to compare with. Each of these is right:
- A value that no row at a node has gets no branch (Li Hang), a leaf with that node's commonest label (Mitchell, Zhou,
  Russell and Norvig), or a null leaf (Quinlan).
- Where nothing gains, the tree splits anyway, or it stops because the gain is under a threshold (Li Hang).
- Rows that are all alike make a leaf at once (Zhou), or are split until the features run out (Mitchell).
- Any of the tied features or labels may win. Russell and Norvig pick a label at random.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from ...measures.columns import gain_ratio, information_gain
from .comparing import UNFINISHED, AnyOf, Function, Wrong, is_same, shown

Row = dict[str, str]

_TIE = 2e-3  # wide enough for a student's own entropy, even if it rounds to three decimals
_LARGEST_THRESHOLD = 0.2  # Li Hang gives no figure. With one much larger, play-tennis would be a single leaf
_NULL = AnyOf([None, "null"])


def winners(scores: Mapping[str, float]) -> AnyOf:
    return AnyOf(name for name, score in scores.items() if score >= max(scores.values()) - _TIE)


def commonest(labels: list[str]) -> AnyOf:
    return winners(Counter(labels))


def scores_of(
    rows: list[Row], labels: list[str], features: list[str], measure: Function = information_gain
) -> dict[str, float]:
    return {name: float(measure([row[name] for row in rows], labels)) for name in features}


@dataclass
class Place:
    """Where a node stands: the whole table, and the answers that lead to the node."""

    all_rows: list[Row]
    all_labels: list[str]
    path: Row = field(default_factory=dict)
    asked: set[str] = field(default_factory=set)  # by any node so far; all the places in a tree share one set

    def __post_init__(self) -> None:
        here = [at for at, row in enumerate(self.all_rows) if self.path.items() <= row.items()]
        self.rows = [self.all_rows[at] for at in here]
        self.labels = [self.all_labels[at] for at in here]
        self.features = [name for name in self.all_rows[0] if name not in self.path]

    def branch(self, feature: str, value: str) -> "Place":
        return Place(self.all_rows, self.all_labels, self.path | {feature: value}, self.asked)

    def __str__(self) -> str:
        answers = " and ".join(f"{feature} = {value}" for feature, value in self.path.items())
        return f"the node for {answers}" if answers else "the root"


@dataclass
class Fault:
    rule: str  # the one that is broken. This and the mistakes are names in advice.toml
    text: str
    mistakes: list[str] = field(default_factory=list)  # those that would explain it


def faults(tree: Any, place: Place) -> Iterator[Fault]:
    """From the top down, and in the order of the branches."""
    if tree is ...:
        raise Wrong(UNFINISHED)
    if isinstance(tree, str):
        yield from _faults_of_leaf(tree, place)
    elif not _is_pair(tree):
        yield Fault("shape", f"{place} is {shown(tree)}, which is neither a label nor a pair.")
    elif len(set(place.labels)) == 1:
        yield Fault("pure", f"{place} is split, though its rows all have one label.")
    elif tree[0] not in place.features:
        yield Fault("feature", f"{place} asks about {shown(tree[0])}, which is not among the features that are left.")
    else:
        yield from _faults_of_choice(tree[0], place)
        place.asked.add(tree[0])
        yield from _faults_of_branches(tree[0], tree[1], place)


def _is_pair(tree: Any) -> bool:
    return isinstance(tree, tuple) and len(tree) == 2 and isinstance(tree[0], str) and isinstance(tree[1], dict)


def _faults_of_leaf(label: str, place: Place) -> Iterator[Fault]:
    gains = scores_of(place.rows, place.labels, place.features) if len(set(place.labels)) > 1 else {}
    if max(gains.values(), default=0) > _LARGEST_THRESHOLD:
        best = max(gains, key=gains.__getitem__)
        fits = {
            "last_feature": len(place.features) == 1,
            "one_split": len(place.path) == 1,
            "shared": all(name in place.asked for name, gain in gains.items() if gain > _LARGEST_THRESHOLD),
        }
        text = f"{place} is a leaf, though its labels differ and {best} would gain {gains[best]:.3f}."
        yield Fault("stops", text, [name for name in fits if fits[name]])
    elif label not in commonest(place.labels):
        yield Fault("label", f"{place} says {shown(label)}, but its rows have the labels {shown(place.labels)}.")


def _faults_of_choice(feature: str, place: Place) -> Iterator[Fault]:
    gains = scores_of(place.rows, place.labels, place.features)
    if feature in winners(gains):
        return
    best = max(gains, key=gains.__getitem__)
    fits = {
        "shared": winners(gains) <= place.asked,
        "all_rows": feature in winners(scores_of(place.all_rows, place.all_labels, place.features)),
        "gain_ratio": feature in winners(scores_of(place.rows, place.labels, place.features, gain_ratio)),
    }
    text = f"{place} asks about {feature}, which gains {gains[feature]:.3f}. But {best} gains {gains[best]:.3f}."
    yield Fault("choice", text, [name for name in fits if fits[name]])


def _faults_of_branches(feature: str, branches: dict[str, Any], place: Place) -> Iterator[Fault]:
    if missing := sorted({row[feature] for row in place.rows} - set(branches)):
        yield Fault("branch", f"{place} has no branch for {feature} = {missing[0]}, though some of its rows need one.")
    for value, subtree in branches.items():
        below = place.branch(feature, value)
        if below.rows:
            yield from faults(subtree, below)
        elif not is_same(subtree, AnyOf(commonest(place.labels) | _NULL)):
            above = shown(commonest(place.labels))
            yield Fault(
                "empty", f"{below} has no rows, and is {shown(subtree)}. The commonest label above it is {above}."
            )
