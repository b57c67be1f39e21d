"""The HTTP API, called with service accounts' tokens. test_administration has the full queue."""

import hashlib
import json
import socket
from base64 import b64encode

from pagebinder_operator.kube.kinds import CONVERSIONS
from tests.cluster.api import eventually
from tests.cluster.space import AWAITED, TOO_GREEDY, bearer, page, texts

APPLICATION = ["create", "get", "delete"]


def client(space):
    http = space.installation.http_api()
    http.headers.update(bearer(space.account("app", verbs=APPLICATION)))
    return http


def problem(response):
    assert response.headers["Content-Type"].startswith("application/problem+json")
    assert response.json()["status"] == response.status_code
    return response.status_code, response.json()["reason"]


def is_left_empty(space):
    eventually(lambda: not space.installation.conversions.present(space.name), "the conversions to go")
    space.is_left_clean()
    assert space.objects() == space.scratch() == []


def test_api_converts_staged_html(space):
    # Past etcd's limit, and with a declaration that is wrong about JSON's text.
    html = f"<meta charset=windows-1250><p>Příliš žluťoučký<!-- {'kůň ' * 300_000} -->"
    body = json.dumps({"source": {"html": html}}, ensure_ascii=False)
    answer = client(space).post("/convert", params={"namespace": space.name}, content=body)
    assert (answer.status_code, answer.headers["Content-Type"]) == (200, "application/pdf"), answer.text
    assert texts(answer.content) == ["Příliš žluťoučký"]
    assert b64encode(hashlib.sha256(answer.content).digest()).decode() in answer.headers["Repr-Digest"]
    (conversion,) = space.installation.conversions.ever(space.name)
    assert len(json.dumps(conversion)) < 10_000
    is_left_empty(space)


def test_api_cancels_when_the_client_leaves(space):
    http = client(space)
    body = json.dumps({"source": {"url": space.installation.serve("/endless.html", "", status=0)}})
    head = f"POST /convert HTTP/1.1\r\nHost: api\r\nAuthorization: {http.headers['Authorization']}\r\n"
    with socket.create_connection((http.base_url.host, http.base_url.port)) as connection:
        connection.sendall(f"{head}Content-Length: {len(body)}\r\n\r\n{body}".encode())
        eventually(space.jobs, "a Job")
    is_left_empty(space)


def test_api_jobs_and_who_may_read_them(space):
    http = client(space)
    started = http.post("/jobs", json={"source": page("For my eyes")})
    assert started.status_code == 202
    job, name = started.headers["Location"], started.json()["id"]
    space.expect(conversion := space.api.get(CONVERSIONS, space.name, name))
    assert conversion["spec"]["ttlSecondsAfterFinished"] == 3600
    assert "For my eyes" not in json.dumps(conversion)
    pdf = space.pdf(name)
    assert texts(pdf) == ["For my eyes"]
    assert http.get(job).json()["result"] == space.succeeds(name)["result"]
    assert http.get(f"{job}/result").content == pdf

    viewer, peer = bearer(space.account("viewer", "view")), bearer(space.account("peer", verbs=APPLICATION))
    for other in (viewer, peer):
        assert http.get(job, headers=other).json()["phase"] == "Succeeded"
        assert problem(http.get(f"{job}/result", headers=other)) == (403, "Forbidden")
    assert problem(http.delete(job, headers=viewer)) == (403, "Forbidden")
    assert problem(http.post("/jobs", json={"source": page("x")}, headers=viewer)) == (403, "Forbidden")
    assert http.get(f"{job}/result", headers=bearer(space.account("editor", "edit"))).content == pdf

    space.edit(name, ttlSecondsAfterFinished=0)
    space.gone(name)
    assert problem(http.get(f"{job}/result")) == (404, "NotFound")

    spec = {"source": AWAITED, "output": {"expireAfter": "48h"}}
    name = http.post("/jobs", json=spec).json()["id"]
    assert space.api.get(CONVERSIONS, space.name, name)["spec"]["ttlSecondsAfterFinished"] == 48 * 3600
    assert problem(http.get(f"/jobs/{name}/result")) == (409, "NotFinished")
    assert http.delete(f"/jobs/{name}").status_code == 204
    assert problem(http.get(f"/jobs/{name}")) == (404, "NotFound")
    is_left_empty(space)


def test_api_refusals(space):
    http, spec = client(space), {"source": page("x")}
    stranger = {"Authorization": ""}
    assert http.get("/version", headers=stranger).json()["version"][0].isdigit()
    assert "/jobs/{id}/result" in http.get("/openapi.json", headers=stranger).json()["paths"]
    for headers in (stranger, bearer("made-up")):
        assert problem(http.post("/convert", json=spec, headers=headers)) == (401, "Unauthorized")
    assert problem(http.post("/jobs?namespace=default", json=spec)) == (403, "Forbidden")
    assert problem(http.get(f"/jobs/default-{'0' * 16}")) == (403, "Forbidden")
    assert problem(http.post("/jobs?namespace=a/../b", json=spec)) == (400, "BadRequest")
    assert problem(http.get("/jobs/..%2Fsecrets")) == (404, "NotFound")
    assert problem(http.get("/convert")) == (405, "MethodNotAllowed")
    assert problem(http.post("/jobs", content="<p>not JSON")) == (400, "BadRequest")
    for wrong in (
        [],
        spec | {"colour": 1},
        {"source": {"url": "ftp://a/"}},
        {"source": {"s3": {"path": "../a"}}},
    ):
        assert problem(http.post("/jobs", json=wrong)) == (422, "InvalidSpec")
    assert problem(http.post("/jobs", json={"source": page("word " * 500_000)})) == (413, "SourceTooLarge")
    assert not space.installation.conversions.ever(space.name)

    assert problem(http.post("/convert", json=spec | {"resources": TOO_GREEDY})) == (422, "InvalidSpec")
    space.secret("elsewhere", {"Authorization": "x"}, "")
    source = {"url": space.installation.serve("/a.html", "<p>x"), "headersSecretRef": {"name": "elsewhere"}}
    assert problem(http.post("/convert", json={"source": source})) == (403, "SecretNotAllowed")
    is_left_empty(space)
