"""The checks for the lab on many trees. Each looks at the samples, trees or figures that a student's function gives."""

from typing import Any

import numpy as np

from ..._support.arrays import Array
from ...learners import CARTRegressor
from .comparing import Function, Wrong, check_function, compare, result_of, shown

_N_ROWS = 30
_N_DRAWN = 1000
_USUALLY_DIFFERENT = range(570, 700)  # rows in a bootstrap sample of 1,000: 632, give or take 10


def _table() -> tuple[Array, Array]:
    random = np.random.default_rng(0)
    X = random.random((_N_ROWS, 2))
    return X, 10 + 5 * X.sum(axis=1) + random.normal(size=_N_ROWS)


def _samples() -> list[Array]:
    return list(np.random.default_rng(1).integers(_N_ROWS, size=(3, _N_ROWS)))


def _trees_from(result: Any, n_trees: int, description: str) -> list[CARTRegressor]:
    if not isinstance(result, list | tuple) or not all(isinstance(tree, CARTRegressor) for tree in result):
        raise Wrong(f"on {description} it gave {shown(result)}, but should give a list of `CARTRegressor`s.")
    if len(result) != n_trees:
        raise Wrong(f"on {description} it should give {n_trees} trees, but its list has {len(result)}.", "number")
    if not all(hasattr(tree, "tree_") for tree in result):
        raise Wrong("a model in its list has no tree yet. Call its `fit`.")
    if len(set(map(id, result))) < n_trees:
        raise Wrong(
            "its list holds one model several times, and each `fit` replaced the last. Make a new one each time."
        )
    return list(result)


def _was_fitted_to(tree: CARTRegressor, X: Array, y: Array) -> bool:
    """With whatever options it has. Any full tree is right on its own rows, so the whole table is predicted."""
    all_rows, _ = _table()
    again = tree.unfitted_copy().fit(X, y)
    return len(tree.tree_.features) == X.shape[1] and np.allclose(tree.predict(all_rows), again.predict(all_rows))


def check_bootstrap(answer: Function) -> None:
    check_function(answer)

    def twice(n: int) -> list[Any]:
        random = np.random.default_rng(0)
        return [answer(n, random), answer(n, random)]

    sample = result_of(answer, (_N_DRAWN, np.random.default_rng(0)), "n = 1000")
    if not isinstance(sample, list) or not all(type(at) is int for at in sample):
        raise Wrong(f"on n = 1000 it gave {shown(sample)}, but should give an array of whole numbers.")
    if len(sample) != _N_DRAWN:
        raise Wrong(f"on n = 1000 it gave {len(sample)} positions. A bootstrap sample is as large as the table.")
    if len(set(sample)) not in _USUALLY_DIFFERENT:
        text = f"on n = 1000 it drew {len(set(sample))} different rows, where about 632 are expected."
        raise Wrong(text, "no_repeats" if len(set(sample)) == _N_DRAWN else "hint")
    first, second = result_of(twice, (_N_DRAWN,), "n = 1000")
    if first == second:
        raise Wrong("it gives the same sample every time. Draw from the `rng` that it is given.")
    small = [result_of(answer, (3, np.random.default_rng(seed)), "n = 3") for seed in range(30)]
    if (drawn := np.unique(np.concatenate(small)).tolist()) != [0, 1, 2]:
        raise Wrong(f"on n = 3 its samples hold the positions {shown(drawn)}, but should hold 0, 1 and 2.")


def check_bag(answer: Function) -> None:
    check_function(answer)
    X, y = _table()
    samples = _samples()
    description = f"{_N_ROWS} rows and 3 samples"
    trees = _trees_from(result_of(answer, (X, y, samples), description), len(samples), description)
    for at, (tree, sample) in enumerate(zip(trees, samples)):
        if not _was_fitted_to(tree, X[sample], y[sample]):
            mistake = "all_rows" if _was_fitted_to(tree, X, y) else "hint"
            raise Wrong(f"on {description}, `trees[{at}]` was not fitted to the rows of `samples[{at}]`.", mistake)
        if not np.allclose(tree.predict(X[sample]), y[sample]):
            raise Wrong("its trees are cut short. Grow each in full: it is the averaging that tames the noise.")


def _fitted_to_samples() -> list[CARTRegressor]:
    X, y = _table()
    return [CARTRegressor().fit(X[sample], y[sample]) for sample in _samples()]


def _predictions(trees: list[CARTRegressor], X: Array) -> Array:
    """(trees, rows)"""
    return np.array([tree.predict(X) for tree in trees])


def check_average(answer: Function) -> None:
    mistakes: dict[str, Function] = {
        "sum": lambda *case: _predictions(*case).sum(axis=0),
        "each_tree": lambda *case: _predictions(*case).mean(axis=1),
        "one_number": lambda *case: _predictions(*case).mean(),
        "median": lambda *case: np.median(_predictions(*case), axis=0),
    }
    cases = {"3 trees and 4 rows": (_fitted_to_samples(), _table()[0][:4])}
    compare(answer, lambda *case: _predictions(*case).mean(axis=0).tolist(), cases, mistakes)


def check_oob_error(answer: Function) -> None:
    X, y = _table()
    trees = _fitted_to_samples()
    predictions = _predictions(trees, X)
    has_seen = np.array([np.isin(range(len(y)), sample) for sample in _samples()])
    unseen = np.ma.array(predictions, mask=has_seen)
    errors = (unseen.mean(axis=0) - y) ** 2
    figures = {
        "every_tree": np.mean((predictions.mean(axis=0) - y) ** 2),
        "in_bag": np.mean((np.ma.array(predictions, mask=~has_seen).mean(axis=0) - y) ** 2),
        "each_pair": np.mean((unseen - y) ** 2),
        "each_tree": ((unseen - y) ** 2).mean(axis=1).mean(),
        "each_row": ((unseen - y) ** 2).mean(axis=0).mean(),
        "every_row": errors.sum() / len(y),
        "as_zero": np.mean((unseen.mean(axis=0).filled(0) - y) ** 2),
        "root": errors.mean() ** 0.5,
        "sum": errors.sum(),
    }
    mistakes: dict[str, Function] = {name: lambda *_, name=name: figures[name] for name in figures}
    cases = {f"3 trees and {len(y)} rows, of which some are in every sample,": (trees, _samples(), X, y)}
    compare(answer, lambda *_: errors.mean(), cases, mistakes)


def check_boost(answer: Function) -> None:
    check_function(answer)
    X, y = _table()

    def keeping_y(X: Array, given: Array, *options: Any) -> Any:
        trees = answer(X, given, *options)
        changed.append(not np.array_equal(given, y))
        return trees

    changed: list[bool] = []
    for n_trees, rate, depth in ((4, 0.3, 2), (3, 0.6, 1)):
        description = f"n_trees = {n_trees}, rate = {rate} and depth = {depth}"
        trees = _trees_from(result_of(keeping_y, (X, y, n_trees, rate, depth), description), n_trees, description)
        if any(changed):
            raise Wrong("it changes the `y` that it is given. `-=` works in place, so start from `y.copy()`.")
        if any(tree.get_depth() != depth for tree in trees):
            raise Wrong(f"on {description}, its trees have other depths. Pass `max_depth=depth`.")
        for at in range(n_trees):
            _check_residuals(trees[:at], trees[at], rate, description)


def _check_residuals(earlier: list[CARTRegressor], tree: CARTRegressor, rate: float, description: str) -> None:
    """The tree must have been fitted to what the earlier ones leave."""
    X, y = _table()
    so_far = _predictions(earlier, X).sum(axis=0)
    if _was_fitted_to(tree, X, y - rate * so_far):
        return
    targets = {
        "same_target": y,
        "from_mean": y - y.mean(),
        "no_rate": y - so_far,
        "sign": y + rate * so_far,
        "backwards": rate * so_far - y,
        "last_only": y - rate * _predictions(earlier[-1:], X).sum(axis=0),
    }
    mistake = next((name for name, target in targets.items() if _was_fitted_to(tree, X, target)), "hint")
    wanted = "the residuals that the trees before it leave" if earlier else "y"
    raise Wrong(f"on {description}, `trees[{len(earlier)}]` was not fitted to {wanted}.", mistake)
