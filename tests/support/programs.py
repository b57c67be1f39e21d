"""The real programs that hack/install-stores provides: `minio`, `weed` and `kubectl`."""

import os
import subprocess
from functools import cache
from pathlib import Path

import pytest

INSTALLER = Path(__file__).parents[2] / "hack" / "install-stores"


@cache
def _install():
    return subprocess.run([INSTALLER], capture_output=True, text=True)


def program(name):
    """Its path. If it cannot be had, the test is skipped, or fails with CI=true."""
    done = _install()
    if done.returncode:
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up(f"no {name}: {done.stderr.strip()[-500:]}")
    return Path(done.stdout.strip()) / name
