"""Run many recursive calls together, so that NumPy gets a few large arrays and not many small ones.

A call pauses where it awaits a search, a partition, or `each`. When every call has paused, those that asked the same
of one batch of rows are answered in one pass, and go on. The calls may belong to one tree or to several. None waits on
Python's stack, so no tree is too deep, and there is no event loop, so this works in Jupyter too.
"""

import gc
from collections import defaultdict
from collections.abc import Callable, Coroutine, Generator, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import repeat
from types import CoroutineType, coroutine
from typing import Any, TypeVar

from .._support.messages import progress

T = TypeVar("T")
Call = Coroutine[Any, Any, T]
Service = Callable[[Any, Sequence[Any]], Sequence[T]]  # given a batch and a detail for each node: an answer for each
Request = Generator[Any, T, T]  # what a paused call yields is a (service, rows, detail), or a list of calls


@coroutine
def each(calls: list[Call[T]]) -> Request[list[T]]:
    """Wait for the results of all these calls."""
    return (yield calls)


def run(calls: list[Call[T]]) -> list[T]:
    """The results of these calls."""
    scheduler = _Scheduler(calls)
    try:
        with no_garbage_collection():
            scheduler.finish()
    except BaseException:
        for call in scheduler.calls:  # or Python would warn about each call that never began
            if isinstance(call, CoroutineType):
                call.close()
        raise
    return scheduler.calls[: len(calls)]


class _Scheduler:
    """A call is known by its place in `calls`."""

    def __init__(self, calls: list[Call[Any]]) -> None:
        self.calls: list[Any] = list(calls)  # once a call has returned, its result takes its place
        self.n_begun = 0
        # For each service and batch: each call that has asked, with its node and its detail.
        self.asked: dict[tuple[Service[Any], Any], list[tuple[int, int, Any]]] = defaultdict(list)
        # Each call that is paused in `each`, and where the calls that it waits for begin and end.
        self.waiting: list[tuple[int, int, int]] = []

    def finish(self) -> None:
        with progress("growing: depth {}") as report:
            while self.n_begun < len(self.calls) or self.asked or self.waiting:
                if new := range(self.n_begun, len(self.calls)):
                    self.n_begun = new.stop
                    self._resume(zip(new, repeat(None)))
                elif self.asked:
                    service, batch = question = next(iter(self.asked))
                    askers, nodes, details = zip(*self.asked.pop(question))
                    report(batch.depth)
                    self._resume(zip(askers, service(batch.of_nodes(list(nodes)), details)))
                else:
                    self._resume(self._done_waiting())

    def _resume(self, answers: Iterable[tuple[int, Any]]) -> None:
        """Give each call its answer, and run it until it pauses or returns."""
        calls, asked = self.calls, self.asked
        for at, answer in answers:
            try:
                request = calls[at].send(answer)
            except StopIteration as returned:
                calls[at] = returned.value
                continue
            if type(request) is list:
                self.waiting.append((at, len(calls), len(calls) + len(request)))
                calls += request
            else:
                service, rows, detail = request
                asked[service, rows.batch].append((at, rows.at, detail))

    def _done_waiting(self) -> Iterator[tuple[int, Any]]:
        """Resume parents deepest first, so that their children have finished."""
        while self.waiting and not self.asked and self.n_begun == len(self.calls):
            at, first, last = self.waiting.pop()
            yield at, self.calls[first:last]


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
