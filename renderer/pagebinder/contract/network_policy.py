"""Which addresses a conversion may connect to. A name can close an address, and only a rule can open one."""

import socket
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from typing import Annotated, Any, Self

from pydantic import Field, ValidationError, field_validator, model_validator

from pagebinder.contract.errors import ConversionError, Reason
from pagebinder.contract.spec.base import Model
from pagebinder.contract.validation import form

Address = IPv4Address | IPv6Address
Resolver = Callable[[str, int], Iterable[str]]

DEFAULT_CLUSTER_DOMAIN = "cluster.local"

_IN_CLUSTER = "in the cluster's own domain"
_METADATA = "a link-local or cloud metadata address"
# Listed here because `is_global` passes multicast and several IPv6 forms, and differs between builds.
# The first match names the kind.
_BLOCKED = [
    (ip_network(network), kind)
    for kind, networks in {
        _METADATA: "169.254.0.0/16 168.63.129.16/32 100.100.100.200/32 fd00:ec2::/32 fe80::/10",
        "a loopback address": "127.0.0.0/8 ::1/128",
        "a private address": "10.0.0.0/8 172.16.0.0/12 192.168.0.0/16 fc00::/7 fec0::/10",
        # Google owns these, routes them nowhere, and gives them to every cluster's Services by default.
        "a GKE Service address": "34.118.224.0/20 2600:2d00:0:4::/64",
        "a carrier-grade NAT address": "100.64.0.0/10",
        "a multicast address": "224.0.0.0/4 ff00::/8",
        "a 6to4 or Teredo tunnel address": "2002::/16 2001::/32 192.88.99.0/24",
        "a reserved address": "0.0.0.0/8 192.0.0.0/24 192.0.2.0/24 198.18.0.0/15 198.51.100.0/24 "
        "203.0.113.0/24 240.0.0.0/4 2001::/23 2001:db8::/32 3fff::/20 ::/3 4000::/2 8000::/1",
    }.items()
    for network in networks.split()
]
_WRAPPERS = (ip_network("::ffff:0:0/96"), ip_network("64:ff9b::/96"))


class Rule(Model):
    """An entry of `network.allow` or `network.deny`."""

    host: str | None = Field(
        None,
        pattern=form(
            r"^(\*|(\*\.)?[a-z0-9_-]+(\.[a-z0-9_-]+)*)$", "a host name in lower case, which may start with *."
        ),
    )
    """A name, `*.example.com` for every name below one, or `*`."""
    cidr: IPv4Network | IPv6Network | None = None
    ports: list[Annotated[int, Field(ge=1, le=65535)]] = Field(default_factory=list)
    """Empty: every port."""
    namespaces: list[str] = Field(default_factory=list)
    """Empty: every namespace."""

    @classmethod
    def of(cls, target: str) -> Self:
        """The rule for a CIDR, an address or a host name."""
        try:
            return cls.model_validate({"cidr" if "/" in target else "host": target.strip()})
        except ValidationError:
            raise ValueError(f"{target!r} is not a CIDR, an address or a host name") from None

    @model_validator(mode="before")
    @classmethod
    def _has_one_target(cls, entry: Any) -> Any:
        if not isinstance(entry, dict):
            return entry
        if (entry.get("host") is None) == (entry.get("cidr") is None):
            raise ValueError("an entry has exactly one of host and cidr")
        if (host := entry.get("host")) is None:
            return entry
        try:
            # An address has many spellings, so it must be compared as an address.
            return {**entry, "host": None, "cidr": str(ip_address(str(host).strip("[]")))}
        except ValueError:
            return {**entry, "host": _canonical(str(host))}

    @field_validator("cidr", mode="before")
    @classmethod
    def _ignores_host_bits(cls, cidr: Any) -> Any:
        return cidr and str(ip_network(str(cidr), strict=False))

    def __str__(self) -> str:
        return str(self.host or self.cidr)

    @property
    def is_catch_all(self) -> bool:
        return self.host == "*" or (self.cidr is not None and self.cidr.prefixlen == 0)

    def matches(self, host: str, port: int, address: Address | None) -> bool:
        if self.ports and port not in self.ports:
            return False
        if self.host is None:
            return bool(address and self.cidr and (address in self.cidr or _unwrapped(address) in self.cidr))
        name = _canonical(host)
        return name.endswith(self.host[1:]) if self.host.startswith("*") else name == self.host


@dataclass(frozen=True)
class Lookup:
    """A resolver's addresses, with the name that they were found under."""

    addresses: list[str]
    # After search domains and aliases: in a pod, `wiki.docs` is found as `wiki.docs.svc.cluster.local`.
    full_name: str

    def __iter__(self) -> Iterator[str]:
        return iter(self.addresses)


def resolve(host: str, port: int) -> Lookup:
    answers = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM, flags=socket.AI_CANONNAME)
    full_name = next((name for _, _, _, name, _ in answers if name), host)
    return Lookup([str(address[0]) for *_, address in answers], full_name)


@dataclass(frozen=True)
class Policy:
    """Public addresses are open and the rest closed. `deny` wins over `allow`, unless it denies everything.

    An `allow` entry that lists namespaces has no effect until `for_namespace` has picked one of them.
    """

    allow: tuple[Rule, ...] = ()
    deny: tuple[Rule, ...] = ()
    # Names below it are private whatever their addresses, since a cluster may use public ranges.
    cluster_domain: str = DEFAULT_CLUSTER_DOMAIN

    def for_namespace(self, namespace: str) -> "Policy":
        def narrowed(rules: tuple[Rule, ...]) -> tuple[Rule, ...]:
            applying = (rule for rule in rules if not rule.namespaces or namespace in rule.namespaces)
            return tuple(rule.model_copy(update={"namespaces": []}) for rule in applying)

        return replace(self, allow=narrowed(self.allow), deny=narrowed(self.deny))

    def addresses(self, host: str, port: int, resolver: Resolver = resolve) -> list[Address]:
        """Resolves the host to the addresses that may be dialled. Dial these, and never the name again."""
        # A lookup is itself a message to the name's owner, so a name that no answer can save gets none.
        if (refusal := self._denial(host, port, None)) and not any(rule.cidr for rule in self.allow):
            raise ConversionError(Reason.ADDRESS_BLOCKED, f"{host}:{port} {refusal}")
        found = resolver(host, port)
        names = [host, found.full_name] if isinstance(found, Lookup) else [host]
        in_cluster = any(map(self._is_in_cluster, names))
        refusals = {
            address: self._denial(host, port, address) or self._block(host, port, address, in_cluster)
            for address in map(ip_address, found)
        }
        if allowed := [address for address, refusal in refusals.items() if not refusal]:
            return allowed
        if not refusals:
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        address, refusal = next(iter(refusals.items()))
        where = f"{host}:{port}" if host == str(address) else f"{host}:{port} ({address})"
        raise ConversionError(Reason.ADDRESS_BLOCKED, f"{where} {refusal}")

    def _is_in_cluster(self, name: str) -> bool:
        return _canonical(name).endswith((".svc", f".{DEFAULT_CLUSTER_DOMAIN}", f".{self.cluster_domain}"))

    def _allowing(self, host: str, port: int, address: Address | None) -> list[Rule]:
        return [rule for rule in self.allow if not rule.namespaces and rule.matches(host, port, address)]

    def _denial(self, host: str, port: int, address: Address | None) -> str | None:
        denying = [rule for rule in self.deny if rule.matches(host, port, address)]
        if specific := [rule for rule in denying if not rule.is_catch_all]:
            return f"is denied by the entry {specific[0]} of network.deny"
        if denying and not self._allowing(host, port, address):
            return f"is denied, like all that is not listed: {_advice(host)}"
        return None

    def _block(self, host: str, port: int, address: Address, in_cluster: bool) -> str | None:
        inner = _unwrapped(address)
        kind = next(
            (kind for network, kind in _BLOCKED if inner in network), _IN_CLUSTER if in_cluster else None
        )
        allowing = self._allowing(host, port, address)
        if kind == _METADATA:
            # These hand out the node's credentials: no name, and no wide range, opens them in passing.
            if any(rule.cidr and rule.cidr.prefixlen >= 16 for rule in allowing):
                return None
            return f"is {kind}: {_advice(str(inner))}"
        return f"is {kind}: {_advice(host)}" if kind and not allowing else None


def _advice(target: str) -> str:
    return f"to reach it, add {target} to the chart value network.allow, or pass --allow-network {target}"


def _canonical(host: str) -> str:
    name = host.lower().rstrip(".")
    return name if name.isascii() else name.encode("idna").decode()


def _unwrapped(address: Address) -> Address:
    """The IPv4 address that a mapped or NAT64 address leads to."""
    wrapped = any(address in wrapper for wrapper in _WRAPPERS)
    return IPv4Address(int(address) & 0xFFFFFFFF) if wrapped else address
