"""What each way in adds to a plain PdfConversion. Run `python -m benchmarks.ways_in`.

The ways take turns with the plain resource, so that a machine whose speed drifts treats them alike.
"""

import hashlib
import json
import random
import re
import tempfile
import time
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import median

from benchmarks.cluster import first_seen
from pagebinder_operator.resources import names
from tests.cluster.api import eventually
from tests.cluster.installation import SITE, SYSTEM, Installation
from tests.cluster.machine import machine
from tests.cluster.space import Space, bearer, book, daily_at, page, texts

ROUNDS = 5
LARGE_BYTES = 200_000_000
CHAPTERS = 8


class Ways:
    """Each converts one page, and returns when its user would have what they asked for."""

    def __init__(self, installation):
        self.space = Space(installation, "ways-in")
        self.token = self.space.account("user", "edit")
        self.http = installation.http_api()
        self.http.headers.update(bearer(self.token))
        (self.space.folder / "a.html").write_text(page("Hello")["html"])

    def plugin(self, *arguments):
        done = self.space.plugin(self.token, *arguments)
        assert done.returncode == 0, done.stderr

    def resource(self, number):
        self.space.create(f"plain-{number}", source=page("Hello"))
        assert self.space.text(f"plain-{number}") == "Hello"

    def notify(self, number):
        self.space.create(f"told-{number}", source=page("Hello"), notify={"url": f"{SITE}/hook"})
        self.space.notified(f"told-{number}", "Delivered")

    def api_convert(self, _, padding=""):
        assert texts(self.http.post("/convert", json={"source": page(f"Hello{padding}")}).content) == [
            "Hello"
        ]

    def api_convert_staged(self, number):
        self.api_convert(number, f"<!-- {'word ' * 300_000} -->")

    def api_job(self, _):
        job = self.http.post("/jobs", json={"source": page("Hello")}).headers["Location"]
        eventually(lambda: self.http.get(job).json()["phase"] == "Succeeded", "the job", every=0.25)
        assert texts(self.http.get(f"{job}/result").content) == ["Hello"]

    def plugin_convert(self, _):
        self.plugin("convert", "a.html", "-o", "a.pdf")

    def plugin_rerun(self, number):
        self.plugin("rerun", f"plain-{number}", "-o", "a.pdf")

    def plugin_get_finished(self, number):
        self.plugin("get", f"plain-{number}", "-o", "a.pdf")

    def plugin_run(self, _):
        self.plugin("run", "by-hand", "-o", "a.pdf")


def one_page(ways):
    ways.space.schedule("by-hand", {"source": page("Hello")}, schedule="@yearly", suspend=True)
    order = (
        *(ways.resource, ways.notify, ways.api_convert, ways.api_convert_staged, ways.api_job),
        *(ways.plugin_convert, ways.plugin_rerun, ways.plugin_run, ways.plugin_get_finished),
    )
    times = defaultdict(list)
    for number in range(ROUNDS):
        for way in order:
            start = time.monotonic()
            way(number)
            times[way.__name__].append(time.monotonic() - start)
            ways.space.is_left_clean()
    for name, taken in times.items():
        ratio = median(taken) / median(times["resource"])
        print(f"{name}: {median(taken):.1f} s, {ratio:.2f} of the resource's")


def schedule(ways):
    space, record = ways.space, ways.space.installation.conversions
    titles = [f"Part{number}" for number in range(CHAPTERS)]
    spec = book(*titles)
    url = space.installation.serve("/nightly.html", spec["source"]["html"])
    spec["source"] = {"url": url + "?day={date}&at={time}"}
    space.schedule("nightly", spec, schedule="@yearly", suspend=True)
    for count in (1, 2):
        tick = (datetime.now(UTC) + timedelta(seconds=65)).replace(second=0, microsecond=0)
        due = time.monotonic() + (tick - datetime.now(UTC)).total_seconds()
        space.edit_schedule("nightly", schedule=daily_at(tick), suspend=False)
        name = space.runs("nightly", count)[-1]
        chunks = space.succeeds(name)["chunks"]
        taken = time.monotonic() - due
        made = first_seen(record, lambda body, name=name: body["metadata"]["name"] == name) - due
        print(
            f"tick {count}: its run exists after {made:.2f} s and is Ready after {taken:.1f} s, "
            f"with {chunks['reused']} of {chunks['total']} chunks reused"
        )
        space.installation.serve("/nightly.html", book(*titles[:-1], "Changed")["source"]["html"])


def peak_memory(installation, deployment):
    command = ["kubectl", "--namespace", SYSTEM, "exec", f"deployment/{deployment}", "--", "sh", "-c"]
    status = installation.machine.run(*command, "cat /proc/$(tr -d ' ' </proc/1/task/1/children)/status")
    return int(re.search(r"VmHWM:\s+(\d+)", status)[1]) / 1000


def large_pdf(ways):
    space, installation = ways.space, ways.space.installation
    (space.folder / "noise.bin").write_bytes(random.randbytes(LARGE_BYTES))
    before = {name: peak_memory(installation, name) for name in ("pagebinder-api", "pagebinder")}
    options = ("--set", "pdf.attachments=[{url: noise.bin}]", "--keep", "--json")
    done = space.plugin(ways.token, "convert", "a.html", "-o", "a.pdf", *options)
    assert done.returncode == 0, done.stderr
    reference, _, status = done.stdout.partition("\n")
    name, result = reference.partition(f"{names.GROUP}/")[2], json.loads(status)["result"]

    def from_store():
        return installation.read(result["key"])

    def from_api():
        return ways.http.get(f"/jobs/{name}/result").content

    def from_plugin():
        ways.plugin("get", name, "-o", "a.pdf")
        return (space.folder / "a.pdf").read_bytes()

    for download in (from_store, from_api, from_plugin):
        start = time.monotonic()
        content = download()
        print(f"{len(content) / 1e6:.0f} MB {download.__name__}: {time.monotonic() - start:.1f} s")
        assert hashlib.sha256(content).hexdigest() == result["sha256"]
    for name, peak in before.items():
        print(f"peak memory of {name}: {peak:.0f} MB before, {peak_memory(installation, name):.0f} MB after")


def main():
    with machine() as cluster, tempfile.TemporaryDirectory() as folder:
        installation = Installation(cluster, Path(folder))
        try:
            installation.install(limits={}, renderer={})
            ways = Ways(installation)
            for measure in (one_page, schedule, large_pdf):
                measure(ways)
        finally:
            installation.close()


if __name__ == "__main__":
    main()
