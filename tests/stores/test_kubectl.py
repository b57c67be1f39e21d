"""The plugin with a real kubectl, against stand-ins for API servers."""

import asyncio
import json
import os
import signal
import subprocess
import sys
import time
from datetime import UTC, datetime

import psutil
import pytest

from pagebinder.contract.status import stamp
from pagebinder_operator.plugin import connection
from tests.operator.api_server import ApiServer
from tests.operator.builders import body
from tests.operator.wiring import result_for
from tests.support.programs import program
from tests.support.signals import heed_interrupts

PLUGIN = [sys.executable, "-c", "from pagebinder_operator.plugin.app import main; main()"]
PATIENCE = 180
# It asks a question, and makes a token of the answer and of what it is told about the cluster.
LOGIN = """import json, os, sys
print("Your code?", file=sys.stderr)
server = json.loads(os.environ["KUBERNETES_EXEC_INFO"])["spec"]["cluster"]["server"]
status = {"token": f"code-for-{server}"}
about = {"apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential"}
print(json.dumps(about | {"status": status}))
"""


@pytest.fixture(autouse=True)
def kubectl(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", f"{program('kubectl').parent}:{os.environ['PATH']}")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    """kubectl sends credentials only over TLS."""
    path = tmp_path_factory.mktemp("tls") / "server.pem"
    options = "-x509 -newkey rsa:2048 -nodes -subj /CN=api -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(["openssl", "req", *options.split(), "-keyout", path, "-out", path], check=True)
    return path


def kubeconfig(file, server, user=None, authority=None):
    name = file.name
    cluster = {"server": server} | ({"certificate-authority": str(authority)} if authority else {})
    config = {
        "apiVersion": "v1",
        "kind": "Config",
        "current-context": name,
        "contexts": [{"name": name, "context": {"cluster": name, "user": name, "namespace": "team"}}],
        "clusters": [{"name": name, "cluster": cluster}],
        "users": [{"name": name, "user": user or {}}],
    }
    file.write_text(json.dumps(config))
    return str(file)


def logging_in(script):
    command = {"command": sys.executable, "args": ["-c", script], "provideClusterInfo": True}
    return {
        "exec": command | {"apiVersion": "client.authentication.k8s.io/v1", "interactiveMode": "IfAvailable"}
    }


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_it_goes_where_kubectl_would_as_whom_kubectl_would(tmp_path, certificate, monkeypatch):
    with ApiServer("/clusters/7", certificate=certificate) as staging, ApiServer() as prod:
        address, user = staging.url("/clusters/7"), logging_in(LOGIN) | {"as": "auditor"}
        first = kubeconfig(tmp_path / "staging", address, user, certificate)
        monkeypatch.setenv("KUBECONFIG", f"{first}:{kubeconfig(tmp_path / 'prod', prod.origin)}")
        status = {"phase": "Succeeded", "observedGeneration": 1, "completionTime": "2020-01-01T00:00:00Z"}
        report = body(status=status | {"relay": "system/op", "result": result_for(b"pdf").model_dump()})
        fresh = {"pass.pagebinder.dev/fresh": stamp(datetime.now(UTC))}
        report["metadata"]["annotations"] = fresh | {"pass.pagebinder.dev/spent": "2020-01-01T00:00:00Z"}
        staging.add(report)
        relay = "/clusters/7/api/v1/namespaces/system/services/op:relay/proxy/team/report/pdf"
        staging.routes[relay] = lambda request: b"pdf" if request.headers["Pagebinder-Pass"] else b""
        done = subprocess.run([*PLUGIN, "get", "report", "-o", "out.pdf"], capture_output=True, text=True)

    assert (done.returncode, "Your code?" in done.stderr) == (0, True), done.stderr
    assert (tmp_path / "out.pdf").read_bytes() == b"pdf"
    assert prod.connections == 0
    identities = {(one.headers["Authorization"], one.headers["Impersonate-User"]) for one in staging.requests}
    assert identities == {(f"Bearer code-for-{address}", "auditor")}
    assert staging.conversions["report"]["metadata"]["annotations"] == fresh


def test_a_login_that_fails_sends_nothing(tmp_path, certificate, monkeypatch):
    """By the port that Windows takes in place of a socket."""
    monkeypatch.setattr(connection, "IS_POSIX", False)

    async def connect():
        async with connection.connect(file, None, "team"):
            pass

    with ApiServer(certificate=certificate) as server:
        file = kubeconfig(tmp_path / "config", server.origin, logging_in("exit(3)"), certificate)
        with pytest.raises(
            connection.ProblemError, match=r"cannot reach the cluster: getting credentials.*code 3"
        ):
            asyncio.run(connect())
    assert server.requests == []


@pytest.mark.parametrize(("ending", "is_cancelled"), [(signal.SIGINT, True), (signal.SIGKILL, False)])
def test_kubectl_ends_with_the_plugin_but_not_before(ending, is_cancelled, tmp_path):
    def is_running(process):
        try:
            return process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    with ApiServer() as server:
        file = kubeconfig(tmp_path / "config", server.origin)
        arguments = ["convert", "https://example.com/", "-o", "out.pdf", "-n", "team", "--kubeconfig", file]
        # On a terminal, Ctrl-C reaches kubectl too.
        ours, theirs = os.openpty()
        plugin = subprocess.Popen(
            [*PLUGIN, *arguments], stdin=theirs, start_new_session=True, preexec_fn=heed_interrupts
        )
        try:
            until(lambda: server.conversions or plugin.poll() is not None)
            children = psutil.Process(plugin.pid).children()
            (os.killpg if is_cancelled else os.kill)(plugin.pid, ending)
            plugin.wait(60)
        finally:
            plugin.kill()
        os.close(ours)
        os.close(theirs)
        assert children
        until(lambda: not any(map(is_running, children)))
    assert (server.conversions == {}) is is_cancelled


def test_without_kubectl_it_says_so(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(connection.ProblemError, match="kubectl is not on the PATH"):
        asyncio.run(connection.connect("config", None, None).__aenter__())
