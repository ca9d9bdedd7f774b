"""The one thread that uses the model."""

import asyncio
import gc
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any, TypeVar

from starlette.exceptions import HTTPException

from .messages import MAX_WAITING

# The package's caches are sized for a corpus. A service that meets new names all day would fill
# them with hundreds of MB, though an entry takes only a millisecond or so to make again.
CACHE_ENTRIES = 500
_Result = TypeVar("_Result")


class Worker:
    """Runs jobs in turn, off the event loop, which stays free for the health check."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "cznlg-model")
        self._caches = _large_caches()
        self.waiting = 0

    async def __call__(self, job: Callable[..., _Result], *arguments: object) -> _Result:
        if self.waiting >= MAX_WAITING:
            cause = f"{MAX_WAITING} requests are waiting already. Try again shortly."
            raise HTTPException(503, cause, {"Retry-After": "1"})
        self.waiting += 1
        try:
            return await asyncio.wrap_future(self._thread.submit(self._run, job, *arguments))
        finally:
            self.waiting -= 1

    def _run(self, job: Callable[..., _Result], *arguments: object) -> _Result:
        try:
            return job(*arguments)
        finally:
            for each in self._caches:
                if each.cache_info().currsize > CACHE_ENTRIES:
                    each.cache_clear()


def _large_caches() -> list[Any]:
    """This package's bounded lru_caches. Finding them spares a list that would go stale."""
    kind, found = type(cache(len)), []
    for each in gc.get_objects():
        if type(each) is kind and (each.cache_info().maxsize or 0) > CACHE_ENTRIES:
            function = getattr(each.__wrapped__, "func", each.__wrapped__)  # of a partial
            if str(function.__module__).startswith("cznlg."):
                found.append(each)
    return found
