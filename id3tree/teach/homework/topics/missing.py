"""Choose a root when values are missing, and share the rows that lack one among its branches."""

from random import Random

from ...._support.language import say
from ....classifiers import ID3Classifier
from ....information import ENTROPY
from ....search.trials import Trial
from ...trace import Trace
from ..problem import Problem
from ..questions import Mistake, Question, leaders, number, require
from ..stories import Story
from . import steps

_ROWS, _GAPS = 15, 3  # each feature has so many gaps, and no row has two


def draw(rng: Random, story: Story) -> Problem:
    X, y = story.table(rng, _ROWS)
    names = list(story.features)
    for row, name in zip(rng.sample(X, _GAPS * len(names)), names * _GAPS):
        row[name] = None
    steps.require_every_value(story, X)
    trace = Trace(X, y, ID3Classifier(max_depth=1))
    root = trace.grown.root
    steps.require_clear_gains(root, len(names))
    winner = steps.winner_question(say("ask.root"), root, names, Mistake.LOWEST_GAIN)
    require(not winner.tied)
    trials = steps.trials_at(trace, root)

    known = steps.counts_of(trials[0]).sum() / root.weight
    questions = [number(say("ask.known_share", feature=names[0]), known, {Mistake.SHARE_MISSING: 1 - known})]
    for trial in trials:
        questions += _gain_questions(trial, known, root.entropy)
    steps.require_weighting_matters(questions)
    questions += [winner, *_sharing_questions(trace, trials[names.index(str(winner.answer))])]
    return Problem(say("homework_task.missing"), X, y, trace.model, [questions])


def _gain_questions(trial: Trial, known: float, entropy_of_all: float) -> list[Question]:
    name, gain, counts = trial.feature.name, steps.gain_of(trial), steps.counts_of(trial)
    before = float(ENTROPY.of(counts.sum(axis=0)))
    left = before - gain / known
    with_gaps = {
        Mistake.NOT_SCALED: gain / known,
        Mistake.ENTROPY_LEFT: left,
        Mistake.ENTROPY_OF_ALL: known * (entropy_of_all - left),
        Mistake.SHARE_OF_ALL: known * (before - known * left),
    }
    return [
        steps.entropy_question(say("ask.known_entropy", feature=name), before),
        number(say("ask.scaled_gain", feature=name), gain, steps.gain_mistakes(gain, counts, known), with_gaps),
    ]


def _sharing_questions(trace: Trace, trial: Trial) -> list[Question]:
    """About the largest branch, since naming a branch would give the root away."""
    branches = trace.grown.root.branches
    at, *tied = leaders([branch.weight for branch in branches])
    require(not tied)
    largest, whole = branches[at], steps.counts_of(trial)[at]
    yes = trace.grown.classes.tolist().index(say("answer_word.yes"))
    part = (largest.weight - whole.sum()) / _GAPS
    shares = {Mistake.SHARE_OF_ALL: whole.sum() / _ROWS, Mistake.EQUAL_SHARES: 1 / len(branches), Mistake.WHOLE_ROWS: 1}
    lacking = trace.grown.root.counts - trial.value_counts.sum(axis=0)

    def weights(of_whole_rows: float, n_lacking: float) -> dict[Mistake, float]:
        wrong_parts = shares | {Mistake.PARTS_DROPPED: 0}
        return {mistake: of_whole_rows + n_lacking * wrong for mistake, wrong in wrong_parts.items()}

    class_prompt = say("ask.class_weight", label=say("answer_word.yes"))
    return [
        number(say("ask.part"), part, shares),
        number(say("ask.branch_weight"), largest.weight, weights(whole.sum(), _GAPS)),
        number(class_prompt, largest.counts[yes], weights(whole[yes], lacking[yes])),
    ]
