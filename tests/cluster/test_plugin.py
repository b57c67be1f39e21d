"""`kubectl pdf`, run by kubectl for users who have rights in their own namespace and nothing else."""

import json
import os
import pty
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from io import BytesIO

from pypdf import PdfReader

from pagebinder_operator.kube.kinds import CONVERSIONS, SERVICES
from pagebinder_operator.relay.access import PASS_HEADER
from tests.cluster.api import eventually
from tests.cluster.installation import BUCKET, SYSTEM
from tests.cluster.space import TOO_GREEDY, bearer, page, texts
from tests.source.helpers import RED, png


def _on_a_terminal(space, *arguments):
    ours, theirs = pty.openpty()

    def shown():
        text = b""
        with suppress(OSError):
            while block := os.read(ours, 4096):
                text += block
        return text.decode()

    with ThreadPoolExecutor() as pool:
        screen = pool.submit(shown)
        try:
            done = space.plugin(*arguments, stderr=theirs, environment={"TERM": "xterm"})
        finally:
            os.close(theirs)
    os.close(ours)
    assert done.returncode == 0, screen.result()
    return screen.result()


def test_plugin_converts_a_file_with_its_assets(space):
    token = space.account("author", verbs=["create", "get", "delete"])
    (space.folder / "css").mkdir()
    (space.folder / "Zpráva 1.html").write_text("<link rel=stylesheet href=css/a.css><p>Sent<img src=ř.png>")
    (space.folder / "css/a.css").write_text("p::before { content: 'Styled and ' }")
    (space.folder / "ř.png").write_bytes(png(RED))

    arguments = ("convert", "Zpráva 1.html", "-o", "out.pdf", "--strict", "--page-numbers", "--json")
    done = space.plugin(token, *arguments, environment={"PYTHONPROFILEIMPORTTIME": "1"})
    assert done.returncode == 0, done.stderr[-2000:]
    (first,) = PdfReader(space.folder / "out.pdf").pages
    assert " ".join(first.extract_text().split()) == "Styled and Sent 1 / 1"
    assert first.images[0].image.convert("RGB").getpixel((5, 5)) == RED
    assert json.loads(done.stdout)["result"]["pages"] == 1
    imported = set(re.findall(r"\| +(\w+)", done.stderr))
    assert "selectolax" in imported
    assert not imported & {"weasyprint", "playwright"}
    assert "ReferenceNotFound" not in {event["reason"] for event in space.events()}

    eventually(lambda: not space.installation.conversions.present(space.name), "the conversion to go")
    assert space.objects() == space.scratch() == []


def test_plugin_converts_a_url_and_reports_a_failure(space):
    token = space.account("author", "edit")
    url = space.installation.serve("/plugin.html", "<p>Fetched by the cluster")
    done = space.plugin(token, "convert", url, "-o", "out.pdf")
    assert done.returncode == 0, done.stderr
    greedy = f"resources={json.dumps(TOO_GREEDY)}"
    failed = space.plugin(token, "convert", "-", "-o", "out.pdf", "--set", greedy, input="<p>Piped")
    assert (failed.returncode, "error: InvalidSpec" in failed.stderr) == (1, True)
    assert texts((space.folder / "out.pdf").read_bytes()) == ["Fetched by the cluster"]
    eventually(lambda: not space.installation.conversions.present(space.name), "the conversions to go")


def test_plugin_gets_and_reruns(space):
    editor, out = space.account("editor", "edit"), space.folder / "out.pdf"
    space.create("report", source={"url": space.installation.serve("/rerun.html", "<p>First")})
    screen = _on_a_terminal(space, editor, "get", "pdf/report", "-o", "out.pdf")
    assert "━" in screen
    assert "out.pdf: 1 page" in screen
    assert out.read_bytes() == space.pdf("report")

    space.installation.serve("/rerun.html", "<p>Second")
    done = space.plugin(editor, "rerun", "report", "-o", "out.pdf")
    assert done.stdout == "pdfconversion.pagebinder.dev/report\n"
    second = out.read_bytes()
    assert texts(second) == ["Second"], done.stderr
    body = space.api.get(CONVERSIONS, space.name, "report")
    assert body["spec"]["revision"]
    assert not body["metadata"].get("annotations")

    minio, key = space.installation.minio, body["status"]["result"]["key"]
    marks = {
        name: text
        for name, text in minio.stat_object(BUCKET, key).metadata.items()
        if "-meta-" in name.lower()
    }
    minio.put_object(BUCKET, key, BytesIO(second[:-1] + b"!"), len(second), metadata=marks)
    damaged = space.plugin(editor, "get", "report", "-o", "out.pdf")
    assert (damaged.returncode, "is not the one" in damaged.stderr) == (1, True), damaged.stderr
    assert out.read_bytes() == second
    assert sorted(file.name for file in space.folder.iterdir()) == ["kubeconfig", "out.pdf"]


def test_viewing_is_not_enough_for_the_plugin(space):
    viewer = space.account("viewer", "view")
    annotation = f"pass.pagebinder.dev/{'0' * 48}"
    spec = {"source": page("x"), "resources": TOO_GREEDY}
    space.api.create(CONVERSIONS, space.name, "private", {"annotations": {annotation: ""}}, spec=spec)

    done = space.plugin(viewer, "-n", space.name, "get", "private", "-o", "out.pdf")
    assert (done.returncode, "the right to patch" in done.stderr) == (1, True), done.stderr
    relay = f"{SERVICES.path(SYSTEM, 'pagebinder:relay')}/proxy/{space.name}"

    def ask(name, headers):
        answer = space.api.http.get(f"{relay}/{name}/pdf", headers=bearer(viewer) | headers)
        return answer.status_code, answer.json()["detail"]

    # All that a viewer can see of a pass is its hash.
    seen = {PASS_HEADER: annotation.partition("/")[2]}
    assert ask("private", seen) == ask("absent", seen) == (403, "that conversion has no such pass")
    assert ask("private", {})[0] == 401
