"""What was decided at a node, and why: the winner, ties, leaves, and pruning."""

import numpy as np

from .._support.language import say
from .._support.wording import joined, printable, shortened
from ..export.phrases import condition, standings
from ..information import TIE
from ..inputs.features import Feature
from ..search import average_gain
from ..search.trials import Excuse, Trial
from ..tree import Candidate, Node, Stop, Tree
from .arithmetic import branch_counts, branch_names
from .blocks import Block, Table
from .figures import bits, class_counts, fraction, precise
from .growth import Growth


def path_to(tree: Tree, at: int) -> str:
    """The last few conditions that lead to a node."""
    conditions: list[str] = []
    while at and len(conditions) < 5:
        parent = tree.parents[at].number
        conditions.append(shortened(str(condition(tree, tree.nodes[parent], at - tree.nodes[parent].children[0])), 80))
        at = parent
    return ", ".join(["…"] * (at > 0) + conditions[::-1]) or "all rows"


def contents(node: Node, names: list[str]) -> str:
    if not node.rows:
        return "No rows."
    weighted = "" if precise(node.weight) == precise(node.rows) else f", weighing {precise(node.weight)}"
    return f"{precise(node.rows)} row{'s' * (node.rows != 1)}{weighted} ({class_counts(names, node.counts)})."


def why_a_leaf(node: Node, names: list[str]) -> str:
    assert node.stop is not None
    tied = node.rows and (node.counts >= node.counts.max() * (1 - TIE)).sum() > 1
    how = (
        "" if node.stop in (Stop.PURE, Stop.EMPTY) else ", the first of the tied classes" if tied else ", the majority"
    )
    return f"This is a leaf: {node.stop.reason}. It predicts {names[node.label]}{how}."


def compared(growth: Growth) -> str:
    """The name of the number that picks the winner."""
    if growth.rules.criterion != "gain_ratio":
        return "gain"
    return "gain ratio"


def scoreboard(growth: Growth, trials: list[Trial]) -> Table:
    """A line for each trial."""
    headings = ["gain", "split information", "gain ratio", "score"]
    headings = headings[: headings.index(compared(growth)) + 1]
    cells = [["feature", *headings]]
    for trial in trials:
        figures = [c.gain, c.split_information, c.gain_ratio, c.merit] if (c := trial.candidate) else [None] * 4
        cells.append([split_name(trial), *("-" if f is None else bits(f) for f in figures[: len(headings)])])
    return Table(cells)


def split_name(trial: Trial) -> str:
    return printable(trial.feature.name) + (f" {branch_names(trial)[0]}" if trial.thresholds else "")


def not_candidates(excused: dict[Excuse, list[Feature]]) -> list[Block]:
    lists = {reason: [printable(feature.name) for feature in features] for reason, features in excused.items()}
    return [say(f"excuse.{reason}", names=shortened(joined(names, "or"), 300)) for reason, names in lists.items()]


def choice(growth: Growth, at: int, trials: list[Trial]) -> list[Block]:
    """Which candidate won, and where the rows with no value for it go."""
    node, measure = growth.grown.nodes[at], compared(growth)
    winner, tied, runner_up = standings(node)
    name, sentences = printable(winner.feature), []
    if weak := [c for c in node.candidates if c.merit is None]:
        average = bits(float(average_gain(np.array([c.gain for c in node.candidates]))))
        sentences.append(f"Only features of at least average gain ({average}) compete, which rules out {_names(weak)}.")
    if tied:
        sentences.append(
            f"{_names([winner, *tied])} tie for the highest {measure}, {bits(winner.merit or 0)}. "
            f"The leftmost column wins: split on {name}."
        )
    else:
        ahead = f", ahead of {_names([runner_up])} at {bits(runner_up.merit or 0)}" if runner_up else ""
        sentences.append(f"Split on {name}: it has the highest {measure}, {bits(winner.merit or 0)}{ahead}.")
    if not winner.gain:
        sentences.append("It gains nothing, but it separates the rows, and gain may appear further down.")
    trial = growth.trial_made(at, trials)
    sizes = branch_counts(trial).sum(axis=1)
    if node.weight - sizes.sum() <= 1e-9 * node.weight:
        return [" ".join(sentences)]
    shares = [f"{fraction(size, sizes.sum())} to {branch}" for size, branch in zip(sizes, branch_names(trial))]
    sharing = f"Each row with no value for {name} goes down every branch in part: {shortened(joined(shares), 300)}."
    if growth.rows_at(at)[1].min() < (least := growth.rules.smallest_to_share) - TIE:
        sharing += f" A piece of less than {least:g} row is not divided again; it takes the heaviest branch."
    return [" ".join(sentences), sharing]


def _names(candidates: list[Candidate]) -> str:
    return shortened(joined([printable(candidate.feature) for candidate in candidates]), 300)
