"""Keeps the right to clean up in a listed namespace for as long as it has conversions.

Deleting a namespace deletes the chart's RoleBinding along with the conversions, whose finalizers could then
never be removed. So the operator adds a binding to a small role, whose finalizer makes it outlast them.
"""

import logging
from http import HTTPStatus

from pagebinder_operator.config import Config
from pagebinder_operator.kube.client import ApiError
from pagebinder_operator.kube.kinds import CONVERSIONS, Kind
from pagebinder_operator.resources import names
from pagebinder_operator.resources.base import Json
from pagebinder_operator.runtime.context import Context

log = logging.getLogger(__name__)

_RBAC = "rbac.authorization.k8s.io"
ROLE_BINDINGS = Kind(f"{_RBAC}/v1", "rolebindings")


async def reconcile_rights(context: Context, namespace: str) -> None:
    """Makes the binding if the namespace has conversions, and removes it if not."""
    kube, name = context.kube, context.config.clean_up_role
    has_conversions = False
    try:
        has_conversions = await kube.count(CONVERSIONS, namespace) > 0
        if has_conversions:
            await kube.create(ROLE_BINDINGS, namespace, _binding(context.config))
        else:
            # In this order, since the binding may be all that allows either call.
            await kube.delete(ROLE_BINDINGS, namespace, name)
            await kube.patch(ROLE_BINDINGS, namespace, name, {"metadata": {"finalizers": None}})
    except ApiError as error:
        # The namespace or the binding is gone or on its way out, or a policy forbids bindings.
        if not error.is_rejection and error.status != HTTPStatus.NOT_FOUND:
            raise
        if has_conversions:
            log.warning("the RoleBinding %s cannot be made: %s", name, error)


def _binding(config: Config) -> Json:
    return {
        "apiVersion": ROLE_BINDINGS.api_version,
        "kind": "RoleBinding",
        "metadata": {
            "name": config.clean_up_role,
            "labels": {"app.kubernetes.io/managed-by": "pagebinder"},
            "finalizers": [names.FINALIZER],
        },
        "roleRef": {"apiGroup": _RBAC, "kind": "ClusterRole", "name": config.clean_up_role},
        "subjects": [{"kind": "ServiceAccount", "name": config.name, "namespace": config.namespace}],
    }
