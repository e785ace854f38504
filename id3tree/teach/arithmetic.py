"""One feature's score at one node, with the sums written out."""

import numpy as np

from .._support.arrays import Array
from .._support.wording import printable, shortened
from ..export.phrases import branch_condition, category_text, cut_text
from ..information import ENTROPY, TIE
from ..search.trials import Thresholds, Trial
from ..tree import ThresholdSplit
from .blocks import Block, Equation, Table
from .figures import MOST_TERMS, bits, class_counts, class_titles, fraction, precise, some
from .growth import Growth

__all__ = ["bits", "class_counts", "class_titles", "fraction", "precise"]

_MOST_BRANCHES = 30
_MOST_CLASSES = 10


def threshold_at(cuts: Thresholds, at: int) -> str:
    """For ordered categories, it is the last one on the left."""
    split = cuts.split(at)
    if isinstance(split, ThresholdSplit):
        return cut_text(split, cuts.table.features[cuts.column])
    return category_text(split.groups[0][-1])


def branch_counts(trial: Trial) -> Array:
    """(branches, classes), of the rows that have a value."""
    assert trial.counts is not None
    return trial.counts


def branch_names(trial: Trial) -> list[str]:
    """One for each line of the trial's `counts`."""
    assert trial.split is not None
    return [branch_condition(trial.feature, trial.split, at).short(60) for at in range(len(branch_counts(trial)))]


def entropy_equation(name: str, counts: Array) -> Equation:
    shares = [fraction(count, counts.sum()) for count in counts[counts > 0].tolist()]
    terms = " − ".join(some([f"{share} log₂ {share}" for share in shares]))
    return Equation(name, f"−{terms} = {bits(float(ENTROPY.of(counts)))}")


def count_table(growth: Growth, trial: Trial) -> Table:
    """A line for each branch. The last column is its entropy."""
    names, present = class_titles(growth.grown), branch_counts(trial).sum(axis=0).nonzero()[0]
    few = len(present) <= _MOST_CLASSES
    heading = [names[at] for at in present] if few else ["classes"]
    cells = [[printable(trial.feature.name), *heading, "total", "entropy"]]
    for branch, counts, entropy in zip(
        branch_names(trial)[:_MOST_BRANCHES], branch_counts(trial), ENTROPY.of(branch_counts(trial).T)
    ):
        spread = map(precise, counts[present].tolist()) if few else [class_counts(names, counts)]
        cells.append([shortened(branch, 60), *spread, precise(counts.sum()), bits(entropy)])
    if len(branch_names(trial)) > _MOST_BRANCHES:
        cells.append([f"and {len(branch_counts(trial)) - _MOST_BRANCHES:,} more", *[""] * (len(heading) + 2)])
    return Table(cells)


def thresholds_tried(trial: Trial, most: int | None) -> list[Block]:
    """All of them in order, or else the `most` best."""
    if (cuts := trial.thresholds) is None:
        return []
    n, best = len(cuts.gains), threshold_at(cuts, cuts.best)
    if n == 1:
        return [f"The one threshold to try is {best}."]
    ties = np.count_nonzero(cuts.gains >= cuts.gains[cuts.best] - TIE)
    text = f"Of {n:,} thresholds tried, from {threshold_at(cuts, 0)} to {threshold_at(cuts, n - 1)}, the best is {best}"
    text += f": the lowest of {ties} that tie." if ties > 1 else "."
    shown = sorted((-cuts.gains.round(10)).argsort(kind="stable")[:most].tolist())
    known = branch_counts(trial).sum()
    cells = [["threshold", "at or below", "above", "gain"]]
    for at in shown:
        left = cuts.left[at].sum()
        cells.append([threshold_at(cuts, at), precise(left), precise(known - left), bits(cuts.gains[at])])
    return [text + f" The {len(shown)} highest gains:" * (len(shown) < n), Table(cells)]


def scoring(growth: Growth, at: int, trial: Trial) -> list[Block]:
    """From the count table to the number that the criterion compares."""
    node, name, settings = growth.grown.nodes[at], printable(trial.feature.name), growth.rules
    sizes, entropies = branch_counts(trial).sum(axis=1), ENTROPY.of(branch_counts(trial).T)
    known, before = sizes.sum(), float(ENTROPY.of(branch_counts(trial).sum(axis=0)))
    unknown = node.weight - known if node.weight - known > 1e-9 * known else 0.0
    blocks: list[Block] = []
    if unknown:
        blocks.append(
            f"{name} is missing for {precise(unknown)} of {precise(node.weight)} rows. It is scored on the rest, "
            "and its gain is scaled by their share."
        )
        blocks.append(entropy_equation("H(known)", branch_counts(trial).sum(axis=0)))
    mixed = entropies.nonzero()[0][:MOST_TERMS]
    blocks += [entropy_equation(f"H({shortened(branch_names(trial)[b], 30)})", branch_counts(trial)[b]) for b in mixed]
    terms = [f"{fraction(size, known)} × {bits(entropy) if entropy else 0}" for size, entropy in zip(sizes, entropies)]
    after = float(sizes @ entropies / known)
    blocks.append(Equation(f"H({'known' if unknown else 'S'} | {name})", f"{' + '.join(some(terms))} = {bits(after)}"))

    steps, gain = f"{bits(before)} − {bits(after)}", max(before - after, 0) * known / node.weight
    if unknown:
        steps = f"{fraction(known, node.weight)} × ({steps})"
    if trial.penalty:
        blocks.append(_penalty(trial, node.weight, settings.choice_penalty))
        steps += f" − {bits(trial.penalty)}"
    candidate = trial.candidate
    blocks.append(Equation(f"Gain({name})", f"{steps} = {bits(candidate.gain if candidate else gain - trial.penalty)}"))
    if candidate is None:
        return [*blocks, f"No gain is left, so {name} is not a candidate."]
    if candidate.split_information is not None:
        top, bottom = bits(candidate.gain), bits(candidate.split_information)
        blocks.append(entropy_equation(f"SplitInfo({name})", np.append(sizes, unknown)))
        blocks.append(Equation(f"GainRatio({name})", f"{top}/{bottom} = {bits(candidate.gain_ratio or 0)}"))
    return blocks


def _penalty(trial: Trial, weight: float, factor: float) -> Equation:
    """The bits needed to say which split was picked, for each row."""
    cost = trial.penalty * weight / factor
    choices = f"log₂ {round(2**cost):,}" if cost < 30 else bits(cost)
    name = f"Penalty for picking among {'thresholds' if trial.thresholds else 'groupings'}"
    return Equation(name, f"{factor:g} × " * (factor != 1) + f"({choices}) / {precise(weight)} = {bits(trial.penalty)}")
