"""Run many recursive calls together, so that NumPy gets a few large arrays and not many small ones.

A call pauses where it awaits a search, a partition, or `each`. When every call has paused, those that asked the same
of one batch of rows are answered in one pass, and go on. The calls may belong to one tree or to several. None waits on
Python's stack, so no tree is too deep, and there is no event loop, so this works in Jupyter too.
"""

import gc
from collections import defaultdict
from collections.abc import Coroutine, Generator, Iterable, Iterator
from contextlib import contextmanager
from itertools import repeat
from types import CoroutineType, coroutine
from typing import Any, TypeVar

from .._support.progress import progress

T = TypeVar("T")
Call = Coroutine[Any, Any, T]
# A paused call yields a list of calls, or a (service, rows, detail). A service takes a batch and a detail for each of
# its nodes, and gives an answer for each.
Request = Generator[Any, T, T]


@coroutine
def each(calls: list[Call[T]]) -> Request[list[T]]:
    """Wait for the results of all these calls."""
    return (yield calls)


def run(first_calls: list[Call[T]]) -> list[T]:
    """The results of these calls."""
    calls: list[Any] = list(first_calls)  # once a call has returned, its result takes its place
    asked = defaultdict(list)  # for each service and batch: the calls that have asked, with their nodes and details
    waiting = []  # each call that is paused in `each`, and where the calls that it waits for begin and end
    n_begun = 0

    def resume(answers: Iterable[tuple[int, Any]]) -> None:
        """Give each call its answer, and run it until it pauses or returns."""
        for at, answer in answers:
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
                asked[service, rows.batch].append((at, rows.at, detail))

    def finished_children() -> Iterator[tuple[int, Any]]:
        """Resume parents deepest first, so that their children have finished."""
        while waiting and not asked and n_begun == len(calls):
            at, first, last = waiting.pop()
            yield at, calls[first:last]

    try:
        with no_garbage_collection(), progress("growing: depth {}") as report:
            while n_begun < len(calls) or asked or waiting:
                if new := range(n_begun, len(calls)):
                    n_begun = new.stop
                    resume(zip(new, repeat(None)))
                elif asked:
                    service, batch = question = next(iter(asked))
                    askers, nodes, details = zip(*asked.pop(question))
                    report(batch.depth)
                    resume(zip(askers, service(batch.of_nodes(list(nodes)), details)))
                else:
                    resume(finished_children())
    except BaseException:
        for call in calls:  # or Python would warn about each call that never began
            if isinstance(call, CoroutineType):
                call.close()
        raise
    return calls[: len(first_calls)]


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
