"""The plots show what the models really predict, score and gain."""

import io
import subprocess
import sys
from datetime import date
from itertools import pairwise

import numpy as np
import pytest
from helpers import oracle

import id3tree
from id3tree import C45Classifier, CARTClassifier, CARTRegressor, CompactTreeClassifier, ID3Classifier, datasets, plot
from id3tree.export.diagram.colours import class_colours, tint

pytestmark = pytest.mark.filterwarnings("ignore::id3tree.DataNotice")
IRIS, TENNIS = datasets.load("iris"), datasets.load("play-tennis")
LENGTH, WIDTH = "petal length (cm)", "petal width (cm)"


@pytest.fixture
def ax():
    return pytest.importorskip("matplotlib.figure").Figure(layout="constrained").subplots()


def words(ax):
    """Every text of the picture, once it has been drawn."""
    from matplotlib.text import Text

    ax.figure.savefig(io.BytesIO(), format="png", dpi=30)
    return [text.get_text().replace("\n", " ") for text in ax.findobj(Text)]


def shades_at(ax, points):
    from matplotlib.colors import to_hex

    mesh = ax.collections[0]
    return [to_hex(colour).upper() for colour in np.asarray(mesh.get_array())[cells_at(mesh, points)]]


def cells_at(mesh, points):
    corners, (across, up) = mesh.get_coordinates(), np.transpose(points)
    return corners[:, 0, 1].searchsorted(up) - 1, corners[0, :, 0].searchsorted(across) - 1


def shades_of(model, rows):
    colours = dict(zip(model.classes_.tolist(), class_colours(model.tree_)))
    return [tint(colours[label], 0.3) for label in model.predict(rows).tolist()]


def random_points(ax, n=200):
    return np.random.default_rng(0).uniform(*zip(ax.get_xlim(), ax.get_ylim()), (n, 2))


@pytest.mark.slow
def test_importing_is_put_off_and_the_error_says_what_to_install():
    code = """if True:
        import sys, id3tree
        assert "id3tree.plot" not in sys.modules
        id3tree.plot.regions
        assert "matplotlib" not in sys.modules and not hasattr(id3tree, "plots")
        sys.modules["matplotlib"] = None
        id3tree.plot.gains(*id3tree.datasets.load("iris"))"""
    error = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr.splitlines()[-1]
    assert error.startswith("ImportError: id3tree.plot needs matplotlib: pip install")


@pytest.mark.slow
def test_each_makes_its_own_figure():
    pyplot = pytest.importorskip("matplotlib.pyplot")
    pyplot.switch_backend("agg")
    model = ID3Classifier().fit(*IRIS)
    figures = {draw(model, *IRIS).figure for draw in map(vars(plot).get, plot.__all__)}
    pyplot.close("all")
    assert len(figures) == 4


@pytest.mark.parametrize("classifier", [ID3Classifier, C45Classifier, CARTClassifier, CompactTreeClassifier])
@pytest.mark.parametrize("seed", oracle.seeds(6, quick=1))
def test_regions_are_what_the_model_predicts(ax, classifier, seed):
    X, y = oracle.random_table(np.random.default_rng(seed), 80, 2)
    model = classifier(identifiers="keep").fit(X, y)
    assert plot.regions(model, X, y, ax=ax) is ax
    points, rows = random_points(ax), {}
    for name, along, axis in zip(X, points.T, (ax.xaxis, ax.yaxis)):
        rows[name] = values_at(axis, along, X[name])
    assert shades_at(ax, points) == shades_of(model, rows)


def values_at(axis, places, column):
    """What an axis shows at some places, going by its labels. Past the line near its end, values are missing."""
    lines = [line.get_data()[axis is axis.axes.yaxis] for line in axis.axes.lines]
    end = min([ends[0] for ends in lines if list(ends) != [0, 1]], default=np.inf)
    names = [label.get_text() for label in axis.get_majorticklabels()]
    by_name = {str(value): value for value in column if isinstance(value, str)}
    return [None if place > end else by_name.get(names[round(place)]) if by_name else place for place in places]


@pytest.mark.slow
def test_regions_of_many_features_hold_the_others_still_and_say_so(ax):
    model = ID3Classifier().fit(*IRIS)
    plot.regions(model, *IRIS, ax=ax)
    assert (ax.get_xlabel(), ax.get_ylabel()) == (LENGTH, WIDTH)
    assert any("sepal length (cm) = 5.8" in text for text in words(ax))
    points = random_points(ax, 2000)
    assert shades_at(ax, points) == shades_of(model, np.column_stack([np.full((2000, 2), 5.8), points]))
    drawn = np.concatenate([dots.get_offsets() for dots in ax.collections[3:]])
    assert sorted(drawn.tolist()) == sorted(np.asarray(IRIS[0])[:, 2:].tolist())


@pytest.mark.slow
def test_regions_over_chosen_categories(ax):
    plot.regions(ID3Classifier().fit(*TENNIS), *TENNIS, features=["Wind", 0], ax=ax)
    assert [tick.get_text() for tick in ax.get_xticklabels()] == ["Strong", "Weak"]
    assert [tick.get_text() for tick in ax.get_yticklabels()] == ["Overcast", "Rain", "Sunny"]


@pytest.mark.slow
def test_dates_are_on_a_date_axis(ax):
    from matplotlib.dates import date2num

    days = np.datetime64("2024-01-01") + np.arange(100).astype("m8[D]")
    X, y = {"day": days, "wait": (np.arange(100) % 7).astype("m8[h]")}, np.arange(100) >= 60
    model = ID3Classifier().fit(X, y)
    plot.regions(model, X, y, ax=ax)
    points = [(date2num(day), 3600) for day in (date(2024, 2, 28), date(2024, 3, 1))]
    assert shades_at(ax, points) == shades_of(model, {"day": days[[0, -1]]})
    assert {"Mar", "3:00:00"} <= set(words(ax))
    ax.clear()
    assert "0.971 at 2024-02-29" in words(plot.gains(X, y, feature="day", ax=ax))


@pytest.mark.slow
def test_missing_values_have_a_strip_in_the_colour_of_their_side(ax):
    X, y = {"a": [1.5, 2, 3, 4, None, 2], "b": [1.0] * 6}, ["p", "p", "q", "q", "p", None]
    model = CARTClassifier().fit(X, y)
    plot.regions(model, X, y, ax=ax)
    assert {"missing", "Not drawn: 1 row whose target is missing or new."} <= set(words(ax))
    assert shades_at(ax, [(4, 1), (ax.get_xlim()[1] - 0.01, 1)]) == shades_of(model, {"a": [4, None]})
    assert sum(len(dots.get_offsets()) for dots in ax.collections[3:]) == 5


def test_regions_over_a_column_that_the_model_kept_no_values_of(ax):
    X, y = (
        {"a": np.arange(120) % 60, "code": [f"v{n % 40}" for n in range(120)], "side": ["l", "r"] * 60},
        np.arange(120) % 60 > 9,
    )
    plot.regions(ID3Classifier(identifiers="keep").fit(X, y), X, y, ["a", "side"], ax=ax, colours={True: "#b2182b"})
    assert [tick.get_text() for tick in ax.get_yticklabels()] == ["l", "r"]
    assert shades_at(ax, [(30, 0)]) == [tint("#B2182B", 0.3)]


def test_regions_of_a_regressor(ax):
    X = np.random.default_rng(0).random((60, 2))
    model = CARTRegressor(max_depth=3).fit(X, y := X[:, 0] + X[:, 1] ** 2)
    points, mesh = random_points(plot.regions(model, X, y, ax=ax)), ax.collections[0]
    assert mesh.get_array()[cells_at(mesh, points)].tolist() == model.predict(points).tolist()


def test_every_row_is_on_the_scale_of_colours(ax):
    X = np.random.default_rng(0).random((60, 2))
    y = np.exp(4 * X[:, 0])
    mesh, *_, dots = plot.regions(CARTRegressor(max_leaf_nodes=3).fit(X, y), X, y, [0, 1], ax=ax).collections
    assert mesh.get_clim() == dots.get_clim() == (y.min(), y.max())


@pytest.mark.slow
@pytest.mark.parametrize("name", plot.__all__)
def test_in_a_figure_of_its_own_nothing_is_cut_off_and_no_names_overlap(name):
    pyplot = pytest.importorskip("matplotlib.pyplot")
    pyplot.switch_backend("agg")
    rows = np.arange(180)
    X = {
        side * 30: [f"a rather long name {at} of a {side} category" for at in rows // n % 30]
        for side, n in zip("xy", (1, 6))
    }
    y = rows % 30 < 10
    model = CARTClassifier().fit(X, y)
    figure = getattr(plot, name)(model, X, y, sample_weight=1 + rows % 2).figure
    figure.savefig(io.BytesIO(), format="png")
    drawn = figure.get_tightbbox()
    assert (drawn.min >= 0).all() and (drawn.max <= figure.get_size_inches()).all()
    for labels in figure.axes[0].get_xticklabels(), figure.axes[0].get_yticklabels():
        boxes = [label.get_window_extent() for label in labels]
        assert not any(one.overlaps(other) for one, other in pairwise(boxes))
        assert len({label.get_text() for label in labels}) == len(labels)
    pyplot.close(figure)


def test_the_pruning_curve_keeps_to_the_place_of_the_users_axes():
    ax = pytest.importorskip("matplotlib.figure").Figure().add_axes((0.2, 0.3, 0.5, 0.6))
    plot.pruning_curve(ID3Classifier(), *TENNIS, 2, ax=ax)
    upper, lower = (panel.get_position() for panel in ax.figure.axes)
    assert (lower.x0, lower.y0, upper.x1, upper.y1) == pytest.approx((0.2, 0.3, 0.7, 0.9)) and lower.y1 < upper.y0


def test_a_regressor_over_one_feature_is_a_step_function(ax):
    X, y = {"x": np.arange(1, 7.0)}, [1.0, 1.2, 5.0, 5.2, 9.0, 9.2]
    plot.regions(CARTRegressor(max_leaf_nodes=3).fit(X, y), X, y, ax=ax)
    assert ax.lines[0].get_xdata()[1:-1].tolist() == [2.5, 2.5, 4.5, 4.5]
    assert ax.lines[0].get_ydata()[::2] == pytest.approx([1.1, 5.1, 9.1])
    assert ax.collections[0].get_offsets().tolist() == np.transpose([X["x"], y]).tolist()


@pytest.mark.slow
def test_users_text_stays_text(ax):
    from matplotlib.text import Text

    bad = "$\\nonsense^{$"  # as mathematics, it would fail to draw
    X = {f"a{bad}": [f"b{bad}", "c"] * 4, f"d{bad}": np.arange(8.0), f"e{bad}": [0, 0, 1, 1] * 2}
    y = [f"_{bad}", "x", "x", f"_{bad}"] * 2
    model = ID3Classifier(splits={(): f"e{bad}"}).fit(X, y)
    assert {f"a{bad}", f"b{bad}", f"_{bad}"} <= set(words(plot.regions(model, X, y, [0, 1], ax=ax)))
    assert not any(text.get_parse_math() for text in ax.findobj(Text) if bad in text.get_text())
    for options in ({}, {"feature": f"d{bad}"}):
        ax.clear()
        assert f"d{bad}" in words(plot.gains(X, y, ax=ax, **options))


@pytest.mark.parametrize(
    ("X", "features", "message"),
    [
        ({"a": [1, 2] * 40}, None, "two different features"),
        ({"a": [1, 2] * 40, "b": [f"v{n // 2}" for n in range(80)]}, None, "40 categories"),
        ({"a": [1, 2] * 40, "b": [None] * 80}, None, "no row has a value of 'b'"),
        ({"a": [1, 2] * 40, "b": [1, 2] * 40}, ["a", "c"], "no feature 'c'"),
        ({"a": [1, 2] * 40, "b": [1, 2] * 40}, "a", "two different features"),
        ({"a": [1, 2] * 40, "b": [1, 2] * 40}, ["a", 0], "different"),
    ],
)
def test_regions_refuses(X, features, message):
    with pytest.raises(ValueError, match=message):
        plot.regions(ID3Classifier().fit(X, [0, 1] * 40), X, features=features)


def noisy(n, seed):
    rng = np.random.default_rng(seed)
    X = rng.random((n, 2))
    return X, (X[:, 0] > 0.4) ^ (rng.random(n) < 0.2)


@pytest.mark.slow
def test_the_pruning_curve_is_that_of_really_pruning(ax):
    train, test = noisy(60, 0), noisy(100, 1)
    plot.pruning_curve(ID3Classifier(max_depth=3), *train, test=test, ax=ax)
    models = [ID3Classifier(max_depth=3, max_leaf_nodes=int(n)).fit(*train) for n in ax.lines[0].get_xdata()]
    for line, rows in zip(ax.lines, (train, test)):
        assert line.get_ydata() == pytest.approx([model.score(*rows) for model in models])


@pytest.mark.parametrize(("kind", "score"), [(ID3Classifier, "accuracy"), (CARTRegressor, "r2")])
def test_the_pruning_curve_draws_the_table_of_sizes(ax, kind, score):
    X, y = noisy(120, 0)
    model, table = kind(max_leaf_nodes=5).fit(X, y), id3tree.size_table(kind(), X, y, 4)
    plot.pruning_curve(model, X, y, 4, ax=ax)
    for panel, name in zip(ax.figure.axes, (score, "loss")):
        assert panel.lines[1].get_xydata().tolist() == [[size.leaves, size[name]] for size in table]
    assert {"this model: 5 leaves", "picked: 2 leaves"} <= {text.get_text() for text in ax.get_legend().get_texts()}


def test_the_pruning_curve_of_one_leaf(ax):
    plot.pruning_curve(CompactTreeClassifier(), {"a": [1] * 6}, [0, 0, 0, 0, 1, None], folds=2, ax=ax)
    assert ax.lines[0].get_xydata().tolist() == [[1, 0.8]]


@pytest.mark.parametrize(
    ("model", "score"),
    [(ID3Classifier(), "accuracy"), (ID3Classifier(pruning="reduced_error"), "accuracy"), (CARTRegressor(), "r2")],
    ids=repr,
)
@pytest.mark.slow
def test_the_learning_curve_rises_to_the_score_of_evaluate(ax, model, score):
    X = np.random.default_rng(0).random((90, 2))
    y = (X[:, 0] > 0.5) & (X[:, 1] > 0.3)
    sizes, scores = plot.learning_curve(model, X, y, 3, repeats=1, ax=ax).lines[0].get_data()
    assert sizes[0] < 10 and sizes[-1] == 60 and scores[0] < scores[-1]
    assert scores[-1] == pytest.approx(getattr(id3tree.evaluate(model, X, y, 3), score))


def band_of(ax):
    """Its half-width at each size."""
    corners = ax.collections[0].get_paths()[0].vertices
    return np.array([np.ptp(corners[corners[:, 0] == size, 1]) / 2 for size in ax.lines[0].get_xdata()])


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_the_learning_curve_of_iris_falls_by_less_than_its_band(ax, seed):
    scores = plot.learning_curve(ID3Classifier(), *IRIS, seed=seed, ax=ax).lines[0].get_ydata()
    falls = np.maximum.accumulate(scores) - scores
    assert falls.max() < 0.02 and np.all(falls <= band_of(ax))
    assert any("100 trees" in text and "± 1 standard error" in text for text in words(ax))


def test_repeats_are_averaged_and_do_not_narrow_the_band(ax):
    plot.learning_curve(ID3Classifier(max_depth=2), *IRIS, 5, repeats=3, ax=ax)
    results = [id3tree.evaluate(ID3Classifier(max_depth=2), *IRIS, 5, seed=seed) for seed in range(3)]
    by_fold = [[np.mean(fold.predicted == fold.actual) for fold in result.folds] for result in results]
    assert ax.lines[0].get_ydata()[-1] == pytest.approx(np.mean(by_fold))
    assert band_of(ax)[-1] == pytest.approx(np.std(by_fold, axis=1, ddof=1).mean() / np.sqrt(5))


@pytest.mark.parametrize("how", [{"sample_weight": np.arange(60) % 7 + 0.5}, {"group_by": np.arange(60) // 3}])
def test_a_learning_curve_with_weights_or_groups_ends_at_the_score_of_evaluate(ax, how):
    X = np.random.default_rng(0).random((60, 2))
    y = X.sum(axis=1)
    scores = plot.learning_curve(CARTRegressor(max_depth=2), X, y, 2, repeats=1, ax=ax, **how).lines[0].get_ydata()
    assert scores[-1] == pytest.approx(id3tree.evaluate(CARTRegressor(max_depth=2), X, y, 2, **how).r2)


def test_one_given_fold_is_sampled_again_and_has_no_band(ax):
    plot.learning_curve(ID3Classifier(), *TENNIS, iter([(range(10), range(10, 14))]), ax=ax)
    said = " ".join(words(ax))
    assert not ax.collections and "10 trees" in said and "band" not in said
    with pytest.raises(ValueError, match="repeats must be a whole number"):
        plot.learning_curve(ID3Classifier(), *TENNIS, repeats=0, ax=ax)


def test_gains_of_a_regressor_are_shares_of_the_variance(ax):
    plot.gains(CARTRegressor(), {"a": [1, 1, 2, 2], "b": [1, 2, 1, 2]}, [0, 2, 6, 8.0], ax=ax)
    assert bars(ax) == pytest.approx({"a": 0.9, "b": 0.1}) and "share of the variance" in ax.get_xlabel()
    ax.clear()
    plot.gains(CARTRegressor(), {"a": [1, 1, 2, 2]}, [0, 2, 6, 8.0], feature="a", ax=ax)
    assert [line.get_ydata()[0] for line in ax.lines] == pytest.approx([0.9, 0.9])


def bars(ax):
    return {tick.get_text(): bar.get_width() for tick, bar in zip(ax.get_yticklabels(), ax.patches)}


def test_gains_of_a_table(ax):
    plot.gains(*TENNIS, ax=ax)
    assert list(bars(ax)) == ["Outlook", "Humidity", "Wind", "Temperature"]
    assert list(bars(ax).values()) == pytest.approx([0.2467, 0.1518, 0.0481, 0.0292], abs=1e-4)
    assert list(ax.lines[0].get_xdata()) == [row.chance for row in id3tree.rank_features(*TENNIS)]


@pytest.mark.parametrize("table", [TENNIS, ()])
def test_gains_of_a_model_are_those_of_its_own_splits(ax, table):
    plot.gains(CARTClassifier().fit(*TENNIS), *table, ax=ax)
    assert bars(ax)["Outlook"] == pytest.approx(0.4592 - 0.3571, abs=1e-4)  # Overcast against the rest


def test_the_gain_of_every_threshold(ax):
    X, y = IRIS
    values, gains = plot.gains(X, y, feature=LENGTH, ax=ax).lines[0].get_xydata()[:-1].T
    assert values.tolist() == sorted(set(X[LENGTH]))[:-1]
    assert gains == pytest.approx([id3tree.information_gain(X[LENGTH] <= value, y) for value in values])
    with pytest.raises(ValueError, match="'Wind' has no thresholds"):
        plot.gains(*TENNIS, feature="Wind", ax=ax)


def test_the_best_threshold_may_be_the_split_on_missing(ax):
    plot.gains(CARTClassifier(), {"x": [1, 2, 3, None, None, None]}, list("aaabbb"), feature="x", ax=ax)
    assert ax.get_legend().get_texts()[0].get_text() == "0.5 by splitting off missing values"


def test_in_chinese(ax):
    assert plot.gains(*TENNIS, criterion="gain_ratio", ax=ax, lang="zh").get_xlabel() == "增益率"


def test_gains_of_the_compact_tree_are_the_scores_that_it_compared(ax):
    model = id3tree.CompactTreeClassifier().fit(*IRIS)
    plot.gains(model, ax=ax)
    compared = {c.feature: c.merit for c in model.tree_.root.candidates if c.merit}
    assert {name: bars(ax)[name] for name in compared} == pytest.approx(compared)
    assert ax.get_xlabel().startswith("tempered")


def test_gains_by_weight_are_those_of_repeated_rows(ax):
    X, y = TENNIS
    weights = np.arange(len(y)) % 3 + 1
    repeated = np.arange(len(y)).repeat(weights)
    plot.gains(ID3Classifier(), X, y, sample_weight=weights, ax=ax)
    expected = sorted(c.gain for c in ID3Classifier().fit(X[repeated], y[repeated]).tree_.root.candidates)
    assert sorted(bar.get_width() for bar in ax.containers[-1]) == pytest.approx(expected)
    assert "Rows are weighted by the sample weights." in words(ax)


def test_a_dot_has_the_area_of_its_weight(ax):
    X, y = IRIS
    plot.regions(ID3Classifier().fit(X, y), X, y, sample_weight=np.tile([1, 3], 75), ax=ax)
    areas = ax.collections[-1].get_sizes()
    assert areas[:25] == pytest.approx(3 * areas[25:])  # the large ones are underneath


def test_the_pruning_curve_names_its_costs_and_weights(ax):
    plot.pruning_curve(CARTClassifier(class_weight="balanced"), *IRIS, 3, sample_weight=np.tile([1, 3], 75), ax=ax)
    assert "Rows are weighted by the sample weights." in " ".join(words(ax.figure.axes[-1]))
    assert ax.figure.axes[-1].get_ylabel().startswith("Brier score, by cost")
