"""Whose turn it is: which conversions may run, and which may start another Job. No I/O."""

from collections import Counter, defaultdict, deque
from datetime import datetime, timedelta

from pagebinder_operator.config import Config
from pagebinder_operator.kube.kinds import JOBS
from pagebinder_operator.resources.base import Key
from pagebinder_operator.runtime.view import Summary, View

# A Job with no pod after this long is refused for some other reason, and must not block other conversions.
_ROOM_KEPT_FOR = timedelta(seconds=30)


class Turns:
    def __init__(self, view: View, config: Config) -> None:
        self._view = view
        self._config = config
        # Granted, but not yet to be seen in a status or as a Job.
        self._admitted: set[Key] = set()
        self._starting: Counter[Key] = Counter()
        # Those that were refused a Job, the longest-waiting first.
        self._waiting_for_job: dict[Key, None] = {}
        # Counts up, and outlives the conversions that had the turns.
        self._last_turn: dict[str, int] = {}

    def next_conversions(self, asking: Summary | None = None) -> list[Key]:
        """The queued conversions that may start now.

        Namespaces take turns, the one with the fewest running first. Within one, the oldest goes first.
        """
        everyone = self._view.conversions | ({asking.key: asking} if asking else {})
        running = Counter(
            key.namespace for key, one in everyone.items() if one.running or key in self._admitted
        )
        waiting = [one for key, one in everyone.items() if one.queued and key not in self._admitted]
        lines: dict[str, deque[tuple[int, Key]]] = defaultdict(deque)
        for place, one in enumerate(sorted(waiting, key=lambda one: one.queue_time)):
            lines[one.key.namespace].append((place, one.key))

        chosen: list[Key] = []
        most = self._config.conversions_per_namespace or self._config.concurrent_conversions
        while running.total() < self._config.concurrent_conversions:
            ready = [namespace for namespace, line in lines.items() if line and running[namespace] < most]
            if not ready:
                break
            namespace = min(ready, key=lambda n: (running[n], self._last_turn.get(n, 0), lines[n][0]))
            chosen.append(lines[namespace].popleft()[1])
            running[namespace] += 1
        return chosen

    def admit(self, conversion: Summary) -> bool:
        """Gives the conversion a turn if one is due to it, and says whether it has one."""
        if conversion.key in self._admitted or conversion.key in self.next_conversions(conversion):
            self._admitted.add(conversion.key)
            self._last_turn[conversion.key.namespace] = max(self._last_turn.values(), default=0) + 1
            return True
        return False

    def is_owed_to_another(self, namespace: str) -> bool:
        """Whether a namespace with nothing running waits for a turn, and there is none to give it."""
        everyone = self._view.conversions
        served = {key.namespace for key, one in everyone.items() if one.running or key in self._admitted}
        served.update(key.namespace for key in self.next_conversions())
        return any(one.queued and key.namespace not in (namespace, *served) for key, one in everyone.items())

    def recorded(self, key: Key) -> None:
        """Forgets a granted turn, once the view shows whether the conversion runs."""
        self._admitted.discard(key)

    def active_jobs(self) -> Counter[Key]:
        active = Counter(
            key for key in self._view.children[JOBS] for job in self._view.jobs(key) if not job.state.end
        )
        return active + self._starting

    def awaited_pods(self, asking: Key, now: datetime) -> int:
        """How many pods are on their way into a conversion's namespace, which its quotas do not count yet."""
        count = sum(starting for key, starting in self._starting.items() if key.namespace == asking.namespace)
        for key in self._view.children[JOBS]:
            if key.namespace != asking.namespace:
                continue
            with_pods = {pod.attempt.folder for pod in self._view.pods(key)}
            for job in self._view.jobs(key):
                is_awaited = not job.state.end and job.attempt.folder not in with_pods
                if is_awaited and (key == asking or now < job.created + _ROOM_KEPT_FOR):
                    count += 1
        return count

    def next_job(self) -> Key | None:
        """Who gets the next Job, if there is room: of those that wait, the one with the fewest."""
        if not self._waiting_for_job:
            return None
        active = self.active_jobs()
        has_room = active.total() < self._config.concurrent_jobs
        return min(self._waiting_for_job, key=lambda key: active[key]) if has_room else None

    def claim_job(self, key: Key) -> bool:
        """Reserves a Job for the conversion, or puts it in line for one and returns False."""
        self._waiting_for_job.setdefault(key)
        if self.next_job() != key:
            return False
        del self._waiting_for_job[key]
        self._starting[key] += 1
        return True

    def job_started(self, key: Key) -> None:
        """Ends a reservation of `claim_job`, whether or not the Job could be created."""
        self._starting -= Counter([key])

    def needs_no_job(self, key: Key) -> None:
        self._waiting_for_job.pop(key, None)

    def others_need_jobs(self, key: Key) -> bool:
        return any(other != key for other in self._waiting_for_job)
