"""Ranking: each gain against the plain learner's, and each gain by chance against really shuffling the classes."""

import re
from collections import Counter
from itertools import permutations
from pathlib import Path
from statistics import mean, stdev
from xml.etree import ElementTree

import numpy as np
import pytest
from helpers import oracle

from id3tree import datasets, gain_ratio, information_gain, rank_features, read_csv

IMPURITIES = {
    "information_gain": oracle.entropy,
    "gini": lambda counts: 1 - sum((count / sum(counts)) ** 2 for count in counts),
    "error": lambda counts: 1 - max(counts) / sum(counts),
}


def plain_gain(column, y, criterion):
    """Text has a branch for each value, and numbers take their best cut."""

    def total(labels):
        return len(labels) * IMPURITIES[criterion](Counter(labels).values())

    known = [(value, label) for value, label in zip(column, y) if value is not None]
    values = sorted({value for value, _ in known})
    if isinstance(values[0], str):
        splits = [[[label for value, label in known if value == wanted] for wanted in values]]
    else:
        splits = [[[c for v, c in known if (v > cut) == side] for side in (False, True)] for cut in values[:-1]]
    return (total([label for _, label in known]) - min(sum(map(total, split)) for split in splits)) / len(y)


def by_name(ranking, figure):
    return {row.feature: getattr(row, figure) for row in ranking}


def order(ranking):
    return [row.feature for row in ranking]


@pytest.mark.parametrize("seed", range(30))
def test_gains_and_order_of_random_tables(seed):
    X, y = oracle.random_table(np.random.default_rng(seed), n_rows=40)
    splits = {split.feature: split for split in oracle.Learner(X, y, max_depth=1).grow().candidates}
    ranking = rank_features(X, y, identifiers="keep")
    assert by_name(ranking, "gain") == pytest.approx({n: splits[n].gain if n in splits else 0 for n in X}, abs=1e-9)
    slight = 3 * oracle.entropy(Counter(y).values()) / len(y)
    for at, row in enumerate(ranking):
        assert row.excess == pytest.approx(row.gain - row.chance, abs=1e-9)
        if split := splits.get(row.feature):
            assert row.gain_ratio == pytest.approx(split.gain / split.split_information, abs=1e-9)
            assert row.cuts == (() if split.groups else (pytest.approx(split.threshold),))
        for later in ranking[at + 1 :]:
            if later.excess > row.excess + 1e-9:
                assert abs(later.chance - row.chance) <= slight and later.gain <= row.gain + 1e-9
    distinct = by_name(rank_features(X, y, numeric="distinct", identifiers="keep"), "gain")
    assert distinct == pytest.approx(dict(zip(X, information_gain(X, y, numeric="distinct"))), abs=1e-9)


@pytest.mark.parametrize("criterion", IMPURITIES)
def test_chance_against_every_shuffle_of_a_small_table(criterion):
    X = {
        "text": list("aaabbcde"),
        "text with gaps": ["a", "a", None, "b", "b", None, "b", "c"],
        "number": [1, 2, 3, 4, 5, 6, 7, 8],
        "number with ties and gaps": [1, 1, 1, None, 2, 5, 5, None],
    }
    y = list("xxxxyyyz")
    shuffles = set(permutations(y))
    for row in rank_features(X, y, criterion, identifiers="keep"):
        is_exact = row.feature.startswith("text") and criterion != "error"
        expected = mean(plain_gain(X[row.feature], shuffled, criterion) for shuffled in shuffles)
        assert row.gain == pytest.approx(plain_gain(X[row.feature], y, criterion), abs=1e-9)
        assert row.chance == pytest.approx(expected, rel=1e-9 if is_exact else 0.06)


@pytest.mark.parametrize("numeric", ["threshold", "mdl", "distinct"])
@pytest.mark.parametrize(("criterion", "measure"), [("information_gain", information_gain), ("gain_ratio", gain_ratio)])
@pytest.mark.parametrize("n_rows", [12, 400])
@pytest.mark.slow
def test_chance_against_shuffling(n_rows, criterion, measure, numeric):
    rng = np.random.default_rng(0)
    X = {
        "many": [f"v{value}" for value in rng.integers(n_rows // 2, size=n_rows)],
        "real": rng.random(n_rows),
        "gaps": np.where(rng.random(n_rows) < 0.4, np.nan, rng.integers(8, size=n_rows)),
    }
    y = rng.choice(3, n_rows, p=[0.6, 0.3, 0.1])
    scores = np.array([measure(X, rng.permutation(y), numeric=numeric) for _ in range(200)])
    chance = by_name(rank_features(X, y, criterion, numeric, identifiers="keep"), "chance")
    for name, tried in zip(X, scores.T.tolist()):
        assert chance[name] == pytest.approx(mean(tried), abs=0.35 * stdev(tried) + 0.1 / n_rows)


def test_chance_on_a_large_table_is_the_chi_squared_mean():
    rng, n = np.random.default_rng(0), 200_000
    (row,) = rank_features({"x": rng.integers(5, size=n)}, rng.integers(3, size=n), numeric="distinct")
    assert row.chance == pytest.approx((5 - 1) * (3 - 1) / (2 * n * np.log(2)), rel=1e-3)


@pytest.mark.parametrize("criterion", [*IMPURITIES, "gain_ratio"])
@pytest.mark.parametrize("seed", range(3))
def test_a_real_driver_beats_noise_with_many_values(seed, criterion):
    rng = np.random.default_rng(seed)
    driver = rng.integers(3, size=1000)
    y = rng.random(1000) < np.array([0.25, 0.5, 0.75])[driver]
    X = {"noise": [f"v{value}" for value in rng.integers(300, size=1000)], "driver": np.array(list("abc"))[driver]}
    best, noise = rank_features(X, y, criterion)
    assert best.feature == "driver" and abs(noise.excess) < 0.2 * noise.chance


@pytest.mark.parametrize("criterion", ["information_gain", "gain_ratio", "gini"])
def test_an_identifier_gains_only_what_chance_would(criterion):
    X, y = datasets.load("play-tennis")
    ranking = rank_features({"Day": [f"D{day}" for day in range(14)]} | X.to_dict(), y, criterion, identifiers="keep")
    assert order(ranking)[:3] == ["Outlook", "Humidity", "Day"] and ranking[2].excess == 0


@pytest.mark.parametrize("numeric", ["threshold", "mdl"])
@pytest.mark.parametrize("criterion", ["information_gain", "error"])
def test_the_order_of_the_rows_does_not_matter(criterion, numeric):
    X, y = oracle.random_table(np.random.default_rng(3), n_rows=40)
    backwards = {name: column[::-1] for name, column in X.items()}
    options = {"criterion": criterion, "numeric": numeric, "identifiers": "keep"}
    assert rank_features(backwards, y[::-1], **options) == rank_features(X, y, **options)


def check_order_is_by_gain(X, y):
    gains = by_name(ranking := rank_features(X, y), "gain")
    assert order(ranking) == sorted(X.columns, key=lambda name: -round(gains[name], 9))


@pytest.mark.parametrize("name", datasets.CREDITS)
def test_bundled_tables_keep_the_textbook_order(name):
    check_order_is_by_gain(*datasets.load(name))


def test_published_tables_keep_the_textbook_order(data):
    paths = list((data / "textbook").glob("*.csv"))
    assert paths
    for path in paths:
        check_order_is_by_gain(*read_csv(path))


@pytest.mark.filterwarnings("ignore::id3tree.DataNotice")
@pytest.mark.parametrize("numeric", ["threshold", "mdl", "distinct"])
@pytest.mark.parametrize("criterion", [*IMPURITIES, "gain_ratio"])
@pytest.mark.slow
def test_columns_with_nothing_to_tell(criterion, numeric):
    X = {"empty": [None] * 6, "same": [1.5] * 6, "word": ["a"] * 6, "name": list("abcdef")}
    for y in ([0, 1] * 3, [0] * 6):
        ranking = rank_features(X, y, criterion, numeric)
        assert [(r.feature, r.gain, r.chance, r.excess) for r in ranking] == [(n, 0, 0, 0) for n in list(X)[:3]]
    assert rank_features({"name": X["name"]}, y, criterion, numeric) == []


def test_a_ranking_prints_as_a_table():
    ranking = rank_features({"<b>": [1, 2, 3, 4], "same": list("aabb")}, list("xyyy"))
    heading, first, second = (line.split() for line in str(ranking).splitlines())
    assert " ".join(heading) == "feature gain gain ratio chance gain excess cuts"
    assert (first[:3], first[-1]) == (["<b>", "0.8113", "1.0000"], "1.5")
    assert second == ["same", "0.3113", "0.3113", "0.3113", "0.0000"]
    assert ">&lt;b&gt;</td>" in ranking._repr_html_()


@pytest.mark.parametrize("numeric", ["threshold", "mdl"])
def test_dates_print_as_dates(cli, tmp_path, numeric):
    rows = [f"2024-03-{day:02},{'late' if day > 15 else 'early'}" for day in range(1, 31)]
    (tmp_path / "days.csv").write_text("\n".join(["when,class", *rows]))
    assert cli("rank", "days.csv", "--numeric", numeric).out.splitlines()[1].endswith("  2024-03-15")


def test_rank_by_gini(cli):
    heading, first, *_, last = cli("rank", "play-tennis", "--criterion", "gini").out.splitlines()
    assert " ".join(heading.split()) == "feature Gini gain chance gain excess split order"
    assert first.split()[:2] == ["Outlook", "0.1163"]  # 0.4592 − 0.3429
    assert last == "The split order is that of --algorithm id3. Its root is Outlook, with Gini gain 0.1163."


def test_rank_says_whose_tree_it_describes(cli):
    def last_line(*options):
        return cli("rank", *options).out.splitlines()[-1]

    assert "id3. Its root is petal length (cm), with gain 0.9183, tied with petal width (cm)" in last_line("iris")
    assert "compact. Its root is petal width (cm), with score" in last_line("iris", "--algorithm", "compact")
    assert last_line("weather", "--algorithm", "compact").endswith("it found no pattern beyond chance.")
    for_numbers = ["iris", "--target", "petal width (cm)", "--algorithm", "cart"]
    assert "cart. Its root is petal length (cm), tied with species" in last_line(*for_numbers)


def cells_of(dot):
    """For each feature of the picture, in order: the gain and the mark in each column."""
    rows = re.split(r"<b>\d+\. ", dot)[1:]
    return {row[: row.index("<")]: re.findall(r">(?:<b>)?(\d\.\d{3}(?: \w+)?|–)<", row) for row in rows}


def test_the_picture_has_every_gain_at_every_split(cli):
    assert cli("rank", "play-tennis", "-o", "rank.dot").status == 0
    assert cells_of(Path("rank.dot").read_text("utf-8")) == {  # Mitchell's figures; the Rain branch comes before Sunny
        "Outlook": ["0.247", "0.247 wins", "–", "–"],
        "Humidity": ["0.152", "0.152", "0.020", "0.971 wins"],
        "Wind": ["0.048", "0.048", "0.971 wins", "0.020"],
        "Temperature": ["0.029", "0.029", "0.020", "0.571"],
    }


def test_the_picture_marks_ties_and_keeps_text_as_text(cli, renderer):
    name = "<b>a & b</b>"
    Path("t.csv").write_text(f"{name},copy,y\n" + "u,u,p\nv,v,q\n" * 3)
    assert cli("rank", "t.csv", "-o", "rank.svg").status == 0
    texts = [text.text for text in ElementTree.parse("rank.svg").iterfind(".//{*}text")]
    assert {f"1. {name}", "1.000 wins", "1.000 ties"} <= set(texts)


@pytest.mark.parametrize(
    "options", ["--algorithm c45", "--algorithm compact --lang zh", "--target humidity --regression"]
)
def test_the_picture_is_drawn_for_any_learner(cli, options):
    assert cli("rank", "weather", *options.split(), "-o", "rank.dot").status == 0
    assert len(cells_of(Path("rank.dot").read_text("utf-8"))) == 4
