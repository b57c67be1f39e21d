"""Reaches the cluster through `kubectl proxy`, so that kubectl alone reads the kubeconfig and logs in."""

import asyncio
import json
import os
import secrets
import shutil
import signal
import subprocess
import sys
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from http import HTTPStatus
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir

import aiohttp
from kubernetes.aio.client import ApiClient, Configuration

from pagebinder_operator.kube.client import MAX_CAUSE, Kube, cluster_configuration, direct_configuration
from pagebinder_operator.plugin.cluster import Cluster
from pagebinder_operator.web.problems import ProblemError, Refusal

IS_POSIX = os.name == "posix"
# A socket's whole path has at most 104 bytes.
_LONGEST_TEMPORARY_FOLDER = 70
_SERVING = "Starting to serve on "
_POD_NAMESPACE = Path("/var/run/secrets/kubernetes.io/serviceaccount/namespace")


@asynccontextmanager
async def connect(
    kubeconfig: str | None, context: str | None, namespace: str | None
) -> AsyncIterator[Cluster]:
    """Opens the cluster that kubectl would talk to, as the user that kubectl would be."""
    program = shutil.which("kubectl") or shutil.which("oc")
    if not program:
        has_kubeconfig = (
            kubeconfig or os.environ.get("KUBECONFIG") or Path("~/.kube/config").expanduser().exists()
        )
        if has_kubeconfig or context or not (own_namespace := _pod_namespace()):
            raise ProblemError(
                Refusal.UNAVAILABLE, "kubectl is not on the PATH, and the cluster is reached through it"
            )
        async with ApiClient(cluster_configuration()) as client:
            yield Cluster(Kube(client), namespace or own_namespace)
        return

    options = {"kubeconfig": kubeconfig, "context": context}
    kubectl = [program, *(f"--{name}={value}" for name, value in options.items() if value)]
    async with _proxy(kubectl) as configuration, ApiClient(configuration) as client:
        kube = Kube(client)
        await _log_in(kube)
        yield Cluster(kube, namespace or await asyncio.to_thread(_default_namespace, kubectl))


@asynccontextmanager
async def _proxy(kubectl: list[str]) -> AsyncIterator[Configuration]:
    """Runs `kubectl proxy` where no other user of the machine can use it, and yields the way to it."""
    command = [*kubectl, "proxy", "--append-server-path"]
    if not IS_POSIX:
        # Every user can reach a port, so the path to the API is a secret.
        prefix = f"/{secrets.token_hex(16)}"
        with _running([*command, "--address=127.0.0.1", "--port=0", f"--api-prefix={prefix}/"]) as proxy:
            configuration = direct_configuration()
            configuration.host = f"http://{await _address(proxy)}{prefix}"
            yield configuration
        return
    parent = gettempdir() if len(gettempdir()) <= _LONGEST_TEMPORARY_FOLDER else "/tmp"
    with TemporaryDirectory(prefix="pagebinder-", dir=parent) as folder:
        socket = f"{folder}/api"
        with _running([*command, f"--unix-socket={socket}"]) as proxy, _ended_with_us(proxy, folder):
            await _address(proxy)
            async with aiohttp.UnixConnector(socket) as connector:
                configuration = direct_configuration(connector=connector)
                configuration.host = "http://localhost"
                yield configuration


@contextmanager
def _running(command: list[str]) -> Iterator[subprocess.Popen[str]]:
    """Runs kubectl with our input and standard error, on which a login may prompt.

    It must outlive Ctrl-C, or a signal to the whole process group, so that the conversion can be cancelled.
    """
    is_interactive = os.isatty(0) or os.isatty(2)
    process = subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        text=True,
        # A prompt needs the terminal, which a new session would lose.
        start_new_session=not is_interactive,
        preexec_fn=_ignore_interrupts if IS_POSIX else None,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )
    with process:
        try:
            yield process
        finally:
            process.kill()


def _ignore_interrupts() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)


@contextmanager
def _ended_with_us(process: subprocess.Popen[str], folder: str) -> Iterator[None]:
    """Ends a process should this one be killed. A shell waits on a pipe that only we hold open."""
    script = 'read -r _; kill "$1"; rm -rf "$2"'
    with subprocess.Popen(
        ["/bin/sh", "-c", script, "sh", str(process.pid), folder],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env={"PATH": os.defpath},
        start_new_session=True,
    ) as watcher:
        try:
            yield
        finally:
            watcher.kill()


async def _address(proxy: subprocess.Popen[str]) -> str:
    """Waits until the proxy listens, and returns where."""
    assert proxy.stdout
    while line := await asyncio.to_thread(proxy.stdout.readline):
        if _SERVING in line:
            return line.partition(_SERVING)[2].strip()
        # Such as a question for a user's name.
        print(line, end="", file=sys.stderr)
    raise ProblemError(Refusal.UNAVAILABLE, "no cluster to talk to: kubectl says why above")


async def _log_in(kube: Kube) -> None:
    """Makes the first request, with the patience that a login in a browser needs."""
    async with kube.stream("GET", "/version") as response:
        if response.status >= HTTPStatus.INTERNAL_SERVER_ERROR:
            cause = (await response.text(errors="replace")).strip()[:MAX_CAUSE] or response.reason
            raise ProblemError(Refusal.UNAVAILABLE, f"kubectl cannot reach the cluster: {cause}")


def _default_namespace(kubectl: list[str]) -> str:
    """The context's namespace, else this pod's, else `default`, as with kubectl."""
    command = [*kubectl, "config", "view", "--minify", "--output=json"]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    # It fails where there is no context, as in a pod.
    if done.returncode and not _pod_namespace():
        raise ProblemError(
            Refusal.UNAVAILABLE, f"pass --namespace, since kubectl says: {done.stderr.strip()}"
        )
    context = {} if done.returncode else json.loads(done.stdout)["contexts"][0]["context"]
    return context.get("namespace") or _pod_namespace() or "default"


def _pod_namespace() -> str | None:
    if not (os.environ.get("KUBERNETES_SERVICE_HOST") and _POD_NAMESPACE.exists()):
        return None
    return os.environ.get("POD_NAMESPACE") or _POD_NAMESPACE.read_text(encoding="utf-8").strip()
