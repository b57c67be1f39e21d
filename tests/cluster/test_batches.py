"""Templates and batches. test_outages has one that outlives its operator."""

import json
import zipfile
from io import BytesIO

import pytest

from pagebinder_operator.kube.kinds import CONVERSIONS
from tests.cluster.api import RefusedError
from tests.cluster.machine import ROOT
from tests.cluster.space import texts
from tests.cluster.test_http_api import client, problem

TEMPLATE = {"html": "<p>{{ record.name }} owes {{ record.sum }}"}


def test_a_batch_fails_in_part_is_mended_and_expires(space):
    rows = [{"name": "Ann", "sum": 1}, {"name": "Bob", "pin": "hush-hush"}, {"name": "Cy", "sum": 3}]
    url = space.installation.serve("/batch/rows.json", json.dumps(rows))
    each, output = {"fileName": "{{ record.name }}"}, {"s3": {"path": "bills/"}}
    space.create("bills", source=TEMPLATE, data={"url": url}, each=each, output=output)
    status = space.fails("bills", "RecordsFailed")
    assert "record 2: TemplateError" in status["error"]["message"]
    assert status["records"] == {"total": 3, "done": 2, "failed": 1}
    assert space.objects() == [f"{space.name}/bills/{name}" for name in ("Ann.pdf", "Cy.pdf", "index.json")]
    done = space.plugin(space.account("editor", "edit"), "get", "bills", "-o", "bills")
    assert (done.returncode, "RecordsFailed" in done.stderr) == (1, True), done.stderr
    assert texts((space.folder / "bills/Cy.pdf").read_bytes()) == ["Cy owes 3"]
    assert "hush" not in json.dumps([space.statuses("bills"), space.events()])

    space.installation.serve("/batch/rows.json", json.dumps([rows[0], rows[1] | {"sum": 2}]))
    space.edit("bills", revision="2")
    assert space.succeeds("bills")["records"] == {"total": 2, "done": 2, "failed": 0}
    assert space.objects() == [f"{space.name}/bills/{name}" for name in ("Ann.pdf", "Bob.pdf", "index.json")]
    assert texts(space.installation.read(f"{space.name}/bills/Bob.pdf")) == ["Bob owes 2"]

    space.edit("bills", output={"expireAfter": "1s"})
    space.until("bills", lambda status: status["phase"] == "Expired")
    assert space.objects() == []


def test_the_api_gives_a_batch_as_a_zip(space):
    http, rows = client(space), [{"name": "Ann", "sum": 1.5}, {"name": "Bob", "sum": 2}]
    answer = http.post("/convert", json={"source": TEMPLATE, "data": {"values": rows}, "each": {}})
    assert (answer.status_code, answer.headers["Content-Type"]) == (200, "application/zip"), answer.text
    with zipfile.ZipFile(BytesIO(answer.content)) as archive:
        assert archive.namelist() == ["index.json", "1.pdf", "2.pdf"]
        assert texts(archive.read("1.pdf")) == ["Ann owes 1.5"]
    assert problem(http.post("/jobs", json={"source": TEMPLATE, "each": {}})) == (422, "InvalidSpec")


def test_a_print_file_from_local_data_through_the_plugin(space):
    (space.folder / "t.html").write_text(TEMPLATE["html"])
    (space.folder / "rows.csv").write_text("name;sum\nAnn;007\nBob;2\n")
    (space.folder / "spec.yaml").write_text("each: {deliver: OnePdf}")
    options = ("--data", "rows.csv", "--spec", "spec.yaml", "-o", "all.pdf")
    done = space.plugin(space.account("editor", "edit"), "convert", "t.html", *options)
    assert done.returncode == 0, done.stderr
    assert texts((space.folder / "all.pdf").read_bytes()) == ["Ann owes 007", "Bob owes 2"]


def test_invoice_example(space):
    applied = space.apply("-k", ROOT / "examples/kubernetes/invoice")
    space.expect(next(item for item in applied["items"] if item["kind"] == "PdfConversion"))
    assert "2027-0042" in space.text("invoice") and b"factur-x.xml" in space.pdf("invoice")


def test_the_api_server_refuses_a_batch_that_cannot_be(space):
    for wrong, cause in (
        ({"each": {}}, "data"),
        ({"data": {"url": "a.csv", "s3": {"path": "a.csv"}}}, "exactly one"),
        ({"data": {"url": "a.csv"}, "each": {"deliver": "OnePdf", "password": "x"}}, "OnePdf is one file"),
        ({"output": {"s3": {"path": "folder/"}}}, "slash"),
    ):
        with pytest.raises(RefusedError, match=cause):
            space.api.create(CONVERSIONS, space.name, "wrong", spec={"source": TEMPLATE} | wrong)
