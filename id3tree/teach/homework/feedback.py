"""What a student is told about their answers."""

from ..._support.language import say
from ..._support.wording import joined, printable, shortened
from ..document import Block, Heading, Tabular, paragraph
from .grading import NOT_UNDERSTOOD, Graded, Verdict
from .pages import numbered
from .questions import label

_WIDEST_ANSWER = 40  # columns


def feedback_blocks(graded: list[Graded]) -> list[Block]:
    faults = [one for one in graded if one.verdict is not Verdict.RIGHT]
    blocks: list[Block] = [say("feedback.score", score=len(graded) - len(faults), out_of=len(graded))]
    if not faults:
        return [*blocks, say("feedback.all_right")]
    first, *later = faults
    blocks += [Heading(2, say("feedback.first", label=label(first.number))), numbered(first.number, first.question)]
    given = say("feedback.given", typed=_typed(first)) if first.typed else say("feedback.not_given")
    blocks.append(paragraph(given, say("feedback.expected", answer=first.question.written()), cause(first)))

    alike: dict[str, list[str]] = {}
    for one in later:
        if text := cause(one):
            alike.setdefault(text, []).append(label(one.number))
    blocks.append(Heading(2, say("feedback.every_answer")))
    heading = [say("feedback.question"), say("feedback.yours"), say("feedback.key"), say("feedback.result")]
    rows = [
        [label(one.number), _typed(one), one.question.written(), say(f"feedback_verdict.{one.verdict}")]
        for one in graded
    ]
    blocks.append(Tabular([heading, *rows]))
    for text, labels in alike.items():
        text = say("feedback.same_cause", label=label(first.number)) if text == cause(first) else text
        blocks.append(say("feedback.cause", labels=joined(labels), cause=text))
    return blocks


def cause(graded: Graded) -> str:
    """Why an answer lost its mark, if that can be told."""
    if graded.verdict in NOT_UNDERSTOOD:
        return say(f"feedback_cause.{graded.verdict}", options=joined(graded.question.options, "or"))
    return graded.mistakes[0].advice if graded.mistakes else ""


def _typed(graded: Graded) -> str:
    return shortened(printable(graded.typed), _WIDEST_ANSWER) if graded.typed else ""
