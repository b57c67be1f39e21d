"""Addresses here are only judged, through a stub resolver, and never dialled."""

import socket

import pytest

from pagebinder.contract import settings as settings_module
from pagebinder.contract.errors import ConversionError
from pagebinder.contract.network_policy import Policy, Rule
from pagebinder.contract.settings import Settings

PUBLIC = "93.184.216.34"


def reachable(policy, *answers, host="docs.example.com", port=443):
    try:
        return [str(address) for address in policy.addresses(host, port, lambda *_: answers)]
    except ConversionError as error:
        assert error.reason == "AddressBlocked"
        return []


def policy(allow=(), deny=()):
    return Policy(tuple(Rule(**rule) for rule in allow), tuple(Rule(**rule) for rule in deny))


CLOSED = """
    127.0.0.1 127.9.9.9 0.0.0.0 10.0.0.1 172.16.0.1 172.31.255.255 192.168.1.1 169.254.169.254 100.64.0.1
    100.100.100.200 168.63.129.16 192.0.0.192 198.18.0.1 224.0.0.1 240.0.0.1 255.255.255.255
    :: ::1 fe80::1 fe80::1%eth0 fc00::1 fd00:ec2::254 fec0::1 ff02::1 2001:db8::1
    ::ffff:10.0.0.1 ::ffff:100.64.0.1 ::ffff:0:10.0.0.1 ::10.0.0.1 64:ff9b::a00:1 64:ff9b:1::a00:1
    34.118.224.1 34.118.239.255 ::ffff:34.118.224.1 2600:2d00:0:4::1
    2002:a00:1:: 2001:0:4136:e378:8000:63bf:f5ff:fffe
"""


@pytest.mark.parametrize("address", CLOSED.split())
def test_addresses_that_are_not_public_are_closed(address):
    assert reachable(Policy(), address) == []


@pytest.mark.parametrize(
    "address", [PUBLIC, "172.32.0.1", "34.118.240.1", "2606:4700::1111", "64:ff9b::5db8:d822"]
)
def test_public_addresses_are_open(address):
    assert reachable(Policy(), address) == [address]


@pytest.mark.parametrize(
    "host", ["wiki.docs.svc", "Wiki.Docs.svc.Cluster.Local.", "1-2-3-4.a.pod.cluster.local"]
)
def test_a_name_in_the_cluster_is_closed_whatever_its_address(host):
    assert reachable(Policy(), PUBLIC, host=host) == []
    assert reachable(policy([{"host": host}]), PUBLIC, host=host) == [PUBLIC]
    assert reachable(policy([{"cidr": PUBLIC}]), PUBLIC, host=host) == [PUBLIC]


def test_a_short_name_is_judged_by_what_the_search_list_made_of_it(monkeypatch):
    full_names = {"wiki.docs": "wiki.docs.svc.cluster.local", "example.com": "cdn.example.net"}

    def look_up(host, port, *, flags=0, **_):
        name = full_names[host] if flags & socket.AI_CANONNAME else ""
        return [(socket.AF_INET, socket.SOCK_STREAM, 6, name, (PUBLIC, port))]

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    assert [str(address) for address in Policy().addresses("example.com", 80)] == [PUBLIC]
    with pytest.raises(ConversionError, match=r"cluster's own domain: to reach it, add wiki\.docs "):
        Policy().addresses("wiki.docs", 80)


@pytest.mark.parametrize(
    ("search", "environment", "is_closed"),
    [
        ("team.svc.prod.example svc.prod.example prod.example corp.example", {}, True),
        ("prod.example", {}, False),
        ("", {"PAGEBINDER_CLUSTER_DOMAIN": "Prod.Example."}, True),
    ],
)
def test_a_cluster_may_have_a_domain_of_its_own(search, environment, is_closed, tmp_path, monkeypatch):
    (file := tmp_path / "resolv.conf").write_text(f"search {search}\noptions ndots:5\n")
    monkeypatch.setattr(settings_module, "RESOLVER_FILE", file)
    for_pod = Settings.from_environment(environment).for_namespace("team").to_environment()
    file.unlink()
    rules = Settings.from_environment(for_pod).policy
    assert reachable(rules, PUBLIC, host="wiki.docs.svc.prod.example") == ([] if is_closed else [PUBLIC])
    assert reachable(rules, PUBLIC, host="wiki.corp.example") == [PUBLIC]


def test_only_the_open_answers_of_a_name_are_dialled():
    assert reachable(Policy(), "10.0.0.1", PUBLIC) == [PUBLIC]


def test_a_refusal_names_the_address_and_the_setting():
    with pytest.raises(ConversionError, match=r"wiki:80 \(10\.1\.2\.3\) is a private .* network\.allow"):
        Policy().addresses("wiki", 80, lambda *_: ["10.1.2.3"])


@pytest.mark.parametrize(
    ("rule", "opens"),
    [
        ({"cidr": "10.0.0.0/8"}, True),
        ({"cidr": "10.2.0.0/16"}, False),
        ({"host": "10.1.2.3"}, True),
        ({"host": "Docs.Example.COM."}, True),
        ({"host": "example.com"}, False),
        ({"host": "*.example.com"}, True),
        ({"host": "*.ample.com"}, False),
        ({"cidr": "10.0.0.0/8", "ports": [443]}, True),
        ({"cidr": "10.0.0.0/8", "ports": [80]}, False),
    ],
    ids=str,
)
def test_allow(rule, opens):
    assert bool(reachable(policy([rule]), "10.1.2.3")) is opens


def test_entries_hold_only_in_their_namespaces():
    rules = policy([{"cidr": "10.0.0.0/8", "namespaces": ["a"]}], [{"cidr": PUBLIC, "namespaces": ["b"]}])
    assert reachable(rules.for_namespace("a"), "10.0.0.1", PUBLIC) == ["10.0.0.1", PUBLIC]
    assert reachable(rules.for_namespace("c"), "10.0.0.1", PUBLIC) == [PUBLIC]
    assert reachable(rules.for_namespace("b"), "10.0.0.1", PUBLIC) == []
    assert reachable(rules, "10.0.0.1", PUBLIC) == []


def test_deny_wins_over_allow_in_every_spelling():
    rules = policy([{"host": "docs.example.com"}], [{"cidr": "10.96.0.0/12"}, {"host": "*.bad.example"}])
    assert reachable(rules, "10.96.0.1", "::ffff:10.96.0.1", "10.1.0.1") == ["10.1.0.1"]
    assert reachable(rules, PUBLIC, host="WWW.Bad.Example.") == []


def test_denying_everything_leaves_what_is_allowed_and_looks_up_nothing_else():
    rules = policy([{"host": "docs.example.com"}], [{"host": "*"}])
    assert reachable(rules, PUBLIC) == [PUBLIC]
    with pytest.raises(ConversionError):
        rules.addresses("other.example.com", 443, lambda *_: pytest.fail("the name was looked up"))


def test_metadata_addresses_open_only_by_their_own_range():
    assert reachable(policy([{"host": "*.example.com"}, {"cidr": "0.0.0.0/0"}]), "169.254.169.254") == []
    assert reachable(policy([{"cidr": "169.254.169.254/32"}]), "169.254.169.254") == ["169.254.169.254"]


def test_settings_pass_to_a_pod_unchanged():
    settings = Settings.from_environment(
        {
            "PAGEBINDER_NETWORK_ALLOW": '[{"host": "wiki", "ports": [80], "namespaces": ["a"]}]',
            "PAGEBINDER_NETWORK_DENY": '[{"cidr": "10.96.0.0/12"}]',
            "PAGEBINDER_MAX_SOURCE_BYTES": "64Mi",
            "PAGEBINDER_PROXY": "http://me:hush@proxy:3128",
            "PAGEBINDER_NO_PROXY": ".svc, 10.0.0.0/8",
        }
    ).for_namespace("a")
    assert settings.limits.source_bytes.value == 64 << 20
    assert reachable(settings.policy, "10.0.0.1", host="wiki", port=80) == ["10.0.0.1"]
    assert Settings.from_environment(settings.to_environment()) == settings
    assert "hush" not in repr(settings)


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("PAGEBINDER_NETWORK_ALLOW", "10.0.0.0/8"),
        ("PAGEBINDER_NETWORK_ALLOW", '[{"cidr": "10.0.0.0/8", "port": 80}]'),
        ("PAGEBINDER_NETWORK_DENY", '[{"ports": [80]}]'),
        ("PAGEBINDER_NETWORK_DENY", '[{"host": "https://example.com"}]'),
        ("PAGEBINDER_NETWORK_DENY", '[{"cidr": "10.0.0.0/33"}]'),
        ("PAGEBINDER_MAX_NESTING", "0"),
        ("PAGEBINDER_CLUSTER_DOMAIN", "*.local"),
        ("PAGEBINDER_CA_BUNDLE", "-----BEGIN CERTIFICATE-----"),
        ("PAGEBINDER_PROXY", "socks5://proxy"),
    ],
)
def test_a_bad_setting_is_named(variable, value):
    with pytest.raises(ValueError, match=variable):
        Settings.from_environment({variable: value})
