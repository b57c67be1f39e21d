import asyncio
import threading

import pytest

from pagebinder_operator.runtime.threads import Threads


def test_a_call_that_outlives_its_task_is_noticed():
    began, may_end = threading.Event(), threading.Event()

    def upload():
        began.set()
        may_end.wait()

    async def cancel_an_upload():
        threads = Threads(2)
        asyncio.get_running_loop().set_default_executor(threads)
        worker, idle = asyncio.create_task(asyncio.to_thread(upload)), asyncio.create_task(asyncio.sleep(0))
        await asyncio.to_thread(began.wait)
        worker.cancel()
        with pytest.raises(asyncio.CancelledError):
            await worker
        verdicts = [await threads.have_ended([task], 0) for task in (worker, idle)]
        may_end.set()
        return [*verdicts, await threads.have_ended([worker], 60)]

    assert asyncio.run(cancel_an_upload()) == [False, True, True]
