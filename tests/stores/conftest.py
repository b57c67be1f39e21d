import secrets
from contextlib import ExitStack

import pytest
from minio.versioningconfig import ENABLED, VersioningConfig

from tests.operator.wiring import wired
from tests.stores.servers import COMMANDS, RealStore


@pytest.fixture(scope="session")
def starting(tmp_path_factory):
    """All stores, started together: SeaweedFS idles for 15 s before it takes an object."""
    with ExitStack() as stack:
        stores = {}
        for kind in COMMANDS:
            stores[kind] = RealStore(kind, tmp_path_factory.mktemp(kind))
            stack.callback(stores[kind].stop)
        yield stores


@pytest.fixture(scope="session", params=COMMANDS)
def server(request, starting):
    starting[request.param].wait()
    return starting[request.param]


@pytest.fixture
def bucket():
    return f"test-{secrets.token_hex(4)}"


@pytest.fixture(params=["plain", "versioned"])
def context(request, server, bucket):
    """The operator's context, on a new bucket of a real store."""
    if request.param == "versioned":
        server.client.make_bucket(bucket)
        server.client.set_bucket_versioning(bucket, VersioningConfig(ENABLED))
    context = wired(storage_endpoint=server.endpoint, storage_bucket=bucket)
    context.store.create()
    return context
