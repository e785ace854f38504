"""The figures and trees that books and other programs give."""

import re

import pytest

from id3tree import CARTClassifier, ID3Classifier, datasets, gain_ratio, information_gain, rank_features, read_csv
from id3tree.export.conditions import condition
from id3tree.export.standings import standings
from id3tree.teach import worked_solution
from id3tree.teach.document import Equation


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
def test_root_gains_and_sizes(name, gains, root, leaves, empty):
    X, y = datasets.load(name)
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


@pytest.mark.parametrize("name", ["weather", "golf-quinlan"])
def test_numeric_weather(request, name):
    path = datasets.path(name) if name == "weather" else request.getfixturevalue("data") / "textbook" / f"{name}.csv"
    tree = ID3Classifier().fit(*read_csv(path)).tree_
    sunny = below(tree, "sunny").split
    assert (tree.root.split.feature, sunny.feature, sunny.threshold, tree.n_leaves) == ("outlook", "humidity", 77.5, 5)


def test_watermelon_has_a_three_way_tie():
    winner, tied, _ = standings(below(ID3Classifier().fit(*datasets.load("watermelon-2.0")).tree_, "清晰"))
    assert [candidate.feature for candidate in (winner, *tied)] == ["根蒂", "脐部", "触感"]
    assert [candidate.gain for candidate in (winner, *tied)] == pytest.approx([0.4581] * 3, abs=1e-4)


def test_watermelon_cuts():
    cuts = {row.feature: row.cuts for row in rank_features(*datasets.load("watermelon-3.0")) if row.cuts}
    assert cuts == {"密度": (0.3815,), "含糖率": (0.126,)}


def test_watermelons_with_no_texture_go_down_every_branch():
    tree = ID3Classifier().fit(*datasets.load("watermelon-2.0-alpha")).tree_
    weights = [below(tree, value).weight for value in ("清晰", "稍糊", "模糊")]
    assert weights == pytest.approx([known + 2 * known / 15 for known in (7, 5, 3)])


def test_restaurant():
    tree = ID3Classifier().fit(*datasets.load("restaurant")).tree_
    gains = {candidate.feature: candidate.gain for candidate in tree.root.candidates}
    assert (gains["Patrons"], gains["Type"]) == (pytest.approx(0.5409, abs=1e-4), 0)
    assert (tree.root.split.feature, tree.n_leaves) == ("Patrons", 8)
    assert sum(node.stop == "empty" for node in tree.nodes) == 1


@pytest.mark.parametrize("name", sorted(datasets.CREDITS.keys() - {"iris"}))
def test_bundled_tables_are_the_published_ones(data, name):
    published = "weather-numeric" if name == "weather" else name
    (X, y), (other_X, other_y) = datasets.load(name), read_csv(data / "textbook" / f"{published}.csv")
    assert (list(X), y.tolist()) == (list(other_X), other_y.tolist())


def results(document, name):
    """The last figure of each equation whose name starts so."""
    equations = [block for block in document.blocks if isinstance(block, Equation) and block.name.startswith(name)]
    return [float(equation.steps.split(" = ")[-1]) for equation in equations]


@pytest.mark.parametrize(
    ("name", "gini", "each_value", "two_subsets", "root"),
    [
        (
            "buys-computer",
            0.4592,
            [0.3429, 0.4405, 0.3673, 0.4286],
            [0.3571, 0.4429, 0.3673, 0.4286],
            "age = middle_aged",
        ),
        (
            "play-tennis",
            0.4592,
            [0.3429, 0.4405, 0.3673, 0.4286],
            [0.3571, 0.4429, 0.3673, 0.4286],
            "Outlook = Overcast",
        ),
        ("loan", 0.48, [0.4267, 0.32, 0.2667, 0.2844], [0.44, 0.32, 0.2667, 0.32], "有自己的房子 = 是"),
        (
            "watermelon-2.0",
            0.4983,
            [0.4275, 0.4223, 0.4235, 0.2771, 0.3445, 0.4941],
            [0.4373, 0.4392, 0.4392, 0.2859, 0.3620, 0.4941],
            "纹理 = 清晰",
        ),
    ],
)
def test_gini_is_worked_out_as_in_the_books(name, gini, each_value, two_subsets, root):
    for model, expected in ((ID3Classifier("gini"), each_value), (CARTClassifier(), two_subsets)):
        solution = worked_solution(*datasets.load(name), model, node=0)
        assert results(solution, "Gini(S)") == [gini]
        assert results(solution, "Gini(S | ") == expected
    branches = [line[0] for line in solution.blocks[-1].cells[1:]]
    assert len(branches) == 2 and root in branches


@pytest.fixture
def zhou(tmp_path):
    """The arguments for Zhou's pruning example, with his row numbers in a column."""
    header, *lines = datasets.path("watermelon-2.0").read_text("utf-8").splitlines()
    training = {1, 2, 3, 6, 7, 10, 14, 15, 16, 17}
    for name, numbers in (("train.csv", training), ("validate.csv", set(range(1, 18)) - training)):
        rows = [f"编号,{header}", *(f"{n},{lines[n - 1]}" for n in sorted(numbers))]
        (tmp_path / name).write_text("\n".join(rows), "utf-8")
    return "explain", "train.csv", "--validation", "validate.csv", "--root", "脐部", "--prefer", "是"


@pytest.mark.parametrize(
    ("pruning", "steps"),
    [
        ("early", [("3/7", "5/7"), ("5/7", "4/7"), ("5/7", "5/7")]),
        ("reduced_error", [("3/7", "4/7"), ("4/7", "4/7"), ("4/7", "5/7"), ("5/7", "5/7"), ("5/7", "3/7")]),
    ],
)
def test_zhous_pruning_example(cli, zhou, pruning, steps):
    text = " ".join(cli(*zhou, "--pruning", pruning).out.split())
    assert re.findall(r"accuracy is (\d/7) with [^.]*, and (\d/7)", text) == steps
    assert "The tree has 3 leaves and depth 1" in text
    assert "Validation accuracy is 3/7 unpruned, and 5/7 pruned." in text
    assert "No candidate does better" in text and "Rows: 1, 2, 3, 14." in text
    assert re.findall(r"(\d+) [是否] [是否] \(", text.partition("7 validation rows reach")[2])[:7] == [
        *("4", "5", "8", "9", "11", "12", "13")
    ]
    assert "未剪枝时的验证集精度为3/7，剪枝后为5/7。" in "".join(
        cli(*zhou, "--pruning", pruning, "--lang", "zh").out.split()
    )


def test_zhous_missing_values(cli):
    path = datasets.path("watermelon-2.0-alpha")
    text = " ".join(cli("explain", path).out.split())
    assert re.findall(r"Gain\(..\) = \S+ × \(.*?\) = (\S+)", text)[:6] == [
        *("0.2520", "0.1712", "0.1448", "0.4236", "0.2888", "0.0057")
    ]
    assert "Gain(色泽) = 14/17 × (0.9852 − 0.6793) = 0.2520" in text
    assert "3/15 to 模糊, 7/15 to 清晰 and 5/15 to 稍糊" in text
    assert "Rows: 1, 2, 3, 4, 5, 6, 15, 7/15 of row 8, 7/15 of row 10." in text

    def nested(node):
        if not node.split:
            return tree.classes[node.label]
        values = [condition(tree, node, branch).values[0] for branch in range(len(node.branches))]
        return node.split.feature, dict(zip(values, map(nested, node.branches)))

    tree = ID3Classifier().fit(*read_csv(path)).tree_
    colour = "色泽", {"青绿": "是", "乌黑": ("触感", {"硬滑": "是", "软粘": "否"}), "浅白": "是"}
    assert nested(tree.root) == (
        "纹理",
        {
            "清晰": ("根蒂", {"蜷缩": "是", "稍蜷": colour, "硬挺": "否"}),
            "稍糊": (
                "敲声",
                {"浊响": ("脐部", {"凹陷": "否", "稍凹": "是", "平坦": "是"}), "沉闷": "否", "清脆": "否"},
            ),
            "模糊": ("色泽", {"浅白": "否", "乌黑": "是", "青绿": "否"}),
        },
    )
