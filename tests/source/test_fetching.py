"""Sources and assets that come from a server."""

import gzip
import itertools
import threading
import tracemalloc

import pytest

from pagebinder.contract.settings import Settings
from pagebinder.contract.steps import Secret
from pagebinder.network.urls import LOCAL_ORIGIN
from tests.source.helpers import png, reaching, stored, text, zipped
from tests.support.server import Reply, in_turn, redirect

NAMED = {"headersSecretRef": {"name": "portal"}}
SVG = '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink">{}</svg>'


def test_everything_an_engine_could_ask_for_is_fetched_once(gathered, serve):
    page = f"""<base href="/b/"><LINK REL="StyleSheet" HREF="a.css"><link rel=icon href=no.png>
        <style>@import "css/b.css"; @namespace svg url(no.ns); /* url(no.png) */
        p::after {{ content: "no.png" }}
        @font-face {{ src: url("f.woff2") format("woff2") }} p {{ background: image-set("1.png" 1x) }}</style>
        <p style="background: URL( 2.png )"><img src="2.png" loading=lazy srcset="3,a.png 2x,4.png 3x">
        <picture><source srcset="5.png"><img data-src="6.png"></picture><table background="7.png"></table>
        {SVG.format('<image xlink:href="8.png"/><use href="s.svg#a"/><use href="#own"/>')}
        <object data="9.png"></object><iframe src="frame/"></iframe>
        <iframe srcdoc="<img src=10.png>"></iframe>
        <div><template shadowrootmode=open><img src="11.png"></template></div>
        <template><img src=no.png></template><a href="no.html">x</a>"""
    images = [f"{name}.png" for name in (1, 2, "3,a", *range(4, 13), "css/13", "frame/14", 15)]
    files = dict.fromkeys(images, png()) | {
        "a.css": "@import url(css/b.css);",
        "css/b.css": '@import "../a.css" print; p { background: url(13.png) }',
        "f.woff2": b"wOF2....",
        "s.svg": SVG.format('<image href="12.png"/>'),
        "frame/": '<img src="14.png">',
    }
    server = serve({"/": page} | {f"/b/{name}": content for name, content in files.items()})
    bundle = gathered(server, engine="Chromium", css="h1 { background: url(15.png) }")

    assert stored(bundle) == {f"b/{name}" for name in files}
    assert len(server.requests) == len(files) + 1
    assert not bundle.tree.css("[loading]")


def test_assets_are_fetched_concurrently(gathered, serve):
    all_asked = threading.Barrier(4, timeout=5)
    routes = {f"/{n}.png": lambda _: (all_asked.wait(), png())[1] for n in range(4)}
    assert len(stored(gathered(serve({"/": "".join(f'<img src="{url}">' for url in routes), **routes})))) == 4


def test_media_types_come_from_the_content(gathered, serve):
    wrong = {"Content-Type": "text/plain; charset=windows-1250"}
    routes = {
        "/css": Reply('@charset "windows-1250";p::after { content: "kůň" }'.encode("cp1250"), headers=wrong),
        "/svg": Reply(f'<?xml version="1.0"?>{SVG.format("")}', headers={"Content-Type": None}),
        "/a.png": png(format="JPEG"),
        "/login.png": "<!DOCTYPE html><title>Sign in</title>",
        "/eps.png": b"%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 9 9\n",
    }
    server = serve(
        {"/": "<link rel=stylesheet href=css>" + "".join(f"<img src={url}>" for url in routes)} | routes
    )
    assets = gathered(server).assets
    css, svg, jpeg, login, eps = (assets.get(server.url(url)) for url in routes)
    assert [css.media_type, svg.media_type, jpeg.media_type] == ["text/css", "image/svg+xml", "image/jpeg"]
    assert assets.path(css).read_text("utf-8") == 'p::after { content: "kůň" }'
    assert "login.png is a web page" in login.message
    assert eps.reason == "AssetMissing"


def test_passing_faults_are_retried(gathered, serve):
    cut_short = Reply(b"<p>Hel", headers={"Content-Length": 99, "Connection": "close"})
    busy = Reply(status=429, headers={"Retry-After": 0})
    server = serve(
        {
            "/": in_turn(Reply(status=503), cut_short, "<p>Hello<img src=a.png>"),
            "/a.png": in_turn(busy, png()),
        }
    )
    bundle = gathered(server)
    assert (text(bundle), stored(bundle)) == ("Hello", {"a.png"})


@pytest.mark.parametrize(("status", "transient"), [(401, False), (404, False), (500, True)])
def test_an_error_page_is_a_failure(refused, serve, status, transient):
    server = serve({"/": Reply("<h1>Sorry</h1>", status)})
    error = refused(server)
    assert (error.reason, error.transient) == ("SourceUnreachable", transient)
    assert f"answered {status}" in error.message
    assert (server.count("/") > 1) is transient


@pytest.mark.parametrize("hop", [redirect("/login"), '<meta http-equiv="refresh" content="0; URL=/login">'])
def test_a_redirect_to_a_login_form_is_a_failure_unless_expected(gathered, refused, serve, hop):
    server = serve({"/": hop, "/login": "<form>Sign in<input type=PASSWORD></form>"})
    assert refused(server).reason == "UnexpectedPage"
    assert text(gathered(server, source={"expectSelector": "form"})) == "Sign in"
    assert text(gathered({"url": server.url("/login")}, reaching(server))) == "Sign in"


def test_redirects_are_limited_and_move_the_base(gathered, refused, serve):
    server = serve({f"/{n}": redirect(f"/{n - 1}") for n in range(2, 12)})
    server.routes |= {"/1": redirect("/docs/"), "/docs/": "<img src=a.png>", "/docs/a.png": png()}
    assert stored(gathered({"url": server.url("/10")}, reaching(server))) == {"docs/a.png"}
    assert "limits.redirects" in refused({"url": server.url("/11")}, reaching(server)).message


def test_every_hop_is_guarded(gathered, refused, serve, tmp_path):
    closed = serve({"/": "<p>private"})
    hops = {"/away": redirect(closed.url()), "/file": redirect(tmp_path.as_uri())}
    server = serve({"/": "<img src=away>", **hops})
    for path in hops:
        assert refused({"url": server.url(path)}, reaching(server)).reason == "AddressBlocked"
    assert gathered(server).assets.get(server.url("/away")).reason == "AddressBlocked"
    assert "--allow-network 127.0.0.1" in refused(closed, Settings()).message
    assert refused({"url": f"FILE://{tmp_path}"}).reason == "AddressBlocked"
    assert closed.connections == 0


def test_headers_go_to_the_sources_origin_alone(gathered, serve):
    server, other = serve(), serve({"/b.png": png()})
    other.routes["/bounce"] = redirect(server.url("/back.png"))
    server.routes |= {
        "/": f'<img src=a.png><img src="{other.url("/b.png")}"><img src=away>',
        "/away": redirect(other.url("/bounce")),
    }
    secrets = {"portal": Secret({"X-Token": "hush\n"}, [server.origin + "/"])}
    gathered(server, reaching(server, other), source=NAMED, secrets=secrets)
    tokens = {request.path: request.headers["X-Token"] for request in server.requests + other.requests}
    assert tokens == dict.fromkeys(["/", "/a.png", "/away"], "hush") | dict.fromkeys(
        ["/b.png", "/bounce", "/back.png"]
    )


@pytest.mark.parametrize(
    ("secrets", "reason"),
    [
        ({}, "ReferenceNotFound"),
        ({"portal": Secret({"X-Token": "hush"}, [])}, "SecretNotAllowed"),
        ({"portal": Secret({"X-Token": "hush"}, ["http://127.0.0.1"])}, "SecretNotAllowed"),
        ({"portal": Secret({"X-Token": "hush\r\nHost: other"})}, "InvalidSpec"),
    ],
)
def test_a_secret_that_may_not_be_sent_is_not(refused, serve, secrets, reason):
    server = serve()
    error = refused(server, source=NAMED, secrets=secrets)
    assert (error.reason, "hush" in error.message, server.connections) == (reason, False, 0)


def test_cookies_and_a_urls_password_reach_assets_but_not_the_base(gathered, serve):
    def front(request):
        return "<img src=a.png>" if request.headers["Cookie"] else redirect("/", **{"Set-Cookie": "s=1"})

    server = serve({"/": front, "/a.png": png()})
    bundle = gathered({"url": server.url().replace("//", "//ada:pw@")}, reaching(server))
    headers = server.requests[-1].headers
    assert (headers["Cookie"], headers["Authorization"]) == ("s=1", "Basic YWRhOnB3")
    assert bundle.base_url == server.url()


def test_a_signed_url_is_guarded_and_never_shown(gathered, refused, serve):
    server = serve({"/b/in.zip": zipped({"index.html": "<img src=a.png>", "a.png": png()})})
    source = {"s3": {"path": "in.zip"}}
    bundle = gathered(source, reaching(server), signed_url=server.url("/b/in.zip?Signature=hush"))
    assert (bundle.url, stored(bundle)) == (f"{LOCAL_ORIGIN}/index.html", {"a.png"})
    for settings, reason in ((reaching(server), "SourceUnreachable"), (Settings(), "AddressBlocked")):
        error = refused(source, settings, signed_url=server.url("/b/gone?Signature=hush"))
        assert (error.reason, "hush" in error.message) == (reason, False)


def test_base_url_is_the_base_and_own_files_come_first(gathered, serve, site):
    server = serve({"/docs/far.png": png()})
    file = site({"a.html": '<base href="/other/"><img src=near.png><img src=far.png>', "near.png": png()})
    bundle = gathered(file, reaching(server), source={"baseUrl": server.url("/docs/")})
    assert (bundle.base_url, stored(bundle)) == (server.url("/docs/"), {"docs/near.png", "docs/far.png"})
    assert len(server.requests) == 1


def test_inline_html_says_what_its_relative_assets_lack(gathered):
    assert "set source.baseUrl" in gathered("<img src=a.png>").assets.get(f"{LOCAL_ORIGIN}/a.png").message


def test_gzip_is_read_and_bombs_are_refused_in_little_memory(gathered, refused, serve):
    def compressed(body, coding="gzip"):
        return serve({"/": Reply(body, headers={"Content-Encoding": coding})})

    assert text(gathered(compressed(gzip.compress(b"<p>Hello") + gzip.compress(b" again")))) == "Hello again"
    bomb = gzip.compress(b" " * 50_000_000)
    assert "Content-Encoding" in refused(compressed(gzip.compress(bomb), "gzip, gzip")).message
    endless = serve({"/": Reply(itertools.repeat(b"<p>" * 20_000, 1000))})
    tracemalloc.start()
    try:
        for server in (compressed(bomb), endless):
            assert refused(server, reaching(server, source_bytes=20_000_000)).reason == "SourceTooLarge"
        assert tracemalloc.get_traced_memory()[1] < 5_000_000
    finally:
        tracemalloc.stop()
