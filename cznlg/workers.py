"""Work that is spread over processes or threads, and whose results come back in order."""

import gc
import itertools
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing, contextmanager, suppress
from typing import TYPE_CHECKING, Any, cast

from .errors import InputError
from .team import ALONE, Team

if TYPE_CHECKING:
    from collections.abc import Generator

# Each worker has its own caches and dictionary, so more are started only when asked for.
_MOST_UNASKED = 8
_SELDOM = 100_000
_function: Callable[[Any], Any]


def default_workers() -> int:
    """One for each core that the process may use, and that OMP_NUM_THREADS leaves it."""
    if sys.platform != "linux":
        return 1
    threads = os.environ.get("OMP_NUM_THREADS", "")
    asked = int(threads) if threads.isdecimal() else _MOST_UNASKED
    return max(1, min(len(os.sched_getaffinity(0)), asked, _MOST_UNASKED))


@contextmanager
def threads(count: int, each: int = 1) -> Iterator[ThreadPoolExecutor]:
    """A pool in which torch uses `each` cores for a job, not all of them."""
    import torch

    cores = torch.get_num_threads()
    pool = ThreadPoolExecutor(count, initializer=torch.set_num_threads, initargs=(each,))
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(cores)


@contextmanager
def beside[R](function: Callable[[], R], fork: bool) -> Iterator[Callable[[], R]]:
    """What gives a function's result. With `fork`, another process works it out meanwhile."""
    if not fork or sys.platform != "linux":
        yield function
        return
    context = multiprocessing.get_context("fork")
    ours, theirs = context.Pipe(duplex=False)

    def work() -> None:
        _settle()
        # The parent meets any fault for itself, and reports it.
        with suppress(Exception):
            theirs.send(function())
        os._exit(0)  # freeing what it loaded would only take time

    def result() -> R:
        try:
            return cast(R, ours.recv())
        except EOFError:
            return function()

    process = context.Process(target=work, daemon=True)
    with ours:
        with theirs:
            process.start()
        try:
            yield result
        finally:
            process.kill()
            process.join()


@contextmanager
def seldom_collected() -> Iterator[None]:
    """For work that makes many small objects and hardly any cycles.

    Python looks for cycles after every few thousand new objects, which slows a long file down.
    """
    before = gc.get_threshold()
    # Of two threads that overlap here, only the first has anything to put back.
    raising = 0 < before[0] < _SELDOM
    if raising:
        gc.set_threshold(_SELDOM)
    try:
        yield
    finally:
        if raising:
            gc.set_threshold(*before)


def in_order[T, R](
    function: Callable[[T], R], work: Iterable[T], workers: int = 1, team: Team = ALONE
) -> "Generator[R]":
    """Like `map`, in bounded memory. Every process of a team gets every result, and any error.

    Workers are forked, so `function` may be a closure over a loaded model. Only Linux can do that
    safely, and elsewhere the work stays in this process.
    """
    own = itertools.islice(work, team.rank, None, team.size)
    with closing(_mapped(function, own, workers)) as results:
        while True:
            try:
                result: list[R] | Exception = list(itertools.islice(results, 1))
            except (InputError, OSError) as error:
                result = error
            for each in team.gathered(result):
                if isinstance(each, Exception):
                    raise each
                if not each:
                    return
                yield each[0]


def _mapped[T, R](function: Callable[[T], R], work: Iterator[T], workers: int) -> "Generator[R]":
    first = list(itertools.islice(work, workers))
    if len(first) < 2 or sys.platform != "linux":
        yield from map(function, itertools.chain(first, work))
        return
    context = multiprocessing.get_context("fork")
    pool = ProcessPoolExecutor(len(first), context, _start, (function,))
    pending: deque[Future[R]] = deque()
    try:
        for each in itertools.chain(first, work):
            pending.append(pool.submit(_call, each))
            if len(pending) > 2 * workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    except BrokenProcessPool as error:
        raise InputError(
            "A worker process was killed, perhaps for lack of memory. Try --workers 1."
        ) from error
    finally:
        pool.shutdown(cancel_futures=True)


def _start(function: Callable[[Any], Any]) -> None:
    global _function
    _function = function
    _settle()


def _settle() -> None:
    """What a forked process does first."""
    # The collector would otherwise touch, and so copy, all that is shared with the parent.
    gc.freeze()
    # Ctrl-C reaches the parent too, which is the one to report it.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if torch := sys.modules.get("torch"):
        torch.set_num_threads(1)  # its thread pool does not survive a fork
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _call(work: Any) -> Any:
    return _function(work)
