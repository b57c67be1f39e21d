"""Holds Jobs back until the namespace's quota has room, and tells ordinary waits from those to warn of.

Kubernetes tries a refused pod again after a pause that doubles, however soon there is room.
"""

from datetime import datetime, timedelta
from typing import NamedTuple

from pagebinder.contract.errors import Problem
from pagebinder_operator.conversion.decisions.facts import Facts, StepJob
from pagebinder_operator.jobs.attempts import Attempt
from pagebinder_operator.jobs.quotas import Shortage

# Reasons for a wait that a healthy run has too.
WAITING_FOR_NODE, WAITING_FOR_QUOTA = "WaitingForNode", "WaitingForQuota"
# Time for other pods to end, or for an autoscaler to add a node.
NODE_EXPECTED_WITHIN = timedelta(minutes=5)


class Admitted(NamedTuple):
    attempts: list[Attempt]
    # Why the others must wait.
    shortage: Shortage | None = None


def within_quota(due: list[Attempt], facts: Facts) -> Admitted:
    """Those of the attempts that the quotas have room for now."""
    assert facts.size
    admitted, shortage = [], None
    # Jobs that are still to get their pods are taken to be of this conversion's size.
    added = [facts.size.as_json(0)] * facts.awaited_pods
    for attempt in due:
        resources = facts.size.as_json(attempt.overruns, attempt.evictions)
        if lack := facts.size.rules.shortage([*added, resources]):
            shortage = shortage or lack
        else:
            admitted.append(attempt)
            added.append(resources)
    return Admitted(admitted, shortage)


def quota_obstacle(shortage: Shortage) -> Problem:
    if shortage.is_lasting:
        message = (
            f"one Job needs more {shortage.resource} than the ResourceQuota {shortage.quota} allows: "
            "raise it, or lower spec.resources"
        )
        return Problem("QuotaTooSmall", message)
    return Problem(
        WAITING_FOR_QUOTA, f"the ResourceQuota {shortage.quota} has no {shortage.resource} to spare"
    )


def node_overdue(waiting: StepJob) -> datetime:
    """When a pod's wait for a node becomes a fault. While others like it run, it only waits its turn."""
    return max(waiting.job.created, waiting.last_room or waiting.job.created) + NODE_EXPECTED_WITHIN
