"""ID3, C4.5, CART and pruning by plain recursion, one row at a time. Nothing here comes from the package.

A table is a dict of column name to list, with None for a missing value. A column that holds text is categorical.
"""

from dataclasses import dataclass, field
from itertools import combinations, pairwise
from math import ceil, comb, factorial, isclose, log2, sqrt
from statistics import NormalDist

import numpy as np
import pytest

TIE = 1e-11
MOST_GROUPS = 16
MOST_SHARES = 10


@dataclass(frozen=True)
class Rules:
    criterion: str = "information_gain"
    max_depth: int | None = None
    min_samples_split: int = 2
    min_gain: float = 0.0
    min_samples_leaf: int = 1
    min_branch: float = 0.0
    c45: bool = False
    group_values: bool = False


QUINLAN = {"criterion": "gain_ratio", "c45": True, "min_branch": 2}


@dataclass
class Split:
    feature: str
    gain: float
    split_information: float
    threshold: float | None = None
    groups: list | None = None

    def branch(self, value):
        """None for a missing value, and for a category that no row here had."""
        if value is None:
            return None
        if self.groups is None:
            return int(value > self.threshold)
        return next((at for at, group in enumerate(self.groups) if value in group), None)


@dataclass(eq=False)
class Node:
    pieces: list  # of (row, fraction)
    counts: list
    stop: str | None = None
    split: Split | None = None
    candidates: list = field(default_factory=list)
    children: list = field(default_factory=list)
    default: int = 0

    @property
    def errors(self):
        return sum(self.counts) - max(self.counts)

    def leaves(self):
        return [leaf for child in self.children for leaf in child.leaves()] if self.children else [self]

    def cut(self):
        self.split, self.children, self.stop = None, [], "pruned"


def entropy(counts):
    total = sum(counts)
    return -sum([count / total * log2(count / total) for count in counts if count > 0])


def gini(counts):
    return 1 - sum((count / sum(counts)) ** 2 for count in counts)


def error(counts):
    return 1 - max(counts) / sum(counts)


IMPURITY = {"information_gain": entropy, "gain_ratio": entropy, "gini": gini, "error": error}


def rows_in(pieces):
    return sum(fraction for _, fraction in pieces)


def size_of(pieces):
    """For min_samples_split: the rows, rounded up if one of them is whole."""
    return ceil(rows_in(pieces) - 1e-9) if any(fraction == 1 for _, fraction in pieces) else rows_in(pieces) + 1e-9


def added(*counts):
    return [sum(column) for column in zip(*counts)]


def first_best(items, score, tolerance=TIE):
    scores = [score(item) for item in items]
    enough = max(scores) - tolerance
    return next(item for item, value in zip(items, scores) if value >= enough)


def majority(counts):
    return first_best(range(len(counts)), counts.__getitem__, TIE * sum(counts))


def at_least(weight, least):
    return weight > 0 and weight >= least * (1 - 1e-9)


def stirling(n, b):
    return sum((-1) ** i * comb(b, i) * (b - i) ** n for i in range(b + 1)) // factorial(b)


class Learner:
    def __init__(self, X, y, weights=None, **rules):
        self.rules, self.classes = Rules(**rules), sorted(set(y))
        self.y = [self.classes.index(label) for label in y]
        self.weights = [1.0] * len(y) if weights is None else list(weights)
        self.rows = [row for row, weight in enumerate(self.weights) if weight > 0]
        self.impurity = IMPURITY[self.rules.criterion]
        self.X, self.categories = dict(X), {}
        for name, column in X.items():
            if any(isinstance(column[row], str) for row in self.rows):
                self.categories[name] = {column[row] for row in self.rows} - {None}

    def count(self, pieces):
        counts = [0.0] * len(self.classes)
        for row, fraction in pieces:
            counts[self.y[row]] += self.weights[row] * fraction
        return counts

    def grow(self, pieces=None, depth=0):
        pieces = [(row, 1.0) for row in self.rows] if pieces is None else pieces
        node, rules = Node(pieces, self.count(pieces)), self.rules
        if sum(count > 0 for count in node.counts) == 1:
            node.stop = "pure"
        elif depth == rules.max_depth:
            node.stop = "max_depth"
        elif size_of(pieces) < max(rules.min_samples_split, 2 * rules.min_samples_leaf) or not at_least(
            sum(node.counts), 2 * rules.min_branch
        ):
            node.stop = "too_few_rows"
        else:
            node.candidates = [split for name in self.X if (split := self.best_split(name, node))]
            best = self.choose(node.candidates)
            if best is None or (rules.c45 and best.gain <= TIE):
                node.stop = "no_candidate" if rules.min_branch or rules.min_samples_leaf > 1 else "inseparable"
            elif best.gain / (best.split_information if rules.criterion == "gain_ratio" else 1) < rules.min_gain - TIE:
                node.stop = "low_gain"
            else:
                node.split = best
                parts = self.divide(pieces, best)
                self.joined(node, [self.grow(part, depth + 1) for part in parts])
                if best.groups and not rules.group_values and len(parts) < len(self.categories[best.feature]):
                    node.children.append(Node([], self.count([]), "empty"))
        return node

    def choose(self, candidates):
        if not candidates:
            return None
        if self.rules.criterion != "gain_ratio":
            return first_best(candidates, lambda split: split.gain)
        least = sum(split.gain for split in candidates) / len(candidates) - (0.001 if self.rules.c45 else TIE)
        running = [split for split in candidates if split.gain >= least]
        return first_best(running, lambda split: split.gain / split.split_information)

    def divide(self, pieces, split, node=None):
        """A row with no value is shared among the ten heaviest branches, in proportion to their known weight.

        A part of a row is not shared again, and takes the heaviest branch. For C4.5, only a part below a hundredth.
        """
        parts, unknown = [[] for _ in (node.children if node else split.groups or range(2))], []
        for row, fraction in pieces:
            value = self.X[split.feature][row]
            branch = branch_of(node, value) if node and value is not None else split.branch(value)
            (unknown if branch is None else parts[branch]).append((row, fraction))
        weights = [sum(self.count(part)) for part in parts]
        takers = sorted(range(len(parts)), key=lambda at: -round(weights[at] / sum(weights), 11))[:MOST_SHARES]
        for row, fraction in unknown:
            if fraction < (0.01 if self.rules.c45 else 1) - TIE:
                parts[takers[0]].append((row, fraction))
            else:
                for at in (at for at in takers if weights[at]):
                    parts[at].append((row, fraction * weights[at] / sum(weights[other] for other in takers)))
        return parts

    def best_split(self, name, node):
        by_value = {}
        for piece in node.pieces:
            by_value.setdefault(self.X[name][piece[0]], []).append(piece)
        unknown = sum(self.count(by_value.pop(None, [])))
        table = {value: self.count(by_value[value]) for value in sorted(by_value)}
        known, weight = added(*table.values()), sum(node.counts)
        if len(table) < 2 or sum(count > 0 for count in known) < 2:
            return None
        before = sum(known) * self.impurity(known)
        rows = {value: rows_in(pieces) for value, pieces in by_value.items()}

        def scored(parts, **how):
            gain = (before - sum([sum(part) * self.impurity(part) for part in parts])) / weight
            return Split(name, gain if gain > TIE else 0.0, entropy([*map(sum, parts), unknown]), **how)

        if name not in self.categories:
            split, ways = self.best_cut(table, rows, scored)
        else:
            split, ways = self.best_groups(table, rows, scored, weight)
        if split and self.rules.c45 and (ways > 1 or split.groups is None):
            split.gain -= log2(ways) / weight
            return split if split.gain > TIE else None
        return split

    def fills_leaves(self, rows, groups):
        least = self.rules.min_samples_leaf
        return least == 1 or all(at_least(sum(rows[value] for value in group), least) for group in groups)

    def best_cut(self, table, rows, scored):
        """The best cut, and how many were allowed."""
        lines, least = list(table.values()), self.rules.min_branch
        if self.rules.c45:
            least = max(least, min(0.1 * sum(map(sum, lines)) / len(self.classes), 25))
        lefts, rights = np.cumsum(lines, axis=0).tolist(), np.cumsum(lines[::-1], axis=0)[::-1].tolist()
        cuts = [
            scored([left, right], threshold=float(f"{(lower + upper) / 2:.14g}"))
            for (lower, upper), left, right in zip(pairwise(table), lefts, rights[1:])
            if at_least(sum(left), least)
            and at_least(sum(right), least)
            and (
                self.rules.min_samples_leaf == 1
                or self.fills_leaves(rows, [[v for v in table if v <= lower], [v for v in table if v > lower]])
            )
        ]
        return (first_best(cuts, lambda split: split.gain) if cuts else None), len(cuts)

    def best_groups(self, table, rows, scored, weight):
        """The best partition of the values, and how many there are with as many groups."""

        def counts(group):
            return added(*(table[value] for value in group))

        def within(group):
            return sum(counts(group)) * entropy(counts(group))

        groups, met = [[value] for value in table], []
        if self.rules.group_values and len(groups) > MOST_GROUPS:
            groups = pooled(table)
        while len(groups) > 1:
            parts = [counts(group) for group in groups]
            if sum(at_least(sum(part), self.rules.min_branch) for part in parts) >= 2 and self.fills_leaves(
                rows, groups
            ):
                met.insert(0, scored(parts, groups=sorted(map(sorted, groups))))  # so that of ties, the fewest win
            if not self.rules.group_values:
                break
            bits = [within(group) for group in groups]
            pairs = {
                (a, b): bits[a] + bits[b] - within(groups[a] + groups[b]) for a, b in combinations(range(len(bits)), 2)
            }
            a, b = first_best(list(pairs), pairs.get, TIE * weight)
            groups[a] = groups[a] + groups[b]
            groups[b] = groups[-1]  # this order decides only between mergers that tie
            groups.pop()
        if not met:
            return None, 0
        ways = {len(split.groups): stirling(len(table), len(split.groups)) for split in met}
        best = first_best(met, lambda s: (s.gain - log2(ways[len(s.groups)]) / weight) / s.split_information)
        return best, ways[len(best.groups)]

    def prune_pessimistic(self, node, confidence):
        """Return what stands in the node's place."""

        def estimate(node):
            return sum(estimated_errors(sum(leaf.counts), leaf.errors, confidence) for leaf in node.leaves())

        def as_leaf(node):
            return estimated_errors(sum(node.counts), node.errors, confidence)

        def collapse(node):
            if node.children and node.errors <= sum(leaf.errors for leaf in node.leaves()) + 1e-3:
                node.cut()
            for child in node.children:
                collapse(child)

        def weigh_again(node):
            for child in node.children:
                weigh_again(child)
            if node.children and as_leaf(node) <= estimate(node) + 0.1:
                node.cut()
            return node

        def prune(node):
            if not node.children:
                return node
            node.children = [prune(child) for child in node.children]
            heir = node.children[node.default]
            raised = self.given(heir, node.pieces) if heir.children else None
            if as_leaf(node) <= min(estimate(node), estimate(raised or node)) + 0.1:
                node.cut()
            elif raised and estimate(raised) <= estimate(node) + 0.1:
                return weigh_again(raised)
            return node

        collapse(node)
        return prune(node)

    def given(self, node, pieces):
        """A subtree with the same splits, and these rows instead of its own."""
        if not (node.children and pieces):
            return Node(pieces, self.count(pieces), node.stop)
        parts = self.divide(pieces, node.split, node)
        children = [self.given(child, part) for child, part in zip(node.children, parts)]
        return self.joined(Node(pieces, self.count(pieces), None, node.split, node.candidates), children)

    def joined(self, node, children):
        node.children, node.default = children, majority([sum(child.counts) for child in children])
        return node

    def path(self, node, row):
        """The nodes that a row, given as a dict, passes."""
        if not node.children:
            return [node]
        value = row[node.split.feature]
        if node.split.groups and value not in self.categories[node.split.feature]:
            value = None
        return [node, *self.path(node.children[branch_of(node, value)], row)]

    def predict(self, root, row):
        return self.classes[majority([node for node in self.path(root, row) if node.pieces][-1].counts)]


def branch_of(node, value):
    branch = node.split.branch(value)
    if branch is None and value is not None and len(node.children) > len(node.split.groups):
        return len(node.split.groups)  # the empty leaf
    return node.default if branch is None else branch


def pooled(table):
    """At most MOST_GROUPS pools, of values with one majority class and a like share of it."""
    n_classes = len(next(iter(table.values())))
    steps = MOST_GROUPS if n_classes == 2 else max(1, 2 * MOST_GROUPS // n_classes)
    kind = {v: majority(counts) * steps + int(max(counts) / sum(counts) * steps - 1e-6) for v, counts in table.items()}
    kinds, pools = sorted(set(kind.values())), {}
    for value in table:
        pools.setdefault(kinds.index(kind[value]) * MOST_GROUPS // max(len(kinds), MOST_GROUPS), []).append(value)
    return [pools[at] for at in sorted(pools)]


def estimated_errors(n, e, confidence):
    if n == 0:
        return 0.0
    if e == 0:
        return n * (1 - confidence ** (1 / n))
    if e < 1:
        return (1 - e) * estimated_errors(n, 0, confidence) + e * estimated_errors(n, 1, confidence)
    if e + 0.5 >= n:
        return n
    z, g = NormalDist().inv_cdf(1 - confidence), e + 0.5
    return n * (g + z * z / 2 + z * sqrt(g * (1 - g / n) + z * z / 4)) / (n + z * z)


def assert_same_tree(tree, expected, grown=True):
    """Node for node. For a tree as it was `grown`, also each candidate's scores and each leaf's reason."""

    def close(a, b):
        return isclose(a, b, rel_tol=1e-9, abs_tol=1e-9)

    def compare(node, other, where):
        assert np.allclose(node.counts, other.counts, rtol=1e-9, atol=0), (where, node.counts, other.counts)
        assert close(node.rows, sum(fraction for _, fraction in other.pieces)), where
        if grown:
            found = list(node.candidates)
            assert [c.feature for c in found] == [c.feature for c in other.candidates], (where, found, other.candidates)
            for ours, theirs in zip(found, other.candidates):
                assert close(ours.gain, theirs.gain), (where, ours, theirs)
                if tree.criterion == "gain_ratio":
                    assert close(ours.split_information, theirs.split_information), (where, ours, theirs)
            assert node.stop == other.stop, (where, node.stop, other.stop)
        assert len(node.children) == len(other.children), (where, node.split, other.split)
        if node.split:
            assert node.split.feature == other.split.feature, (where, node.split, other.split)
            if other.split.groups:
                groups = [list(group) for group in node.split.groups]
                assert groups == other.split.groups, (where, node.split, other.split)
            else:
                assert isclose(node.split.threshold, other.split.threshold, rel_tol=2e-13, abs_tol=1e-15), where
            assert not grown or node.split.default == other.default, where
        for branch, children in enumerate(zip(tree.children(node), other.children)):
            compare(*children, (*where, branch))

    compare(tree.root, expected, ())


def total_impurity(criterion, ys, weights):
    """n times the impurity of some classes, or the squared error of some numbers."""
    n = sum(weights)
    if criterion == "squared_error":
        mean = sum(y * w for y, w in zip(ys, weights)) / n
        return sum(w * (y - mean) ** 2 for y, w in zip(ys, weights))
    return n * IMPURITY[criterion]([sum(w for y, w in zip(ys, weights) if y == label) for label in set(ys)])


def two_way_splits(values):
    """Every set of values that CART may send left. None goes with either side, or alone."""
    known = sorted(set(values) - {None})
    if any(isinstance(value, str) for value in known):
        every = [*known, None] if None in values else known
        return [{every[0], *more} for n in range(len(every) - 1) for more in combinations(every[1:], n)]
    lefts = [set(known[:n]) for n in range(1, len(known))]
    return lefts + [left | {None} for left in lefts] + [set(known)] if None in values and known else lefts


def assert_every_two_way_split_is_best(tree, X, y, weights=None, min_samples_leaf=1):
    """Splits often tie, so this follows the tree's own, and checks each against every other."""
    weights = [1.0] * len(y) if weights is None else weights

    def total(rows):
        return total_impurity(tree.criterion, [y[row] for row in rows], [weights[row] for row in rows])

    def goes_left(split, value):
        if split.threshold is None:
            return value in split.groups[0]
        return split.default == 0 if value is None else value <= split.threshold

    def check(node, rows):
        weight = sum(weights[row] for row in rows)
        assert (node.rows, node.weight) == (len(rows), pytest.approx(weight))
        assert tree.impurity(node) == pytest.approx(total(rows) / weight, abs=1e-9)
        if node.candidates == ():
            assert len({y[row] for row in rows}) == 1 or len(rows) < 2 * min_samples_leaf or node.stop == "max_depth"
            return

        def sides(name, is_left):
            return [[row for row in rows if is_left(X[name][row]) == side] for side in (True, False)]

        def gain(parts):
            return (total(rows) - sum(map(total, parts))) / weight

        best = {}
        for name, column in X.items():
            splits = [sides(name, left.__contains__) for left in two_way_splits([column[row] for row in rows])]
            if gains := [gain(parts) for parts in splits if min(map(len, parts)) >= min_samples_leaf]:
                best[name] = max(gains)
        assert {c.feature: c.gain for c in node.candidates} == pytest.approx(best, abs=1e-9)
        if split := node.split:
            parts = sides(split.feature, lambda value: goes_left(split, value))
            assert gain(parts) == pytest.approx(max(best.values()), abs=1e-9) == split.gain
            for child, part in zip(node.branches, parts, strict=True):
                check(child, part)

    check(tree.root, [row for row, weight in enumerate(weights) if weight > 0])


def assert_same_as_scikit_learn(node, other, at=0):
    """Down to where the two break a tie in other ways. Return the number of splits that are the same."""
    if other.children_left[at] < 0 or not node.split:
        assert not node.split
        assert other.children_left[at] < 0 or other.impurity[at] < 1e-9  # round-off makes it split a pure node
        return 0
    sides = other.children_left[at], other.children_right[at]
    left = sum(other.weighted_n_node_samples[side] * other.impurity[side] for side in sides) / node.weight
    assert node.split.gain == pytest.approx(other.impurity[at] - left, abs=1e-9)
    ours = node.split.column, node.split.threshold, node.branches[0].rows
    if ours != (other.feature[at], pytest.approx(other.threshold[at], abs=1e-6), other.n_node_samples[sides[0]]):
        return 0
    return 1 + sum(assert_same_as_scikit_learn(child, other, side) for child, side in zip(node.branches, sides))


def random_table(rng, n_rows=None, n_columns=None, n_classes=None, kinds=None, missing=None):
    """Columns of every kind, full of ties, and classes that depend on some of them."""
    n_rows = n_rows or int(rng.choice([2, 5, 12, 30, 80]))
    n_classes = n_classes or int(rng.choice([2, 2, 3, 5, 12]))
    missing = rng.choice([0, 0, 0.1, 0.4]) if missing is None else missing
    X, signal = {}, rng.normal(size=n_rows) * rng.choice([0.1, 0.5, 2])
    for at in range(n_columns or rng.integers(1, 7)):
        kind = rng.choice(kinds or ["real", "tenths", "whole", "text", "text", "words", "copy", "constant"])
        if kind in ("text", "words", "many words"):
            n_values = rng.integers(*{"text": (2, 5), "words": (5, 10), "many words": (17, 40)}[kind])
            codes = rng.integers(n_values, size=n_rows)
            column, effect = [f"v{code:02}" for code in codes], rng.normal(size=n_values)[codes]
        elif kind == "copy" and X:
            X[f"c{at}"] = list(X[f"c{rng.integers(at)}"])
            continue
        else:
            effect = rng.normal(size=n_rows) * (kind != "constant")
            column = effect.round({"real": 6, "tenths": 1}.get(kind, 0)).tolist()
        signal += effect * rng.choice([0, 1, 1])
        gaps = rng.random(n_rows) < missing * rng.choice([0, 1, 1])
        X[f"c{at}"] = [None if gap else value for value, gap in zip(column, gaps)]
    return X, (signal.argsort().argsort() * n_classes // n_rows).tolist()


def random_weights(rng, n_rows):
    """None, whole numbers with zeros among them, or fractions. Those above zero average at least 1."""
    kind = rng.integers(4)
    if kind < 2:
        return None
    weights = rng.integers(4, size=n_rows).astype(float) if kind == 2 else rng.uniform(0.05, 3, n_rows)
    weights[0] = 1
    return (weights / min(1, weights[weights > 0].mean() - 0.001 * (kind == 3))).tolist()


def seeds(n, quick):
    """n seeds, of which only the first few are in the default run."""
    return [seed if seed < quick else pytest.param(seed, marks=pytest.mark.slow) for seed in range(n)]


def rows_of(X):
    return [dict(zip(X, row)) for row in zip(*X.values())]


def scikit_learn_is_exact_with_gaps():
    """Version 1.6 does not always find the best split of a column with missing values, so it is no oracle for those."""
    import sklearn

    return tuple(map(int, sklearn.__version__.split(".")[:2])) >= (1, 10)
