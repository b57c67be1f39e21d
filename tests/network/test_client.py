import logging
import subprocess
from dataclasses import replace

import httpx
import pytest

from pagebinder.contract.errors import ConversionError
from pagebinder.contract.network_policy import Rule
from pagebinder.contract.settings import Settings
from pagebinder.network.client import guarded_client
from pagebinder.network.dialer import Dialer
from pagebinder.network.proxy import guard_proxy
from tests.support.server import Reply, Server

LOOPBACK = Settings().allowing(["127.0.0.1"])


def on_loopback(*_):
    return ["127.0.0.1"]


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    """A key and its self-signed certificate for docs.test, in one file."""
    path = tmp_path_factory.mktemp("tls") / "docs.pem"
    options = "-x509 -newkey rsa:2048 -nodes -subj /CN=docs.test -addext subjectAltName=DNS:docs.test"
    subprocess.run(["openssl", "req", *options.split(), "-keyout", path, "-out", path], check=True)
    return path


def trusting(certificate):
    settings = Settings.from_environment({"PAGEBINDER_CA_BUNDLE": str(certificate)})
    return settings.allowing(["127.0.0.1"])


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "2130706433", "0x7f.1", "[::ffff:127.0.0.1]"])
def test_loopback_is_closed_in_any_spelling(host):
    with Server() as server, pytest.raises(ConversionError, match="loopback"):
        guarded_client(Settings()).get(f"HTTP://{host}:{server.port}/")
    assert server.connections == 0


def test_each_connection_is_checked_and_made_to_the_checked_answer():
    answers = iter([["127.0.0.1"], ["127.0.0.2"]])
    client = guarded_client(LOOPBACK, resolver=lambda *_: next(answers))
    with Server({"/": Reply("first", headers={"Connection": "close"})}) as server:
        assert client.get(f"http://docs.test:{server.port}/").text == "first"
        with pytest.raises(ConversionError, match=r"127\.0\.0\.2"):
            client.get(f"http://docs.test:{server.port}/")
    assert [request.headers["Host"] for request in server.requests] == [f"docs.test:{server.port}"]


def test_an_upload_streams_and_its_signature_is_not_logged(caplog, monkeypatch):
    caplog.set_level(logging.DEBUG)
    with Server({"/key": ""}) as server, Server() as stray_proxy:
        monkeypatch.setenv("HTTP_PROXY", stray_proxy.origin)
        url = server.url("/key?X-Amz-Signature=hush")
        guarded_client(LOOPBACK).put(url, content=iter([b"ab", b"cd"]), headers={"Content-Length": "4"})
    assert server.requests[0].body == b"abcd"
    assert stray_proxy.connections == 0
    assert "hush" not in caplog.text


def test_the_ca_bundle_is_trusted_for_its_own_names_only(certificate):
    with Server({"/": "secure"}, certificate=certificate) as server:
        client = guarded_client(trusting(certificate), resolver=on_loopback)
        assert client.get(f"https://docs.test:{server.port}/").text == "secure"
        with pytest.raises(httpx.ConnectError, match="mismatch"):
            client.get(f"https://other.test:{server.port}/")
        with pytest.raises(httpx.ConnectError, match="CERTIFICATE_VERIFY_FAILED"):
            guarded_client(LOOPBACK, resolver=on_loopback).get(f"https://docs.test:{server.port}/")


def test_an_outbound_proxy_is_given_the_checked_address_and_lifts_no_block(certificate):
    asked = []

    def noting(host, _port):
        asked.append(host)
        return ["127.0.0.1"]

    with (
        Server({"/": "secure"}, certificate=certificate) as server,
        guard_proxy(Dialer(LOOPBACK, noting)) as proxy,
    ):
        url = f"https://docs.test:{server.port}/"
        settings = replace(trusting(certificate), proxy=proxy.url)
        assert guarded_client(settings, resolver=on_loopback).get(url).text == "secure"
        assert asked == ["127.0.0.1"]

        direct = replace(settings, no_proxy=(Rule.of("*.test"),))
        assert guarded_client(direct, resolver=on_loopback).get(url).text == "secure"
        with pytest.raises(ConversionError):
            guarded_client(Settings(proxy=proxy.url), resolver=on_loopback).get(url)
        assert asked == ["127.0.0.1"]
