"""The chart's other settings, after an upgrade: listed namespaces, tight limits, the sweep, an uninstall."""

import time
from base64 import b64encode
from io import BytesIO
from pathlib import Path

import pytest
from pypdf import PdfReader

from pagebinder_operator.kube.kinds import CONFIG_MAPS, CONVERSIONS, LEASES, Kind
from tests.cluster.api import DEPLOYMENTS, NAMESPACES, ROLE_BINDINGS, eventually
from tests.cluster.installation import SITE, SYSTEM
from tests.cluster.space import SCRATCH_KINDS, TOO_GREEDY, Space, attempt, bearer, book, has_ended, page

CRDS = Kind("apiextensions.k8s.io/v1", "customresourcedefinitions")
CRD = "pdfconversions.pagebinder.dev"


@pytest.fixture(scope="module")
def listed(installation):
    spaces = [Space(installation, name) for name in ("busy", "quiet", "leaving")]
    font = {"binaryData": {"extra.ttf": b64encode(_renamed_font()).decode()}}
    for space in spaces:
        installation.api.create(CONFIG_MAPS, space.name, "fonts", **font)
    installation.upgrade(
        watchNamespaces=[space.name for space in spaces],
        limits={"concurrentConversions": 2, "concurrentJobs": 3, "queuedConversions": 2},
        network=installation.values["network"] | {"proxy": {"url": f"{SITE}:80"}},
        storage=installation.values["storage"] | {"sweepSeconds": 5},
        renderer=installation.values["renderer"]
        | {
            "nodeSelector": {"kubernetes.io/os": "linux"},
            "tolerations": [{"key": "pdf", "operator": "Exists"}],
            "extraFonts": [{"configMap": {"name": "fonts"}}],
        },
    )
    return spaces


def _renamed_font():
    from fontTools import subset
    from fontTools.ttLib import TTFont

    font = TTFont(next(Path("/usr/share/fonts").rglob("DejaVuSerif.ttf")))
    subsetter = subset.Subsetter()
    subsetter.populate(unicodes=range(32, 127))
    subsetter.subset(font)
    for record in font["name"].names:
        if record.nameID in (1, 4, 6, 16):
            record.string = "Housefont"
    font.save(file := BytesIO())
    return file.getvalue()


def _most_at_once(record, since, is_active, of=lambda body: True):
    active, most = set(), 0
    for _, change, body in record.events[since:]:
        if of(body):
            (active.add if change != "DELETED" and is_active(body) else active.discard)(
                body["metadata"]["uid"]
            )
            most = max(most, len(active))
    return most


def _is_at_work(pod):
    return "nodeName" in pod["spec"] and not has_ended(pod)


def test_queue_is_fair_and_bounded(installation, listed):
    busy, quiet, _ = listed
    unlisted = Space(installation, "unlisted")
    conversions, pods = len(installation.conversions.events), len(installation.pods.events)
    proxied = installation.serve("/proxied/a.html", "<p>Through the proxy")
    http = installation.http_api()
    http.headers.update(bearer(quiet.account("app", "edit")))
    busy.hold("plan")
    wide, narrow = book("Alpha", "Beta", "Gamma", "Delta"), book("Alpha", "Beta")
    narrow["chunking"]["parallelism"] = 1
    busy.create("wide", **wide)
    busy.create("narrow", **narrow)
    for name in ("z", "y"):
        busy.create(name, source=page(name))
    for name in ("z", "y"):
        busy.until(name, lambda status: status["phase"] == "Queued")
    for path in ("/jobs", "/convert"):
        full = http.post(path, json={"source": page("x")})
        assert (full.status_code, full.json()["reason"], full.headers["Retry-After"]) == (
            503,
            "QueueFull",
            "10",
        )
    unlisted.create("ignored", source=page("x"))
    # Both turns are taken by conversions that cannot start, so one of them has to give way.
    quiet.create("first", source=page("First"), css="p { font-family: Housefont }")
    quiet.succeeds("first")
    busy.hold(None)
    for name in ("wide", "narrow"):
        busy.until(name, lambda status: status["phase"] == "Rendering")
    quiet.create("last", source={"url": proxied})
    assert quiet.text("last") == "Through the proxy"

    for name in ("wide", "narrow", "z", "y"):
        busy.succeeds(name)
    fonts = PdfReader(BytesIO(quiet.pdf("first"))).pages[0]["/Resources"]["/Font"].values()
    assert any("Housefont" in font["/BaseFont"] for font in fonts)

    def runs(conversion):
        return conversion["status"].get("phase") in ("Planning", "Rendering", "Merging")

    started = [
        body["metadata"]["name"] for _, _, body in installation.conversions.events[conversions:] if runs(body)
    ]
    order = list(dict.fromkeys(started))
    # Two turns may come free at once, so neighbours can swap.
    assert set(order[:2]) == {"wide", "narrow"}
    assert order.index("last") < order.index("y")
    assert _most_at_once(installation.conversions, conversions, runs) == 2
    assert _most_at_once(installation.pods, pods, _is_at_work) in (2, 3)
    assert (
        _most_at_once(
            installation.pods, pods, _is_at_work, lambda pod: attempt(pod)["conversion"] == "narrow"
        )
        == 1
    )
    assert unlisted.statuses("ignored") == []
    assert http.post("/jobs", json={"source": page("x"), "resources": TOO_GREEDY}).status_code == 202
    elsewhere = http.post(
        "/jobs", json={"source": page("x")}, headers=bearer(unlisted.account("app", "edit"))
    )
    assert "watchNamespaces" in elsewhere.json()["detail"]
    pod = installation.pods.ever(quiet.name)[0]["spec"]
    assert (pod["nodeSelector"], pod["tolerations"][0]["key"]) == ({"kubernetes.io/os": "linux"}, "pdf")


def test_sweep_takes_only_our_orphans(installation, listed):
    busy = listed[0]
    kept = [f"_pagebinder/pagebinder-00000000/runs/{busy.name}/gone/a", f"{busy.name}/input.html"]
    orphans = [f"{installation.scratch}/{kind}/{busy.name}/gone/a" for kind in SCRATCH_KINDS]
    for space in listed:
        space.is_left_clean()
    before = set(installation.keys_below(""))
    for key in kept + orphans:
        installation.write(key, b"x")
    eventually(lambda: not set(orphans) & set(installation.keys_below("_pagebinder/")), "the sweep", every=2)
    assert set(installation.keys_below("")) == before | set(kept)


def test_idle_operator_writes_nothing(installation, listed):
    def lease():
        return installation.api.get(LEASES, SYSTEM, "pagebinder")

    idle = eventually(
        lambda: (body := lease()) and "holderIdentity" not in body["spec"] and body, "the lease"
    )
    events = len(installation.conversions.events)
    # Longer than a sweep's period and a lease's renewal.
    time.sleep(7)
    assert (lease(), len(installation.conversions.events)) == (idle, events)


def test_listed_namespace_is_deleted(installation, listed):
    leaving = listed[2]
    leaving.create("done", source=page("Done"))
    leaving.succeeds("done")
    binding = f"pagebinder:{SYSTEM}:clean-up"
    eventually(lambda: installation.api.get(ROLE_BINDINGS, leaving.name, binding), "the right to clean up")
    installation.api.delete(NAMESPACES, None, leaving.name)
    eventually(
        lambda: not installation.api.get(NAMESPACES, None, leaving.name), "the namespace to go", every=2
    )
    assert leaving.objects() == []


def test_image_cannot_be_pulled(installation, listed):
    """The new operator pod also shows that it starts with a listed namespace missing."""
    quiet = listed[1]
    container = {"name": "operator", "env": [{"name": "PAGEBINDER_IMAGE", "value": "localhost/absent:1"}]}
    patch = {"spec": {"template": {"spec": {"containers": [container]}}}}
    quiet.hold("plan")
    quiet.create("no-image", source=page("x"))
    quiet.waits("no-image", "PodRefused")
    (old,) = installation.operator_pods(1)
    installation.api.patch(DEPLOYMENTS, SYSTEM, "pagebinder", patch, "strategic-merge")
    eventually(
        lambda: installation.operator_pods(1)[0]["metadata"]["uid"] != old["metadata"]["uid"], "a rollout"
    )
    eventually(lambda: "absent" in str(quiet.jobs()[-1]), "the run to start again with the new image")
    quiet.hold(None)
    assert "localhost/absent:1" in quiet.waits("no-image", "ImagePullFailed")
    quiet.edit("no-image", timeout="1s")
    assert "localhost/absent:1" in quiet.fails("no-image", "DeadlineExceeded")["error"]["message"]
    quiet.is_left_clean()


def test_uninstall_keeps_the_resources(installation, listed):
    before = len(installation.api.list(CONVERSIONS))
    installation.helm("uninstall", "pagebinder")
    assert installation.api.get(DEPLOYMENTS, SYSTEM, "pagebinder") is None
    assert "deletionTimestamp" not in installation.api.get(CRDS, None, CRD)["metadata"]
    assert len(installation.api.list(CONVERSIONS)) == before > 0
