import secrets

import pytest
from minio.versioningconfig import ENABLED, VersioningConfig

from tests.operator.wiring import wired
from tests.stores.servers import COMMANDS, RealStore


@pytest.fixture(scope="session")
def started(tmp_path_factory):
    """Gives a running store by its name. Each is started once, when it is first asked for."""
    stores = {}

    def start(kind):
        if kind not in stores:
            stores[kind] = RealStore(kind, tmp_path_factory.mktemp(kind))
            stores[kind].wait()
        return stores[kind]

    yield start
    for store in stores.values():
        store.stop()


@pytest.fixture(params=COMMANDS)
def server(request, started):
    return started(request.param)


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
