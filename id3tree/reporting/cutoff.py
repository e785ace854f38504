"""For two classes: what each cut-off would flag, catch and cost, on unseen rows. The slider only picks among these."""

import shlex

import numpy as np

from .._support.language import say
from .._support.numbers import percent
from .._support.text import printable
from ..information import TIE
from ..page.assets import Json
from ..page.markup import Markup, markup, tag
from ..predict import predictor_of
from ..scoring.result import Evaluation
from ..tree import Tree
from .square_plot import SIDE, square_plot
from .summary import costs_text, quoted

# In thousandths. A rare class needs the finer steps at the start.
_STEPS = np.array([*range(1, 10), *range(10, 100, 5), *range(100, 1000, 10)]) / 1000


class Cutoffs:
    def __init__(self, tree: Tree, result: Evaluation, positive: int) -> None:
        self.tree = tree
        self.label = tree.classes.item(positive)
        self.positive = positive
        self.own = 0.5  # the cut-off that gives the tree's present answers
        if tree.cutoff is not None:
            self.own = tree.cutoff if tree.positive == positive else round(1 - tree.cutoff, 12)
        self.cutoffs = np.union1d(_STEPS, [self.own])
        self.result = result

        probability = result.joined("probabilities")[:, positive]
        weights = np.ones(len(probability)) if result.weights is None else result.weights
        positives = weights * (result.actual == positive)
        self.rate = positives.sum() / weights.sum()
        self.rows: list[int] = []  # at each cut-off
        self.flagged: list[float] = []  # as a share of all the weight
        self.found: list[float] = []  # the same, of the flagged rows that are positive
        self.costs: list[float] = []
        for cutoff in self.cutoffs:
            is_flagged = probability >= cutoff - TIE
            self.rows.append(int(is_flagged.sum()))
            self.flagged.append(float(weights @ is_flagged / weights.sum()))
            self.found.append(float(positives @ is_flagged / weights.sum()))
            if result.costs is not None:
                self.costs.append(result.cost_of(np.where(is_flagged, positive, 1 - positive)))
        self.caught = [found / (self.rate or 1) for found in self.found]

    def data(self) -> Json:
        """A node is flagged at each step before its `until`."""
        probabilities = predictor_of(self.tree).probabilities[:, self.positive]
        until = np.searchsorted(self.cutoffs - TIE, probabilities, "right")
        until[[node.number for node in self.tree.nodes if node.split]] = 0
        return {
            "steps": [self._step(at, int((until > at).sum())) for at in range(len(self.cutoffs))],
            "own": int(self.cutoffs.searchsorted(self.own)),
            "until": until.tolist(),
            "options": list(self._options().values()),
        }

    def _step(self, at: int, n_leaves: int) -> Json:
        flagged = self.flagged[at]
        figures = [
            say("cutoff.flagged_rows", share=percent(flagged), n=f"{self.rows[at]:,}"),
            percent(self.caught[at]),
            percent(self.found[at] / flagged) if flagged else "–",
            *([f"{self.costs[at]:.3g}"] if self.costs else []),
            say("cutoff.of_leaves", n=f"{n_leaves:,}", all=f"{self.tree.n_leaves:,}"),
        ]
        return {"cutoff": f"{self.cutoffs[at]:.12g}", "figures": figures, "point": self._point(at)}

    def _point(self, at: int) -> tuple[float, float]:
        return round(SIDE * self.flagged[at], 1), round(SIDE * (1 - self.caught[at]), 1)

    def _options(self) -> dict[str, tuple[str, str]]:
        """On the command line and in Python: the text before the cut-off, and after it."""
        if self.tree.is_imported:
            return {"python": (f"model.predict_proba(X)[:, {self.positive}] >= ", "")}
        label = shlex.quote(printable(self.label))
        option = f" --positive={label}" if str(self.label).startswith("-") else f" --positive {label}"
        return {"command": ("--cutoff ", option), "python": ("cutoff=", f", positive={self.label!r}")}

    def part(self) -> Markup:
        label = quoted(self.label)
        about = [say("cutoff.about", label=label)]
        if self.result.weighs_classes:
            about.append(say("cutoff.class_weights"))
        if self.result.costs is not None:
            about.append(costs_text(self.result, self.positive))
        if self.result.weights is not None:
            about.append(say("cutoff.weighted"))

        slider = tag("input", id="cutoff", type="range", min=0, max=len(self.cutoffs) - 1, autocomplete="off")
        names = ["flagged", "caught", "right", *(["cost"] if self.costs else []), "leaves"]
        figures = [[tag("dt", say(f"cutoff_figure.{name}", label=label)), tag("dd")] for name in names]
        options = [[tag("dt", say(f"cutoff.{where}")), tag("dd", tag("code"))] for where in self._options()]
        controls = tag(
            "div",
            tag("label", say("cutoff.slider"), " ", tag("b", id="cutoff-value"), slider),
            tag("dl", figures, id="cutoff-figures", aria_live="polite"),
            tag("p", id="flagged-leaves"),
            tag("p", say("cutoff.apply" if self.tree.is_imported else "cutoff.fix")),
            tag("dl", options, id="cutoff-options"),
        )
        return markup([tag("p", " ".join(about)), tag("div", controls, self._plot(label), class_="pair")])

    def _plot(self, label: str) -> Markup:
        """The share that is caught against the share that is flagged. Flagging at random gives the diagonal."""
        points = dict.fromkeys([(SIDE, 0), *map(self._point, range(len(self.cutoffs))), (0, SIDE)])
        ticks = [f"{share:.0%}" for share in (0, 0.25, 0.5, 0.75, 1)]
        line = tag("polyline", points=" ".join(f"{x},{y}" for x, y in points), class_="line")
        marks = [line, tag("circle", id="cutoff-point", r=6)]
        across, up = (say(f"cutoff_figure.{name}", label=label) for name in ("flagged", "caught"))
        return square_plot(marks, ticks, across, up, say("cutoff.plot"))
