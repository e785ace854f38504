"""The checks for the tasks whose answer is a fitted classifier."""

from typing import Any

from ...estimator import TreeClassifier
from ...export.conditions import condition
from ...learners import CARTClassifier, ID3Classifier
from ...tree import Tree
from .comparing import NotDone, Wrong

Labelled = tuple[Any, Any]  # (X, y)


def _fitted_tree(answer: Any) -> Tree:
    if answer is ... or answer is None:
        raise NotDone
    if isinstance(answer, type):
        raise Wrong(f"that is the class. Make a model from it, and fit that: `{answer.__name__}().fit(X, y)`.")
    if not isinstance(answer, TreeClassifier):
        raise Wrong(f"the answer should be a fitted classifier, and not a {type(answer).__name__}.")
    if not hasattr(answer, "tree_"):
        raise Wrong("the model has no tree yet. Call its `fit`.")
    return answer.tree_


def check_chosen_root(answer: Any) -> None:
    tree = _fitted_tree(answer)
    split = tree.root.split
    if answer.splits is None or not split:
        raise Wrong("no split was chosen. Pass `splits=`; the root's key is the empty path, `()`.")
    if split.feature != "sepal width (cm)":
        raise Wrong(f"the root asks about {split.feature}, and not sepal width (cm). Its key is the empty path, `()`.")
    if split.threshold != 3:
        raise Wrong(f"the root asks {condition(tree, tree.root, 0)}. To choose the cut too, give (feature, threshold).")
    if answer.max_depth is not None or answer.max_leaf_nodes is not None or len(answer.splits) > 1:
        raise Wrong("the root is right. Leave the rest to grow as usual, with no limit and no other choice.")


def check_cart(answer: Any, X: Any, y: Any) -> None:
    tree = _fitted_tree(answer)
    if not isinstance(answer, CARTClassifier):
        if tree.criterion == "gini":
            raise Wrong('`criterion="gini"` changes only the score. Splitting in two takes `CARTClassifier`.')
        raise Wrong(f"that is {type(answer).__name__}. Breiman's tree is `CARTClassifier`.")
    if tree.criterion != "gini":
        raise Wrong("leave `criterion` as it is: CART's is the Gini index.")
    if tree.depth != 1:
        raise Wrong(f"the tree has depth {tree.depth}. Ask for one split alone, with `max_depth`.")
    if answer.to_text() != CARTClassifier(max_depth=1).fit(X, y).to_text():
        raise Wrong("that is not the best split of this table. Fit it on these rows, with no other option.")


def check_xor(answer: Any) -> None:
    tree = _fitted_tree(answer)
    first = tree.root.split.feature if tree.root.split else None
    if answer.splits is None or first not in ("a", "b"):
        raise Wrong("the root must be chosen, since neither a nor b gains anything alone. Pass `splits=`.")
    other = "b" if first == "a" else "a"
    for number, branch in enumerate(tree.root.branches):
        if not branch.split or branch.split.feature != other:
            raise Wrong(f"branch {number} should ask about {other}. Its path is ({number},). Is the depth limited?")
    if tree.n_leaves != 4:
        raise Wrong(f"the splits are right, but there are {tree.n_leaves} leaves. Was it fitted on the XOR labels?")


def check_pruned(answer: Any, train: Labelled, validation: Labelled, test: Labelled) -> None:
    tree = _fitted_tree(answer)

    def was_pruned_by(rows: Labelled | None) -> bool:
        """Other rows may well leave the same tree, but they will not have made the same number of errors."""
        model = ID3Classifier(pruning="reduced_error").fit(*train, validation=rows)
        return model.to_text() == answer.to_text() and model.tree_.root.pruning == tree.root.pruning

    if answer.pruning == "early":
        raise Wrong('"early" is pre-pruning, which stops on the way down. Post-pruning is "reduced_error".')
    if answer.pruning != "reduced_error":
        raise Wrong('the tree was not pruned by validation rows. Pass `pruning="reduced_error"`.')
    if was_pruned_by(validation):
        return
    if was_pruned_by(train):
        raise Wrong("it was pruned by its own training rows, on which every split looks good. Use `validation`.")
    if was_pruned_by(test):
        raise Wrong("it was pruned by the test rows, so they can no longer judge it fairly. Use `validation`.")
    if was_pruned_by(None):
        raise Wrong("`fit` was given no validation rows, so it held out some training rows. Pass `validation=`.")
    raise Wrong("that is another tree. Fit an `ID3Classifier` on `train`, with `validation=validation`.")
