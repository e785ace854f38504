"""The rules by which a tree was grown, in a paragraph. A rule that cannot matter on the table is left out."""

import numpy as np

from .._support.language import say
from ..classifiers import CLASSIFIERS
from ..growth.rules import Branching
from ..strategies.look_ahead import SPLITS_TRIED
from .blocks import paragraph
from .figures import class_titles, feature_list, precise
from .growth import Growth


def introduction(growth: Growth) -> str:
    return paragraph(*_choosing(growth), *_splitting(growth), *_counting(growth), say("introduction.rounding"))


def _choosing(growth: Growth) -> list[str]:
    rules, model = growth.rules, growth.model
    kind = next((name for name, kind in CLASSIFIERS.items() if isinstance(model, kind)), "id3")
    criterion = "tempered" if rules.by_ratio and rules.ratio_offset else rules.criterion
    sentences = [
        say(f"criterion_rule.{criterion}", algorithm=say(f"algorithm_name.{kind}"), offset=f"{rules.ratio_offset:g}"),
        say(f"symbol_meaning.{rules.impurity.name}"),
    ]
    if rules.choice_penalty and (growth.table.numeric.any() or rules.branching is not Branching.EACH_VALUE):
        sentences.append(say("introduction.penalty"))
    if growth.looks_ahead:
        sentences.append(say("introduction.look_ahead", levels=len(SPLITS_TRIED)))
    if model.splits:
        sentences.append(say("introduction.chosen"))
    if model.prefer is not None:
        sentences.append(say("introduction.prefer", label=class_titles(growth.grown)[rules.preferred_class]))
    return sentences


def _splitting(growth: Growth) -> list[str]:
    rules, features = growth.rules, growth.table.features
    used, sentences = [features[at] for at in growth.columns], []
    if any(feature.categories and not feature.ordered for feature in used):
        sentences.append(say(f"branching_rule.{rules.branching.name.lower()}"))
    if has_thresholds := any(feature.categories is None or feature.ordered for feature in used):
        sentences.append(say("introduction.thresholds"))
    if rules.min_branch:
        key = "introduction.min_branch_weight" if growth.is_weighted else "introduction.min_branch"
        sentences.append(say(key, n=precise(rules.min_branch)))
    if rules.side_share and has_thresholds and rules.side_share * growth.grown.root.weight > rules.min_branch:
        sentences.append(say("introduction.sides", share=f"{100 * rules.side_share:.3g}%", cap=f"{rules.side_cap:g}"))
    if rules.min_samples_leaf > 1:
        sentences.append(say("introduction.min_leaf", n=rules.min_samples_leaf))
    if any(None in feature.code_of for feature in used):
        sentences.append(say("introduction.missing_category"))
    searched = set(growth.columns)
    if idle := [f.name for at, f in enumerate(features) if at not in searched and not f.identifier]:
        sentences.append(say("introduction.idle", names=feature_list(idle, "or")))
    return sentences


def _counting(growth: Growth) -> list[str]:
    given, training, sentences = growth.table.weights, growth.training, []
    if growth.is_weighted:
        sentences.append(say("introduction.weighted"))
        if growth.model.class_weight is not None and training.costs is None:
            sentences.append(say("introduction.class_weights"))
        assert given is not None and training.weights is not None
        if training.costs is None and not np.allclose(given[training.rows], training.weights, 1e-9, 0):
            sentences.append(say("introduction.rescaled"))
    if training.held_out:
        sentences.append(say("introduction.held_out"))
    return sentences
