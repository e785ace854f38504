"""The questions that topics share. Each answer is the tree's own figure; only the mistakes are worked out here."""

import math
from collections.abc import Sequence

import numpy as np

from ...._support.arrays import Array
from ...._support.language import say
from ....estimator import TreeClassifier
from ....information import ENTROPY, TIE, Impurity
from ....search.trials import Trial
from ....tree import Node, Stop
from ...trace import Trace
from ..questions import CLEARANCE, Mistake, Question, leaders, number, require
from ..stories import Row, Story, described

_NATS_IN_A_BIT = math.log(2)
_SMALLEST_GAIN = CLEARANCE / (1 - _NATS_IN_A_BIT)  # below this, natural logarithms give nearly the same figure


def require_every_value(story: Story, X: list[Row]) -> None:
    """Then every student's count tables have the same number of lines."""
    require(all({row[name] for row in X} >= set(values) for name, values in story.features.items()))


def require_clear_gains(node: Node, n_candidates: int) -> None:
    """This needs only the tree, so it rules most tables out before their trials are made."""
    require(len(node.candidates) == n_candidates)
    require(not any(TIE < candidate.gain < _SMALLEST_GAIN for candidate in node.candidates))


def trials_at(trace: Trace, node: Node) -> list[Trial]:
    return trace.trials(node.number)[0]


def gain_of(trial: Trial) -> float:
    assert trial.candidate is not None
    return trial.candidate.gain


def counts_of(trial: Trial) -> Array:
    """(branches, classes)"""
    return np.asarray(trial.counts)


def unweighted_mean(impurity: Impurity, counts: Array) -> float:
    return float(impurity.of(counts.T).mean())


def in_other_bases(bits: float) -> dict[Mistake, float]:
    return {Mistake.NATURAL_LOG: bits * _NATS_IN_A_BIT, Mistake.LOG_10: bits * math.log10(2)}


def entropy_question(prompt: str, entropy: float) -> Question:
    return number(prompt, entropy, in_other_bases(entropy) | {Mistake.SIGN: -entropy})


def root_entropy_question(trace: Trace) -> Question:
    tree = trace.grown
    return entropy_question(say("ask.entropy", target=tree.target_name, rows=int(tree.root.rows)), tree.root.entropy)


def gain_mistakes(gain: float, counts: Array, known: float = 1.0) -> dict[Mistake, float]:
    """`counts` is (branches, classes), and `known` is the share of the rows that have a value."""
    before = float(ENTROPY.of(counts.sum(axis=0)))
    return in_other_bases(gain) | {
        Mistake.UNWEIGHTED: known * (before - unweighted_mean(ENTROPY, counts)),
        Mistake.ENTROPY_LEFT: known * before - gain,
    }


def gain_question(trial: Trial) -> Question:
    prompt = say("ask.gain", feature=trial.feature.name)
    return number(prompt, gain_of(trial), gain_mistakes(gain_of(trial), counts_of(trial)))


def require_weighting_matters(questions: Sequence[Question]) -> None:
    require(any(mistake is Mistake.UNWEIGHTED for question in questions for mistake, _ in question.mistakes))


def winner_question(prompt: str, node: Node, names: Sequence[str], reversed_order: Mistake) -> Question:
    """Which feature splits the node? `reversed_order` is the mistake of one who takes the worst."""
    assert node.split is not None
    candidates = list(node.candidates)
    tied = [str(candidates[at].feature) for at in leaders([candidate.gain for candidate in candidates])]
    worst = str(min(candidates, key=lambda candidate: candidate.gain).feature)
    mistakes = [] if worst in tied else [(reversed_order, worst)]
    return Question(prompt, str(node.split.feature), mistakes, list(names), tied if len(tied) > 1 else [])


def prediction_question(model: TreeClassifier, row: Row) -> Question:
    """The row must end where training rows did, at a leaf with a majority, since books differ on the other cases."""
    leaf = model.tree_.nodes[model.apply([row])[0]]
    require(leaf.stop is not Stop.EMPTY and has_majority(leaf))
    classes = model.classes_.tolist()
    return Question(say("ask.prediction", row=described(row)), classes[leaf.label], options=classes)


def has_majority(node: Node) -> bool:
    return 2 * node.errors < node.weight - TIE
