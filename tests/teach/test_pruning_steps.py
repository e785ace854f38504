"""Teaching material is of the model that it was given, and its steps of pruning lead to that model's tree."""

import re
from itertools import pairwise

import numpy as np
import pytest
from helpers.oracle import seeds
from helpers.teaching_cases import LEARNERS, MODELS, learners, mixed_table, table_for, value_of

import id3tree
from id3tree import C45Classifier, CARTClassifier, CompactTreeClassifier, CompactTreeRegressor, ID3Classifier, datasets
from id3tree._support.language import speaking
from id3tree.pruning_methods import METHODS, Method
from id3tree.teach import lesson, worked_solution
from id3tree.teach.document import Equation, Tabular
from id3tree.teach.timeline import pruning_steps
from id3tree.teach.trace import Trace
from id3tree.tree import Stop

pytestmark = pytest.mark.filterwarnings("ignore::id3tree.DataNotice")


@pytest.mark.parametrize("name", learners("chosen", "numbers_early"))
def test_a_fitted_model_is_grown_again_and_so_is_a_saved_one(name, tmp_path):
    X, y, weights = table_for(name, 1)
    model = LEARNERS[name].unfitted_copy().fit(X, y, weights)
    model.save(tmp_path / "model.json")
    for given in (model, id3tree.load(tmp_path / "model.json")):
        assert Trace(X, y, given, weights).model.to_text() == model.to_text()


def test_another_tree_is_refused_with_what_to_pass():
    (X, y, _), (other_X, other_y, weights) = mixed_table(0), mixed_table(1)
    validated = ID3Classifier(pruning="reduced_error").fit(X, y, validation=(other_X, other_y))
    held_out = ID3Classifier(pruning="early").fit(X, y)
    for model, arguments in [
        (validated, {}),
        (validated, {"validation": (X, y)}),
        (held_out, {"validation": (X, y)}),
        (ID3Classifier().fit(X, y, weights), {}),
        (ID3Classifier().fit(X, y), {"sample_weight": weights}),
        (ID3Classifier().fit(other_X, other_y), {}),
        (ID3Classifier().fit(X, y).set_params(max_depth=1), {}),
        (C45Classifier().fit(X, y).set_params(confidence=0.01), {}),
    ]:
        with pytest.raises(ValueError, match="pass the table, sample_weight= and validation="):
            worked_solution(X, y, model, **arguments)
    assert Trace(X, y, validated, validation=(other_X, other_y)).model.to_text() == validated.to_text()


def test_making_a_trace_does_no_working():
    trace = Trace(*datasets.load("iris"), C45Classifier())
    assert not {"decisions", "validation", "label_column"} & vars(trace).keys()
    assert len(trace.rows_at(3)[0]) == 54


@pytest.mark.parametrize("name", learners("everything", "budget", "early"))
@pytest.mark.parametrize("seed", seeds(3, quick=1))
def test_the_steps_lead_from_the_grown_tree_to_the_final_one(seed, name):
    X, y, weights = table_for(name, seed, 90)
    trace = Trace(X, y, LEARNERS[name], weights)
    steps, left = pruning_steps(trace), set(range(len(trace.grown.nodes)))
    for step in steps:
        assert {step.node, *step.removed} <= left
        assert bool(step.removed) == (step.outcome != "kept")
        left -= set(step.removed)
    assert left == {node.origin for node in trace.final.nodes}
    splits = {node.origin for node in trace.final.nodes if node.split}
    for step in [step for step in steps if step.outcome == "kept"]:
        assert (step.undone_by is None) == (step.node in splits)
        assert not step.undone_by or f"by step {step.undone_by.number} at node" in step.summary


def test_raising_is_explained():
    traces = (Trace(*mixed_table(seed, 90)[:2], MODELS["pessimistic"]) for seed in range(40))
    step = next(step for trace in traces for step in pruning_steps(trace) if step.outcome == "raised")
    assert step.node in step.removed
    assert f"takes the place of node {step.node}" in step.summary
    assert len([block for block in step.blocks if isinstance(block, Tabular)]) == 2


@pytest.mark.parametrize("pruning", ["early", "reduced_error"])
@pytest.mark.parametrize("seed", seeds(5, quick=1))
def test_validation_accuracy_is_that_of_the_tree_as_it_stands(seed, pruning):
    (X, y, _), (check_X, check_y, _) = mixed_table(seed, 80), mixed_table(seed + 100, 25)
    trace = Trace(X, y, CARTClassifier(pruning=pruning), validation=(check_X, check_y))
    tree, ends = trace.grown, CARTClassifier().fit(X, y).apply(check_X)

    def right(leaves):
        """Each row is classified by the highest node on its path that is a leaf."""
        total = 0
        for at, label in zip(ends, check_y):
            path = [tree.nodes[at]]
            while path[-1].number:
                path.append(tree.parents[path[-1].number])
            total += tree.classes[next((n for n in path[::-1] if n.number in leaves), path[0]).label] == label
        return total

    leaves = {0} if pruning == "early" else set()
    for step in pruning_steps(trace):
        changed = (
            leaves - {step.node} | set(tree.nodes[step.node].children) if pruning == "early" else leaves | {step.node}
        )
        assert re.findall(r"(\d+)/25", step.summary) == [str(right(leaves)), str(right(changed))]
        for table in [block for block in step.blocks if isinstance(block, Tabular)]:
            before, after = (sum("(right)" in line[column] for line in table.cells) for column in (-2, -1))
            assert after - before == right(changed) - right(leaves)
        leaves = changed if (step.outcome == "kept") == (pruning == "early") else leaves
    assert right(leaves) / 25 == pytest.approx(trace.model.score(check_X, check_y))


@pytest.mark.parametrize("seed", seeds(6, quick=1))
def test_each_cut_is_the_weakest_link_of_the_tree_as_it_stands(seed):
    X, y, weights = mixed_table(seed, 90)
    trace, cut = Trace(X, y, CARTClassifier(ccp_alpha=0.02), weights), set()

    def leaves(node):
        return [node] if node.number in cut or not node.split else [n for b in node.branches for n in leaves(b)]

    def strengths(node):
        if len(below := leaves(node)) == 1:
            return {}
        added = (node.errors - sum(leaf.errors for leaf in below)) / trace.grown.root.weight
        return {node.number: added / (len(below) - 1)} | {k: v for b in node.branches for k, v in strengths(b).items()}

    for step in pruning_steps(trace):
        now = strengths(trace.grown.root)
        assert step.alpha == pytest.approx(now[step.node], abs=1e-9)
        assert (step.outcome == "cut") == (step.alpha <= 0.02)
        if step.outcome == "cut":
            assert step.alpha == pytest.approx(min(now.values()), abs=1e-9)
            cut.add(step.node)
    assert cut


def test_cost_complexity_gives_each_node_one_alpha():
    text = worked_solution(*datasets.load("iris"), CARTClassifier(ccp_alpha=0.01)).to_markdown()
    nodes = re.findall(r"under node (\d+) lowers", text)
    assert len(nodes) == len(set(nodes)) == text.count("g(t) = (") - 1


def test_chi_squared_pruning_of_the_restaurant():
    steps = pruning_steps(Trace(*datasets.load("restaurant"), ID3Classifier(pruning="chi_squared")))
    hungry, patrons = steps[-2:]
    assert "χ² = 1.5000 on 1 degree of freedom gives p = 0.2207" in hungry.summary and hungry.outcome == "cut"
    assert "χ² = 6.6667 on 2 degrees of freedom gives p = 0.0357" in patrons.summary and patrons.outcome == "kept"
    assert ["Patrons = Full", "4 (3)", "2 (3)"] in patrons.blocks[1].cells


@pytest.mark.parametrize(
    ("settings", "right", "leaves"),
    [
        ({"pruning": "early"}, [(3, 5), (5, 4), (5, 5)], 3),
        ({"pruning": "reduced_error"}, [(3, 4), (4, 4), (4, 5), (5, 5), (5, 3)], 3),
        ({"pruning": "reduced_error", "keep_ties": True}, [(3, 4), (4, 4), (4, 5), (5, 5), (5, 3)], 7),
    ],
)
def test_zhous_pruning_example(settings, right, leaves):
    X, y = datasets.load("watermelon-2.0")
    trains = np.isin(np.arange(1, 18), [1, 2, 3, 6, 7, 10, 14, 15, 16, 17])
    model = ID3Classifier(prefer="是", splits={(): "脐部"}, **settings)
    trace = Trace(X[trains], y[trains], model, validation=(X[~trains], y[~trains]))
    summaries = [step.summary for step in pruning_steps(trace)]
    assert sorted(tuple(map(int, re.findall(r"(\d)/7", summary))) for summary in summaries) == sorted(right)
    assert trace.final.n_leaves == leaves
    assert any("On a tie, the split is kept" in summary for summary in summaries) == (leaves == 7)


@pytest.mark.parametrize("name", ["cross_validation", "numbers_cross_validation"])
def test_the_cross_validated_size_follows_from_the_table_shown(name):
    trace = Trace(*table_for(name, 0, 200)[:2], LEARNERS[name])
    (table,) = [block for block in pruning_steps(trace)[0].introduction() if isinstance(block, Tabular)]
    lines = [list(map(float, line)) for line in table.cells[1:] if line[1]]
    _, least, error = min(lines, key=lambda line: line[1])
    assert next(leaves for leaves, score, _ in lines if score <= least + error) == trace.final.n_leaves > 1


@pytest.mark.parametrize("validates", [False, True])
def test_each_condition_that_a_rule_drops_follows_from_the_table_shown(validates):
    (X, y, _), validation = mixed_table(0), mixed_table(2)[:2] if validates else None
    model = CARTClassifier(max_depth=3)
    blocks = worked_solution(X, y, model, validation=validation, prune_rules=True).blocks
    rounds = [(a.cells[1:], b) for a, b in pairwise(blocks) if isinstance(a, Tabular) and a.cells[1][0] == "(none)"]
    for (as_it_is, *without), verdict in rounds:
        best = max(without, key=lambda line: float(line[-1]))
        assert verdict.startswith(f"Drop {best[0]}:" if float(best[-1]) >= float(as_it_is[-1]) else "Dropping any")
        right, covered = map(float, as_it_is[1].split("/"))
        errors = covered - right if validates else float(as_it_is[2])
        assert float(as_it_is[-1]) == pytest.approx(1 - errors / covered if covered else 0, abs=2e-4)
    assert len({verdict.split()[0] for _, verdict in rounds}) == 2
    assert blocks[-1].text == id3tree.prune_rules(model, X, y, validation).to_text()


def test_a_new_method_of_pruning_has_its_estimates_stated_or_is_refused(monkeypatch):
    def by_leaves(draft, training):
        draft.cut_back("mine", lambda node: node.errors + 3, 0.0)

    X, y = datasets.load("play-tennis")
    monkeypatch.setitem(METHODS, "mine", Method(by_leaves))
    text = worked_solution(X, y, ID3Classifier(pruning="mine")).to_markdown()
    assert "Node 2 has an estimate of 5.0000 as a leaf, and 6.0000 with its subtree. Node 2 becomes a leaf." in text
    monkeypatch.setitem(METHODS, "mine", Method(lambda draft, _: draft.root.as_leaf(Stop.PRUNED)))
    with pytest.raises(ValueError, match="without recording why"):
        worked_solution(X, y, ID3Classifier(pruning="mine"))


def test_a_chosen_split_is_kept_against_the_figures():
    model = ID3Classifier(splits={(): "Temperature"}, ccp_alpha=0.4)
    last = pruning_steps(Trace(*datasets.load("play-tennis"), model))[-1]
    assert (last.node, last.outcome) == (0, "kept")
    assert "pruning may change only what is below a choice by hand" in last.summary


def test_held_out_rows_are_listed_apart_from_the_training_rows():
    blocks = worked_solution(*datasets.load("play-tennis"), ID3Classifier(pruning="early")).blocks
    training, held_out = [block.cells[1:] for block in blocks if isinstance(block, Tabular)][:2]
    assert sorted(int(line[0]) for line in training + held_out) == list(range(1, 15))


def test_unlabelled_and_strange_validation_rows():
    X, y = {"a": list("xxyy")}, list("ppqq")
    text = worked_solution(X, y, validation=({"a": ["x", "z", None, "y"]}, ["p", "r", "q", None])).to_markdown()
    assert "There are 3 validation rows." in text
    assert "| V2 | z | (a new class) |" in text and "V4" not in text


def test_weighted_estimates_say_so():
    X, y, weights = mixed_table(1)
    for given in (weights, np.ones(len(y))):
        assert ("weighted errors" in pruning_steps(Trace(X, y, MODELS["c45"], given))[-1].summary) == (given is weights)
        table = pruning_steps(Trace(X, y, MODELS["reduced_error"], given))[-1].blocks[1]
        assert ("weight" in table.cells[0]) == (given is weights)


def test_a_step_speaks_the_language_in_which_it_is_read():
    step = pruning_steps(Trace(*datasets.load("play-tennis"), C45Classifier()))[0]
    with speaking("zh"):
        assert "保留结点" in step.summary
    assert "is kept" in step.summary


def noise(rows=60):
    random = np.random.default_rng(0)
    X = {"a": random.normal(size=rows).round(1), "b": random.choice(list("xyz"), rows)}
    return X, random.choice(list("pqr"), rows)


@pytest.mark.parametrize(
    ("table", "model", "outcome"),
    [
        (noise(), CompactTreeClassifier(), "cut"),
        (datasets.load("iris"), CompactTreeClassifier(), "kept"),
        (table_for("numbers_compact", 0, 200)[:2], CompactTreeRegressor(), "kept"),
    ],
)
def test_the_test_against_chance_adds_up(table, model, outcome):
    step = pruning_steps(Trace(*table, model))[-1]
    assert (step.method, step.outcome) == ("chance", outcome)
    sums = [block.steps.split(" = ") for block in step.working() if isinstance(block, Equation)]
    for working, *result in sums[:-1]:
        assert value_of(working) == pytest.approx(value_of(*result), rel=1e-4)
    assert value_of(sums[-1][0]) == pytest.approx(-step.decision.pruning.as_subtree, abs=1e-3)
    for text in str(worked_solution(*table, model)), lesson(*table, model):
        assert "The test against chance" in text
        assert ("no pattern beyond chance" in text.lower()) == (outcome == "cut")


def test_a_prediction_that_is_kept_within_its_rows_says_so():
    X, y = {"x": np.arange(40)}, np.repeat([20.0, 90.0], 20)
    blocks = worked_solution(X, y, CompactTreeRegressor()).blocks
    assert "That is beyond all the rows of node 1, so it predicts the nearest of them, 20." in blocks


def test_scaled_weights_and_groups_are_explained():
    X, y = noise()
    text = " ".join(str(worked_solution(X, y, CompactTreeClassifier(), sample_weight=[10, 30] * 30)).split())
    assert "(Σw)² / Σw² = 48." in text and "60 rows (" in text and "The weight is 48 (" in text

    patient = np.arange(60) // 5
    X, y = X | {"patient": patient}, patient % 2  # a patient's five rows are no more evidence than one
    model = CompactTreeClassifier().fit(X, y, group_by="patient")
    text = " ".join(str(worked_solution(X, y, model, group_by="patient")).split())
    assert "Rows with the same patient are alike" in text and "design effect, 5, which leaves 12 in all" in text


@pytest.mark.parametrize("costs", [{}, {"cutoff": 0.2}, {"class_weight": "balanced"}])
def test_cross_validation_names_its_loss(costs):
    X, y, _ = mixed_table(0)
    text = " ".join(str(worked_solution(X, y == "p", CARTClassifier(pruning="cross_validation", **costs))).split())
    assert f"The score is the {'weighted ' if costs else ''}Brier score" in text


def test_the_working_of_pruned_rules_goes_by_the_sample_weights():
    X, y, weights = mixed_table(1)
    rules = id3tree.prune_rules(C45Classifier(), X, y, sample_weight=weights)
    solution = worked_solution(X, y, C45Classifier(), sample_weight=weights, prune_rules=True)
    assert solution.blocks[-1].text == rules.to_text()
