"""Ctrl-C and SIGTERM cancel the work once, and then let it clean up."""

import asyncio
import os
import signal
from collections.abc import Coroutine
from typing import Any, TypeVar

from orchestrator.errors import first_of
from orchestrator.progress import Progress

T = TypeVar("T")
_INSISTENT = 3


def run_until_interrupted(work: Coroutine[Any, Any, T], progress: Progress) -> T:
    async def main() -> T:
        task, count = asyncio.ensure_future(work), 0

        def interrupt() -> None:
            nonlocal count
            count += 1
            if count == 1:
                task.cancel()
                progress.say("Stopping and cleaning up.")
            elif count == _INSISTENT:
                # Our containers end when their link to us closes, and the next start removes them.
                os._exit(130)

        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if number == signal.SIGINT or signal.getsignal(number) != signal.SIG_IGN:
                asyncio.get_running_loop().add_signal_handler(number, interrupt)
        try:
            return await task
        except (asyncio.CancelledError, ExceptionGroup) as error:
            if count:
                raise _Interrupted from None
            raise first_of(error) from None

    try:
        return asyncio.run(main())
    except _Interrupted:
        raise KeyboardInterrupt from None


class _Interrupted(Exception):
    pass
