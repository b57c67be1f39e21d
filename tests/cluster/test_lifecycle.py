"""Edits, expiry and deletion, as a GitOps tool brings them about."""

import json

from pagebinder_operator.kube.kinds import CONVERSIONS
from tests.cluster.api import NAMESPACES, eventually
from tests.cluster.space import book, condition, page, texts


def test_edit_renders_only_what_changed(space):
    space.create("book", **book("Alpha", "Beta", "Gamma"))
    first = space.succeeds("book")
    first_pdf, first_jobs = space.pdf("book"), len(space.jobs("render"))

    space.edit(
        "book", ttlSecondsAfterFinished=9999, resources={"limits": {"cpu": 1}}, chunking={"parallelism": 2}
    )
    space.succeeds("book")
    assert {status["completionTime"] for status in space.statuses("book")} == {first["completionTime"]}

    space.hold("merge")
    space.edit("book", source=book("Alpha", "Beta", "Delta")["source"])
    space.waits("book", "PodRefused")
    assert space.statuses("book")[-1]["result"] == first["result"]
    assert space.installation.read(first["result"]["key"]) == first_pdf
    space.hold(None)

    space.has_whole("book", "Alpha", "Beta", "Delta")
    chunks = space.succeeds("book")["chunks"]
    assert chunks["reused"] > 0
    assert len(space.jobs("render")) - first_jobs == chunks["total"] - chunks["reused"] > 0
    space.is_left_clean()
    eventually(lambda: len(space.scratch("chunks")) == chunks["total"], "the unused chunks to go", every=2)
    space.delete("book")
    assert space.objects() == space.scratch() == []


def test_large_inline_html_expires_and_stays_applied(space):
    html = f"<p>Příliš žluťoučký kůň<!-- {'žluťoučký ' * 20_000} -->"
    spec = {"source": {"html": html}, "output": {"expireAfter": "1h"}}
    manifest = {"apiVersion": CONVERSIONS.api_version, "kind": "PdfConversion", "metadata": {"name": "large"}}

    def apply():
        text = json.dumps(manifest | {"spec": spec})
        body = space.apply("--server-side", "-f", "-", input=text)
        space.expect(body)
        return body

    apply()
    assert space.text("large") == "Příliš žluťoučký kůň"
    assert space.succeeds("large")["expiryTime"] > space.succeeds("large")["completionTime"]

    spec["output"]["expireAfter"] = "2s"
    apply()
    expired = space.until("large", lambda status: status["phase"] == "Expired")
    assert condition(expired, "Ready")["status"] == "True"
    assert space.objects() == []
    again = apply()
    assert (again["metadata"]["generation"], again["status"]) == (2, expired)

    space.edit("large", ttlSecondsAfterFinished=1)
    space.gone("large")
    assert len(space.jobs()) == 1


def test_outputs_have_one_owner(space):
    output = {"s3": {"path": "report.pdf"}}
    key = f"{space.name}/report.pdf"
    space.create("owner", source=page("First"), output=output)
    space.succeeds("owner")
    space.create("rival", source=page("Rival"), output=output | {"deletionPolicy": "Delete"})
    assert f"{space.name}/owner" in space.fails("rival", "OutputConflict")["error"]["message"]
    space.delete("rival")
    space.delete("owner")
    assert texts(space.installation.read(key)) == ["First"]

    space.create("owner", source=page("Second"), output=output | {"deletionPolicy": "Delete"})
    assert space.text("owner") == "Second"
    space.installation.write(key, b"put here by hand")
    space.delete("owner")
    assert space.installation.read(key) == b"put here by hand"


def test_edit_in_mid_run_ends_the_old_run(space):
    url = space.installation.serve("/old.html", "", status=0)
    space.create("moving", source={"url": url}, output={"s3": {"path": "a.pdf"}})
    eventually(lambda: _running(space), "the old run's pod")
    space.edit("moving", source={"url": None, **page("New")})
    space.installation.serve("/old.html", "<p>Old")
    space.succeeds("moving")
    space.is_left_clean()
    assert space.text("moving") == "New"


def test_deletion_in_mid_run(space):
    space.create("doomed", **book("Alpha", "Beta"))
    space.until("doomed", lambda status: status["phase"] == "Rendering")
    space.delete("doomed")
    space.is_left_clean()
    assert space.objects() == space.scratch() == []


def test_namespace_deleted_in_mid_run(space):
    space.create("doomed", source={"url": space.installation.serve("/never.html", "", status=0)})
    eventually(lambda: _running(space), "a pod")
    assert space.scratch()
    space.api.delete(NAMESPACES, None, space.name)
    eventually(lambda: not space.api.get(NAMESPACES, None, space.name), "the namespace to go", every=2)
    assert space.scratch() == []


def _running(space):
    return any(pod["status"]["phase"] != "Pending" for pod in space.installation.pods.ever(space.name))
