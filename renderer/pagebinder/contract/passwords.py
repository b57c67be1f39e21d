"""The passwords of an encrypted PDF. They pass from the driver to the merge, and are never stored."""

from collections.abc import Mapping

from pagebinder.contract.errors import ConversionError, Reason
from pagebinder.contract.steps import Secret

USER_KEY, OWNER_KEY = "userPassword", "ownerPassword"


def passwords(name: str, secrets: Mapping[str, Secret]) -> tuple[str, str]:
    """Reads the user's and the owner's password from the Secret."""
    values = secrets[name].values if name in secrets else {}
    # `kubectl create secret --from-file` keeps the file's last newline, which no one can type.
    user, owner = (values.get(key, "").rstrip("\r\n") for key in (USER_KEY, OWNER_KEY))
    if not user:
        message = f"the Secret {name} of pdf.encryption.secretRef has no key {USER_KEY}, or it is empty"
        raise ConversionError(Reason.REFERENCE_NOT_FOUND, message)
    return user, owner or user
