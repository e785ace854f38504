"""The rules by which a tree was grown, in a paragraph. A rule that cannot matter on the table is left out."""

import numpy as np

from .._support.language import say
from ..classifiers import CLASSIFIERS
from ..growth.settings import Branching
from ..strategies.look_ahead import SPLITS_TRIED
from .blocks import paragraph
from .figures import class_titles, feature_list, precise
from .trace import Trace


def introduction(trace: Trace) -> str:
    return paragraph(*_choosing(trace), *_splitting(trace), *_counting(trace), say("introduction.rounding"))


def _choosing(trace: Trace) -> list[str]:
    settings, model = trace.settings, trace.model
    kind = next((name for name, kind in CLASSIFIERS.items() if isinstance(model, kind)), "id3")
    criterion = "tempered" if settings.by_ratio and settings.ratio_offset else settings.criterion
    sentences = [
        say(
            f"criterion_rule.{criterion}", algorithm=say(f"algorithm_name.{kind}"), offset=f"{settings.ratio_offset:g}"
        ),
        say(f"symbol_meaning.{settings.impurity.name}"),
    ]
    if settings.choice_penalty and (trace.table.numeric.any() or settings.branching is not Branching.EACH_VALUE):
        sentences.append(say("introduction.penalty"))
    if trace.looks_ahead:
        sentences.append(say("introduction.look_ahead", levels=len(SPLITS_TRIED)))
    if model.splits:
        sentences.append(say("introduction.chosen"))
    if model.prefer is not None:
        sentences.append(say("introduction.prefer", label=class_titles(trace.grown)[settings.preferred_class]))
    return sentences


def _splitting(trace: Trace) -> list[str]:
    settings, features = trace.settings, trace.table.features
    used, sentences = [features[at] for at in trace.columns], []
    if any(feature.categories and not feature.ordered for feature in used):
        sentences.append(say(f"branching_rule.{settings.branching.name.lower()}"))
    if has_thresholds := any(feature.categories is None or feature.ordered for feature in used):
        sentences.append(say("introduction.thresholds"))
    if settings.min_branch:
        key = "introduction.min_branch_weight" if trace.is_weighted else "introduction.min_branch"
        sentences.append(say(key, n=precise(settings.min_branch)))
    if settings.side_share and has_thresholds and settings.side_share * trace.grown.root.weight > settings.min_branch:
        sentences.append(
            say("introduction.sides", share=f"{100 * settings.side_share:.3g}%", cap=f"{settings.side_cap:g}")
        )
    if settings.min_samples_leaf > 1:
        sentences.append(say("introduction.min_leaf", n=settings.min_samples_leaf))
    if any(None in feature.code_of for feature in used):
        sentences.append(say("introduction.missing_category"))
    searched = set(trace.columns)
    if idle := [f.name for at, f in enumerate(features) if at not in searched and not f.identifier]:
        sentences.append(say("introduction.idle", names=feature_list(idle, "or")))
    return sentences


def _counting(trace: Trace) -> list[str]:
    given, training, sentences = trace.table.weights, trace.training, []
    if trace.is_weighted:
        sentences.append(say("introduction.weighted"))
        if trace.model.class_weight is not None and training.costs is None:
            sentences.append(say("introduction.class_weights"))
        assert given is not None and training.weights is not None
        if training.costs is None and not np.allclose(given[training.rows], training.weights, 1e-9, 0):
            sentences.append(say("introduction.rescaled"))
    if training.held_out:
        sentences.append(say("introduction.held_out"))
    return sentences
