"""What is said of the finished tree, at the end of a worked solution and on the last slide."""

from .._support.language import say
from .._support.wording import counted
from ..tree import Tree
from .figures import class_counts, class_titles, precise
from .steps.validation import validation_scores
from .trace import Trace


def size(tree: Tree) -> str:
    return say("solution.size", leaves=counted(tree.n_leaves, "leaf"), depth=tree.depth)


def outcome(trace: Trace) -> list[str]:
    """Its size and validation accuracy, and then whatever prediction does that training did not."""
    final = trace.final
    sentences = [_sizes(trace), validation_scores(trace)]
    if final.costs is not None:
        sentences.append(say("solution.costs", costs=class_counts(class_titles(final), final.costs)))
    if final.shrinkage and final.root.split:
        sentences.append(say("solution.shrinkage", rows=precise(round(final.shrinkage, 2))))
    return sentences


def _sizes(trace: Trace) -> str:
    sizes = {"before": size(trace.grown), "after": size(trace.final)}
    if len(trace.final.nodes) == len(trace.grown.nodes):
        return say("solution.whole", **sizes)
    return say("solution.cut_to_limit" if trace.stopped_for_leaves else "solution.pruned", **sizes)
