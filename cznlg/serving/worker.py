"""The one thread that uses the model."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from starlette.exceptions import HTTPException

from .messages import MAX_WAITING


class Worker:
    """Runs jobs in turn, off the event loop, which stays free for the health check."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "cznlg-model")
        self.waiting = 0

    async def __call__[R](self, job: Callable[..., R], *arguments: object) -> R:
        if self.waiting >= MAX_WAITING:
            cause = f"{MAX_WAITING} requests are waiting already. Try again shortly."
            raise HTTPException(503, cause, {"Retry-After": "1"})
        self.waiting += 1
        try:
            return await asyncio.wrap_future(self._thread.submit(job, *arguments))
        finally:
            self.waiting -= 1
