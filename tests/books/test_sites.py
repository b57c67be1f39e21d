"""`follow` and `select`."""

import threading
import time

import pytest

from tests.books.books import bind, error_of, lines, page, parts, targets, write
from tests.source.helpers import BLUE, RED, png, zipped
from tests.support.pdf import convert
from tests.support.server import Reply, Server, redirect

LOOPBACK = ("--allow-network", "127.0.0.1")
THEME = "nav { position: fixed; width: 300px } .wrap { margin-left: 300px } .wrap main p { color: #f00 }"


def themed(title, *links, body=""):
    menu = "".join(f'<a href="{link}">menu</a>' for link in links)
    main = f"<main><h1>{title}</h1><p>{body or 'Text'}</main>"
    head = "<!doctype html><link rel=stylesheet href=/theme.css>"
    return f"{head}<nav>{menu}</nav><div class=wrap>{main}Footer</div>"


SITE = {
    "index.html": themed("Home", "guide/", "api.html#x", "logo.png", "https://example.com/", "index.html"),
    "guide/index.html": themed("Guide", "../", "deep.html", body='<a href="../api.html">API</a>'),
    "guide/deep.html": themed("Deep", "index.html", "moved.html"),
    "guide/moved.html": '<meta http-equiv="refresh" content="0; url=../api.html">',
    "api.html": themed("Api", "guide/deep.html", "missing.html"),
    "theme.css": THEME,
    "logo.png": png(),
}


@pytest.mark.parametrize("kind", ["folder", "zip", "url"])
def test_a_site_becomes_a_book_depth_first(kind, tmp_path):
    routes = {f"/{name}".removesuffix("index.html"): content for name, content in SITE.items()}
    with Server(routes) as server:
        write(tmp_path, {"site.zip": zipped({f"site/{name}": content for name, content in SITE.items()})})
        source = {"folder": write(tmp_path / "site", SITE), "zip": tmp_path / "site.zip", "url": server.url()}
        pdf = convert(source[kind], tmp_path, "--follow", "nav a", "--select", "main", *LOOPBACK)
    assert pdf.texts == ["Home Text", "Guide API", "Deep Text", "Api Text"]
    assert targets(pdf) == {1: [3]}
    assert pdf.words[0][0].x < 60 and "#ff0000" in {colour for *_, colour in pdf.fonts[0]}
    ((reason, message),) = pdf.warnings
    assert reason == "LinkBroken" and "missing.html, which" in message
    assert server.count("/theme.css") == server.count("/guide/deep.html") == (kind == "url")


def test_short_pages_share_chunks_and_one_engine(tmp_path):
    files = {
        f"p{n}.html": page(f"Page{n}", head=f'<link rel="next" href="p{(n + 1) % 20}.html">')
        for n in range(20)
    }
    files["p3.html"] += "<math><mi>x</mi></math>"
    book = parts({"url": "p0.html", "follow": "link[rel=next]"})
    pdf = bind(tmp_path, files, parts=book, chunking={"pages": 2}, pageNumbers=True)
    assert [(own[0], own[-1]) for own in lines(pdf)] == [(f"Page{n}", f"{n + 1}/20") for n in range(20)]
    assert pdf.status["engine"] == "Chromium" and "has WeasyPrint" not in pdf.status["engineReason"]
    assert 1 < pdf.status["chunks"]["total"] <= 8


def test_each_page_runs_its_scripts_and_sees_nothing_of_the_last(tmp_path):
    script = "<script>document.write(`<main>${localStorage.seen} ${location.pathname}</main>`);"
    script += "localStorage.seen = 1</script>"
    files = {"index.html": f"<a href=b.html>next</a>{script}", "b.html": script}
    pdf = convert(write(tmp_path / "site", files), tmp_path, "--follow", "a", "--select", "main")
    assert pdf.texts == ["undefined /index.html", "undefined /b.html"]


def test_pages_are_fetched_a_few_at_a_time_and_up_to_a_limit(tmp_path):
    busy, most, lock = [0], [0], threading.Lock()

    def slow(request):
        with lock:
            busy[0] += 1
            most[0] = max(most[0], busy[0])
        time.sleep(0.05)
        with lock:
            busy[0] -= 1
        return page(request.path[1:])

    routes = {f"/{n}": slow for n in range(9)} | {"/": "".join(f"<a href={n}>{n}</a> " for n in range(9))}
    with Server(routes) as server:
        assert convert(server.url(), tmp_path, "--follow", "a", *LOOPBACK).texts[1:] == list("012345678")
        assert 1 < most[0] <= 4
        env = {"PAGEBINDER_MAX_FOLLOWED_PAGES": "8"}
        error = convert(server.url(), tmp_path, "--follow", "a", *LOOPBACK, env=env, fails=True).status[
            "error"
        ]
        assert error["reason"] == "SourceTooLarge" and "limits.followedPages" in error["message"]
        server.routes["/4"] = Reply(status=403)
        message = error_of(tmp_path, server.url(), "--follow", "a", *LOOPBACK)
        assert message.startswith(f"SourceUnreachable: {server.url('/4')}, which {server.url()} leads to,")


def test_another_site_gets_no_credentials_and_none_of_the_sources_files(tmp_path):
    secret = write(tmp_path / "secret", {"Authorization": "Bearer token"})
    with (
        Server() as other,
        Server({"/docs/a.html": page("Ours"), "/docs/out": redirect(other.url("/c"))}) as ours,
    ):
        ours.routes |= {"/docs/a.html": page("Ours", "<a href=out>out</a>"), "/private.png": png()}
        other.routes |= {
            "/": page("Theirs", f"<img src={ours.url('/private.png')}>"),
            "/c": page("Elsewhere"),
        }
        spec = {
            "source": {"headersSecretRef": {"name": "s"}},
            "parts": parts({"url": "a.html", "follow": "a"}, other.url()),
        }
        pdf = bind(tmp_path, ours.url("/docs/"), "--secret", f"s={secret}", *LOOPBACK, **spec)
        assert pdf.texts == ["Ours out", "Theirs"]
        sent = {request.path: request.headers["Authorization"] for request in ours.requests + other.requests}
        assert [sent[path] for path in ("/docs/a.html", "/private.png", "/", "/c")] == [
            "Bearer token",
            None,
            None,
            None,
        ]

        local = "http://document.pagebinder.localhost"
        other.routes["/"] = page("Theirs", f"<img src={local}/private.png>")
        files = {"a.md": "Local", "private.png": png(RED), "shared.png": png(BLUE, (7, 7))}
        css = "h1::after { content: url(shared.png) }"
        pdf = bind(tmp_path, files, *LOOPBACK, parts=parts("a.md", other.url()), css=css)
        assert dict(pdf.pictures) == {1: {("image", 7, 7)}}
        assert "AddressBlocked" in error_of(tmp_path, files, parts=parts("a.md", other.url()))
