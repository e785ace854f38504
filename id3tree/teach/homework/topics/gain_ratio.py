"""Choose a root by gain ratio."""

from random import Random

from ...._support.language import say
from ....classifiers import ID3Classifier
from ....search.trials import Trial
from ...trace import Trace
from ..problem import Problem
from ..questions import MARGIN, Mistake, Question, leaders, number, require
from ..stories import Story
from . import steps

_ROWS = 14
_LEAST_SPLIT_INFORMATION = 0.9  # dividing by less would magnify the rounding of the gain


def draw(rng: Random, story: Story) -> Problem:
    X, y = story.table(rng, _ROWS)
    steps.require_every_value(story, X)
    trace = Trace(X, y, ID3Classifier("gain_ratio", max_depth=1))
    root, names = trace.grown.root, list(story.features)
    steps.require_clear_gains(root, len(names))
    require(all((candidate.split_information or 0) >= _LEAST_SPLIT_INFORMATION for candidate in root.candidates))
    gains = [candidate.gain for candidate in root.candidates]
    winner, *tied = leaders([candidate.gain_ratio or 0 for candidate in root.candidates])
    # C4.5 passes over a feature of below-average gain, and some books do not. Here both choose alike.
    require(not tied and gains[winner] >= sum(gains) / len(gains) + MARGIN)

    questions = [steps.root_entropy_question(trace)]
    for trial in steps.trials_at(trace, root):
        questions += _ratio_questions(trial)
    steps.require_weighting_matters(questions)
    by_gain = [(Mistake.BY_GAIN, names[at]) for at, gain in enumerate(gains) if gain == max(gains) and at != winner]
    questions.append(Question(say("ask.root"), names[winner], by_gain, names))
    return Problem(say("homework_task.gain_ratio"), X, y, trace.model, [questions])


def _ratio_questions(trial: Trial) -> list[Question]:
    assert trial.candidate and trial.candidate.split_information
    name, gain, information = trial.feature.name, trial.candidate.gain, trial.candidate.split_information
    require(gain > 0)
    # Another base cancels out of the ratio, but the other mistakes in the gain carry over.
    wrong_gains = steps.gain_mistakes(gain, steps.counts_of(trial))
    mistakes = {mistake: wrong_gains[mistake] / information for mistake in (Mistake.UNWEIGHTED, Mistake.ENTROPY_LEFT)}
    mistakes |= {Mistake.NOT_DIVIDED: gain, Mistake.UPSIDE_DOWN: information / gain}
    return [
        steps.gain_question(trial),
        steps.entropy_question(say("ask.split_information", feature=name), information),
        number(say("ask.gain_ratio", feature=name), trial.candidate.gain_ratio or 0, mistakes),
    ]
