"""MinIO and SeaweedFS, started on loopback."""

import json
import os
import random
import socket
import subprocess
import time
from contextlib import suppress
from io import BytesIO
from pathlib import Path

import urllib3
from minio import Minio
from minio.error import MinioException

from tests.operator.wiring import KEYS
from tests.support.programs import program

# Generous, because they may be emulated on a busy machine.
PATIENCE = 300
_taken = set()


def _free_port():
    """A port below those that the system hands out, so that nothing takes it while the store starts."""
    while True:
        port = random.SystemRandom().randrange(12_000, 32_000)
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            if port not in _taken:
                _taken.add(port)
                return port


def _minio(folder, port):
    environment = {
        "MINIO_ROOT_USER": KEYS["AWS_ACCESS_KEY_ID"],
        "MINIO_ROOT_PASSWORD": KEYS["AWS_SECRET_ACCESS_KEY"],
        "MINIO_BROWSER": "off",
        "MINIO_UPDATE": "off",
    }
    return [program("minio"), "server", "--address", f"127.0.0.1:{port}", folder / "data"], environment


def _seaweedfs(folder, port):
    keys = {"accessKey": KEYS["AWS_ACCESS_KEY_ID"], "secretKey": KEYS["AWS_SECRET_ACCESS_KEY"]}
    identity = {"name": "tester", "credentials": [keys], "actions": ["Admin", "Read", "Write", "List"]}
    (folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
    options = {
        "dir": folder / "data",
        "ip": "127.0.0.1",
        "ip.bind": "127.0.0.1",
        "master.telemetry": "false",
        # It would wait for an election, though it is alone.
        "master.peers": "none",
        "master.volumeSizeLimitMB": 16,
        "volume.max": 1000,
        "volume.minFreeSpace": "1MiB",
        "s3": "true",
        "s3.config": folder / "s3.json",
        "s3.port": port,
        "s3.port.grpc": _free_port(),
        "s3.port.iceberg": 0,
    }
    for part in ("master", "volume", "filer"):
        options |= {f"{part}.port": _free_port(), f"{part}.port.grpc": _free_port()}
    return [program("weed"), "server", *(f"-{name}={value}" for name, value in options.items())], {}


COMMANDS = {"minio": _minio, "seaweedfs": _seaweedfs}


class RealStore:
    def __init__(self, kind, folder):
        port = _free_port()
        self.endpoint = f"http://127.0.0.1:{port}"
        # The tests look at the store with another client than the operator's.
        self.client = Minio(
            f"127.0.0.1:{port}",
            access_key=KEYS["AWS_ACCESS_KEY_ID"],
            secret_key=KEYS["AWS_SECRET_ACCESS_KEY"],
            secure=False,
            region="us-east-1",
            http_client=urllib3.PoolManager(timeout=60, retries=False),
        )
        (folder / "data").mkdir()
        command, environment = COMMANDS[kind](folder, port)
        self._log = folder / "log"
        with self._log.open("wb") as log:
            environment = {"PATH": os.environ["PATH"], "HOME": str(folder)} | environment
            self._process = subprocess.Popen(command, env=environment, cwd=folder, stdout=log, stderr=log)

    def wait(self):
        """Returns once it stores objects."""
        deadline = time.monotonic() + PATIENCE
        while True:
            with suppress(MinioException, urllib3.exceptions.HTTPError):
                if not self.client.bucket_exists("ready"):
                    self.client.make_bucket("ready")
                self.client.put_object("ready", "ready", BytesIO(b"ready"), 5)
                return
            assert self._process.poll() is None, self._log.read_text()[-3000:]
            assert time.monotonic() < deadline, self._log.read_text()[-3000:]
            time.sleep(0.2)

    def stop(self):
        self._process.kill()
        self._process.wait()
        # SeaweedFS leaves a socket for each of its ports.
        for port in _taken:
            for leftover in Path("/tmp").glob(f"seaweedfs-*-{port}.sock"):
                leftover.unlink(missing_ok=True)

    def contents(self, bucket):
        """The key of every version and delete marker in the bucket."""
        listed = self.client.list_objects(bucket, recursive=True, include_version=True)
        # SeaweedFS lists the folders that it made for keys.
        return sorted(entry.object_name for entry in listed if not entry.object_name.endswith("/"))
