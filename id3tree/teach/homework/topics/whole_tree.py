"""The single ID3 exercise: grow a tree of two or three levels, and write its rules. A person marks it."""

from random import Random

from ...._support.language import joined, say
from ....export.rules import rules_of
from ....learners import ID3Classifier
from ....tree import Stop
from ...figures import bits
from ..stories import Problem, Story, described, labelled_by
from ..worksheet import MARGIN, Question, Worksheet
from .shared import ask_entropy


def draw_whole_tree(rng: Random, story: Story) -> Problem:
    """Teachers keep seeds from year to year, so the draws here must stay as they are, and in this order."""
    story = story.keeping(rng.sample(list(story.features), 4))
    favour = story.hidden_rule(rng)
    a, b, *rows = rng.sample(story.every_row, rng.randint(12, 20) + 2)
    n_no = rng.randint(len(rows) // 3, len(rows) * 2 // 3)
    return story.problem(labelled_by(rows, list(map(favour, rows)), n_no), [a, b])


def work_whole_tree(sheet: Worksheet, problem: Problem) -> None:
    model = ID3Classifier().fit(*problem.for_fitting(problem.rows))
    tree = model.tree_
    splits = [node for node in tree.nodes if node.split]
    for node in splits:
        best_first = sorted((candidate.gain for candidate in node.candidates), reverse=True)
        runner_up = best_first[1] if len(best_first) > 1 else 0
        sheet.require(best_first[0] - runner_up >= MARGIN)
    sheet.require(all(node.stop in (None, Stop.PURE) for node in tree.nodes))
    sheet.require(tree.depth in (2, 3) and len(splits) <= 4 and tree.n_leaves >= 4)
    sheet.require(len(set(model.apply(problem.unseen))) > 1)

    ask_entropy(sheet, problem)
    gains = joined([f"{candidate.feature} {bits(candidate.gain)}" for candidate in tree.root.candidates])
    sheet.ask(Question(say("ask.gains", features=joined(list(problem.features))), gains))
    sheet.ask(Question(say("ask.root"), str(model.split_order()[0])))
    sheet.ask(Question(say("ask.whole_tree"), model.to_text()))
    sheet.ask(Question(say("ask.rules"), "\n".join(map(str, rules_of(tree)))))
    for row in problem.unseen:
        sheet.ask(Question(say("ask.prediction", row=described(row)), str(model.explain(row))))
