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
from itertools import chain
from types import CoroutineType, coroutine
from typing import Any, TypeVar

from .._support.progress import progress
from .rows import Batch, Rows

T = TypeVar("T")
Call = Coroutine[Any, Any, T]
Service = Callable[..., Iterable[T]]
Worker = Generator[Any, Any, None]


def batched(service: Service[T]) -> Callable[..., Awaitable[T]]:
    """Let one node await a function that is written for many.

    The function takes a `Batch`, and returns an answer for each of its nodes. A caller writes
    `await function(rows)`, and gets its own answer. If callers add an argument, the function gets them all.
    """

    @coroutine
    @wraps(service)
    def ask(rows: Rows, argument: Any = None) -> Generator[Any, T, T]:
        return (yield service, rows, argument)

    return ask


@coroutine
def each(calls: list[Call[T]]) -> Generator[Any, None, list[T]]:
    """Wait for the results of all these calls. Each result takes its call's place in the list."""
    results: list[Any] = calls
    yield calls
    return results


def run(first_calls: list[Call[T]]) -> list[T]:
    """The results of these calls."""
    results: list[Any] = list(first_calls)
    scheduler = _Scheduler(results)
    try:
        with no_garbage_collection(), progress("growing: depth {}") as report:
            scheduler.finish(report)
    except BaseException:
        for call in chain(*scheduler.beginning, *scheduler.new):  # or Python would warn about each that never began
            if isinstance(call, CoroutineType):
                call.close()
        raise
    return results


@coroutine
def _worker(places: Iterator[tuple[list[Any], int]]) -> Worker:
    """Run one call after another, and put each result in its call's place. If a call pauses, its worker pauses too.

    Workers share their `places`, so a new one carries on from there. A call could be run without a worker, but it would
    then hand over its result by raising StopIteration, which takes as long as all the rest of making a leaf.
    """
    for calls, at in places:
        calls[at] = yield from calls[at]


class _Askers:
    """The calls that have asked one service about one batch: the worker, the node and the argument of each."""

    def __init__(self) -> None:
        self.workers: list[Worker] = []
        self.nodes: list[int] = []
        self.arguments: list[Any] = []


class _Scheduler:
    def __init__(self, first_calls: list[Call[Any]]) -> None:
        self.new = [first_calls]  # lists of calls that have yet to begin
        self.beginning: list[list[Call[Any]]] = []  # and those that are being begun
        self.asked: dict[tuple[Service[Any], Batch], _Askers] = defaultdict(_Askers)
        self.parents: list[Worker] = []  # the workers whose calls are paused in `each`

    def finish(self, report: Callable[[int], None]) -> None:
        while self.new or self.asked or self.parents:
            if self.new:
                self._begin()
            elif self.asked:
                self._answer(report)
            else:
                self._wake_parents()

    def _begin(self) -> None:
        """Run the new calls, until each has paused or returned."""
        self.beginning = self.new
        self.new = []
        places = _places(self.beginning)
        while True:
            worker = _worker(places)
            request = next(worker, None)
            if request is None:
                return
            self._keep(worker, request)

    def _answer(self, report: Callable[[int], None]) -> None:
        """Serve the calls that have waited longest, and let each go on."""
        service, batch = next(iter(self.asked))
        askers = self.asked.pop((service, batch))
        report(batch.depth)
        batch = batch.of_nodes(askers.nodes)
        answers = service(batch) if askers.arguments[0] is None else service(batch, askers.arguments)
        for worker, answer in zip(askers.workers, answers):
            try:
                request = worker.send(answer)
            except StopIteration:
                continue
            self._keep(worker, request)

    def _wake_parents(self) -> None:
        """The deepest parents go first, so that their children have finished. Stop if one of them starts new work."""
        while self.parents:
            worker = self.parents.pop()
            request = next(worker, None)
            if request is not None:
                self._keep(worker, request)
                return

    def _keep(self, worker: Worker, request: Any) -> None:
        """Put a paused worker aside, until what its call waits for is ready."""
        if type(request) is list:
            self.new.append(request)
            self.parents.append(worker)
        else:
            service, rows, argument = request
            askers = self.asked[service, rows.batch]
            askers.workers.append(worker)
            askers.nodes.append(rows.at)
            askers.arguments.append(argument)


def _places(lists: list[list[Any]]) -> Iterator[tuple[list[Any], int]]:
    """Each call's list, and its position there."""
    for calls in lists:
        for at, _ in enumerate(calls):
            yield calls, at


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
