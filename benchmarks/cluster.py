"""What the operator adds to a conversion, and how it bears many. Run `python -m benchmarks.cluster`.

Name measures, such as `quota`, to run only those.

It starts the same cluster as the tests do. Times run from a request to the watch event that answers it.
"""

import re
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

from pagebinder_operator.kube.kinds import CONFIG_MAPS, EVENTS, JOBS, LEASES, PODS
from tests.cluster.api import Record, eventually
from tests.cluster.installation import SYSTEM, Installation
from tests.cluster.machine import machine
from tests.cluster.space import Space, attempt, book, has_ended, page

ROUNDS = 5
BURST = 100
QUOTA_CHUNKS = 10
FINISHED = 1000
IDLE_SECONDS = 70


def first_seen(record, wanted):
    return eventually(lambda: next((at for at, _, body in record.events if wanted(body)), None), "an event")


def bare_job(space, pods, name):
    """The conversion's own pod, but running `pagebinder convert` with no operator and no store."""
    pod = space.jobs()[0]["spec"]["template"]["spec"]
    container = pod["containers"][0] | {"args": ["pagebinder", "convert", "/in/a.html", "-o", "/tmp/a.pdf"]}
    container["volumeMounts"] = [{"name": "in", "mountPath": "/in"}, {"name": "tmp", "mountPath": "/tmp"}]
    volumes = [{"name": "in", "configMap": {"name": "in"}}, {"name": "tmp", "emptyDir": {}}]
    template = {
        "metadata": {"labels": {"bare": name}},
        "spec": pod | {"containers": [container], "volumes": volumes},
    }
    start = time.monotonic()
    space.api.create(JOBS, space.name, name, spec={"template": template})
    end = first_seen(pods, lambda body: body["metadata"]["labels"]["bare"] == name and has_ended(body))
    eventually(lambda: space.api.get(JOBS, space.name, name)["status"].get("succeeded"), "the bare Job")
    return end - start


def one_page(installation):
    space = Space(installation, "one-page")
    space.api.create(CONFIG_MAPS, space.name, "in", data={"a.html": page("Hello")["html"]})
    pods = Record(space.api, PODS, labelSelector="bare")
    ours, bare = [], []
    for number in range(ROUNDS):
        start = time.monotonic()
        space.create(f"page-{number}", source=page("Hello"))
        space.succeeds(f"page-{number}")
        ours.append(time.monotonic() - start)
        space.is_left_clean()
        bare.append(bare_job(space, pods, f"bare-{number}"))
    pods.stop()
    print(
        f"one page: Ready after {median(ours):.1f} s; a bare Job's container ends after {median(bare):.1f} s"
    )


def hand_over(installation):
    space = Space(installation, "hand-over")
    for number in range(ROUNDS):
        space.create(f"book-{number}", **book("Alpha", "Beta"))
        space.succeeds(f"book-{number}")
    ends = {}
    for at, _, pod in installation.pods.events:
        if pod["metadata"]["namespace"] == space.name and has_ended(pod):
            ends.setdefault(pod["metadata"]["uid"], at)
    gaps, stage = [], "plan"
    for at, change, job in installation.jobs.events:
        if job["metadata"]["namespace"] == space.name and change == "ADDED":
            if attempt(job)["stage"] not in (stage, "plan"):
                gaps.append(at - max(end for end in ends.values() if end < at))
            stage = attempt(job)["stage"]
    print(f"from a pod's end to the next stage's Job: median {median(gaps):.2f} s, longest {max(gaps):.2f} s")


def burst(installation):
    space = Space(installation, "burst")
    names = [f"small-{number}" for number in range(BURST)]
    start = time.monotonic()
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda name: space.create(name, source=page(name)), names))
    for name in names:
        space.succeeds(name)
    taken = time.monotonic() - start
    assert all(space.text(name) == name for name in names)
    space.is_left_clean()
    print(f"{BURST} small conversions at once: all succeeded in {taken:.0f} s, with {len(space.jobs())} Jobs")
    print(f"their {_events(space)}")


def quota(installation):
    """A book under a quota of one pod, beside the same with `parallelism: 1`, with and without the quota."""
    spec = book(*(f"Chapter{number}" for number in range(QUOTA_CHUNKS)))
    one_at_a_time = spec | {"chunking": spec["chunking"] | {"parallelism": 1}}
    cases = {"quota": (True, spec), "quota-fitted": (True, one_at_a_time), "no-quota": (False, one_at_a_time)}
    for name, (has_quota, wanted) in cases.items():
        space = Space(installation, name)
        if has_quota:
            space.limit({"pods": "1"})
        start = time.monotonic()
        space.create("book", **wanted)
        chunks = space.succeeds("book")["chunks"]["total"]
        taken = time.monotonic() - start
        space.is_left_clean()
        refusals = sum(event["reason"] == "FailedCreate" for event in space.events("Job"))
        print(f"{name}: {chunks} chunks in {taken:.1f} s, {refusals} pods refused, {_events(space)}")


def _events(space):
    return f"Events {dict(Counter(event['reason'] for event in space.events()))}"


def memory(installation):
    metrics = installation.ask_operator("/metrics").text
    return float(re.search(r"^process_resident_memory_bytes (.*)", metrics, re.MULTILINE)[1]) / 1e6


def many_finished(installation):
    space, api = Space(installation, "finished"), installation.api
    # The rest ask for more than the ceiling, and so finish without a pod.
    spec = {"source": page("word " * 2000), "resources": {"limits": {"memory": "1Ti"}}}
    names = [f"old-{number}" for number in range(FINISHED - len(installation.conversions.present()))]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda name: space.create(name, **spec), names))
    for name in names:
        space.fails(name, "InvalidSpec")
    before = memory(installation)

    def writes():
        version = api.get(LEASES, SYSTEM, "pagebinder")["metadata"]["resourceVersion"]
        events = api.list(EVENTS, fieldSelector="source=pagebinder")
        return version, len(events), len(installation.conversions.events), installation.keys_below("")

    eventually(lambda: "holderIdentity" not in api.get(LEASES, SYSTEM, "pagebinder")["spec"], "quiet")
    installation.scale_operator(0)
    written = writes()
    start = time.monotonic()
    installation.scale_operator(1)
    restart = time.monotonic() - start
    time.sleep(IDLE_SECONDS)
    print(
        f"with {FINISHED} finished: {before:.0f} MB, and {memory(installation):.0f} MB after a restart; "
        f"a new pod is ready in {restart:.1f} s; "
        f"it wrote {'nothing' if writes() == written else 'SOMETHING'} in {IDLE_SECONDS} s"
    )


def main():
    with machine() as cluster, tempfile.TemporaryDirectory() as folder:
        installation = Installation(cluster, Path(folder))
        try:
            installation.install(limits={})
            for measure in (one_page, hand_over, quota, burst, many_finished):
                if measure.__name__ in sys.argv[1:] or not sys.argv[1:]:
                    measure(installation)
        finally:
            installation.close()


if __name__ == "__main__":
    main()
