"""The object metadata that says whose a result is."""

from pagebinder.contract.errors import ConversionError, Reason
from pagebinder_operator.data.dependencies import Place

# The name decides who may overwrite, the UID who may delete.
OWNER, OWNER_UID = "pagebinder-owner", "pagebinder-uid"
# A namespace, a kind and a name: 63 + 1 + 12 + 253, and one to spare.
MAX_OWNER = 330


def refuse_foreign(place: Place, metadata: dict[str, str] | None, owner: str) -> None:
    if metadata is None or metadata.get(OWNER) == owner:
        return
    author = metadata[OWNER][:MAX_OWNER] if OWNER in metadata else "something else"
    message = (
        f"{place.key} in the bucket {place.bucket.name} was written by {author}: "
        "set spec.output.s3 to another place, or remove that object and change spec.revision"
    )
    raise ConversionError(Reason.OUTPUT_CONFLICT, message)
