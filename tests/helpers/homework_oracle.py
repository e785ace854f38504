"""A student with a calculator: each topic worked from the handed-out files alone, with none of the package's code."""

import csv
import math
import re
from collections import Counter
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal
from itertools import pairwise

ROUNDED_STEPS = ("share", "log", "term", "impurity", "weight", "product", "result")


def read_rows(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def label(row):
    return list(row.values())[-1]


def groups(rows, feature):
    values = sorted({row[feature] for row in rows} - {"?"})
    return {value: [row for row in rows if row[feature] == value] for value in values}


def majority(rows):
    return Counter(map(label, rows)).most_common(1)[0][0]


def cuts(rows, feature):
    return [(a + b) / 2 for a, b in pairwise(sorted({float(row[feature]) for row in rows}))]


def sides(rows, feature, cut):
    return [[row for row in rows if (float(row[feature]) > cut) == above] for above in (False, True)]


def is_mixed(rows):
    return len(set(map(label, rows))) > 1


@dataclass
class Student:
    rounds: tuple = ()  # the steps that are written down to three decimals
    base: float = 2
    via: float | None = None  # the base of the calculator's logarithm, if it has no key for base 2
    weighted: bool = True
    subtracts: bool = True
    habit: str = ""  # any other mistake that is made throughout
    tie: int = 0  # which of the tied answers is taken
    slip: tuple = (0, 0)  # a question, and what is added to its figure; at a choice, another option is taken
    misread: tuple = ()  # a file, a row and a column, and what that cell is taken for
    answers: list = field(default_factory=list)

    def write(self, value):
        """Put down the next answer. The working goes on from what was written."""
        if len(self.answers) + 1 == self.slip[0]:
            value += self.slip[1]
        self.answers.append(value)
        return value

    def choose(self, scores):
        ranked = sorted(scores, key=lambda name: -round(scores[name], 9))
        best = [name for name in ranked if scores[name] > scores[ranked[0]] - 1e-9]
        others = [name for name in ranked if name not in best]
        self.answers.append(others[0] if others and len(self.answers) + 1 == self.slip[0] else best[self.tie])
        return self.answers[-1]

    def predict(self, leaf, rows):
        counts = Counter(map(label, leaf or rows))
        self.choose({name: counts[name] for name in sorted(set(map(label, rows)))})

    def noted(self, step, value):
        if step not in self.rounds:
            return value
        return float(Decimal(f"{value:.12f}").quantize(Decimal("0.001"), ROUND_HALF_UP))

    def log(self, p):
        if self.via is None:
            return self.noted("log", math.log(p, self.base))
        top, bottom = (self.noted("log", math.log(x, self.via)) for x in (p, self.base))
        return self.noted("log", top / bottom)

    def spread(self, sizes):
        shares = [self.noted("share", size / sum(sizes)) for size in sizes]
        terms = [self.noted("term", -p * self.log(p)) for p in shares]
        return self.noted("impurity", sum(terms))

    def entropy(self, rows):
        return self.spread(Counter(map(label, rows)).values())

    def gini(self, rows):
        shares = [self.noted("share", n / len(rows)) for n in Counter(map(label, rows)).values()]
        return self.noted("impurity", 1 - sum(self.noted("term", p * p) for p in shares))

    def mean(self, rows):
        return self.noted("share", sum(float(label(row)) for row in rows) / len(rows))

    def error(self, rows, mean=None):
        values, mean = [float(label(row)) for row in rows], self.mean(rows) if mean is None else mean
        if self.habit == "shortcut":
            return sum(y * y for y in values) - len(values) * self.noted("term", mean * mean)
        return sum(self.noted("term", abs(y - mean) ** (1 if self.habit == "unsquared" else 2)) for y in values)

    def after(self, impurity, parts):
        parts = [part for part in parts if part]
        weights = [len(part) / sum(map(len, parts)) if self.weighted else 1 / len(parts) for part in parts]
        products = [self.noted("product", self.noted("weight", w) * impurity(p)) for w, p in zip(weights, parts)]
        return self.noted("result", sum(products))

    def gain(self, before, parts):
        left = self.after(self.entropy, parts)
        return before - left if self.subtracts else left

    def read(self, path):
        rows = read_rows(path)
        if self.misread and self.misread[0] == path.name:
            _, at, column, value = self.misread
            rows[at][column] = value
        return rows

    def at_thresholds(self, rows, number, asked, score):
        """A misread number may leave one threshold more than is asked about, or one fewer."""
        n_answers = len(self.answers) + sum("threshold number" in line or "个候选" in line for line in asked)
        scores = {cut: self.write(score(sides(rows, number, cut))) for cut in cuts(rows, number)}
        self.answers = [*self.answers, ""][:n_answers]
        return scores

    def solve(self, topic, folder):
        rows, sheet = self.read(folder / "data.csv"), (folder / "questions.md").read_text("utf-8")
        asked, self.answers = [line for line in sheet.split("\n") if line.startswith("Q")], []
        if topic == "pruning":
            self.pruning(rows, self.read(folder / "validation.csv"), sheet)
        else:
            getattr(self, topic.replace("-", "_") + "_sheet")(rows, list(rows[0])[:-1], asked)
        return self.answers

    def id3_sheet(self, rows, features, asked):
        def level(rows, features):
            before = self.write(self.entropy(rows))
            return self.choose({f: self.write(self.gain(before, groups(rows, f).values())) for f in features})

        self.two_levels(rows, features, asked, level)

    def gini_sheet(self, rows, features, asked):
        def level(rows, features):
            self.write(self.gini(rows))
            return self.choose({f: -self.write(self.after(self.gini, groups(rows, f).values())) for f in features})

        self.two_levels(rows, features, asked, level)

    def two_levels(self, rows, features, asked, level):
        root = level(rows, features)
        value = [value for value, part in groups(rows, root).items() if is_mixed(part)][self.tie]
        self.answers.append(value)
        second = level(groups(rows, root)[value], [name for name in features if name != root])
        for question in asked[-2:]:
            row = described(question, features)
            path = [root, second] if row[root] == value else [root]
            self.predict([r for r in rows if all(r[name] == row[name] for name in path)], rows)

    def cart_sheet(self, rows, features, asked):
        def score(rows, name, value):
            parts = [[row for row in rows if row[name] == value], [row for row in rows if row[name] != value]]
            return -self.write(self.after(self.gini, groups(rows, name).values() if self.habit == "3 ways" else parts))

        splits = [re.search(rf"({'|'.join(features)}) = (\w+)", question).groups() for question in asked[1:7]]
        self.write(self.gini(rows))
        alone = self.choose({value: score(rows, name, value) for name, value in splits})
        (root,) = [name for name, value in splits if value == alone]
        rest = [row for row in rows if row[root] != alone]
        self.write(self.gini(rest))
        best = {root: score(rest, root, rest[-1][root])}
        (other,) = set(features) - {root}
        best[other] = max(score(rest, name, value) for name, value in splits if name == other)
        self.choose({name: best[name] for name in features})

    def gain_ratio_sheet(self, rows, features, asked):
        before, gains, ratios = self.write(self.entropy(rows)), {}, {}
        for name in features:
            parts = groups(rows, name).values()
            gains[name] = self.write(self.gain(before, parts))
            information = self.write(self.spread([len(part) for part in parts]))
            ratios[name] = self.write(self.noted("result", gains[name] / information))
        self.choose(gains if self.habit == "by gain" else ratios)

    def numeric_sheet(self, rows, features, asked):
        (number, category), before = features, self.write(self.entropy(rows))
        gains = self.at_thresholds(rows, number, asked, lambda parts: self.gain(before, parts))
        cut, row = self.choose(gains), described(asked[-1], features)
        other = self.write(self.gain(before, groups(rows, category).values()))
        if self.choose({number: gains[cut], category: other}) == number:
            self.predict(sides(rows, number, cut)[float(row[number]) > cut], rows)
        else:
            self.predict(groups(rows, category)[row[category]], rows)

    def regression_sheet(self, rows, features, asked):
        (number,) = features
        n = len(rows) if self.habit == "divides" else 1
        self.write(self.error(rows, self.write(self.mean(rows))) / n)
        errors = self.at_thresholds(rows, number, asked, lambda parts: sum(map(self.error, parts)) / n)
        cut = self.choose({cut: -error for cut, error in errors.items()})
        means = [self.write(self.mean(side)) for side in sides(rows, number, cut)]
        self.write(means[float(described(asked[-1], features)[number]) > cut])

    def missing_sheet(self, rows, features, asked):
        gains = {}
        for name in features:
            known = [row for row in rows if row[name] != "?"]
            share = self.noted("weight", len(known) / len(rows))
            share = share if gains else self.write(share)
            gain = self.gain(self.write(self.entropy(known)), groups(rows, name).values())
            gains[name] = self.write(self.noted("result", gain if self.habit == "unscaled" else share * gain))
        root = self.choose(gains)
        largest, lacking = max(groups(rows, root).values(), key=len), [row for row in rows if row[root] == "?"]
        part = self.write(self.noted("share", len(largest) / (len(rows) - len(lacking))))
        whole_yes, lacking_yes = (sum(label(row) in ("yes", "是") for row in some) for some in (largest, lacking))
        self.write(len(largest) + part * len(lacking))
        self.write(whole_yes + part * lacking_yes)

    def pruning(self, rows, validation, sheet):
        """The tree is read off the sheet, as the paths to its leaves."""
        paths, path = [], []
        for bars, name, value in re.findall(r"^    ((?:\|   )*)(\w+) = (\w+)", sheet, re.MULTILINE):
            path[len(bars) // 4 :] = [(name, value)]
            paths.append(tuple(path))
        splits = list(dict.fromkeys(path[:-1] for path in paths))
        leaves = [path for path in paths if path not in splits]

        def reaching(rows, path):
            return [row for row in rows if all(row[name] == value for name, value in path)]

        def errors(leaves):
            return sum(
                label(r) != majority(reaching(rows, leaf) or rows)
                for leaf in leaves
                for r in reaching(validation, leaf)
            )

        keep, cut = ("保留", "剪枝") if "保留" in sheet else ("keep", "cut")  # the words that the sheet asks for
        self.write(1 - errors(leaves) / len(validation))
        for question in re.findall(r"^Q(?:2|5|8)\..*", sheet, re.MULTILINE):
            (split,) = [split for split in splits if set(split) == set(re.findall(r"(\w+) = (\w+)", question))]
            below = [leaf for leaf in leaves if leaf[: len(split)] == split]
            counts = [errors(below), errors([split])]
            if self.habit == "counts right":
                counts = [len(reaching(validation, split)) - count for count in counts]
            if_kept, if_cut = map(self.write, counts)
            keeps = if_kept > if_cut if self.habit == "counts right" else if_kept < if_cut
            if self.choose({keep: keeps, cut: not keeps}) == cut:
                leaves = [split, *(leaf for leaf in leaves if leaf not in below)]
        self.write(len(leaves))
        self.write(1 - errors(leaves) / len(validation))


def described(question, features):
    return {name: re.search(rf"{name} = (\w+)", question)[1] for name in features}
