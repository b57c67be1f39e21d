"""The loop's own duties: giving up the lease, following quotas, and keeping its rights in namespaces."""

import asyncio
import threading
from json import JSONDecodeError
from types import SimpleNamespace
from unittest.mock import AsyncMock

import pytest

from pagebinder.contract.settings import Settings
from pagebinder_operator.controller import loop as loop_module
from pagebinder_operator.controller import quotas
from pagebinder_operator.controller.loop import Loop, StrayCallError
from pagebinder_operator.controller.rights import reconcile_rights
from pagebinder_operator.kube.client import ApiError
from pagebinder_operator.kube.kinds import CONVERSIONS
from pagebinder_operator.runtime.clock import Clock
from pagebinder_operator.runtime.namespaces import QUOTAS
from pagebinder_operator.runtime.view import View
from tests.operator.builders import body, config, quota


def test_a_lost_lease_ends_the_operator_if_an_upload_goes_on(monkeypatch):
    began, may_end, lease = threading.Event(), threading.Event(), AsyncMock(uid="0123abcd")

    def upload():
        began.set()
        may_end.wait()

    async def lose_the_lease():
        await asyncio.to_thread(began.wait)
        raise TimeoutError

    async def lead():
        loop = Loop(config(), Settings(), None, None, lease, Clock())
        asyncio.get_running_loop().set_default_executor(loop.threads)
        loop.observe(CONVERSIONS, body(), deleted=False)
        try:
            await loop._lead()
        finally:
            may_end.set()

    lease.renew = lose_the_lease
    monkeypatch.setattr(loop_module, "reconcile", lambda *_: asyncio.to_thread(upload))
    monkeypatch.setattr(loop_module, "LAST_CALLS", 0)
    with pytest.raises(StrayCallError):
        asyncio.run(lead())
    lease.release.assert_not_called()


@pytest.mark.parametrize(
    ("conversions", "calls"), [([1], ["create"]), ([0], ["delete", "patch"]), ([ApiError(403, "gone")], [])]
)
def test_the_right_to_clean_up_lasts_as_long_as_the_conversions(conversions, calls):
    kube = AsyncMock()
    kube.count.side_effect = conversions
    asyncio.run(reconcile_rights(SimpleNamespace(kube=kube, config=config(clean_up_role="clean-up")), "team"))
    assert [name for name, *_ in kube.method_calls] == ["count", *calls]


@pytest.mark.parametrize("fault", [ApiError(None, "no answer"), JSONDecodeError("cut off", "", 0)])
def test_a_changed_quota_wakes_its_runs_and_a_broken_watch_forgets_it(monkeypatch, fault):
    view, woken = View(lambda *_: None), []
    for name, namespace, phase in (
        ("a", "team", "Rendering"),
        ("b", "team", "Queued"),
        ("c", "other", "Merging"),
    ):
        view.put(CONVERSIONS, body(name, namespace, {"phase": phase}))

    def known():
        return [one["status"]["used"] for one in view.namespaces.rules("team", config()).quotas]

    async def each(*_):
        yield quota({"pods": 1}, {"pods": 1})

    async def watch(*_):
        yield "MODIFIED", quota({"pods": 1}, {"pods": 0})
        raise fault

    context = SimpleNamespace(view=view, kube=SimpleNamespace(each=each, watch=watch))
    monkeypatch.setattr(asyncio, "sleep", AsyncMock(side_effect=InterruptedError))
    with pytest.raises(InterruptedError):
        asyncio.run(quotas.follow(context, QUOTAS, None, lambda key: woken.append((key.name, known()))))
    assert (woken, known()) == ([("a", [{"pods": 0}])], [])
