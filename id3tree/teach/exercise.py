"""New tables to grow a tree on by hand, with questions and a key."""

import itertools
import random
from dataclasses import dataclass
from numbers import Integral
from os import PathLike
from pathlib import Path

from .._support.wording import joined
from ..classifiers import ID3Classifier
from ..export.files import write_file
from ..export.phrases import standings
from ..inputs.target import Labels, class_array
from ..tree import Stop, Tree
from .arithmetic import bits
from .blocks import Block, Heading, Listing, Table
from .document import Document
from .solution import worked_solution

# A target, and its features. Each feature's values run from least to most in favour of "yes".
_TOPICS = {
    "Cycle to work": "Weather: rain cloud sun; Distance: long medium short; Wind: strong light; Load: heavy light; "
    "Season: winter autumn summer",
    "Approve loan": "Income: low medium high; Credit: poor fair good; Job: temporary permanent; Debt: large small; "
    "Home: rented owned",
    "Pass exam": "Study: little some much; Attendance: rare patchy regular; Sleep: short enough; "
    "Homework: skipped done; Paper: hard easy",
    "Plant thrives": "Light: dark shade bright; Soil: sand clay loam; Watering: rare regular; Pot: small large; "
    "Room: cold warm",
    "Rent the flat": "Rent: high fair low; Size: small medium large; Street: noisy quiet; Commute: long short; "
    "Condition: worn fresh",
    "See the film": "Reviews: poor mixed good; Ticket: dear cheap; Length: long short; Company: alone family friends; "
    "Cinema: far near",
}
_MARGIN = 0.01


@dataclass(repr=False)
class Exercise:
    seed: int
    X: list[dict[str, str]]
    y: Labels
    questions: Document
    key: Document

    def __repr__(self) -> str:
        return self.questions.to_text()

    def _repr_html_(self) -> str:
        return self.questions._repr_html_()

    def save(self, folder: str | PathLike[str], format: str = "md") -> list[Path]:
        """Write data.csv, the questions and the key, as "md", "tex" or "txt". Never replaces other contents."""
        lines = [[*self.X[0], str(self.y.name)], *([*row.values(), label] for row, label in zip(self.X, self.y))]
        files = {
            Path(folder) / "data.csv": "".join(",".join(line) + "\n" for line in lines),
            Path(folder) / f"questions.{format}": self.questions.written_as(format),
            Path(folder) / f"key.{format}": self.key.written_as(format),
        }
        for path, text in files.items():
            if path.exists() and path.read_bytes() != text.encode():
                raise ValueError(f"{path} already holds something else: remove it, or choose another folder")
        Path(folder).mkdir(parents=True, exist_ok=True)
        for path, text in files.items():
            write_file(path, text)
        return list(files)


def make_exercise(seed: int | None = None) -> Exercise:
    """A table of 10 to 20 rows whose tree has two or three levels of splits, each won by at least 0.01 bits."""
    if seed is None:
        seed = random.SystemRandom().randrange(100_000)
    if not isinstance(seed, Integral) or seed < 0:
        raise ValueError(f"the seed must be a whole number of at least 0, not {seed!r}")
    rng = random.Random(int(seed))
    target = rng.choice(list(_TOPICS))
    while True:
        X, y, unseen = _table(rng, target)
        model = ID3Classifier().fit(X, y)
        if _is_solvable_by_hand(model.tree_) and len(set(model.apply(unseen))) > 1:
            return Exercise(seed, X, y, _questions(seed, X, y, unseen), _key(seed, model, X, y, unseen))


def _table(rng: random.Random, target: str) -> tuple[list[dict[str, str]], Labels, list[dict[str, str]]]:
    """Distinct rows, labelled by a hidden weighted sum so that the tree makes sense; and two more rows to predict."""
    features = dict(feature.split(": ") for feature in rng.sample(_TOPICS[target].split("; "), 4))
    values = [text.split() for text in features.values()]
    favour = [{v: at * step for at, v in enumerate(vs)} for vs in values for step in [rng.random() / (len(vs) - 1)]]
    rows = rng.sample(list(itertools.product(*values)), rng.randint(12, 20) + 2)
    sums = [sum(worth[value] for worth, value in zip(favour, row)) for row in rows[2:]]
    bar = sorted(sums)[rng.randint(len(sums) // 3, len(sums) * 2 // 3)]
    y = class_array(["yes" if total >= bar else "no" for total in sums]).view(Labels)
    y.name = target
    named = [dict(zip(features, row)) for row in rows]
    return named[2:], y, named[:2]


def _is_solvable_by_hand(tree: Tree) -> bool:
    contests = [standings(node) for node in tree.nodes if node.split]
    clear = all(not tied and best.gain - (rival.gain if rival else 0) >= _MARGIN for best, tied, rival in contests)
    pure = all(node.stop in (None, Stop.PURE) for node in tree.nodes)
    return clear and pure and tree.depth in (2, 3) and len(contests) <= 4 <= tree.n_leaves


def _described(row: dict[str, str]) -> str:
    return ", ".join(f"{name} = {value}" for name, value in row.items())


def _questions(seed: int, X: list[dict[str, str]], y: Labels, unseen: list[dict[str, str]]) -> Document:
    cells = [["row", *X[0], str(y.name)], *([str(n + 1), *row.values(), str(y[n])] for n, row in enumerate(X))]
    questions = [
        f"What is the entropy of {y.name} over all {len(X)} rows?",
        f"What is the information gain of {joined(list(X[0]))}? Which feature does ID3 put at the root?",
        "Grow the rest of the tree, showing the gains at each node.",
        "Write the tree as IF-THEN rules.",
        f"What does the tree predict for (a) {_described(unseen[0])}; and (b) {_described(unseen[1])}?",
    ]
    return Document(
        [
            Heading(1, f"Exercise {seed}: {y.name}"),
            f"Use ID3 to learn the last column from these {len(X)} invented rows. Work in bits, to three decimals.",
            Table(cells),
            *(f"Question {number}. {question}" for number, question in enumerate(questions, 1)),
        ]
    )


def _key(seed: int, model: ID3Classifier, X: list[dict[str, str]], y: Labels, unseen: list[dict[str, str]]) -> Document:
    root = model.tree_.root
    gains = joined([f"{candidate.feature} {bits(candidate.gain)}" for candidate in root.candidates])
    paths = [str(model.explain(row)).replace("\n", "; ") for row in unseen]
    answers: list[Block] = [
        Heading(1, f"Key to exercise {seed}: {y.name}"),
        f"Answer 1. The entropy is {bits(root.entropy)} bits.",
        f"Answer 2. The gains are {gains}. The root is {model.split_order()[0]}.",
        "Answer 3. The tree is this; its working follows the answers.",
        Listing(model.to_text()),
        "Answer 4.",
        Listing("\n".join(rule.partition("  [")[0] for rule in model.to_rules().split("\n") if rule.startswith("IF"))),
        f"Answer 5. (a) {paths[0]}. (b) {paths[1]}.",
    ]
    return Document(answers + worked_solution(X, y).blocks)
