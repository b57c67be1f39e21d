"""What the chart makes of values that the other tests do not install."""

import json
import re

import pytest
import yaml

from pagebinder.contract.settings import Settings
from pagebinder_operator.config import ApiConfig, Config
from tests.cluster.machine import ROOT

STORAGE = {"endpoint": "https://s3.example.com", "existingSecret": "keys"}


def render(cluster, *options, **values):
    command = ["helm", "template", "pagebinder", ROOT / "charts/pagebinder", "--values", "-", *options]
    return [one for one in yaml.safe_load_all(cluster.run(*command, input=json.dumps(values))) if one]


def test_values_reach_the_operator(cluster):
    objects = render(
        cluster,
        storage={"endpoint": "https://s3.example.com", "workloadIdentity": True},
        network={
            "proxy": {"url": "http://proxy.example.com:3128", "except": ["example.org", "192.0.2.0/24"]}
        },
        limits={"assetFiles": 5_000_000, "sourceBytes": "1Gi", "conversionsPerNamespace": 3},
        renderer={"runtimeClassName": "gvisor", "priorityClassName": "low", "pullSecrets": ["registry"]},
        metrics={"serviceMonitor": {"enabled": True}},
        watchNamespaces=["a", "b"],
    )
    kinds = [one["kind"] for one in objects]
    assert ("ServiceMonitor" in kinds, "ClusterRoleBinding" in kinds, "Secret" in kinds) == (
        True,
        False,
        False,
    )
    assert kinds.count("Deployment") == 1, "the API is off by default"
    (container,) = objects[kinds.index("Deployment")]["spec"]["template"]["spec"]["containers"]
    environment = {variable["name"]: variable.get("value", "from elsewhere") for variable in container["env"]}
    assert "AWS_ACCESS_KEY_ID" not in environment

    config, settings = Config.from_environment(environment), Settings.from_environment(environment)
    assert (config.storage_workload_identity, config.conversions_per_namespace) == (True, 3)
    assert config.renderer_pod == {
        "runtimeClassName": "gvisor",
        "priorityClassName": "low",
        "imagePullSecrets": [{"name": "registry"}],
        "volumes": [],
    }
    assert {"protocol": "TCP", "port": 443} in config.renderer_egress[0]["ports"]
    ports = [{port["port"] for port in rule["ports"]} for rule in config.renderer_egress]
    assert ports == [{443, 9000}, {53, 5353}, {15012}, {8080, 8086, 8090, 4143}]
    assert all("to" in rule for rule in config.renderer_egress[2:])
    assert "system:authenticated" not in json.dumps(objects)
    assert (settings.proxy, len(settings.no_proxy)) == ("http://proxy.example.com:3128", 2)
    assert (settings.limits.asset_files.value, settings.limits.source_bytes.value) == (5_000_000, 2**30)


def test_values_reach_the_api_which_holds_no_key(cluster):
    values = {"api": {"enabled": True, "jobTtlSeconds": 2_000_000}, "limits": {"queuedConversions": 7}}
    objects = {
        (one["kind"], one["metadata"]["name"]): one for one in render(cluster, storage=STORAGE, **values)
    }
    (container,) = objects["Deployment", "pagebinder-api"]["spec"]["template"]["spec"]["containers"]
    assert not [variable for variable in container["env"] if "valueFrom" in variable]
    config = ApiConfig.from_environment(
        {variable["name"]: variable["value"] for variable in container["env"]}
    )
    assert (config.api_job_ttl_seconds, config.queued_conversions, config.api_body_bytes) == (
        2_000_000,
        7,
        2**26,
    )


def test_trial_store_leaves_its_user_to_openshift(cluster):
    values = {"storage": {"existingSecret": "keys"}, "minio": {"enabled": True}}
    objects = render(cluster, "--api-versions", "security.openshift.io/v1", **values)
    (pod,) = (one["spec"]["template"]["spec"] for one in objects if one["kind"] == "StatefulSet")
    assert not pod["securityContext"].keys() & {"runAsUser", "runAsGroup", "fsGroup"}
    assert pod["containers"][0]["image"].startswith("pagebinder-minio:")


WRONG = {
    "storage": STORAGE | {"endpoint": "s3.example.com"},
    "limits": {"concurentJobs": 1},
    "network": {"allow": [{"ports": [80]}]},
}


@pytest.mark.parametrize(
    ("values", "complaints"),
    [
        ({}, ["set storage.endpoint"]),
        ({"minio": {"enabled": True}}, ["set storage.existingSecret"]),
        (WRONG, ["storage.endpoint.*not match", "concurentJobs.* not allowed", "network.allow.0"]),
    ],
)
def test_wrong_values_are_refused(cluster, values, complaints):
    with pytest.raises(AssertionError) as raised:
        render(cluster, **values)
    assert [complaint for complaint in complaints if not re.search(complaint, str(raised.value))] == []
