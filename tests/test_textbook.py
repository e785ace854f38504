"""The figures and trees that books and other programs give."""

import pytest

from id3tree import ID3Classifier, datasets, gain_ratio, information_gain, rank_features, read_csv
from id3tree.export.phrases import standings


@pytest.fixture
def table(request):
    """A table by name: a bundled one, or else a published one."""

    def load(name):
        if name in datasets.CREDITS:
            return datasets.load(name)
        return read_csv(request.getfixturevalue("data") / "textbook" / f"{name}.csv")

    return load


def below(tree, value):
    """The root's child for a category."""
    return tree.children(tree.root)[tree.root.split.groups.index((value,))]


MELON = [0.1081, 0.1427, 0.1408, 0.3806, 0.2892, 0.0060]


@pytest.mark.parametrize(
    ("name", "gains", "root", "leaves", "empty"),
    [
        ("play-tennis", [0.2467, 0.0292, 0.1518, 0.0481], "Outlook", 5, 0),
        ("contact-lenses", [0.0394, 0.0395, 0.3770, 0.5488], "tear-prod-rate", 9, 0),
        ("watermelon-2.0", MELON, "纹理", 9, 1),
        ("watermelon-3.0", [*MELON, 0.2624, 0.3493], "纹理", 5, 0),
        ("watermelon-2.0-alpha", [0.2520, 0.1712, 0.1448, 0.4236, 0.2888, 0.0057], "纹理", None, None),
        ("loan", [0.0830, 0.3237, 0.4200, 0.3630], "有自己的房子", 3, 0),
        ("buys-computer", [0.2467, 0.0292, 0.1518, 0.0481], "age", 5, 0),
    ],
)
def test_root_gains_and_sizes(table, name, gains, root, leaves, empty):
    X, y = table(name)
    tree, expected = ID3Classifier().fit(X, y).tree_, pytest.approx(gains, abs=1e-4)
    ranked = {row.feature: row.gain for row in rank_features(X, y)}
    assert [candidate.gain for candidate in tree.root.candidates] == expected
    assert [ranked[name] for name in X.columns] == expected
    assert information_gain(X, y)[:6] == pytest.approx(gains[:6], abs=1e-4)  # the columns after these are numbers
    assert tree.root.split.feature == root
    if leaves:
        assert (tree.n_leaves, sum(node.stop == "empty" for node in tree.nodes)) == (leaves, empty)


@pytest.mark.parametrize("criterion", ["information_gain", "gain_ratio"])
def test_play_tennis(criterion):
    X, y = datasets.load("play-tennis")
    model, ratios = ID3Classifier(criterion).fit(X, y), pytest.approx([0.1564, 0.0188, 0.1518, 0.0488], abs=1e-4)
    assert gain_ratio(X, y) == ratios
    recorded = [candidate.gain_ratio for candidate in model.tree_.root.candidates]
    assert recorded == (ratios if criterion == "gain_ratio" else [None] * 4)
    assert model.to_text().splitlines() == [
        "Outlook = Overcast: Yes (4 of 4 rows)",
        "Outlook = Rain",
        "|   Wind = Strong: No (2 of 2 rows)",
        "|   Wind = Weak: Yes (3 of 3 rows)",
        "Outlook = Sunny",
        "|   Humidity = High: No (3 of 3 rows)",
        "|   Humidity = Normal: Yes (2 of 2 rows)",
    ]


@pytest.mark.parametrize("name", ["weather", "weather-numeric", "golf-quinlan"])
def test_numeric_weather(table, name):
    tree = ID3Classifier().fit(*table(name)).tree_
    sunny = below(tree, "sunny").split
    assert (tree.root.split.feature, sunny.feature, sunny.threshold, tree.n_leaves) == ("outlook", "humidity", 77.5, 5)


def test_watermelon_has_a_three_way_tie(table):
    winner, tied, _ = standings(below(ID3Classifier().fit(*table("watermelon-2.0")).tree_, "清晰"))
    assert [candidate.feature for candidate in (winner, *tied)] == ["根蒂", "脐部", "触感"]
    assert [candidate.gain for candidate in (winner, *tied)] == pytest.approx([0.4581] * 3, abs=1e-4)


def test_watermelon_cuts(table):
    cuts = {row.feature: row.cuts for row in rank_features(*table("watermelon-3.0")) if row.cuts}
    assert cuts == {"密度": (0.3815,), "含糖率": (0.126,)}


def test_watermelons_with_no_texture_go_down_every_branch(table):
    tree = ID3Classifier().fit(*table("watermelon-2.0-alpha")).tree_
    weights = [below(tree, value).weight for value in ("清晰", "稍糊", "模糊")]
    assert weights == pytest.approx([known + 2 * known / 15 for known in (7, 5, 3)])


def test_restaurant(table):
    tree = ID3Classifier().fit(*table("restaurant")).tree_
    gains = {candidate.feature: candidate.gain for candidate in tree.root.candidates}
    assert (gains["Patrons"], gains["Type"]) == (pytest.approx(0.5409, abs=1e-4), 0)
    assert (tree.root.split.feature, tree.n_leaves) == ("Patrons", 8)
    assert sum(node.stop == "empty" for node in tree.nodes) == 1


@pytest.mark.parametrize(
    ("name", "published"),
    [("play-tennis", "play-tennis"), ("weather", "weather-numeric"), ("contact-lenses", "contact-lenses")],
)
def test_bundled_tables_are_the_published_ones(data, name, published):
    (X, y), (other_X, other_y) = datasets.load(name), read_csv(data / "textbook" / f"{published}.csv")
    assert (list(X), y.tolist()) == (list(other_X), other_y.tolist())
