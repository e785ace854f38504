"""Students who misread a cell, and students who guess. Run it for the figures in docs/homework.md:

PYTHONPATH=tests python -m helpers.homework_trials [TOPIC ...]
"""

import sys
import tempfile
from collections import Counter
from pathlib import Path
from random import Random
from statistics import fmean

from helpers.homework_oracle import ROUNDED_STEPS, Student, read_rows
from id3tree import teach
from id3tree.teach.homework.grading import Scheme, grade
from id3tree.teach.homework.topics import TOPICS
from id3tree.teach.homework.worksheet import Worksheet


class Sheet:
    def __init__(self, folder):
        self.folder = folder
        self.scheme = Scheme.read(folder.parents[1] / "keys" / folder.name / "marking.json")
        self.questions = self.scheme.solutions[0]
        self.key = [question.answer for question in self.questions]
        self.shares = {}

    def graded(self, answers):
        texts = [f"{answer:.3f}" if isinstance(answer, float) else str(answer) for answer in answers]
        return grade(self.scheme, dict(enumerate(texts, 1)))

    def share(self, answers):
        answers = tuple(answers)
        if answers not in self.shares:  # several ways of guessing give the same list
            self.shares[answers] = fmean(one.earns_mark for one in self.graded(answers))
        return self.shares[answers]


def sheets_in(folder):
    return [Sheet(path) for path in sorted((folder / "students").iterdir())]


def misread_cells(sheet, rng):
    """Each cell as each other value of its column. A number is also read as one more, and as any two digits."""
    for path in sorted(sheet.folder.glob("[dv]*.csv")):
        rows = read_rows(path)
        for at, row in enumerate(rows):
            for column, cell in row.items():
                values = {other[column] for other in rows}
                if cell.isdecimal():
                    values |= {str(int(cell) + 1), str(rng.randrange(100))}
                for value in sorted(values - {cell}):
                    yield path.name, at, column, value


def cost_of_misreading(sheet, cell):
    answers = Student(ROUNDED_STEPS, misread=cell).solve(sheet.scheme.topic, sheet.folder)
    return sum(not one.earns_mark for one in sheet.graded(answers))


def misreading_costs(sheets, n_cells, rng):
    return [
        cost_of_misreading(one, cell) for one in sheets for cell in rng.sample(list(misread_cells(one, rng)), n_cells)
    ]


class _Bluffer(Worksheet):
    """Makes up each figure that needs the rows, and takes every choice and other figure from those."""

    def __init__(self, figures):
        super().__init__()
        self.figures = figures
        self.answers = []

    def require(self, condition):
        pass

    def ask(self, question):
        figure = self.figures[len(self.answers)]
        is_free = question.options or question.derived or "best threshold" in question.prompt
        self.answers.append(question.answer if is_free else figure)
        return self.answers[-1]


def made_to_agree(sheet, answers):
    """Which branch is mixed, and what a leaf predicts, take a look at the rows. So those stay guesses."""
    bluffer = _Bluffer(answers)
    TOPICS[sheet.scheme.topic].work(bluffer, sheet.scheme.problem)
    looks = [bool(q.options) and ("predict" in q.prompt or "both classes" in q.prompt) for q in sheet.questions]
    return [guess if look else agreeing for look, guess, agreeing in zip(looks, answers, bluffer.answers)]


def commonest(lists):
    return [
        Counter(round(a, 3) if isinstance(a, float) else a for a in column).most_common(1)[0][0]
        for column in zip(*lists)
    ]


def guesses(sheets, known, rng):
    """For each way of guessing, a list of answers for each sheet. The guesser has seen the `known` keys."""
    usual = commonest(sheet.key for sheet in known)

    def all_equal(number):
        return [answer if isinstance(answer, str) else number for answer in usual]

    def picked():
        return [rng.choice(known).key[at] for at in range(len(usual))]

    def mistaken(sheet, mistake):
        return [dict(question.mistakes).get(mistake, question.answer) for question in sheet.questions]

    lists = {f"all {number}": [all_equal(number)] * len(sheets) for number in (0, 0.5, 1, 2)}
    lists["commonest"] = [usual] * len(sheets)
    lists["commonest Q1, then 0"] = [[usual[0], *all_equal(0)[1:]]] * len(sheets)
    lists["random picks"] = [picked() for _ in sheets]
    lists["a neighbour's"] = [sheet.key for sheet in sheets[1:] + sheets[:1]]
    for mistake in sorted({kind for question in known[0].questions for kind, _ in question.mistakes}):
        lists[f"commonest of {mistake}"] = [commonest(mistaken(sheet, mistake) for sheet in known)] * len(sheets)
    agreeing = {f"{way}, made to agree": list(map(made_to_agree, sheets, some)) for way, some in lists.items()}
    return lists | agreeing


def guessers_shares(sheets, known, rng):
    return {way: fmean(map(Sheet.share, sheets, some)) for way, some in guesses(sheets, known, rng).items()}


def report(topic, size=50, n_cells=10):
    rng = Random(0)
    with tempfile.TemporaryDirectory() as folder:
        teach.make_class_set(2 * size, topic=topic, seed=2**72).save(folder)
        sheets = sheets_in(Path(folder))
        costs = misreading_costs(sheets[:size], n_cells, rng)
    alike = Counter(sheet.questions[0].written() for sheet in sheets)
    print(f"{topic}: the commonest Q1 is on {max(alike.values())} of {len(sheets)} sheets")
    print(f"  misread cells, by the marks that they cost: {dict(sorted(Counter(costs).items()))}", flush=True)
    shares = guessers_shares(sheets[:size], sheets[size:], rng)
    print("  " + "; ".join(f"{share:.3f} for {way}" for way, share in Counter(shares).most_common()), flush=True)


if __name__ == "__main__":
    for name in sys.argv[1:] or TOPICS:
        report(name)
