"""One test's namespace, with the things that a user does in it."""

import hashlib
import json
import subprocess
from collections import Counter
from contextlib import suppress
from io import BytesIO
from itertools import pairwise
from pathlib import Path

import yaml
from pypdf import PdfReader

from pagebinder_operator.kube.kinds import (
    CONVERSIONS,
    EVENTS,
    JOBS,
    NETWORK_POLICIES,
    PODS,
    SCHEDULES,
    SECRETS,
)
from pagebinder_operator.resources import names
from tests.cluster.api import (
    NAMESPACES,
    PATIENCE,
    QUOTAS,
    ROLE_BINDINGS,
    ROLES,
    SERVICE_ACCOUNTS,
    RefusedError,
    eventually,
)
from tests.cluster.installation import HOLD_LABEL, restricted_pod

SCRATCH_KINDS = ("runs", "chunks", "uploads")
# More than the ceiling, so it fails at once and without a pod.
TOO_GREEDY = {"limits": {"memory": "1Ti"}}
# Such a conversion stays unfinished, and needs no pod either.
AWAITED = {"configMapRef": {"name": "awaited"}}


def page(text):
    return {"html": f"<p>{text}"}


def book(*titles):
    """The spec of a document that takes one chunk for each chapter."""
    chapters = "".join(
        f"<h1>{title}</h1>"
        + "".join(f"<p>{title}, paragraph {n}. {'Some words to fill the line. ' * 12}" for n in range(30))
        for title in titles
    )
    return {
        "source": {"html": f"<!doctype html><style>h1 {{ break-before: page }}</style>{chapters}"},
        "engine": "WeasyPrint",
        "chunking": {"pages": 3},
    }


def texts(pdf):
    return [" ".join(one.extract_text().split()) for one in PdfReader(BytesIO(pdf)).pages]


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def daily_at(time):
    return f"{time.minute} {time.hour} * * *"


def attempt(child):
    return json.loads(child["metadata"]["annotations"][names.ATTEMPT_ANNOTATION])


def has_ended(pod):
    return any("terminated" in status["state"] for status in pod["status"].get("containerStatuses", []))


def condition(status, kind):
    return next((one for one in status.get("conditions", []) if one["type"] == kind), {})


def _true_conditions(status):
    return {one["type"] for one in status["conditions"] if one["status"] == "True"} - {"Notified"}


class Space:
    def __init__(self, installation, name):
        self.installation = installation
        self.api = installation.api
        self.name = name
        self._wanted = {}
        installation.add_namespace(name)

    def create(self, name, **spec):
        self.expect(self.api.create(CONVERSIONS, self.name, name, spec=spec))

    def edit(self, name, **spec):
        self.expect(self.api.patch(CONVERSIONS, self.name, name, {"spec": spec}))

    def expect(self, body):
        self._wanted[body["metadata"]["name"]] = body["metadata"]["uid"], body["metadata"]["generation"]

    def kubectl(self, *arguments, **options):
        return self.installation.machine.run("kubectl", "--namespace", self.name, *arguments, **options)

    def apply(self, *arguments, **options):
        """The API server validates it anyway, and its OpenAPI documents are slow to fetch."""
        return json.loads(self.kubectl("apply", "--validate=false", "-o", "json", *arguments, **options))

    def account(self, name, role=None, verbs=None):
        """The token of a new account that has a built-in role here, or just those verbs on conversions."""
        self.api.create(SERVICE_ACCOUNTS, self.name, name)
        if verbs:
            rule = {"apiGroups": [names.GROUP], "resources": [CONVERSIONS.plural], "verbs": verbs}
            self.api.create(ROLES, self.name, name, rules=[rule])
        reference = {"kind": "Role", "name": name} if verbs else {"kind": "ClusterRole", "name": role}
        subject = {"kind": "ServiceAccount", "name": name, "namespace": self.name}
        self.api.create(ROLE_BINDINGS, self.name, name, roleRef=reference, subjects=[subject])
        request = self.api.call("POST", f"{SERVICE_ACCOUNTS.path(self.name, name)}/token", {"spec": {}})
        token = request.json()["status"]["token"]
        path = CONVERSIONS.path(self.name, "absent")
        eventually(lambda: self.api.http.get(path, headers=bearer(token)).status_code == 404, "its role")
        return token

    @property
    def folder(self):
        (folder := self.installation.folder / self.name).mkdir(exist_ok=True)
        return folder

    def plugin(self, token, *arguments, environment=None, **options):
        """Runs `kubectl pdf` in `folder`, with a kubeconfig that has only that token and this namespace."""
        machine = self.installation.machine
        config = yaml.safe_load(Path(machine.kubeconfig).read_text())
        context = next(one for one in config["contexts"] if one["name"] == config["current-context"])
        context["context"] |= {"user": "account", "namespace": self.name}
        config["users"] = [{"name": "account", "user": {"token": token}}]
        (file := self.folder / "kubeconfig").write_text(json.dumps(config))
        return subprocess.run(
            ["kubectl", "pdf", *arguments],
            env=machine.environment | {"KUBECONFIG": str(file)} | (environment or {}),
            cwd=self.folder,
            text=True,
            timeout=PATIENCE,
            **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options,
        )

    def schedule(self, name, template, **spec):
        self.api.create(SCHEDULES, self.name, name, spec=spec | {"template": {"spec": template}})

    def edit_schedule(self, name, **spec):
        """Returns the status that speaks of the edit."""
        generation = self.api.patch(SCHEDULES, self.name, name, {"spec": spec})["metadata"]["generation"]

        def observed():
            status = self.api.get(SCHEDULES, self.name, name)["status"]
            return status["observedGeneration"] == generation and status

        return eventually(observed, f"the schedule {name}")

    def backdate(self, name):
        """As if it had last run long ago, which spares the wait for a tick."""
        status = {"lastScheduleTime": "2020-01-01T00:00:00Z"}
        self.api.patch(SCHEDULES, self.name, f"{name}/status", {"status": status})

    def runs(self, schedule, count):
        """The names of all that there have ever been, once there are so many."""

        def made():
            conversions = self.installation.conversions.ever(self.name)
            runs = [
                one
                for one in conversions
                if one["metadata"].get("labels", {}).get(names.SCHEDULE_LABEL) == schedule
            ]
            return len(runs) >= count and runs

        runs = eventually(made, f"{count} runs of {schedule}", every=0.1)
        for run in runs:
            self.expect(run)
        return [run["metadata"]["name"] for run in runs]

    def notified(self, name, reason):
        """Returns the condition."""

        def found():
            conditions = (condition(status, "Notified") for status in self.statuses(name))
            return next((one for one in conditions if one.get("reason") == reason), None)

        return eventually(found, lambda: f"{reason}: {self.statuses(name)[-1:]}", every=0.1)

    def secret(self, name, values, origins):
        marks = {"labels": {names.ALLOW_LABEL: "true"}, "annotations": {names.ORIGINS_ANNOTATION: origins}}
        self.api.create(SECRETS, self.name, name, marks, stringData=values)

    def delete(self, name):
        self.api.delete(CONVERSIONS, self.name, name)
        self.gone(name)

    def gone(self, name):
        eventually(lambda: not self.api.get(CONVERSIONS, self.name, name), f"{name} to be gone")

    def statuses(self, name):
        """Each status that speaks of the spec as the test last set it."""
        uid, generation = self._wanted[name]
        return [
            one["status"]
            for one in self.installation.conversions.versions(self.name)
            if one["metadata"]["uid"] == uid and one["status"]["observedGeneration"] == generation
        ]

    def until(self, name, wanted):
        """The first status that `wanted` accepts. One that fails instead fails the test at once."""

        def found():
            for status in self.statuses(name):
                if wanted(status):
                    return status
                assert status["phase"] != "Failed", status["error"]
            return None

        return eventually(found, lambda: f"{self.name}/{name}: {self.statuses(name)[-1:]}", every=0.1)

    def waits(self, name, reason):
        """Returns the message."""
        status = self.until(name, lambda status: condition(status, "Reconciling")["reason"] == reason)
        assert condition(status, "Reconciling")["status"] == "True"
        return condition(status, "Reconciling")["message"]

    def succeeds(self, name):
        status = self.until(name, lambda status: status["phase"] == "Succeeded")
        assert (_true_conditions(status), status.get("progress")) == ({"Ready"}, None)
        return status

    def fails(self, name, reason):
        status = self.until(name, lambda status: status["phase"] in ("Failed", "Succeeded"))
        assert status.get("error", {}).get("reason") == reason, status
        assert _true_conditions(status) == {"Stalled"}
        return status

    def pdf(self, name):
        result = self.succeeds(name)["result"]
        content = self.installation.read(result["key"], result["bucket"])
        assert (len(content), hashlib.sha256(content).hexdigest()) == (result["bytes"], result["sha256"])
        assert len(PdfReader(BytesIO(content)).pages) == result["pages"]
        return content

    def text(self, name):
        return " ".join(texts(self.pdf(name)))

    def has_whole(self, name, *titles):
        """Each paragraph of `book` is there once, in order."""
        parts = self.text(name).split(", paragraph ")
        found = [(before.split()[-1], int(after.split(".")[0])) for before, after in pairwise(parts)]
        assert found == [(title, number) for title in titles for number in range(30)]

    def jobs(self, stage=None):
        """All that there have ever been."""
        jobs = self.installation.jobs.ever(self.name)
        return [job for job in jobs if stage in (None, job["metadata"]["labels"][names.STAGE_LABEL])]

    def repeated_steps(self):
        counts = Counter((one["run"], one["step"]) for one in map(attempt, self.jobs()))
        return [step for (_, step), count in counts.items() if count > 1]

    def events(self, kind=names.KIND):
        return self.api.list(EVENTS, self.name, fieldSelector=f"involvedObject.kind={kind}")

    def told(self, reason):
        """Waits for an Event with that reason, and returns its message."""

        def messages():
            return [event["message"] for event in self.events() if event["reason"] == reason]

        return eventually(messages, f"an Event {reason}", every=2)[0]

    def limit(self, hard):
        """Sets the namespace's quota, and waits until it is in force."""
        if self.api.get(QUOTAS, self.name, "tight"):
            self.api.patch(QUOTAS, self.name, "tight", {"spec": {"hard": hard}})
        else:
            self.api.create(QUOTAS, self.name, "tight", spec={"hard": hard})

        def is_in_force():
            status = self.api.get(QUOTAS, self.name, "tight")["status"]
            return (
                hard.items() <= status.get("hard", {}).items()
                and hard.keys() <= status.get("used", {}).keys()
            )

        eventually(is_in_force, "the quota")

    def objects(self):
        return self.installation.keys_below(f"{self.name}/")

    def scratch(self, *kinds):
        folders = (f"{self.installation.scratch}/{kind}/{self.name}/" for kind in kinds or SCRATCH_KINDS)
        return [key for folder in folders for key in self.installation.keys_below(folder)]

    def hold(self, stage):
        """No pod of that stage is created until `hold` is called again."""
        self.api.patch(NAMESPACES, None, self.name, {"metadata": {"labels": {HOLD_LABEL: stage}}})
        for one in ("plan", "render", "merge"):
            eventually(lambda one=one: self._is_held(one) == (one == stage), "the policy to see the label")
        self.nudge()

    def _is_held(self, stage):
        probe = {
            "metadata": {"name": "probe", "labels": {names.STAGE_LABEL: stage}},
            "spec": restricted_pod({"name": "probe", "image": "none"}),
        }
        answer = self.api.http.post(PODS.path(self.name), json=probe, params={"dryRun": "All"})
        return "held by the test" in answer.text

    def nudge(self):
        """Spares the wait for the Job controller's back-off."""
        for job in self.installation.jobs.present(self.name):
            with suppress(RefusedError):
                deadline = job["spec"]["activeDeadlineSeconds"] + 1
                self.api.patch(
                    JOBS, self.name, job["metadata"]["name"], {"spec": {"activeDeadlineSeconds": deadline}}
                )

    def is_left_clean(self):
        def leftovers():
            return (
                self.installation.jobs.present(self.name)
                or self.installation.pods.present(self.name)
                or self.api.list(SECRETS, self.name, labelSelector=names.STAGE_LABEL)
                or self.api.list(NETWORK_POLICIES, self.name)
                or self.scratch("runs")
            )

        eventually(lambda: not leftovers(), lambda: f"these to go: {leftovers()}", every=2)
