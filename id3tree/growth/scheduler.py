"""Run many recursive calls together, so that NumPy gets a few large arrays and not many small ones.

Nothing here changes a tree. A call pauses where it awaits a `batched` function, or `each`. When every call has paused,
those that asked the same thing of one batch of rows are answered in one pass, and go on. The calls may belong to one
tree or to several. None waits on Python's stack, so no tree is too deep. There is no event loop, so this works in
Jupyter too.
"""

import gc
from collections import defaultdict
from collections.abc import Awaitable, Callable, Coroutine, Generator, Iterable, Iterator
from contextlib import contextmanager
from functools import wraps
from itertools import repeat
from types import CoroutineType, coroutine
from typing import Any, TypeVar

from .._support.progress import progress
from .rows import Batch, Rows

T = TypeVar("T")
Call = Coroutine[Any, Any, T]
Service = Callable[..., list[T]]


def batched(service: Service[T]) -> Callable[..., Awaitable[T]]:
    """Let one node await a function that is written for many.

    The function takes a `Batch`, and returns a list with an answer for each of its nodes. A caller writes
    `await function(rows)`, and gets its own answer. If callers add an argument, the function gets them all.
    """

    @coroutine
    @wraps(service)
    def ask(rows: Rows, argument: Any = None) -> Generator[Any, T, T]:
        return (yield service, rows, argument)

    return ask


@coroutine
def each(calls: list[Call[T]]) -> Generator[Any, list[T], list[T]]:
    """Wait for the results of all these calls."""
    return (yield calls)


def run(first_calls: list[Call[T]]) -> list[T]:
    """The results of these calls."""
    scheduler = _Scheduler(first_calls)
    try:
        with no_garbage_collection(), progress("growing: depth {}") as report:
            scheduler.finish(report)
    except BaseException:
        for call in scheduler.calls:  # or Python would warn about each call that never began
            if isinstance(call, CoroutineType):
                call.close()
        raise
    return scheduler.calls[: len(first_calls)]


class _Scheduler:
    """A call is known by its place in `calls`."""

    def __init__(self, first_calls: list[Call[Any]]) -> None:
        self.calls: list[Any] = list(first_calls)  # once a call has returned, its result takes its place
        self.n_begun = 0
        # For each service and batch: the calls that have asked, each with its node and its argument.
        self.asked: dict[tuple[Service[Any], Batch], list[tuple[int, int, Any]]] = defaultdict(list)
        # Each call that is paused in `each`, and where the calls that it waits for begin and end.
        self.parents: list[tuple[int, int, int]] = []

    def finish(self, report: Callable[[int], None]) -> None:
        while True:
            if self.n_begun < len(self.calls):
                new = range(self.n_begun, len(self.calls))
                self.n_begun = new.stop
                self._resume(zip(new, repeat(None)))
            elif self.asked:
                service, batch = next(iter(self.asked))
                askers, nodes, arguments = zip(*self.asked.pop((service, batch)))
                report(batch.depth)
                batch = batch.of_nodes(list(nodes))
                answers = service(batch) if arguments[0] is None else service(batch, arguments)
                self._resume(zip(askers, answers))
            elif self.parents:
                self._resume(self._results_for_parents())
            else:
                return

    def _resume(self, answers: Iterable[tuple[int, Any]]) -> None:
        """Give each call its answer, and run it until it pauses or returns."""
        calls = self.calls
        asked = self.asked
        parents = self.parents
        for at, answer in answers:
            try:
                request = calls[at].send(answer)
            except StopIteration as returned:
                calls[at] = returned.value
                continue
            if type(request) is list:
                first = len(calls)
                calls += request
                parents.append((at, first, len(calls)))
            else:
                service, rows, argument = request
                asked[service, rows.batch].append((at, rows.at, argument))

    def _results_for_parents(self) -> Iterator[tuple[int, Any]]:
        """The deepest parents go first, so that their children have finished. Stop if one of them starts new work."""
        calls = self.calls
        n_calls = len(calls)
        while self.parents and not self.asked and len(calls) == n_calls:
            at, first, last = self.parents.pop()
            yield at, calls[first:last]


@contextmanager
def no_garbage_collection() -> Iterator[None]:
    """Python would keep searching the growing tree for reference cycles, of which it has none."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
