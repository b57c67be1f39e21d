"""What an administrator decides and a resource cannot: where conversions may connect, and their limits."""

import json
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlsplit

from pydantic import ByteSize, PositiveInt, TypeAdapter, ValidationError

from pagebinder.contract.network_policy import DEFAULT_CLUSTER_DOMAIN, Policy, Rule
from pagebinder.contract.validation import describe_faults

MIB = 1024 * 1024
RESOLVER_FILE = Path("/etc/resolv.conf")


@dataclass(frozen=True)
class Limit:
    """A bound, with the names that a refusal gives for raising it."""

    value: int
    variable: str
    chart_value: str

    def __str__(self) -> str:
        amount = f"{self.value:,}"
        if self.variable.endswith("_BYTES"):
            amount = f"{amount} bytes" if self.value % MIB else f"{self.value // MIB:,} MiB"
        return f"the limit of {amount} (chart value {self.chart_value}, or {self.variable})"

    def at(self, value: int) -> Self:
        return replace(self, value=value)


@dataclass(frozen=True)
class Limits:
    source_bytes: Limit = field(default=Limit(256 * MIB, "PAGEBINDER_MAX_SOURCE_BYTES", "limits.sourceBytes"))
    asset_bytes: Limit = field(default=Limit(1024 * MIB, "PAGEBINDER_MAX_ASSET_BYTES", "limits.assetBytes"))
    asset_files: Limit = field(default=Limit(20_000, "PAGEBINDER_MAX_ASSET_FILES", "limits.assetFiles"))
    redirects: Limit = field(default=Limit(10, "PAGEBINDER_MAX_REDIRECTS", "limits.redirects"))
    followed_pages: Limit = field(
        default=Limit(2000, "PAGEBINDER_MAX_FOLLOWED_PAGES", "limits.followedPages")
    )
    template_seconds: Limit = field(
        default=Limit(60, "PAGEBINDER_MAX_TEMPLATE_SECONDS", "limits.templateSeconds")
    )
    windows_per_browser: Limit = field(
        default=Limit(50, "PAGEBINDER_WINDOWS_PER_BROWSER", "limits.windowsPerBrowser")
    )
    nesting: Limit = field(default=Limit(256, "PAGEBINDER_MAX_NESTING", "limits.nesting"))


@dataclass(frozen=True)
class Settings:
    policy: Policy = field(default_factory=Policy)
    limits: Limits = field(default_factory=Limits)
    # PEM text, trusted as well as the public authorities.
    ca_bundle: str | None = field(default=None, repr=False)
    # An http:// URL, which may hold a password.
    proxy: str | None = field(default=None, repr=False)
    # Reached without the proxy, if the policy allows them.
    no_proxy: tuple[Rule, ...] = ()

    @classmethod
    def from_environment(cls, environment: Mapping[str, str] = os.environ) -> Self:
        """Raises ValueError, naming the variable, for a value that makes no sense."""

        def read(variable: str, parse: Any, default: Any = None) -> Any:
            if not (text := environment.get(variable, "").strip()):
                return default
            try:
                return parse(text)
            except ValidationError as error:
                raise ValueError(describe_faults(error, lambda _: variable)) from None
            except (ValueError, OSError) as error:
                raise ValueError(f"{variable}: {error}") from None

        limits = {
            name: limit.at(read(limit.variable, _amount, limit.value))
            for name, limit in vars(Limits()).items()
        }
        return cls(
            policy=Policy(
                read("PAGEBINDER_NETWORK_ALLOW", _rules, ()),
                read("PAGEBINDER_NETWORK_DENY", _rules, ()),
                read("PAGEBINDER_CLUSTER_DOMAIN", _domain) or _searched_cluster_domain(),
            ),
            limits=Limits(**limits),
            ca_bundle=read("PAGEBINDER_CA_BUNDLE", _certificates),
            proxy=read("PAGEBINDER_PROXY", _proxy),
            no_proxy=read("PAGEBINDER_NO_PROXY", _targets, ()),
        )

    def to_environment(self) -> dict[str, str]:
        """The variables that give a pod these same settings."""
        variables = {
            "PAGEBINDER_NETWORK_ALLOW": _to_json(self.policy.allow),
            "PAGEBINDER_NETWORK_DENY": _to_json(self.policy.deny),
            "PAGEBINDER_CLUSTER_DOMAIN": self.policy.cluster_domain,
            "PAGEBINDER_CA_BUNDLE": self.ca_bundle,
            "PAGEBINDER_PROXY": self.proxy,
            "PAGEBINDER_NO_PROXY": ",".join(map(str, self.no_proxy)),
            **{limit.variable: str(limit.value) for limit in vars(self.limits).values()},
        }
        return {name: value for name, value in variables.items() if value}

    def for_namespace(self, namespace: str) -> Self:
        return replace(self, policy=self.policy.for_namespace(namespace))

    def offline(self) -> Self:
        """Returns these settings with every address denied."""
        return replace(self, policy=replace(self.policy, allow=(), deny=(Rule(host="*"),)))

    def allowing(self, targets: Iterable[str]) -> Self:
        """Returns these settings with each CIDR, address or host name allowed. Raises ValueError."""
        allow = (*self.policy.allow, *map(Rule.of, targets))
        return replace(self, policy=replace(self.policy, allow=allow))


def _rules(text: str) -> tuple[Rule, ...]:
    return tuple(TypeAdapter(list[Rule]).validate_json(text))


def _targets(text: str) -> tuple[Rule, ...]:
    """Parses a list such as NO_PROXY, in which a leading dot means every name below."""
    targets = (target.strip() for target in text.split(","))
    return tuple(Rule.of(f"*{target}" if target[0] == "." else target) for target in targets if target)


def _domain(text: str) -> str:
    domain = text.lower().strip(".")
    if not re.fullmatch(r"[a-z0-9-]+(\.[a-z0-9-]+)*", domain):
        raise ValueError(f"must be a domain such as {DEFAULT_CLUSTER_DOMAIN}")
    return domain


def _searched_cluster_domain() -> str:
    """Finds the cluster's domain in a pod's search list, where the kubelet puts `svc.DOMAIN` and `DOMAIN`."""
    try:
        lines = RESOLVER_FILE.read_text(encoding="ascii", errors="replace").lower().splitlines()
    except OSError:
        lines = []
    searched = [name.rstrip(".") for line in lines if line.startswith("search") for name in line.split()[1:]]
    # From the end, in case the pod's namespace is itself called svc.
    return next((name for name in reversed(searched) if f"svc.{name}" in searched), DEFAULT_CLUSTER_DOMAIN)


def _to_json(rules: tuple[Rule, ...]) -> str:
    return json.dumps([rule.model_dump(mode="json", exclude_defaults=True) for rule in rules])


def _amount(text: str) -> int:
    # Kubernetes writes 256Mi for what pydantic calls 256MiB.
    amount = TypeAdapter(ByteSize).validate_python(f"{text}B" if text[-1] in "ikMG" else text)
    return TypeAdapter(PositiveInt).validate_python(int(amount))


def _certificates(text: str) -> str:
    """Reads and checks a CA bundle, given as PEM text or as a file's path."""
    import ssl

    pem = text if "-----BEGIN" in text else Path(text).read_text(encoding="utf-8")
    # Bundles name their authorities in comments, and ssl takes only ASCII.
    pem = pem.encode("ascii", "ignore").decode()
    ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(cadata=pem)
    return pem


def _proxy(text: str) -> str:
    parts = urlsplit(text)
    if parts.scheme != "http" or not parts.hostname:
        raise ValueError("must be a URL such as http://proxy.example.com:3128")
    return text
