"""Keeps the status moving while a reconcile copies a large PDF to its place."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from pagebinder.contract.status import Progress, stamp
from pagebinder_operator.conversion.decisions import conditions
from pagebinder_operator.conversion.status import write_status
from pagebinder_operator.kube.client import ApiError
from pagebinder_operator.resources.conversion import Conversion
from pagebinder_operator.runtime.context import Context
from pagebinder_operator.runtime.ticking import ticking
from pagebinder_operator.store.buckets import Passage


@asynccontextmanager
async def shown_in_status(context: Context, conversion: Conversion, size: int) -> AsyncIterator[Passage]:
    """Yields the passage for a PDF of this size, and writes how far it has come every few seconds."""
    passage = Passage()

    async def show() -> None:
        status, now = conversion.status, context.clock.now()
        status.progress = Progress(
            pages=status.progress.pages if status.progress else 0,
            activity=passage.activity or f"{passage.share_of(size):.0%} published",
            update_time=stamp(now),
        )
        status.conditions = conditions.derive(status, None, now)
        with suppress(ApiError):
            await write_status(context, conversion, awaits_upload=False)

    async with ticking(show):
        yield passage
