"""Seeded random files: what was written is read back, and anything else gets a ValueError."""

import csv
import io
import random

import pytest
from helpers.oracle import seeds

from id3tree import ID3Classifier, read_csv

pytestmark = pytest.mark.filterwarnings("ignore::id3tree.DataNotice")

WORDS = [
    "red",
    "None",
    "a,b",
    "c;d",
    'say "hi"',
    "two\nlines",
    "纹理",
    "é",
    "x|y",
    "it's",
    "#tag",
    "=1+1",
    "\\N",
    "t\tu",
]


def random_table(rng):
    """A header, and rows whose first has no missing value."""
    makers = [
        lambda: rng.choice(WORDS),
        lambda: rng.randint(-50, 5000),
        lambda: round(rng.uniform(-99, 99), 2),
        lambda: rng.gauss(0, 1) * 10.0 ** rng.randint(-20, 20),
    ]
    columns = rng.choices(makers, k=rng.randint(1, 6))
    rows = [
        [*(None if at and rng.random() < 0.1 else make() for make in columns), rng.choice(["yes", "no"])]
        for at in range(rng.randint(5, 40))
    ]
    return [*(f"feature {at}" for at in range(len(columns))), "label"], rows


def saved(rng, names, rows):
    sep, gap, pad = rng.choice(",;\t|"), rng.choice(["", "?", "NA"]), rng.choice(["", " "])
    mark = rng.choice(".,") if sep != "," else "."

    def cell(value):
        return gap if value is None else (value if isinstance(value, str) else repr(value).replace(".", mark)) + pad

    out = io.StringIO()
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    writer = csv.writer(out, delimiter=sep, quoting=quoting, lineterminator="\n")
    writer.writerows([["A title"], []] * rng.randint(0, 1))
    for row in [names, *rows]:
        writer.writerows([map(cell, row)] + [[]] * (rng.random() < 0.1))
    text = out.getvalue().replace("\n", rng.choice(["\n", "\r\n", "\r"]))
    return text.encode(rng.choice(["utf-8", "utf-8-sig"]))


@pytest.mark.parametrize("seed", seeds(5, quick=1))
def test_what_was_written_is_read_back(seed):
    rng = random.Random(seed)
    for _ in range(100):
        names, rows = random_table(rng)
        X, y = read_csv(io.BytesIO(content := saved(rng, names, rows)))
        assert [*X.columns, y.name] == names, content
        assert [[*row.values(), label] for row, label in zip(X, y)] == rows, content


@pytest.mark.parametrize("seed", seeds(5, quick=1))
def test_a_damaged_file_fits_or_is_refused(seed):
    rng = random.Random(seed)
    pieces = [b'"', b",", b";", b"\n", b"\r", b"\t", b" ", b"\0", b"\xff", b"?", b"-", b".", b"e999", b"9" * 30, b""]
    fitted = 0
    for _ in range(200):
        content = bytearray(saved(rng, *random_table(rng)))
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(content) + 1)
            content[at : at + rng.choice([0, 1, 5, 500])] = rng.choice(pieces)
        try:
            X, y = read_csv(io.BytesIO(content))
            model = ID3Classifier().fit(X, y)
        except ValueError as error:
            assert type(error) is ValueError, content
            assert "\n" not in str(error)
        else:
            fitted += 1
            assert set(model.predict(X).tolist()) <= set(y.tolist())
    assert fitted > 10
