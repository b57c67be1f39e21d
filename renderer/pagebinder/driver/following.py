"""Turns what the stages record of their progress into a part of the status."""

from pagebinder.contract.status import Progress, now
from pagebinder.exchange.progress import Follower


def present_progress(follower: Follower) -> Progress:
    pages, activity = follower.read()
    return Progress(pages=pages, activity=activity, update_time=now())
