"""Seeded random names, categories and classes stay literal text in every export."""

import csv
import io
import random
import unicodedata

import pytest
from helpers.export_runners import every_runner, in_python, is_mysql

import id3tree
from id3tree import C45Classifier, ID3Classifier

PIECES = [
    *"'\"\\<>&:;,{}[]()%$?#`=@+-*/ \t\n\r",
    *[
        "''",
        '"""',
        "--",
        "/*",
        "*/",
        "\\n",
        "\\N",
        "\x1b[31m",
        "\x07",
        "\x85",
        "\u2028",
        "\u202e",
        "纹理",
        "é",
        "e\u0301",
    ],
    *["🌳", "ﬁ", "²", "1", "a", "END", "select", "class", "None", "row", "number", "float", "predict"],
]


def texts(rng, n, pieces):
    """Distinct even to SQL, which ignores case in names."""
    found = {}
    while len(found) < n:
        text = "".join(rng.choices(pieces, k=rng.randint(1, 4)))
        found[text.lower()] = text
    return list(found.values())


def hostile(seed, pieces=PIECES, name_pieces=None):
    """A model that must use every name and class to fit its rows; the rows; and their labels."""
    rng = random.Random(seed)
    (first, second, third), classes = texts(rng, 3, name_pieces or pieces), texts(rng, 4, pieces)
    left, right = texts(rng, 4, pieces), texts(rng, 2, pieces)
    cases = [(a, b, c) for a in range(4) for b in range(2) for c in range(2)] * 3
    rows = [{first: left[a], second: right[b], third: c} for a, b, c in cases]
    y = [classes[(a // 2 + b + 2 * c) % 4] for a, b, c in cases]
    model = ID3Classifier() if seed % 2 else C45Classifier(pruning=None)
    return model.fit(rows, y), rows, y


@every_runner
def test_code(run):
    # MySQL has no table whose names end in a space or hold an emoji.
    names = [piece for piece in PIECES if piece not in " \t\n\r🌳"] if is_mysql(run) else PIECES
    for seed in range(12):
        model, rows, _ = hostile(seed, name_pieces=names)
        assert len(model.split_order()) == 3
        assert run(model, rows) == model.predict(rows).tolist(), seed


def test_python_and_model_files_hold_any_character(tmp_path):
    for seed in range(8):
        model, rows, _ = hostile(seed, [*PIECES[:8], "\0", "\udc80"])
        model.save(tmp_path / "model.json")
        loaded = id3tree.load(tmp_path / "model.json")
        assert in_python(model, rows) == loaded.predict(rows).tolist() == model.predict(rows).tolist(), seed


def test_sql_refuses_nul():
    with pytest.raises(ValueError, match="NUL"):
        ID3Classifier().fit({"x\0": [1, 2]}, [0, 1]).to_sql()


def test_text_holds_nothing_that_a_terminal_acts_on():
    for seed in range(20):
        model, rows, _ = hostile(seed)
        explanation = model.explain(rows[0])
        for text, n_lines in (
            (model.to_text(), len(model.tree_.nodes) - 1),
            (model.to_rules(), model.get_n_leaves() + 2),
            (str(explanation), len(explanation.steps) + 1),
        ):
            assert len(text.splitlines()) == n_lines, seed
            assert not {unicodedata.category(c) for c in text.replace("\n", "")} & {"Cc", "Cf", "Zl"}, seed
        for name in rows[0]:
            assert name in model.to_text() or not name.isprintable()


def test_predictions_as_csv(cli, tmp_path):
    for seed in range(12):
        rng = random.Random(seed)
        classes, notes = texts(rng, 6, PIECES), texts(rng, 6, [piece for piece in PIECES if piece != "\r"])
        ID3Classifier().fit({"x": range(6)}, classes).save("model.json")
        with open("new.csv", "w", newline="", encoding="utf-8") as file:
            csv.writer(file, quoting=csv.QUOTE_ALL).writerows([("x", "note"), *enumerate(notes)])
        assert cli("predict", "model.json", "new.csv", "-o", "out.csv").status == 0
        _, *rows = csv.reader(io.StringIO((tmp_path / "out.csv").read_bytes().decode(), newline=""))
        assert len(rows) == 6, seed
        for (_, *cells), originals in zip(rows, zip(notes, classes)):
            for cell, original in zip(cells, originals, strict=True):
                assert cell in (original, "'" + original), seed
                assert not cell.lstrip().startswith(("=", "@")), seed
