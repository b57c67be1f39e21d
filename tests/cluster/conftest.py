"""Tests on a real cluster. docs/testing-on-a-cluster.md says how to point them at one of your own.

Most of their time is waiting, so the tests that take `space` (and no other fixture) all run side by side,
each in its own namespace. Those that disturb the operator or the store come afterwards, one by one.
"""

import os
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.cluster.installation import Installation
from tests.cluster.machine import NoClusterError, machine
from tests.cluster.space import Space

SIDE_BY_SIDE = 32
_started = {}


def pytest_collection_modifyitems(items):
    places = [index for index, item in enumerate(items) if "installation" in item.fixturenames]
    order = {"test_outages.py": 1, "test_administration.py": 2}
    ours = sorted((items[index] for index in places), key=lambda item: order.get(item.path.name, 0))
    for index, item in zip(places, ours, strict=True):
        items[index] = item


@pytest.fixture(scope="session")
def cluster():
    if os.environ.get("PYTEST_XDIST_WORKER"):
        pytest.fail("the cluster tests share one cluster: run them without -n", pytrace=False)
    try:
        with machine() as running:
            yield running
    except NoClusterError as error:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"no cluster tests: {error}")


@pytest.fixture(scope="session")
def installation(cluster, tmp_path_factory):
    installation = Installation(cluster, tmp_path_factory.mktemp("installation"))
    try:
        installation.install()
        yield installation
    finally:
        installation.close()


@pytest.fixture
def space(installation):
    """Stands in for the namespace, which `pytest_pyfunc_call` makes in the test's own thread."""


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(pyfuncitem):
    if "space" not in pyfuncitem.fixturenames or "installation" not in pyfuncitem.fixturenames:
        return None
    if not _started:
        pool = ThreadPoolExecutor(SIDE_BY_SIDE)
        installation = pyfuncitem.funcargs["installation"]
        ours = [
            item for item in pyfuncitem.session.items if {"space", "installation"} <= set(item.fixturenames)
        ]
        for item in ours:
            _started[item] = pool.submit(_run, item, installation)
    _started[pyfuncitem].result()
    return True


def _run(item, installation):
    parameters = item.callspec.params if hasattr(item, "callspec") else {}
    item.obj(space=Space(installation, _namespace(item)), **parameters)


def _namespace(item):
    name = re.sub(r"[^a-z0-9]+", "-", item.name.lower().removeprefix("test_"))[-50:].strip("-")
    return getattr(item.obj, "namespace", name)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if report.failed and call.when == "call" and (installation := item.funcargs.get("installation")):
        log = installation.operator_log().splitlines()
        mention = f'"{_namespace(item)}/' if item in _started else ""
        report.sections.append(("operator log", "\n".join([line for line in log if mention in line][-60:])))
    return report
