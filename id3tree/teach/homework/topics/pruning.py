"""Prune a given tree by its errors on validation rows."""

from contextlib import suppress
from random import Random

import numpy as np

from ...._support.language import say
from ....classifiers import ID3Classifier
from ....estimator import TreeClassifier
from ....export.phrases import condition
from ....inputs.target import Labels
from ....tree import Node, Stop, Tree
from ...document import Block, Listing
from ...trace import Trace
from ..problem import Problem
from ..questions import Mistake, Question, Unsuitable, number, require
from ..stories import Row, Story
from . import steps

_ROWS, _VALIDATION_ROWS, _SPLITS = 14, 10, 3
_TRIES = 10  # sets of validation rows for one tree, since a suitable tree is the harder to find
_NOISE = 0.15  # the chance that a validation row has the other label


def draw(rng: Random, story: Story) -> Problem:
    X, y = story.table(rng, _ROWS)
    steps.require_every_value(story, X)
    grown = ID3Classifier().fit(X, y)
    splits = _bottom_up(grown.tree_)
    require(len(splits) == _SPLITS and all(map(steps.has_majority, splits)))
    require(all(node.stop in (None, Stop.PURE) for node in grown.tree_.nodes))
    for _ in range(_TRIES):
        with suppress(Unsuitable):
            validation = _validation_rows(rng, story, grown, X)
            trace = Trace(X, y, ID3Classifier(pruning="reduced_error"), validation=validation)
            questions = _questions(trace, grown, (X, y), validation)
            given: list[Block] = [say("homework.grown_tree"), Listing(grown.to_text())]
            return Problem(say("homework_task.pruning"), X, y, trace.model, [questions], validation, given)
    raise Unsuitable


def _bottom_up(tree: Tree) -> list[Node]:
    return sorted([node for node in tree.nodes if node.split], key=lambda node: -node.depth)


def _validation_rows(rng: Random, story: Story, grown: ID3Classifier, X: list[Row]) -> tuple[list[Row], Labels]:
    """New rows, labelled as if one of the lower splits had only fitted noise."""
    tree, rows = grown.tree_, rng.sample([row for row in story.every_row() if row not in X], _VALIDATION_ROWS)
    needless = rng.choice(_bottom_up(tree)[:-1])
    ends = [needless if tree.nodes[at] in needless.subtree() else tree.nodes[at] for at in grown.apply(rows)]
    yes = say("answer_word.yes")
    return rows, story.labels([(tree.classes[end.label] == yes) != (rng.random() < _NOISE) for end in ends])


def _questions(
    trace: Trace, grown: ID3Classifier, training: tuple[list[Row], Labels], validation: tuple[list[Row], Labels]
) -> list[Question]:
    assert trace.validation is not None
    tree, ends, errors = trace.grown, trace.validation.leaves, trace.validation.errors(trace.grown)
    words = {"kept": say("answer_word.keep"), "cut": say("answer_word.cut")}
    questions, outcomes = [], set()
    for node in _bottom_up(tree):
        assert node.pruning and node.split
        as_subtree, as_leaf = node.pruning.as_subtree, node.pruning.as_leaf
        require(as_subtree != as_leaf)  # books differ on whether to cut then
        outcomes.add(node.pruning.outcome)
        leaves = [below.number for below in node.subtree() if not below.split]
        reaching, uncut = int(np.isin(ends, leaves).sum()), sum(errors[leaf] for leaf in leaves)
        split = _split_name(tree, node)
        mistakes = {Mistake.EARLIER_CUTS: uncut, Mistake.COUNTED_RIGHT: reaching - as_subtree}
        questions.append(number(say("ask.subtree_errors", split=split), as_subtree, mistakes, exact=True))
        mistakes = {Mistake.COUNTED_RIGHT: reaching - as_leaf, Mistake.TRAINING_ROWS: node.errors}
        questions.append(number(say("ask.leaf_errors"), as_leaf, mistakes, exact=True))
        questions.append(Question(say("ask.keep_or_cut"), words[node.pruning.outcome], options=list(words.values())))
    require(outcomes == set(words) and trace.final.root.split)

    def accuracy(prompt: str, model: TreeClassifier) -> Question:
        right = model.score(*validation)
        return number(prompt, right, {Mistake.ERROR_RATE: 1 - right, Mistake.TRAINING_ROWS: model.score(*training)})

    size = number(say("ask.leaves"), trace.final.n_leaves, exact=True)
    return [accuracy(say("ask.accuracy_before"), grown), *questions, size, accuracy(say("ask.accuracy"), trace.model)]


def _split_name(tree: Tree, node: Node) -> str:
    assert node.split is not None
    feature, path = node.split.feature, []
    while node is not tree.root:
        parent = tree.parents[node.number]
        path.append(str(condition(tree, parent, parent.children.index(node.number))))
        node = parent
    if not path:
        return say("homework.root_split", feature=feature)
    return say("homework.lower_split", feature=feature, path=say("homework.comma").join(reversed(path)))
