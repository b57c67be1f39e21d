"""Converts 1 GiB of photographs in the default pod. Run `python -m benchmarks.photographs [ENGINE...]`.

It starts the same cluster as the tests do, and follows each conversion with `kubectl pdf get`. It fails
if a step is tried again, a warning is raised, a photograph is missing, or progress stands still.
"""

import hashlib
import re
import subprocess
import sys
import tempfile
import time
import zipfile
from itertools import groupby, pairwise
from mmap import ACCESS_READ, mmap
from pathlib import Path

from benchmarks import documents
from tests.cluster.installation import BUCKET, Installation
from tests.cluster.machine import machine
from tests.cluster.space import Space

# Of 3,600 by 2,400 pixels. Their zip is just within the default limit on assets.
PHOTOGRAPHS, SCALE = 703, 3
LONGEST_STILL_SECONDS = 15


def album(folder):
    pictures = folder / "album"
    pictures.mkdir()
    with zipfile.ZipFile(folder / "album.zip", "w") as archive:
        archive.writestr("index.html", documents.photographs(pictures, PHOTOGRAPHS, SCALE))
        for picture in pictures.iterdir():
            archive.write(picture, picture.name)
            picture.unlink()
    return folder / "album.zip"


def longest_still(moments):
    """The longest time for which a value stayed, and that value. Each moment is a time and a value."""
    changes = [next(same) for _, same in groupby(moments, key=lambda moment: moment[1])]
    return max((round(end - start, 1), str(value)) for (start, value), (end, _) in pairwise(changes))


def follow(space, pdf):
    """Runs the plugin until it has the PDF. Returns its lines, each with its time."""
    command = ["kubectl", "pdf", "get", "album", "--namespace", space.name, "-o", pdf]
    environment, lines = space.installation.machine.environment, []
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as plugin:
        for line in plugin.stderr:
            print(f"  {line}", end="", flush=True)
            lines.append((time.monotonic(), line.strip()))
    assert plugin.returncode == 0
    return lines


def distinct_photographs(pdf):
    """Counts the JPEGs in a PDF by their first bytes, without reading it into memory."""
    with pdf.open("rb") as file, mmap(file.fileno(), 0, access=ACCESS_READ) as content:
        starts = (found.end() for found in re.finditer(rb"stream\n\xff\xd8", content))
        return len({hashlib.sha256(content[start : start + 10_000]).digest() for start in starts})


def convert(installation, engine, source):
    space = Space(installation, engine.lower())
    installation.minio.fput_object(BUCKET, f"{space.name}/{source.name}", str(source))
    space.create("album", source={"s3": {"path": source.name}}, engine=engine, pageNumbers=True)
    lines = follow(space, pdf := space.folder / "album.pdf")
    status, photographs = space.succeeds("album"), distinct_photographs(pdf)
    pdf.unlink()
    statuses = [
        (at, body["status"])
        for at, _, body in installation.conversions.events
        if body["metadata"]["namespace"] == space.name
    ]
    counts = [
        (at, [one.get("phase"), one.get("chunks"), *map(one.get("progress", {}).get, ("pages", "activity"))])
        for at, one in statuses
    ]
    still = {
        "the status": longest_still([(at, [one.get("phase"), one.get("progress")]) for at, one in statuses]),
        "the plugin": longest_still(lines),
    }
    warnings = [event["reason"] for event in space.events() if event["type"] == "Warning"]
    print(
        f"{engine}: {photographs} photographs on {status['result']['pages']} pages, "
        f"{status['result']['bytes'] / 2**20:.0f} MiB, {len(space.jobs())} Jobs, "
        f"{statuses[-1][0] - statuses[0][0]:.0f} s; steps tried again: {space.repeated_steps()}; "
        f"warnings: {warnings + status['warnings']}"
    )
    for what, (seconds, value) in (still | {"its counts": longest_still(counts)}).items():
        print(f"  {what} stood still for at most {seconds} s, at {value}", flush=True)
    space.delete("album")
    is_moving = all(seconds <= LONGEST_STILL_SECONDS for seconds, _ in still.values())
    is_clean = not (space.repeated_steps() or warnings or status["warnings"])
    return is_moving and is_clean and photographs == PHOTOGRAPHS


def main():
    with tempfile.TemporaryDirectory() as name:
        source = album(Path(name))
        print(f"{PHOTOGRAPHS} photographs in a zip of {source.stat().st_size / 2**20:.0f} MiB", flush=True)
        with machine() as cluster:
            installation = Installation(cluster, Path(name))
            try:
                installation.install(limits={}, renderer={})
                engines = sys.argv[1:] or ["WeasyPrint", "Chromium"]
                verdicts = [convert(installation, engine, source) for engine in engines]
            finally:
                installation.close()
    sys.exit(not all(verdicts))


if __name__ == "__main__":
    main()
