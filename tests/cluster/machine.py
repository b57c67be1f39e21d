"""The cluster to test on: one started by hack/cluster, or the one that a setting names."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).parents[2]
SCRIPT = ROOT / "hack/cluster"
IMAGE, MINIO_IMAGE = "localhost/pagebinder:dev", "localhost/pagebinder-minio:dev"


class NoClusterError(Exception):
    pass


def run(*command, **options):
    done = subprocess.run([*map(str, command)], capture_output=True, text=True, timeout=1200, **options)
    assert done.returncode == 0, (
        f"{' '.join(map(str, command))}\n{done.stdout[-3000:]}\n{done.stderr[-3000:]}"
    )
    return done.stdout


@dataclass
class Machine:
    kubeconfig: str
    path: str
    image: str
    # None: the chart's own.
    minio_image: str | None
    is_local: bool
    cache: TemporaryDirectory = field(default_factory=TemporaryDirectory)

    @property
    def environment(self):
        return os.environ | {
            "KUBECONFIG": self.kubeconfig,
            "KUBECACHEDIR": self.cache.name,
            # kubectl finds its plugin there.
            "PATH": f"{self.path}:{Path(sys.executable).parent}",
        }

    def run(self, *command, **options):
        return run(*command, env=self.environment, **options)


def _local():
    kubeconfig, path = run(
        "bash", "-c", 'eval "$("$0" env)"; echo "$KUBECONFIG"; echo "$PATH"', SCRIPT
    ).splitlines()
    return Machine(kubeconfig, path, IMAGE, minio_image=None, is_local=True)


@contextmanager
def machine():
    """Never the current kubeconfig: the tests install and remove things across the whole cluster."""
    if kubeconfig := os.environ.get("PAGEBINDER_TEST_KUBECONFIG"):
        local = _local()
        image = os.environ.get("PAGEBINDER_TEST_IMAGE", IMAGE)
        minio_image = os.environ.get("PAGEBINDER_TEST_MINIO_IMAGE")
        existing = Machine(kubeconfig, os.environ["PATH"], image, minio_image, is_local=False)
        yield local if kubeconfig == local.kubeconfig else existing
        return
    check = subprocess.run([SCRIPT, "check"], capture_output=True, text=True)
    if check.returncode:
        raise NoClusterError(check.stderr.strip())
    run(SCRIPT, "install")
    try:
        with ThreadPoolExecutor() as pool:
            for step in [pool.submit(run, SCRIPT, command) for command in ("images", "up")]:
                step.result()
        run(SCRIPT, "load", MINIO_IMAGE, IMAGE)
        yield _local()
    finally:
        run(SCRIPT, "down")
