"""Encrypts the PDF, with what a reader who has only the user's password may do."""

from collections.abc import Mapping
from secrets import token_urlsafe

from pypdf.constants import UserAccessPermissions as Allowed

from pagebinder.contract.passwords import passwords
from pagebinder.contract.spec.pdf import Encryption
from pagebinder.contract.steps import Secret
from pagebinder.pdf.output import Output

# Screen readers may always have the text.
_PERMISSIONS = {
    "Print": Allowed.PRINT | Allowed.PRINT_TO_REPRESENTATION,
    "Copy": Allowed.EXTRACT,
    "Modify": Allowed.MODIFY | Allowed.ASSEMBLE_DOC,
    "Annotate": Allowed.ADD_OR_MODIFY | Allowed.FILL_FORM_FIELDS,
}


def encrypt(output: Output, options: str | None, secrets: Mapping[str, Secret]) -> None:
    """`options` is the spec's `encryption` as JSON, if it has one."""
    if options is None:
        return
    encryption, allowed = Encryption.model_validate_json(options), Allowed.all()
    user, owner = passwords(encryption.secret_ref.name, secrets) if encryption.secret_ref else ("", "")
    for name, flags in _PERMISSIONS.items():
        if encryption.permissions is not None and name not in encryption.permissions:
            allowed &= ~flags
    if owner == user and allowed != Allowed.all():
        # The owner's password lifts every restriction, so it must not be the one that readers have.
        owner = token_urlsafe()
    output.encrypt(user, owner, permissions_flag=allowed, algorithm="AES-256")
