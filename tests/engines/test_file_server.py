"""The proxy through which Chromium gets a local document's pictures."""

import httpx

from pagebinder.engines.chromium.file_server import FileServer, Reply
from tests.support.pdf import convert


def test_only_the_browser_gets_a_file(tmp_path):
    (file := tmp_path / "picture").write_bytes(b"private")
    with FileServer() as server:
        server.reply_to = lambda _: Reply(file, {})
        wrong_key = dict.fromkeys(server.headers, "guessed")
        answers = [
            httpx.get(server.url, headers=own, trust_env=False) for own in ({}, wrong_key, server.headers)
        ]
        server.shutdown()
    assert [(answer.status_code, answer.content == b"private") for answer in answers] == [
        (403, False),
        (403, False),
        (200, True),
    ]


def test_a_document_may_be_named_like_a_picture(tmp_path):
    (source := tmp_path / "page.png").write_text("<!doctype html><p>Harbour", encoding="utf-8")
    assert convert(source, tmp_path, "--engine", "chromium").text == "Harbour"
