"""The objects that make up one attempt: a Job, and the Secret and NetworkPolicy that go with it. No I/O."""

from base64 import b64encode

from pagebinder_operator.config import Config
from pagebinder_operator.jobs.attempts import Attempt
from pagebinder_operator.jobs.sizing import Size
from pagebinder_operator.jobs.task import POD_SECRET_FILE, POD_SECRET_FOLDER, PodSecret
from pagebinder_operator.kube.kinds import JOBS, NETWORK_POLICIES
from pagebinder_operator.resources import names
from pagebinder_operator.resources.base import Json
from pagebinder_operator.resources.conversion import Conversion

_FOLDER_LABEL = f"{names.GROUP}/folder"


def job(conversion: Conversion, attempt: Attempt, resources: Json, deadline: int, config: Config) -> Json:
    labels = _labels(attempt)
    annotations = {names.ATTEMPT_ANNOTATION: attempt.model_dump_json()}
    container = config.renderer_container | {
        "name": attempt.stage,
        "image": config.image,
        "args": ["python", "-m", "pagebinder_operator.worker"],
        "resources": resources,
        "terminationMessagePolicy": "FallbackToLogsOnError",
        "securityContext": {
            "allowPrivilegeEscalation": False,
            "readOnlyRootFilesystem": True,
            "capabilities": {"drop": ["ALL"]},
        },
        "volumeMounts": [
            {"name": "ticket", "mountPath": POD_SECRET_FOLDER, "readOnly": True},
            {"name": "tmp", "mountPath": "/tmp"},
            *config.renderer_container.get("volumeMounts", []),
        ],
    }
    pod = config.renderer_pod | {
        "restartPolicy": "Never",
        "automountServiceAccountToken": False,
        "enableServiceLinks": False,
        "terminationGracePeriodSeconds": 5,
        "securityContext": {"runAsNonRoot": True, "seccompProfile": {"type": "RuntimeDefault"}},
        "containers": [container],
        "volumes": [
            {"name": "ticket", "secret": {"secretName": _companion_name(attempt)}},
            {"name": "tmp", "emptyDir": {}},
            *config.renderer_pod.get("volumes", []),
        ],
    }
    return {
        "apiVersion": JOBS.api_version,
        "kind": "Job",
        "metadata": {
            "name": attempt.job_name,
            "labels": labels,
            "annotations": annotations,
            "ownerReferences": [conversion.object_reference | {"controller": True}],
        },
        "spec": {
            # The operator decides on each further try, since it may need more memory or fresh URLs.
            "backoffLimit": 0,
            "activeDeadlineSeconds": deadline,
            "template": {
                "metadata": {
                    "labels": config.renderer_metadata.get("labels", {}) | labels,
                    "annotations": config.renderer_metadata.get("annotations", {}) | annotations,
                },
                "spec": pod,
            },
        },
    }


def secret(attempt: Attempt, job_uid: str, pod_secret: PodSecret) -> Json:
    return {
        "apiVersion": "v1",
        "kind": "Secret",
        "metadata": _companion_metadata(attempt, job_uid),
        "immutable": True,
        "data": {POD_SECRET_FILE: b64encode(pod_secret.model_dump_json().encode()).decode()},
    }


def network_policy(attempt: Attempt, job_uid: str, config: Config) -> Json:
    spec: Json = {"podSelector": {"matchLabels": {_FOLDER_LABEL: attempt.folder}}, "policyTypes": ["Ingress"]}
    # Policies add up, so a rule that let `plan` out would undo a namespace's own restrictions.
    if attempt.stage != "plan":
        spec |= {"policyTypes": ["Ingress", "Egress"], "egress": config.renderer_egress}
    return {
        "apiVersion": NETWORK_POLICIES.api_version,
        "kind": "NetworkPolicy",
        "metadata": _companion_metadata(attempt, job_uid),
        "spec": spec,
    }


def pod_tuning(size: Size, config: Config) -> str:
    """A hash of whatever might let a pod start that could not before."""
    return names.digest(size.as_json(0), config.renderer_pod, config.renderer_metadata)


def _labels(attempt: Attempt) -> dict[str, str]:
    # None of the conversion's own: a GitOps tool would take its tracking label for a claim.
    return {
        "app.kubernetes.io/managed-by": "pagebinder",
        names.STAGE_LABEL: attempt.stage,
        names.CONVERSION_LABEL: names.shortened(attempt.conversion),
        _FOLDER_LABEL: attempt.folder,
    }


def _companion_name(attempt: Attempt) -> str:
    return f"{attempt.job_name}-{attempt.folder}"


def _companion_metadata(attempt: Attempt, job_uid: str) -> Json:
    """The metadata of a Job's Secret or NetworkPolicy.

    The Job owns it, so it goes with the Job and the operator needs no right to delete it.
    """
    owner = {"apiVersion": JOBS.api_version, "kind": "Job", "name": attempt.job_name, "uid": job_uid}
    return {"name": _companion_name(attempt), "labels": _labels(attempt), "ownerReferences": [owner]}
