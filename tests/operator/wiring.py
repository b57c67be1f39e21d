"""The operator's real parts put together, with a stand-in for the API server."""

import asyncio
import hashlib
import os
from base64 import b64encode
from unittest.mock import patch

from pagebinder.contract.settings import Settings
from pagebinder.contract.status import Result
from pagebinder_operator.data.outputs import Outputs
from pagebinder_operator.resources import names
from pagebinder_operator.resources.conversion import Conversion, Published
from pagebinder_operator.runtime.clock import Clock
from pagebinder_operator.runtime.context import Context
from pagebinder_operator.store.buckets import Passage, Store
from pagebinder_operator.store.scratch import Scratch
from pagebinder_operator.store.transfer import direct_client, exchange
from tests.operator.builders import TIME, body, config

KEYS = {"AWS_ACCESS_KEY_ID": "tester", "AWS_SECRET_ACCESS_KEY": "not-a-real-secret"}


class Objects:
    """Stands in for the client of the API server."""

    def __init__(self):
        self.by_name = {}
        self.created = []

    async def get(self, kind, _namespace, name):
        return self.by_name.get((kind.plural, name))

    async def create(self, _kind, _namespace, body):
        self.created.append(body)
        return body


def wired(**changes):
    settings, chosen = Settings().allowing(["127.0.0.1"]), config(**changes)
    with patch.dict(os.environ, KEYS):
        store = Store(chosen, settings)
    return Context(
        config=chosen,
        settings=settings,
        kube=Objects(),
        store=store,
        scratch=Scratch(store, "test"),
        view=None,
        turns=None,
        clock=Clock(),
    )


def conversion(name="report", uid=None, **spec):
    resource = body(name, **spec)
    resource["metadata"]["uid"] = uid or resource["metadata"]["uid"]
    return Conversion(resource)


def elsewhere(context, endpoint, bucket, key):
    """A location in a user's own store, with the Secret that it needs."""
    marks = {"labels": {names.ALLOW_LABEL: "true"}, "annotations": {names.ORIGINS_ANNOTATION: endpoint}}
    data = {name: b64encode(value.encode()).decode() for name, value in KEYS.items()}
    context.kube.by_name["secrets", "keys"] = {"metadata": marks, "data": data}
    return {"endpoint": endpoint, "bucket": bucket, "key": key, "secretRef": {"name": "keys"}}


def result_for(pdf, **place):
    return Result(pages=1, bytes=len(pdf), sha256=hashlib.sha256(pdf).hexdigest(), **place)


def transfer(method, url, **options):
    """Uses a signed URL as a pod does."""
    with direct_client(Settings(), url) as http, exchange(http, method, url, **options) as response:
        return response.read()


def publish(context, one, pdf, result=None):
    """Hands a PDF in as a pod does, publishes it, and removes the scratch object."""
    source = context.scratch.key(one, "run", "folder", "result.pdf")
    transfer("PUT", context.store.sign("PUT", source), content=pdf)
    try:
        one.status.result = asyncio.run(
            Outputs(context, one).publish(one.output.s3, source, result or result_for(pdf), Passage())
        )
    finally:
        context.scratch.remove_runs(one)
    one.status.published = Published(s3=one.output.s3, deliver=one.delivery, time=TIME)
