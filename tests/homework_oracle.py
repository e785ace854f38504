"""A student with a calculator: each topic worked from the handed-out files alone, with none of the package's code."""

import csv
import math
import re
from collections import Counter
from dataclasses import dataclass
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


def is_mixed(rows):
    return len(set(map(label, rows))) > 1


@dataclass
class Student:
    rounds: tuple = ()  # the steps that are written down to three decimals
    base: float = 2
    via: float | None = None  # the base of the calculator's logarithm, if it has no key for base 2
    weighted: bool = True
    subtracts: bool = True
    tie: int = 0  # which of the tied answers is taken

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

    def after(self, impurity, parts):
        weights = [len(part) / sum(map(len, parts)) if self.weighted else 1 / len(parts) for part in parts]
        products = [self.noted("product", self.noted("weight", w) * impurity(p)) for w, p in zip(weights, parts)]
        return self.noted("result", sum(products))

    def gain(self, parts):
        left = self.after(self.entropy, parts)
        return self.entropy([row for part in parts for row in part]) - left if self.subtracts else left

    def best(self, scores):
        return [name for name, score in scores.items() if score > max(scores.values()) - 1e-9][self.tie]

    def solve(self, topic, folder):
        rows, sheet = read_rows(folder / "data.csv"), (folder / "questions.md").read_text("utf-8")
        features = list(rows[0])[:-1]
        asked = [line for line in sheet.split("\n") if line.startswith("Q")]
        if topic == "pruning":
            return self.pruning(rows, read_rows(folder / "validation.csv"), sheet)
        return getattr(self, topic.replace("-", "_") + "_sheet")(rows, features, asked)

    def id3_sheet(self, rows, features, asked):
        return self.two_levels(rows, features, asked, self.entropy, self.gain, 1)

    def gini_sheet(self, rows, features, asked):
        return self.two_levels(rows, features, asked, self.gini, lambda parts: self.after(self.gini, parts), -1)

    def two_levels(self, rows, features, asked, impurity, score, sign):
        def level(rows, features):
            scores = {name: score(list(groups(rows, name).values())) for name in features}
            return [impurity(rows), *scores.values(), self.best({name: sign * s for name, s in scores.items()})]

        top = level(rows, features)
        root = top[-1]
        value, branch = next((value, part) for value, part in groups(rows, root).items() if is_mixed(part))
        below = level(branch, [name for name in features if name != root])
        answers = [*top, value, *below]
        for question in asked[-2:]:
            row = described(question, features)
            path = [root, below[-1]] if row[root] == value else [root]
            answers.append(majority([r for r in rows if all(r[name] == row[name] for name in path)] or rows))
        return answers

    def gain_ratio_sheet(self, rows, features, asked):
        answers, ratios = [self.entropy(rows)], {}
        for name in features:
            parts = list(groups(rows, name).values())
            gain, information = self.gain(parts), self.spread([len(part) for part in parts])
            ratios[name] = self.noted("result", gain / information)
            answers += [gain, information, ratios[name]]
        return [*answers, self.best(ratios)]

    def numeric_sheet(self, rows, features, asked):
        number, category = features

        def sides(cut):
            return [[row for row in rows if (float(row[number]) > cut) == above] for above in (False, True)]

        cuts = [(a + b) / 2 for a, b in pairwise(sorted({float(row[number]) for row in rows}))]
        gains, other = {cut: self.gain(sides(cut)) for cut in cuts}, self.gain(list(groups(rows, category).values()))
        cut, row = self.best(gains), described(asked[-1], features)
        root = self.best({number: gains[cut], category: other})
        leaf = sides(cut)[float(row[number]) > cut] if root == number else groups(rows, category)[row[category]]
        return [self.entropy(rows), *gains.values(), cut, other, root, majority(leaf)]

    def missing_sheet(self, rows, features, asked):
        answers, gains = [], {}
        for name in features:
            known = [row for row in rows if row[name] != "?"]
            share = self.noted("weight", len(known) / len(rows))
            gains[name] = self.noted("result", share * self.gain(list(groups(rows, name).values())))
            answers += [self.entropy(known), gains[name]]
        root = self.best(gains)
        largest, lacking = max(groups(rows, root).values(), key=len), [row for row in rows if row[root] == "?"]
        part = self.noted("share", len(largest) / (len(rows) - len(lacking)))
        whole_yes, lacking_yes = (sum(label(row) in ("yes", "是") for row in some) for some in (largest, lacking))
        return [share, *answers, root, part, len(largest) + part * len(lacking), whole_yes + part * lacking_yes]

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
                label(r) != majority(reaching(rows, leaf)) for leaf in leaves for r in reaching(validation, leaf)
            )

        keep, cut = ("保留", "剪枝") if "保留" in sheet else ("keep", "cut")  # the words that the sheet asks for
        answers = [1 - errors(leaves) / len(validation)]
        for split in sorted(splits, key=len, reverse=True):
            below = [leaf for leaf in leaves if leaf[: len(split)] == split]
            keeps = errors(below) < errors([split])
            answers += [errors(below), errors([split]), keep if keeps else cut]
            leaves = leaves if keeps else [split, *(leaf for leaf in leaves if leaf not in below)]
        return [*answers, len(leaves), 1 - errors(leaves) / len(validation)]


def described(question, features):
    return {name: re.search(rf"{name} = (\w+)", question)[1] for name in features}
