"""Scripts run once in Chromium, behind the guard."""

import socket
import time

import pytest
from PIL import Image

from pagebinder.contract.steps import Secret
from tests.source.helpers import png, reaching, stored, text
from tests.support.server import Reply, redirect

TOKEN = {"portal": Secret({"Authorization": "Bearer s3cr3t-token"})}
WITH_TOKEN = {"source": {"headersSecretRef": {"name": "portal"}}, "secrets": TOKEN}
SAY = "<script>const say = (words) => document.body.append(` ${words} `)</script>"


@pytest.mark.parametrize(
    "inert",
    [
        '<script type="application/ld+json">{}</script>',
        '<script type="text/template"><p>x</p></script>',
        "<template><script>run()</script></template>",
        "<script nomodule>run()</script>",
        "<script> </script>",
        '<button onclick="run()">x</button>',
    ],
)
def test_auto_ignores_scripts_that_would_not_run(gathered, inert):
    assert gathered(f"<p>Hello</p>{inert}").engine.name == "WeasyPrint"


def test_auto_takes_chromium_when_browser_is_set(gathered):
    assert gathered("<p>Hello", browser={"media": "Screen"}).engine.name == "Chromium"


def test_weasyprint_runs_nothing_and_cannot_wait(gathered, refused):
    page = "<body onload=\"document.body.append('ran')\"><p>Hello"
    assert text(gathered(page, engine="WeasyPrint")) == "Hello"
    assert refused(page, engine="WeasyPrint", browser={"waitForSelector": "p"}).reason == "InvalidSpec"


def test_a_page_behind_a_token_runs_once_and_keeps_the_token_to_its_origin(gathered, serve):
    other = serve({"/lib.js": "say('library')", "/moved.png": png()})

    def slow_data(request):
        time.sleep(0.5)
        return '{"total": 42}'

    page = f"""<!DOCTYPE html><body>{SAY}<script src="{other.url("/lib.js")}"></script>
        <img src="logo.png"><img src="away.png"><script>
        fetch("data.json", {{method: "POST", body: "q"}}).then((answer) => answer.json())
          .then((data) => setTimeout(() => say(data.total), 400));
        say([document.cookie, innerWidth, devicePixelRatio, matchMedia("print").matches, navigator.language,
             new Date(0).getHours()].join(" "))</script>"""
    server = serve(
        {
            "/": Reply(page, headers={"Set-Cookie": "session=abc"}),
            "/data.json": slow_data,
            "/logo.png": png(),
            "/away.png": redirect(other.url("/moved.png")),
        }
    )
    browser = {"locale": "cs-CZ", "timeZone": "Asia/Tokyo"}
    geometry = {"size": "600px 800px", "margin": "50px"}
    bundle = gathered(server, reaching(server, other), browser=browser, page=geometry, **WITH_TOKEN)

    assert text(bundle) == "library session=abc 500 2 true cs-CZ 9 42"
    assert (bundle.engine.name, bundle.warnings, bundle.whole_because) == ("Chromium", [], None)
    assert sorted(request.path for request in server.requests) == [
        "/",
        "/away.png",
        "/data.json",
        "/logo.png",
    ]
    assert {request.headers["Authorization"] for request in server.requests} == {"Bearer s3cr3t-token"}
    call = next(request for request in server.requests if request.method == "POST")
    assert (call.body, call.headers["Cookie"]) == (b"q", "session=abc")
    assert [request.headers["Authorization"] for request in other.requests] == [None, None]
    assert bundle.assets.get(server.url("/away.png")).url == other.url("/moved.png")


def test_no_channel_of_the_browser_passes_the_guard(gathered, serve):
    closed = serve({"/": "private"})
    with socket.socket(type=socket.SOCK_DGRAM) as datagrams:
        datagrams.bind(("127.0.0.1", 0))
        datagrams.setblocking(False)
        url = closed.url()
        page = f"""<link rel=preconnect href="{url}"><link rel=prefetch href="{url}prefetch">
            <script type=speculationrules>{{"prefetch": [{{"urls": ["{url}speculation"]}}]}}</script>
            <p>Hello<img src="/hop.png"><iframe src="{url}frame"></iframe><script>
            fetch("{url}fetch").catch(() => {{}});
            new WebSocket("ws://127.0.0.1:{closed.port}/socket");
            new EventSource("{url}events");
            navigator.sendBeacon("{url}beacon", "x");
            new Worker("/worker.js"), new SharedWorker("/worker.js"), open("{url}popup");
            navigator.serviceWorker.register("/worker.js");
            const peer = new RTCPeerConnection(
              {{iceServers: [{{urls: "stun:127.0.0.1:{datagrams.getsockname()[1]}"}}]}});
            peer.createDataChannel("x"), peer.setLocalDescription();
            setTimeout(() => {{}}, 500)</script>"""
        worker = f"fetch('{url}worker').catch(() => {{}}); new WebSocket('ws://127.0.0.1:{closed.port}/w')"
        server = serve({"/": page, "/worker.js": worker, "/hop.png": redirect(url + "hop")})
        bundle = gathered(server)
        with pytest.raises(BlockingIOError):
            datagrams.recv(1)

    assert closed.connections == 0
    blocked = " ".join(warning.message for warning in bundle.warnings if warning.reason == "AddressBlocked")
    for channel in ("/fetch", "/socket", "/events", "/worker"):
        assert f"{closed.port}{channel} was refused" in blocked
    assert bundle.assets.get(server.url("/hop.png")).reason == "AddressBlocked"


def test_an_allowed_event_stream_and_websocket_get_through(gathered, serve):
    def events(_request):
        return Reply(iter([b"data: streamed\n\n"]), headers={"Content-Type": "text/event-stream"})

    page = f"""<body>{SAY}<script>new WebSocket(`ws://${{location.host}}/socket`);
        new EventSource("/events").onmessage = (event) => {{ say(event.data); event.target.close() }}
        </script>"""
    server = serve({"/": page, "/events": events})
    bundle = gathered(server, browser={"waitForExpression": "document.body.innerText"}, **WITH_TOKEN)
    assert text(bundle) == "streamed"
    assert server.count("/socket") == 1


def test_errors_and_failed_calls_are_warnings_without_secrets(gathered, serve, tmp_path):
    other = serve({"/cors": "{}"})
    page = f"""<p>Hello<script src="gone.js"></script><script>
        fetch("/api?signature=hush-hush"), fetch("{other.url("/cors")}").catch(() => {{}});
        new Image().src = "unshown.png";
        Promise.reject(new Error("late"));
        throw new TypeError("bad s3cr3t-token at " + new URL("/x?signature=hush-hush", location))</script>"""
    server = serve({"/": page, "/api": Reply(status=500)})
    bundle = gathered(server, reaching(server, other), failOn=["All"], **WITH_TOKEN)

    report = "\n".join(f"{warning.reason} {warning.message}" for warning in bundle.warnings)
    assert f"ScriptError a script's call to {server.origin}/api?… answered 500" in report
    assert f"ScriptError a script's call to {other.origin}/cors was stopped by the browser" in report
    assert "ScriptError a script stopped with TypeError: bad … at" in report
    assert "ScriptError a script stopped with Error: late" in report
    assert f"AssetMissing {server.origin}/gone.js answered 404" in report
    assert f"AssetMissing {server.origin}/unshown.png answered 404" in report
    written = "".join(file.read_text() for file in (tmp_path / "out/diagnostics").glob("*.txt"))
    assert "gone.js" in written
    for secret in ("s3cr3t", "hush-hush"):
        assert secret not in report + written


def test_a_script_that_never_ends_times_out_and_leaves_diagnostics(refused, tmp_path):
    page = """<body style="background: #00f"><img src="gone.png">
        <script>console.error("about to spin"); onload = () => setTimeout(() => { for (;;); }, 50)</script>"""
    error = refused(page, browser={"timeout": "2s"})

    assert error.reason == "WaitTimeout"
    assert "browser.timeout (2s)" in error.message
    folder = tmp_path / "out/diagnostics"
    assert "about to spin" in (folder / "console.txt").read_text()
    assert "gone.png" in (folder / "failed-requests.txt").read_text()
    assert Image.open(folder / "screenshot.png").convert("RGB").getpixel((300, 300)) == (0, 0, 255)


def test_a_condition_that_never_holds_is_named(refused):
    error = refused("<p>Hello", browser={"waitForSelector": "#ready", "timeout": "1s"})
    assert error.reason == "WaitTimeout"
    assert "browser.waitForSelector '#ready'" in error.message


def test_conditions_are_awaited_on_a_page_that_never_rests(gathered, serve):
    page = f"""<body>{SAY}<script>setInterval(() => fetch("/poll"), 50);
        let ticks = 0;
        setInterval(() => ++ticks == 3 && (say("ready"), window.app = {{done: true}}), 300)</script>"""
    bundle = gathered(serve({"/": page, "/poll": ""}), browser={"waitForExpression": "app.done === true"})
    assert text(bundle) == "ready"


@pytest.mark.parametrize(
    ("target", "reason"), [("/login", "UnexpectedPage"), ("/broken", "SourceUnreachable")], ids=str
)
def test_a_script_that_leaves_for_the_wrong_page_fails(refused, serve, target, reason):
    server = serve(
        {
            "/": f"<script>location = '{target}'</script>",
            "/login": "<form><input type=password></form>",
            "/broken": Reply("<h1>Oops</h1>", 500),
        }
    )
    error = refused(server)
    assert error.reason == reason
    assert target in error.message


def test_limits_hold_for_what_scripts_load(refused, serve):
    server = serve({"/": "<p>x<script>fetch('/big')</script>", "/big": b"x" * 5000})
    assert refused(server, reaching(server, asset_bytes=1000)).reason == "SourceTooLarge"


def test_nesting_built_by_a_script_is_limited(refused):
    page = """<body><script>let at = document.body;
        for (let i = 0; i < 300; i++) at = at.appendChild(document.createElement("div"))</script>"""
    assert "limits.nesting" in refused(page).message


def test_rows_appended_to_a_table_do_not_force_one_piece(gathered):
    page = """<!DOCTYPE html><table></table><pre></pre><script>for (let i = 0; i < 50; i++) {
        const row = document.querySelector("table").appendChild(document.createElement("tr"));
        row.appendChild(document.createElement("td")).append(i) }</script>"""
    bundle = gathered(page)
    assert bundle.whole_because is None
    assert len(bundle.tree.css("table > tbody > tr > td")) == 50


def test_assets_stay_found_when_a_router_changes_the_address(gathered, site):
    page = """<link rel=stylesheet href=a.css><img src=a.png>
        <script>onload = () => history.pushState({}, "", "/reports/42/")</script>"""
    bundle = gathered(site({"a.html": page, "a.css": "", "a.png": png()}))
    assert (stored(bundle), bundle.assets.failed) == ({"a.css", "a.png"}, {})


def test_the_pages_own_content_security_policy_holds(gathered, serve):
    policy = "script-src 'nonce-a'; require-trusted-types-for 'script'; trusted-types 'none'"
    page = """<body><script nonce=a>document.body.append("own")</script>
        <script>document.body.append("injected")</script>"""
    assert text(gathered(serve({"/": Reply(page, headers={"Content-Security-Policy": policy})}))) == "own"


@pytest.mark.parametrize(
    "browser",
    [{"timeZone": "Mars/Olympus"}, {"waitForSelector": "p["}, {"waitForExpression": "1 +"}],
    ids=str,
)
def test_a_bad_browser_field_is_named(refused, browser):
    error = refused("<p>x<script>0</script>", browser=browser)
    assert (error.reason, f"browser.{next(iter(browser))}" in error.message) == ("InvalidSpec", True)
