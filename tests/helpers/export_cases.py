"""Tables, models and awkward rows for testing exports and rules."""

import csv
import datetime as dt
import io
import math
import random
import re
from functools import cache

from id3tree import (
    C45Classifier,
    CARTClassifier,
    CompactTreeClassifier,
    ID3Classifier,
    read_csv,
)

MODELS = {
    "id3": ID3Classifier,
    "compact": CompactTreeClassifier,
    "compact unpruned": lambda: CompactTreeClassifier(pruning=None),
    "c45": C45Classifier,
    "cart": CARTClassifier,
}


def generated(seed, n=300):
    rng = random.Random(seed)
    rows, y = [], []
    for _ in range(n):
        row = {
            "colour": rng.choices(["red", "green", "blue", "grey", "pink", "teal"], [9, 7, 5, 3, 1, 1])[0],
            "shape": rng.choice(["disc", "cube", "rod"]),
            "count": rng.randint(0, 12),
            "mass": rng.gauss(0, 3),
            "wet": rng.random() < 0.4,
        }
        signal = len(row["colour"]) + (row["count"] // 4) * (row["shape"] != "rod") + (row["mass"] > 1 and row["wet"])
        y.append("abc"[signal % 3 if rng.random() < 0.9 else rng.randrange(3)])
        rows.append({name: None if rng.random() < 0.05 * (seed % 3) else value for name, value in row.items()})
    return rows, y


def shuffled(rows, rng, n):
    """Rows with some cells taken from other rows, which reach branches that no training row did."""
    return [
        {name: rng.choice(rows)[name] if rng.random() < 0.3 else value for name, value in row.items()}
        for row in rng.choices(rows, k=n)
    ]


def awkward(model, rows, n):
    """Shuffled rows with missing values, never-seen categories, and numbers at or just above a threshold."""
    rng, cuts, features = random.Random(0), {}, model.tree_.features
    for node in model.tree_.nodes:
        if node.split and node.split.threshold not in (None, math.inf) and not features[node.split.column].time:
            cut = node.split.threshold
            cuts.setdefault(node.split.feature, []).extend([cut, math.nextafter(cut, math.inf)])
    rows = shuffled(rows, rng, n)
    for row in rows:
        for name, value in row.items():
            if (chance := rng.random()) < 0.1:
                row[name] = None
            elif chance < 0.2:
                row[name] = "never seen" if isinstance(value, str) else rng.choice(cuts.get(name, [value]))
    return rows


def passes(test, row):
    """Read one printed condition as a person would."""
    bare = test.removesuffix(" (or missing)")
    if found := re.fullmatch(r"(\S+) is missing", bare):
        return row[found[1]] is None
    if found := re.fullmatch(r"(\S+) is not missing", bare):
        return row[found[1]] is not None
    low, name, sign, right = re.fullmatch(r"(?:(\S+) < )?(\S+) (<=|>|=|in|not in) (.+)", bare).groups()
    if (value := row[name]) is None:
        return bare != test
    if sign in ("=", "in", "not in"):
        return (str(value) in ([right] if sign == "=" else right[1:-1].split(", "))) != (sign == "not in")
    return value > float(right) if sign == ">" else float(low or "-inf") < value <= float(right)


@cache
def typed_file(seed):
    """What `read_csv` makes of a file with a column of each kind, written as people write them."""
    rng = random.Random(seed)
    rows, y = generated(seed, 200)
    day, clock = rng.choice(["%d/%m/%Y", "%d %b %Y", "%Y-%m-%d"]), rng.choice(["%H:%M", "%I:%M %p"])
    price = rng.choice(["${:,.2f}", "{:.1f}%", "{}"])
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow([*rows[0], "price", "day", "clock", "moment", "shop", "code", "class"])
    for row, label in zip(rows, y):
        moment = dt.datetime(2023, 1, 1) + dt.timedelta(days=rng.randrange(400), minutes=rng.randrange(1440))
        more = [price.format(rng.random() * 3000), moment.strftime(day), moment.strftime(clock)]
        more += [moment + dt.timedelta(days=rng.randrange(90)), f"s{rng.randrange(25)}", rng.choice([1, 2, 5, 40])]
        writer.writerow([*row.values(), *("?" if rng.random() < 0.04 * (seed % 3) else cell for cell in more), label])
    text.seek(0)
    return read_csv(text, categorical=["code"])


@cache
def case(seed):
    """A model, rows to try it on, and the leaves that they reach."""
    X, y = typed_file(seed)
    model = list(MODELS.values())[seed % len(MODELS)]().fit(X, y)
    assert model.get_depth() > 1
    rows = list(X) + awkward(model, list(X), 100)
    leaves = model.apply(rows).tolist()
    assert leaves[: len(X)] == model.apply(X).tolist()
    return model, rows, leaves
