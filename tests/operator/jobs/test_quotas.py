"""What ResourceQuotas and LimitRanges leave for a pod that asks for 500m and 512Mi, up to 2 and 2Gi."""

from decimal import Decimal

import pytest

from pagebinder.contract.spec.lifecycle import Resources
from pagebinder_operator.jobs.quotas import Rules, amounts, usage_of
from pagebinder_operator.jobs.sizing import Size
from tests.operator.builders import config, limit_range, quota


def selector(operator, *values):
    scope = {"scopeName": "PriorityClass", "operator": operator, "values": list(values)}
    return {"scopeSelector": {"matchExpressions": [scope]}}


@pytest.mark.parametrize(
    ("one", "more", "fitting"),
    [
        (quota({"pods": 3}, {"pods": 1}), {}, 2),
        (quota({"cpu": 2}, {"cpu": "100m"}), {}, 3),
        (quota({"requests.memory": "1Gi", "limits.cpu": 8}), {}, 2),
        (quota({"limits.memory": "6Gi"}), {}, 3),
        (quota({"limits.memory": "6Gi"}), {"sidecars": {"limits.memory": Decimal(2**30)}}, 2),
        (quota({"count/jobs.batch": 1}), {}, 1),
        (quota({"secrets": 5}, {"secrets": 4}), {}, 1),
        (quota({"count/networkpolicies.networking.k8s.io": 0}), {}, 9),
        (quota({"count/networkpolicies.networking.k8s.io": 0}), {"has_network_policies": True}, 0),
        (quota({"services": 0}, {"services": 1}), {}, 9),
        (quota({"pods": 1}, scopes=["NotTerminating"]), {}, 1),
        (quota({"pods": 1}, scopes=["BestEffort"]), {}, 9),
        (quota({"pods": 1}, **selector("In", "low")), {"priority_class": "low"}, 1),
        (quota({"pods": 1}, **selector("NotIn", "low")), {"priority_class": "low"}, 9),
        (quota({"pods": 1}, **selector("Exists")), {}, 9),
        (quota({"pods": 1}, **selector("DoesNotExist")), {}, 1),
    ],
)
def test_how_many_of_nine_jobs_fit(one, more, fitting):
    rules, resources = Rules(quotas=[one], **more), Size.of(None, config()).as_json(0)
    assert sum(not rules.shortage([resources] * count) for count in range(1, 10)) == fitting


@pytest.mark.parametrize(
    ("rules", "overruns", "expected"),
    [
        (
            Rules(limit_ranges=[limit_range(max={"memory": "1Gi", "cpu": 1})]),
            0,
            {"limits.memory": "1Gi", "limits.cpu": 1},
        ),
        (Rules(limit_ranges=[limit_range(max={"memory": "3Gi"})]), 2, {"limits.memory": "3Gi"}),
        (
            Rules(limit_ranges=[limit_range("PersistentVolumeClaim", max={"storage": 1})]),
            2,
            {"limits.memory": "8Gi"},
        ),
        (
            Rules(
                limit_ranges=[limit_range("Pod", max={"memory": "3Gi"})],
                sidecars=amounts({"limits.memory": "1Gi"}),
            ),
            1,
            {"limits.memory": "2Gi"},
        ),
        (Rules(limit_ranges=[limit_range(min={"cpu": 1})]), 0, {"requests.cpu": 1}),
        (Rules(limit_ranges=[limit_range(maxLimitRequestRatio={"cpu": 3})]), 0, {"requests.cpu": "667m"}),
        (Rules(quotas=[quota({"limits.cpu": "250m"})]), 0, {"limits.cpu": "250m", "requests.cpu": "250m"}),
        (Rules(quotas=[quota({"memory": "1Gi"})]), 1, {"limits.memory": "4Gi", "requests.memory": "1Gi"}),
        (Rules(quotas=[quota({"limits.memory": 0})]), 0, {"limits.memory": "2Gi"}),
    ],
)
def test_defaults_and_retries_stay_within_the_rules(rules, overruns, expected):
    usage = usage_of(Size.of(None, config(), rules).as_json(overruns))
    assert {name: usage[name] for name in expected} == amounts(expected)


def test_a_wish_is_not_lowered_behind_its_authors_back():
    rules = Rules(quotas=[quota({"limits.memory": "1Gi"})])
    resources = Size.of(Resources.model_validate({"limits": {"memory": "3Gi"}}), config(), rules).as_json(0)
    assert rules.shortage([resources]) == ("tight", "limits.memory", True)
