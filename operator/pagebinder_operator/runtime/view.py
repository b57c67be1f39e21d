"""The little that the operator remembers of each conversion, Job and pod. Documents are not kept."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import chain
from typing import Self

from pydantic import ValidationError

from pagebinder.contract.validation import describe_faults
from pagebinder_operator.jobs.attempts import Attempt
from pagebinder_operator.jobs.states import AttemptState, End, job_state, pod_state, sidecar_usage
from pagebinder_operator.kube.kinds import CONVERSIONS, JOBS, PODS, SCHEDULES, Kind
from pagebinder_operator.resources.base import Json, Key
from pagebinder_operator.resources.conversion import RUNNING, Conversion, OwningSchedule
from pagebinder_operator.runtime.namespaces import Namespaces

# Far more than are deleted while one page of a list is on its way.
REMEMBERED_DELETIONS = 1000
REMEMBERED_PODS = 200


class UnreadableError(Exception):
    """A conversion holds a value that this release does not know, as after a rollback."""


def read_conversion(body: Json) -> Conversion:
    """Reads a conversion, and all that is remembered of it. Raises UnreadableError if that fails."""
    try:
        conversion = Conversion(body)
        Summary.of(conversion)
    except ValidationError as error:
        raise UnreadableError(describe_faults(error, str)) from None
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise UnreadableError(repr(error)) from None
    return conversion


@dataclass(frozen=True)
class Summary:
    """What is remembered of a conversion."""

    key: Key
    uid: str
    generation: int
    phase: str
    deleting: bool
    # It has its verdict, and owes no notification.
    settled: bool
    waits_for_dependency: bool
    keeps_cache: bool
    queue_time: str
    # When its PDF expires or its time to live ends.
    due: datetime | None
    has_verdict: bool
    created: str
    completion_time: str | None
    schedule: OwningSchedule | None
    # Deleting it now would keep its PDF for ever, which is meant to expire.
    must_expire: bool
    version: int = field(compare=False)

    @classmethod
    def of(cls, conversion: Conversion) -> Self:
        status, metadata = conversion.status, conversion.metadata
        return cls(
            key=conversion.key,
            uid=conversion.uid,
            generation=conversion.generation,
            phase=status.phase or "Queued",
            deleting=conversion.deleted_at is not None,
            settled=conversion.has_verdict and not conversion.owes_notification,
            waits_for_dependency=bool(status.run and status.run.waiting_since),
            queue_time=status.run.queue_time if status.run else metadata["creationTimestamp"],
            keeps_cache=conversion.keeps_cache,
            due=min(filter(None, (conversion.expires_at, conversion.ttl_ends_at)), default=None),
            has_verdict=conversion.has_verdict,
            created=metadata["creationTimestamp"],
            completion_time=status.completion_time,
            schedule=conversion.schedule,
            must_expire=bool(conversion.expires_at) and conversion.output.deletion_policy != "Delete",
            version=int(metadata["resourceVersion"]),
        )

    @property
    def running(self) -> bool:
        return self.phase in RUNNING and not self.deleting

    @property
    def queued(self) -> bool:
        return self.phase == "Queued" and not self.deleting and not self.waits_for_dependency


@dataclass(frozen=True)
class Child:
    """A Job or a pod."""

    name: str
    uid: str
    attempt: Attempt
    state: AttemptState
    created: datetime
    deleting: bool
    version: int = field(compare=False)


class View:
    def __init__(self, on_change: Callable[[Kind, Key], None]) -> None:
        self._on_change = on_change
        # In the order of arrival, which settles who is older within one second.
        self.conversions: dict[Key, Summary] = {}
        # The UID of each that cannot be read. Those are left alone, with all that they have in the store.
        self.unreadable: dict[Key, str] = {}
        # The UID of each.
        self.schedules: dict[Key, str] = {}
        self.children: dict[Kind, dict[Key, dict[str, Child]]] = {JOBS: {}, PODS: {}}
        self.namespaces = Namespaces()
        # The UIDs of the Jobs that this process has given their Secret.
        self.with_companions: set[str] = set()
        # By the Job's UID: when this process last signed its pod's URLs anew.
        self.links_renewed: dict[str, datetime] = {}
        # The latest pods that have ended, since those are deleted at once.
        self._ended_pods: deque[Child] = deque(maxlen=REMEMBERED_PODS)
        self.deleted: deque[str] = deque(maxlen=REMEMBERED_DELETIONS)

    def put(self, kind: Kind, body: Json) -> None:
        """Records an object, from a watch or from one of our own calls. Older news of it is ignored."""
        metadata = body["metadata"]
        if kind == CONVERSIONS:
            self._put_conversion(body)
        elif kind == SCHEDULES:
            key = Key(metadata["namespace"], metadata["name"])
            self.schedules[key] = metadata["uid"]
            self._on_change(kind, key)
        elif attempt := Attempt.of(body):
            child = Child(
                name=metadata["name"],
                uid=metadata["uid"],
                attempt=attempt,
                state=job_state(body) if kind == JOBS else pod_state(body),
                created=datetime.fromisoformat(metadata["creationTimestamp"]),
                deleting="deletionTimestamp" in metadata,
                version=int(metadata["resourceVersion"]),
            )
            key = Key(metadata["namespace"], attempt.conversion)
            if kind == PODS:
                self.namespaces.note_sidecars(key.namespace, sidecar_usage(body))
            siblings = self.children[kind].setdefault(key, {})
            earlier = siblings.get(child.uid)
            if earlier is None or earlier.version <= child.version:
                siblings[child.uid] = child
                if kind == PODS and child.state.end == End.DONE and earlier != child:
                    self._ended_pods.append(child)
                if earlier != child:
                    self._on_change(kind, key)

    def _put_conversion(self, body: Json) -> None:
        metadata = body["metadata"]
        key = Key(metadata["namespace"], metadata["name"])
        known = self.conversions.get(key)
        # A list may be older than a deletion, and nothing would look at a finished conversion again.
        if metadata["uid"] in self.deleted or (known and known.version > int(metadata["resourceVersion"])):
            return
        try:
            summary = Summary.of(read_conversion(body))
        except UnreadableError:
            self.conversions.pop(key, None)
            if self.unreadable.get(key) != metadata["uid"]:
                self.unreadable[key] = metadata["uid"]
                self._on_change(CONVERSIONS, key)
            return
        self.unreadable.pop(key, None)
        self.conversions[key] = summary
        if known != summary:
            self._conversion_changed(summary)

    def drop(self, kind: Kind, key: Key, uid: str) -> None:
        if kind == CONVERSIONS:
            if self.unreadable.get(key) == uid:
                del self.unreadable[key]
                self._on_change(kind, key)
            if key not in self.conversions or self.conversions[key].uid != uid:
                return
            self._conversion_changed(self.conversions.pop(key))
            return
        if kind == SCHEDULES:
            if self.schedules.get(key) != uid:
                return
            del self.schedules[key]
        else:
            if not self.children[kind].get(key, {}).pop(uid, None):
                return
            self.with_companions.discard(uid)
            self.links_renewed.pop(uid, None)
            if not self.children[kind][key]:
                del self.children[kind][key]
        self._on_change(kind, key)

    def known(self, kind: Kind) -> dict[str, Key]:
        """The conversion that each remembered object belongs to, by the object's UID."""
        if kind == CONVERSIONS:
            readable = {summary.uid: key for key, summary in self.conversions.items()}
            return readable | {uid: key for key, uid in self.unreadable.items()}
        if kind == SCHEDULES:
            return {uid: key for key, uid in self.schedules.items()}
        return {uid: key for key, children in self.children[kind].items() for uid in children}

    def runs(self, namespace: str, schedule_uid: str) -> list[Summary]:
        """A schedule's conversions, the oldest first."""
        runs = (
            one
            for one in self.conversions.values()
            if one.key.namespace == namespace and one.schedule and one.schedule.uid == schedule_uid
        )
        return sorted(runs, key=lambda one: one.created)

    def _conversion_changed(self, summary: Summary) -> None:
        self._on_change(CONVERSIONS, summary.key)
        if summary.schedule and (key := Key(summary.key.namespace, summary.schedule.name)) in self.schedules:
            self._on_change(SCHEDULES, key)

    def pods(self, key: Key) -> list[Child]:
        return list(self.children[PODS].get(key, {}).values())

    def last_on_a_node(self, attempt: Attempt, now: datetime) -> datetime | None:
        """When a node last had a pod like this attempt's, of any conversion."""
        running = (pod for pods in self.children[PODS].values() for pod in pods.values() if pod.state.started)
        alike = (
            pod for pod in chain(running, self._ended_pods) if pod.attempt.pod_shape == attempt.pod_shape
        )
        return max((pod.state.at or now for pod in alike), default=None)

    def jobs(self, key: Key) -> list[Child]:
        """A conversion's Jobs, each with its pod's state, which comes a second sooner and says more."""
        of_pods = {pod.attempt.folder: pod.state for pod in self.pods(key)}
        jobs = []
        for job in self.children[JOBS].get(key, {}).values():
            of_pod = of_pods.get(job.attempt.folder)
            if of_pod and (of_pod.end or not job.state.end):
                jobs.append(replace(job, state=of_pod))
            else:
                jobs.append(job)
        return jobs
