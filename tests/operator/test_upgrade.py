"""What earlier releases left in a cluster and its bucket stays Ready, readable and owned."""

import asyncio
from copy import deepcopy
from datetime import datetime
from pathlib import Path
from unittest.mock import AsyncMock, Mock

import pytest
import yaml

from pagebinder.contract.settings import Settings
from pagebinder_operator import crd
from pagebinder_operator.controller.sweep import sweep
from pagebinder_operator.conversion.decisions.runs import choose_run
from pagebinder_operator.conversion.reconcile import reconcile
from pagebinder_operator.data.outputs import Outputs
from pagebinder_operator.kube.kinds import CONVERSIONS, JOBS, SCHEDULES
from pagebinder_operator.notify.notifier import Notifier
from pagebinder_operator.resources.conversion import Conversion
from pagebinder_operator.runtime.context import Context
from pagebinder_operator.runtime.turns import Turns
from pagebinder_operator.runtime.view import View
from pagebinder_operator.schedule.reconcile import reconcile_schedule
from pagebinder_operator.store.scratch import Scratch
from tests.operator.builders import config


class Upgraded:
    """The present operator on a recording, just after it was made."""

    def __init__(self, recorded):
        self.bodies = {CONVERSIONS: recorded["conversions"], SCHEDULES: recorded["schedules"]}
        self.objects, self.removed = recorded["objects"], []
        self.conversions = [Conversion(body) for body in recorded["conversions"]]
        view = View(lambda *_: None)
        for kind, bodies in (*self.bodies.items(), (JOBS, recorded["jobs"])):
            for body in bodies:
                view.put(kind, body)

        self.kube = AsyncMock(get=self._get, count=self._count)
        store = Mock(metadata=self.objects.get, keys=self._keys, remove_all=self.removed.extend)
        now = max(body["metadata"]["creationTimestamp"] for body in recorded["jobs"])
        clock = Mock(now=lambda: datetime.fromisoformat(now))
        namespace, _, name = self.conversions[0].status.relay.partition("/")
        settings, scratch = config(namespace=namespace, name=name), Scratch(store, recorded["installation"])
        self.context = Context(
            settings, Settings(), self.kube, store, scratch, view, Turns(view, settings), clock
        )

    async def _get(self, kind, _namespace, name):
        return next(deepcopy(body) for body in self.bodies[kind] if body["metadata"]["name"] == name)

    async def _count(self, kind, _namespace):
        return len(self.bodies[kind])

    def _keys(self, prefix):
        return [key for key in self.objects if key.startswith(prefix)]


@pytest.fixture(
    scope="module",
    params=sorted(Path(__file__).with_name("recorded").glob("*.yaml")),
    ids=lambda file: file.stem,
)
def recorded(request):
    return yaml.safe_load(request.param.read_text())


@pytest.fixture
def upgraded(recorded):
    return Upgraded(deepcopy(recorded))


def test_nothing_finished_is_written_converted_or_removed(upgraded):
    context, finished = upgraded.context, [one for one in upgraded.conversions if one.finished]
    assert {one.status.phase for one in finished} == {"Succeeded", "Expired", "Failed"}

    async def look_at_everything():
        for one in finished:
            await reconcile(context, Notifier(context, Mock()), one.key)
        for key in context.view.schedules:
            await reconcile_schedule(context, key)
        await sweep(context, Mock())

    asyncio.run(look_at_everything())
    assert (upgraded.kube.method_calls, upgraded.removed, context.view.unreadable) == ([], [], {})


def test_an_edit_that_changes_no_page_converts_nothing_again(upgraded):
    for one in upgraded.conversions:
        one.generation += 1
        decision = choose_run(one, one.status.run.image, one.status.relay, upgraded.context.clock.now())
        assert (decision.status.run, decision.actions) == (one.status.run, [])


def test_each_pdf_is_found_and_may_be_replaced(upgraded):
    async def key_of(one):
        outputs = Outputs(upgraded.context, one)
        if one.output.s3:
            await outputs.check(one.output.s3)
        async with outputs.published() as place:
            return place.key

    found = {asyncio.run(key_of(one)) for one in upgraded.conversions if one.status.published}
    assert found == {key for key in upgraded.objects if key.endswith(".pdf")}


def test_a_run_under_way_knows_its_job_and_objects_and_plans_again(upgraded):
    context = upgraded.context
    (one,) = (one for one in upgraded.conversions if not one.finished)
    assert [job.attempt.run for job in context.view.jobs(one.key)] == [one.status.run.id]
    assert len(context.scratch.chunks(one)) == one.status.chunks.done
    assert (
        context.scratch.key(one, one.status.run.id, one.status.run.steps[0], "outcome.json")
        in upgraded.objects
    )
    assert choose_run(one, "a later image", "", context.clock.now()).status.phase == "Queued"


def unknown_fields(value, schema, path):
    if isinstance(value, list):
        for item in value:
            yield from unknown_fields(item, schema["items"], path)
    elif isinstance(value, dict) and "properties" in schema:
        for name, child in value.items():
            if name in schema["properties"]:
                yield from unknown_fields(child, schema["properties"][name], f"{path}.{name}")
            else:
                yield f"{path}.{name}"


def test_the_crds_would_prune_nothing(recorded):
    for definition, kind in zip(crd.definitions(), ("conversions", "schedules"), strict=True):
        schema = definition["spec"]["versions"][0]["schema"]["openAPIV3Schema"]
        assert list(unknown_fields(recorded[kind], {"items": schema}, kind)) == []
