"""Run many recursive calls together, so that NumPy gets a few large arrays and not many small ones.

A call pauses where it awaits a search, a partition, or `each`. When every call has paused, those that asked the same
of one batch of rows are answered in one pass, and go on. The calls may belong to one tree or to several. None waits on
Python's stack, so no tree is too deep, and there is no event loop, so this works in Jupyter too.
"""

import gc
from collections.abc import Callable, Coroutine, Generator, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import repeat
from types import coroutine
from typing import Any, TypeVar

from .._support.messages import progress
from .rows import Batch

T = TypeVar("T")
Call = Coroutine[Any, Any, T]
Service = Callable[[Batch, Sequence[Any]], Sequence[T]]  # given a batch and a detail for each node: an answer for each
Request = Generator[Any, T, T]  # what a paused call yields is a (service, rows, detail), or a list of calls


@coroutine
def each(calls: list[Call[T]]) -> Request[list[T]]:
    """Wait for the results of all these calls."""
    return (yield calls)


def run(first_calls: list[Call[T]]) -> list[T]:
    """The results of these calls."""
    calls: list[Any] = list(first_calls)  # every call so far. Once one has returned, its result takes its place
    waiting: list[
        tuple[int, int, int]
    ] = []  # for each call paused in `each`: its place, and the range of its own calls
    asked: dict[tuple[Service[Any], Batch], tuple[list[int], list[int], list[Any]]] = {}

    def resume(ready: Iterable[tuple[int, Any]]) -> None:
        """Give each call its answer, and run it until it pauses or returns."""
        for at, answer in ready:
            try:
                request = calls[at].send(answer)
            except StopIteration as returned:
                calls[at] = returned.value
                continue
            if type(request) is list:
                waiting.append((at, len(calls), len(calls) + len(request)))
                calls.extend(request)
            else:
                service, rows, detail = request
                askers, nodes, details = asked.get((service, rows.batch)) or asked.setdefault(
                    (service, rows.batch), ([], [], [])
                )
                askers.append(at)
                nodes.append(rows.at)
                details.append(detail)

    def finished_waiting() -> Iterator[tuple[int, Any]]:
        """The latest to wait goes on first, so the calls that it waits for have always returned."""
        while waiting and not asked and begun == len(calls):
            at, first, last = waiting.pop()
            yield at, calls[first:last]

    begun = 0
    with _no_garbage_collection(), progress("growing: depth {}") as report:
        while begun < len(calls) or asked or waiting:
            if begun < len(calls):
                new, begun = range(begun, len(calls)), len(calls)
                resume(zip(new, repeat(None)))
            elif asked:
                service, batch = question = next(iter(asked))
                askers, nodes, details = asked.pop(question)
                report(batch.depth)
                resume(zip(askers, service(batch.of_nodes(nodes), details)))
            else:
                resume(finished_waiting())
    return calls[: len(first_calls)]


@contextmanager
def _no_garbage_collection() -> Iterator[None]:
    """Python would keep searching the growing tree for reference cycles, of which it has none."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
