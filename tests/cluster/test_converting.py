"""The main job, and every kind of source and output."""

import gzip
import json
import re
import sys
import zipfile
from base64 import b64decode
from io import BytesIO
from pathlib import Path

import pytest
from pypdf import PdfReader

from pagebinder_operator.kube.kinds import CONFIG_MAPS, CONVERSIONS, NETWORK_POLICIES, SECRETS
from tests.cluster.api import ROLE_BINDINGS, RefusedError, eventually
from tests.cluster.installation import SITE, SITE_HOST, STORE, SYSTEM
from tests.cluster.machine import ROOT, run
from tests.cluster.space import book, page, texts

PASSWORDS = {"secretRef": {"name": "passwords"}}
CHART_JS = Path("/usr/share/javascript/chart.js/Chart.min.js")


def in_namespace(name):
    """For a test whose namespace the chart's values name."""

    def mark(test):
        test.namespace = name
        return test

    return mark


@pytest.mark.parametrize("engine", ["WeasyPrint", "Chromium"])
def test_manual_by_url(space, engine):
    titles = ["Alpha", "Beta", "Gamma"]
    spec = book(*titles) | {"engine": engine, "toc": {}, "pageNumbers": True}
    html = spec["source"]["html"]
    space.create("manual", **spec | {"source": {"url": space.installation.serve(f"/{engine}.html", html)}})

    pages = texts(space.pdf("manual"))
    space.has_whole("manual", *titles)
    for number, text in enumerate(pages, 1):
        assert f"{number} / {len(pages)}" in text
    for title in titles:
        number = next(n for n, text in enumerate(pages, 1) if f"{title}, paragraph 0." in text)
        assert re.search(rf"{title}\W*{number}\b", pages[0])
    status = space.succeeds("manual")
    assert status["engine"] == engine
    assert status["chunks"]["total"] == status["chunks"]["done"] == len(space.jobs("render")) > 1
    assert {"Planning", "Rendering", "Merging", "Succeeded"} <= {
        one["phase"] for one in space.statuses("manual")
    }
    assert not space.repeated_steps()

    manifest, local = (space.installation.folder / f"{engine}.{suffix}" for suffix in ("yaml", "pdf"))
    manifest.write_text(
        json.dumps({"apiVersion": CONVERSIONS.api_version, "kind": "PdfConversion", "spec": spec})
    )
    run(Path(sys.executable).with_name("pagebinder"), "convert", manifest, "-o", local, "--jobs", "1")
    assert texts(local.read_bytes()) == pages
    space.is_left_clean()


def test_small_document_takes_one_job(space):
    space.hold("plan")
    space.expect(space.apply("-f", ROOT / "examples/kubernetes/hello.yaml"))
    space.waits("hello", "PodRefused")
    (secret,) = space.api.list(SECRETS, space.name)
    (policy,) = space.api.list(NETWORK_POLICIES, space.name)
    space.hold(None)
    space.kubectl("wait", "--for=condition=Ready", "pdf/hello", "--timeout=7m")

    assert "This page was made in a cluster." in space.text("hello")
    assert space.objects() == [f"{space.name}/hello.pdf"]
    assert len(space.jobs()) == 1
    assert re.search(r"PHASE.*CHUNKS +PAGES +AGE\nhello +Succeeded", space.kubectl("get", "pdf"))
    assert "1 page" in space.told("Succeeded")
    assert {event["reason"] for event in space.events()} == {"PodRefused", "Succeeded"}
    (pod,) = space.installation.pods.ever(space.name)
    assert [volume["name"] for volume in pod["spec"]["volumes"]] == ["ticket", "tmp"]
    assert policy["spec"]["podSelector"]["matchLabels"].items() <= pod["metadata"]["labels"].items()
    ticket = b64decode(secret["data"]["ticket.json"]).decode()
    assert "X-Amz-Signature" in ticket
    assert space.installation.keys["AWS_SECRET_ACCESS_KEY"] not in ticket
    space.is_left_clean()


def test_image_has_fonts_and_no_ghostscript(space):
    space.create(
        "scripts", source=page("Žluť 日本語 한국어 😀"), engine="WeasyPrint", failOn=["GlyphMissing"]
    )
    fonts = PdfReader(BytesIO(space.pdf("scripts"))).pages[0]["/Resources"]["/Font"].values()
    assert re.search("CJK.*Emoji", " ".join(font["/BaseFont"] for font in fonts))
    command = ["kubectl", "--namespace", SYSTEM, "exec", "site", "--", "dpkg-query", "--show"]
    packages = space.installation.machine.run(*command)
    assert "chromium-headless-shell" in packages
    assert not re.search("^(ghostscript|libgs[0-9-])", packages, re.MULTILINE)


def test_kustomize_example(space):
    applied = space.apply("-k", ROOT / "examples/kubernetes/handbook")
    space.expect(next(item for item in applied["items"] if item["kind"] == "PdfConversion"))
    pages = texts(space.pdf("handbook"))
    # Only its stylesheet starts the chapters on new pages, and a missing logo would have failed it.
    assert ["The rota" in text for text in pages] == [False, False, True]


def test_annual_report_example(space):
    applied = space.apply("-k", ROOT / "examples/kubernetes/annual-report")
    space.expect(next(item for item in applied["items"] if item["kind"] == "PdfConversion"))
    content = space.pdf("annual-report")
    assert PdfReader(BytesIO(content)).page_labels == ["", "i", "ii", "iii", "1", "2", "3", "4"]
    pages = texts(content)
    assert "21.4" in pages[5] and "Opinion" in pages[6] and "Annual report 2026" in pages[7]


def test_a_site_and_a_pdf_through_the_plugin(space):
    installation = space.installation
    for number in range(18):
        following = f"<link rel=next href={(number + 1) % 18}.html>"
        url = installation.serve(
            f"/site/{number}.html", f"{following}<nav>Menu</nav><main>Page{number}</main>"
        )
    inserted = ROOT / "examples/kubernetes/annual-report/audit.pdf"
    options = ("--follow", "link[rel=next]", "--select", "main", "--page-numbers", "--json", "--quiet")
    done = space.plugin(space.account("author", "edit"), "convert", url, inserted, "-o", "out.pdf", *options)
    assert (done.returncode, done.stderr) == (0, "")
    *site, last = texts((space.folder / "out.pdf").read_bytes())
    assert site == [f"Page{(n + 17) % 18} {n + 1} / 19" for n in range(18)] and "Opinion" in last
    assert 1 <= json.loads(done.stdout)["chunks"]["total"] <= 4 and space.jobs("render")


def test_dashboard_behind_a_token(space):
    installation = space.installation
    installation.serve("/private/chart.js", CHART_JS.read_bytes())
    installation.serve("/private/sales.json", "[3, 9, 6]")
    installation.serve(
        "/private/dashboard.html",
        """<h1>Sales</h1><canvas id=chart width=600 height=300></canvas><script src=chart.js></script>
        <script>fetch("sales.json").then(answer => answer.json()).then(data => {
          const datasets = [{data, backgroundColor: "#ff0000"}];
          const options = {animation: false, responsive: false};
          new Chart("chart", {type: "bar", data: {labels: ["a", "b", "c"], datasets}, options});
          window.drawn = true;
        })</script>""",
    )
    # Over TLS, with a certificate that only the chart's CA bundle vouches for.
    source = {"url": f"https://{SITE_HOST}/private/dashboard.html", "headersSecretRef": {"name": "portal"}}
    browser = {"waitForExpression": "window.drawn", "timeout": "5m"}
    space.create("dashboard", source=source, browser=browser, failOn=["All"])
    assert "Secret portal" in space.waits("dashboard", "ReferenceNotFound")
    space.secret("portal", {"Authorization": f"Bearer {installation.token}"}, f"https://{SITE_HOST}")

    picture = PdfReader(BytesIO(space.pdf("dashboard"))).pages[0].images[0].image.convert("RGB")
    counts = {colour: count for count, colour in picture.getcolors(2**24)}
    assert counts[255, 0, 0] > picture.width * picture.height / 10


def test_encrypted_conversion_leaves_nothing_readable(space):
    space.secret("passwords", {"userPassword": "open sesame"}, "")
    space.create("locked", **book("Alpha", "Beta"), pdf={"encryption": PASSWORDS})
    status = space.succeeds("locked")
    pdf = PdfReader(BytesIO(space.installation.read(status["result"]["key"])))
    assert status["chunks"]["total"] > 1
    assert not pdf.decrypt("")
    assert pdf.decrypt("open sesame")
    assert "Beta" in pdf.pages[-1].extract_text()
    eventually(lambda: not space.scratch(), "the chunks to go", every=2)


def test_secret_needs_its_label_and_origin(space):
    space.api.create(SECRETS, space.name, "unlabelled", stringData={"Authorization": "x"})
    space.secret("elsewhere", {"Authorization": "x"}, f"{SITE}:81")
    for name, mend in (("unlabelled", "pagebinder.dev/allow"), ("elsewhere", "pagebinder.dev/origins")):
        space.create(name, source={"url": f"{SITE}/a.html", "headersSecretRef": {"name": name}})
        assert mend in space.fails(name, "SecretNotAllowed")["error"]["message"]
    assert not space.jobs()


def test_zip_in_the_operators_bucket(space):
    archive = BytesIO()
    with zipfile.ZipFile(archive, "w") as files:
        files.writestr("report/main.html", "<link rel=stylesheet href=css/a.css><p>Zipped")
        files.writestr("report/css/a.css", "p::after { content: ' and styled' }")
    space.installation.write(f"{space.name}/in/report.zip", archive.getvalue())
    space.installation.write(f"{space.name}/in/large.html", b"<p>" + b"word " * 500_000)
    packed, charset = gzip.compress("<p>Žluť".encode("iso-8859-2")), "text/html; charset=iso-8859-2"
    space.installation.write(
        f"{space.name}/in/a.html", packed, content_type=charset, metadata={"Content-Encoding": "gzip"}
    )
    space.create("packed", source={"s3": {"path": "in/a.html"}})
    space.create("zip", source={"s3": {"path": "in/report.zip"}, "entry": "report/main.html"})
    space.create("large", source={"s3": {"path": "in/large.html"}})
    assert space.text("packed") == "Žluť"
    assert space.text("zip") == "Zipped and styled"
    assert (
        "2 MiB (chart value limits.sourceBytes" in space.fails("large", "SourceTooLarge")["error"]["message"]
    )


@in_namespace("own-bucket")
def test_users_own_store(space):
    installation = space.installation
    installation.minio.make_bucket("theirs")
    installation.write("in put/č.html", b"<p>From elsewhere", "theirs")
    space.secret("keys", installation.keys, STORE)
    place = {"endpoint": STORE, "bucket": "theirs", "secretRef": {"name": "keys"}}
    output = {"s3": place | {"key": "out put/č.pdf"}}
    space.create("away", source={"s3": place | {"key": "in put/č.html"}}, output=output)
    space.create("over-input", source=page("x"), output={"s3": place | {"key": "in put/č.html"}})

    assert space.text("away") == "From elsewhere"
    assert space.succeeds("away")["result"]["bucket"] == "theirs"
    space.fails("over-input", "OutputConflict")
    space.edit("away", output={"expireAfter": "1s"})
    space.until("away", lambda status: status["phase"] == "Expired")
    assert installation.keys_below("", "theirs") == ["in put/č.html"]


@in_namespace("fenced-in")
def test_network_rules_hold_per_namespace(space):
    space.secret("keys", space.installation.keys, STORE)
    place = {"endpoint": STORE, "bucket": "theirs", "key": "a.pdf", "secretRef": {"name": "keys"}}
    space.create("denied", source={"url": space.installation.serve("/open.html", "<p>Open to the others")})
    space.create("not-allowed", source=page("x"), output={"s3": place})
    assert "network.deny" in space.fails("denied", "AddressBlocked")["error"]["message"]
    assert "network.allow" in space.fails("not-allowed", "AddressBlocked")["error"]["message"]


def test_mistakes_are_refused_at_apply_time(space):
    mistakes = [
        ({"source": {}}, "exactly one of"),
        ({"source": {"html": "x", "url": SITE}}, "exactly one of"),
        ({"source": {"url": "ftp://example.com/"}}, "must start with http"),
        (
            {"source": page("x"), "pdf": {"variant": "PDF/A-3b", "encryption": PASSWORDS}},
            "forbids encryption",
        ),
        ({"source": page("x"), "pdf": {"variant": "PDF/A-2b", "attachments": [{"url": "a"}]}}, "attachments"),
        ({"source": page("x"), "pdf": {"variant": "PDF/UA-1", "tagged": False}}, "needs tags"),
        ({"source": page("x"), "engine": "Gecko"}, "spec.engine"),
        ({"source": page("x"), "timeout": "soon"}, "spec.timeout"),
        ({"source": page("x"), "resources": {"limits": {"memory": "lots"}}}, "spec.resources.limits.memory"),
        ({"source": page("x"), "output": {"s3": {"path": "../other/a.pdf"}}}, "single slashes"),
        ({"source": page("x"), "output": {"s3": {"path": "a.pdf", "bucket": "other"}}}, "path alone"),
        ({"source": page("x"), "output": {"s3": {"endpoint": STORE}}}, "path alone"),
    ]
    for spec, complaint in mistakes:
        with pytest.raises(RefusedError, match=complaint):
            space.create("wrong", **spec)
    assert "Default: 8." in space.kubectl("explain", "pdfconversion.spec.chunking.parallelism")

    space.create("greedy", source=page("x"), resources={"limits": {"memory": "64Gi"}})
    assert "renderer.ceiling.memory" in space.fails("greedy", "InvalidSpec")["error"]["message"]


def test_config_map_arrives_late_or_never(space):
    space.create("late", source={"configMapRef": {"name": "late"}})
    space.create("never", source={"configMapRef": {"name": "never"}}, timeout="3s")
    space.waits("late", "ReferenceNotFound")
    space.api.create(CONFIG_MAPS, space.name, "late", data={"index.html": "<p>Better late"})
    assert space.text("late") == "Better late"
    assert "ConfigMap never" in space.fails("never", "ReferenceNotFound")["error"]["message"]


def test_built_in_roles_cover_conversions(space):
    for role in ("view", "edit"):
        space.api.create(
            ROLE_BINDINGS,
            space.name,
            role,
            roleRef={"kind": "ClusterRole", "name": role},
            subjects=[{"kind": "User", "name": role}],
        )

    def may(user, verb, subresource=""):
        what = {
            "namespace": space.name,
            "group": "pagebinder.dev",
            "resource": "pdfconversions",
            "verb": verb,
        }
        review = {"spec": {"user": user, "resourceAttributes": what | {"subresource": subresource}}}
        answer = space.api.call("POST", "/apis/authorization.k8s.io/v1/subjectaccessreviews", review)
        return answer.json()["status"]["allowed"]

    eventually(lambda: may("view", "list") and may("edit", "list") and may("edit", "create"), "the roles")
    assert not may("view", "create")
    assert not may("edit", "patch", "status")
