"""The marking scheme that is kept with each key, so that marking never depends on drawing the table again."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from .questions import TOLERANCE, Mistake, Question

SCHEME_FILE = "marking.json"


@dataclass
class Scheme:
    student: str
    lang: str
    solutions: list[list[Question]]  # one for each way of breaking a tie
    tolerance: float = TOLERANCE

    def to_json(self) -> str:
        return json.dumps(asdict(self), ensure_ascii=False, indent=1) + "\n"

    @classmethod
    def read(cls, path: Path) -> "Scheme":
        try:
            fields = json.loads(path.read_bytes())
            for questions in fields["solutions"]:
                for at, question in enumerate(questions):
                    mistakes = [(Mistake(name), answer) for name, answer in question["mistakes"]]
                    questions[at] = Question(**question | {"mistakes": mistakes})
            return cls(**fields)
        except (ValueError, KeyError, TypeError) as error:
            raise ValueError(f"{path} is damaged ({error}): set the homework again with the same seed") from None
