"""Read a page that the package wrote, without a browser; and a table to write pages about."""

import json
import re
import zlib
from base64 import b64decode
from html import unescape

import numpy as np


def customers(n=600, seed=0):
    rng = np.random.default_rng(seed)
    X = {
        "customer_id": [f"C{seed}x{at:05}" for at in range(n)],
        "calls": rng.poisson(2, n),
        "plan": rng.choice(["basic", "plus", "max", "free"], n),
        "idle": rng.normal(size=n).round(3),
    }
    risk = 0.05 + 0.5 * (X["calls"] >= 4) + 0.3 * (X["plan"] == "free")
    return X, np.where(rng.random(n) < risk, "left", "stayed")


def data_of(page):
    data = json.loads(re.search(r'<script type="application/json"[^>]*>(.*?)</script>', page, re.DOTALL)[1])
    return json.loads(zlib.decompress(b64decode(data))) if isinstance(data, str) else data


def text_of(page, part=None):
    """What a reader sees before any script has run: in one part of a report, or in all of it."""
    body = page[page.index("<body>") : page.index('<script type="application/json"')]
    if part:
        body = re.search(rf'<article id="{part}">(.*?)</article>', body, re.DOTALL)[1]
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", body)).split())


def rule_of(nodes, number):
    """Each node on the way from the root puts its condition in its place."""
    parents = {child: at for at, node in enumerate(nodes) for child in node.get("children", ())}
    conditions = {}
    while number:
        place, text = nodes[number]["rule"]
        conditions.setdefault(place, text)
        number = parents[number]
    return [conditions[place] for place in sorted(conditions)]
