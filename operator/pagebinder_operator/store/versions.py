"""Deletes for good, also in a bucket with versions, where a plain deletion only hides. Every call blocks."""

import logging
from collections.abc import Callable, Collection
from itertools import islice
from os.path import commonprefix

from pagebinder_operator.store.s3 import NO_VERSION, S3, Version
from pagebinder_operator.store.transfer import RefusalError

log = logging.getLogger(__name__)

# Of 1,000 versions each. A user's store could list for ever.
MAX_PAGES_OF_A_KEY = 20


def erase_keys(s3: S3, keys: Collection[str]) -> None:
    """Deletes keys with all their versions. Where the store refuses that, they are hidden."""
    if not keys:
        return
    was_known_to_keep = s3.keeps_versions
    # Versions first: what is hidden is never listed for deletion again, should the operator be stopped.
    if was_known_to_keep and _try_erasing(s3, keys):
        return
    s3.delete_all([Version(key) for key in sorted(keys)])
    if s3.keeps_versions and not was_known_to_keep:
        _try_erasing(s3, keys)


def erase_all_versions(s3: S3, keys: Collection[str]) -> None:
    """Erases every version and delete marker of the keys. Raises RefusalError if the store will not."""
    pages = s3.version_pages(commonprefix(list(keys)))  # noqa: RUF071 (keys are not paths)
    found = [version for page in pages for version in page if version.key in keys]
    # Markers last, and the oldest first, so that nothing old shows again in between.
    s3.delete_all([version for version in reversed(found) if not version.is_delete_marker])
    s3.delete_all([version for version in found if version.is_delete_marker])


def erase_chosen(s3: S3, key: str, is_chosen: Callable[[Version], bool]) -> None:
    """Erases the chosen versions of a key that has been deleted or overwritten. Others stay as they are."""
    try:
        found = _versions_of(s3, key)
    except RefusalError:
        # Keys for a bucket without versions need not have the right to list any.
        if s3.keeps_versions:
            raise
        return
    if all(version.id == NO_VERSION for version in found):
        return
    stored = [version for version in found if not version.is_delete_marker]
    chosen = [version for version in stored if is_chosen(version)]
    for version in chosen:
        s3.delete(version)
    # While someone else's version is left, the markers keep it hidden.
    if chosen and len(chosen) == len(stored):
        for version in found:
            if version.is_delete_marker:
                s3.delete(version)


def _versions_of(s3: S3, key: str) -> list[Version]:
    found = []
    for page in islice(s3.version_pages(key), MAX_PAGES_OF_A_KEY):
        found += [version for version in page if version.key == key]
        # The longer keys that start with it come after it.
        if any(version.key > key for version in page):
            break
    return found


def _try_erasing(s3: S3, keys: Collection[str]) -> bool:
    try:
        erase_all_versions(s3, keys)
    except RefusalError as error:
        # The trial of the store has warned of it once.
        log.debug("deleted objects stay as old versions: %s", error.message)
        return False
    return True
