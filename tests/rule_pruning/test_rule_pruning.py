"""Rule post-pruning, against the method as Mitchell states it, worked a row at a time."""

import json
import math

import numpy as np
import pytest
from helpers.export_cases import case, generated, passes, typed_file
from helpers.export_runners import every_engine

from id3tree import C45Classifier, CARTRegressor, ID3Classifier, datasets, prune_rules, read_csv
from id3tree.export.rules import rules_of
from id3tree.pruning.pessimistic import estimated_errors

pytestmark = pytest.mark.filterwarnings("ignore::id3tree.DataNotice")


def label_of(rule):
    return rule.tree.classes[rule.leaf.label]


def meets(conditions, row):
    return all(passes(str(test), row) for test in conditions)


def first_met(rules, default, row):
    return next((label_of(rule) for rule in rules if meets(rule.conditions, row)), default)


@pytest.mark.parametrize("by_validation", [False, True])
def test_each_step_follows_the_method(by_validation):
    rows, y = generated(1, 160)
    rows = [row | {"mass": row["mass"] and round(row["mass"])} for row in rows]  # so thresholds print exactly
    rows = [row | {"colour": None} if row["colour"] == "pink" else row for row in rows]  # too rare to be seen
    judged = (rows[100:], y[100:]) if by_validation else (rows[:100], y[:100])
    model = ID3Classifier(max_depth=3).fit(rows[:100], y[:100])
    rules = prune_rules(model, rows[:100], y[:100], judged if by_validation else None)

    def accuracy(conditions, label):
        right = [actual == label for row, actual in zip(*judged) if meets(conditions, row)]
        wrong = right.count(False)
        return 1 - (wrong if by_validation else estimated_errors(len(right), wrong, 0.25)) / len(right) if right else 0

    for rounds in rules.steps:
        for step, after in zip(rounds, [*rounds[1:], None]):
            tests, label = step.rule.conditions, label_of(step.rule)
            without = [accuracy(tests[:at] + tests[at + 1 :], label) for at in range(len(tests))]
            assert [estimate.accuracy for estimate in step.without] == pytest.approx(without)
            if after:
                assert accuracy(after.rule.conditions, label) == max(without) >= accuracy(tests, label)
            else:
                assert max(without, default=-1) < accuracy(tests, label)
    estimates = [accuracy(rule.conditions, label_of(rule)) for rule in rules]
    assert estimates == sorted(estimates, reverse=True)
    assert rules.predict(rows).tolist() == [first_met(rules, rules.default, row) for row in rows]

    def errors(kept):
        return sum(first_met(kept, rules.default, row) != actual for row, actual in zip(*judged))

    assert 1 < len(rules) < len(rules.ranked)
    for rule in rules:
        assert errors([other for other in rules if other is not rule]) - errors(rules) == rules.saved[rule] > 0
    assert rules.score(*judged) == pytest.approx(1 - errors(rules) / len(judged[1]))


@every_engine
@pytest.mark.parametrize("seed", [0, 2, 4])
def test_the_sql_of_pruned_rules_agrees_with_them(seed, run):
    model, rows, _ = case(seed)
    rules = prune_rules(model, *typed_file(seed))

    class AsModel:
        def to_sql(self, output, positive, dialect):
            return rules.to_sql(dialect=dialect)

    assert run(AsModel(), rows) == rules.predict(rows).tolist()


def test_play_tennis():
    rules = prune_rules(ID3Classifier(), *datasets.load("play-tennis"))
    assert rules.to_text().splitlines()[:3] == [
        "IF Outlook = Sunny AND Humidity = High THEN PlayTennis = No  [right on 3 of 3 rows; estimated accuracy 63.0%]",
        "IF Outlook = Rain AND Wind = Strong THEN PlayTennis = No  [right on 2 of 2 rows; estimated accuracy 50.0%]",
        "OTHERWISE PlayTennis = Yes",
    ]  # with no errors in n rows, the estimate is the nth root of 0.25


@pytest.mark.parametrize("options", [{"class_weight": "balanced"}, {"cutoff": 0.15}])
def test_rules_still_flag_a_rare_class_that_the_tree_was_asked_to_flag(options):
    X, y = {"x": ["risky"] * 40 + ["safe"] * 160}, ["bad"] * 12 + ["good"] * 186 + ["bad"] * 2
    assert prune_rules(ID3Classifier(**options), X, y).predict({"x": ["risky", "safe"]}).tolist() == ["bad", "good"]
    plain = prune_rules(ID3Classifier(), X, y)
    assert (len(plain), plain.default) == (0, "good")
    assert "Every row gets the same prediction" in plain.to_sql()


def test_bad_input_is_named():
    X, y = datasets.load("play-tennis")
    with pytest.raises(ValueError, match="must be a pair"):
        prune_rules(ID3Classifier(), X, y, X)
    with pytest.raises(ValueError, match="no validation row has a label"):
        prune_rules(ID3Classifier(), X, y, (X, [0] * 14))
    with pytest.raises(ValueError, match="needs classes"):
        prune_rules(CARTRegressor(), X, np.arange(14) / 3)


@pytest.mark.slow
def test_published_tables_keep_few_conditions_and_their_accuracy(data):
    ratios, gains = [], []
    for name, columns in json.loads((data / "uci" / "columns.json").read_text()).items():
        if name in ("adult", "letter", "nursery"):  # these take most of the time
            continue
        X, y = read_csv(data / "uci" / f"{name}.csv", categorical=columns["categorical"])
        order = np.random.default_rng(0).permutation(len(X))
        for test in (order[fold::5] for fold in range(5)):
            train = np.setdiff1d(order, test)
            model = C45Classifier().fit(X[train], y[train])
            rules = prune_rules(model, X[train], y[train])
            before, after = (sum(len(rule.conditions) for rule in some) for some in (rules_of(model.tree_), rules))
            ratios.append(max(after, 1) / max(before, 1))
            gains.append(rules.score(X[test], y[test]) - model.score(X[test], y[test]))
    assert math.exp(np.log(ratios).mean()) < 0.4
    assert np.mean(gains) >= 0


@pytest.mark.parametrize("by_validation", [False, True])
@pytest.mark.parametrize("costs", [{}, {"class_weight": "balanced"}])
def test_counts_give_the_rules_of_repeated_rows(by_validation, costs):
    rows, y = generated(1, 400)
    counts = np.random.default_rng(0).integers(0, 4, 400)
    repeated = np.repeat(rows, counts).tolist(), np.repeat(y, counts).tolist()
    model = ID3Classifier(max_depth=3, **costs).fit(rows, y, counts)
    weighted = prune_rules(model, rows, y, (rows, y, counts) if by_validation else None, sample_weight=counts)
    plain = prune_rules(model, *repeated, repeated if by_validation else None)
    assert list(map(str, weighted)) == list(map(str, plain)) and weighted.default == plain.default
    assert np.allclose(list(weighted.ranked.values()), list(plain.ranked.values()))
    assert weighted.score(rows, y, counts) == pytest.approx(plain.score(*repeated))


def test_relative_weights_count_as_their_effective_rows_and_the_text_counts_plain_rows():
    X = {"x": list("aaabbbbb")}
    y = list("ppqqqqqq")
    weights = np.array([900, 500, 100, 200, 200, 200, 200, 200])
    rules = prune_rules(ID3Classifier(), X, y, sample_weight=weights)
    (estimate,) = (estimate for rule, estimate in rules.ranked.items() if label_of(rule) == "p")
    rows_per_weight = weights.sum() / (weights @ weights)
    assert estimate[:2] == pytest.approx((1500 * rows_per_weight, 1400 * rows_per_weight))
    assert "right on 5 of 5 rows; estimated accuracy by weight" in str(rules)
