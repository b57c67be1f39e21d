"""Chooses the forced breaks at which one chunk ends and the next begins."""

from itertools import pairwise
from zlib import crc32

from pagebinder.exchange.flow import RESTART, Flow
from pagebinder.exchange.placeholders import placeholders

# Enough to keep parallel pods busy, few enough that their start-up stays a small share.
_CHUNKS_WANTED = 16


def chunk_limit(total: float, window: float) -> float:
    """Chooses the most that a chunk may weigh, in steps of two so that an edit seldom changes it."""
    limit = window
    while total / limit > 2 * _CHUNKS_WANTED:
        limit *= 2
    return limit


def choose_boundaries(flow: Flow, limit: float) -> list[int]:
    """Splits at the break whose text hashes lowest, so that an edit moves no boundary in other chunks."""
    weights = flow.running_weights()
    breaks = list(filter(flow.starts_forced_page, range(1, flow.end)))
    ranks = {
        index: crc32("".join(b.html[:80] for b in flow.blocks[index : index + 3]).encode())
        for index in breaks
    }
    fixed = {index for index in breaks if flow.blocks[index].forced == RESTART}
    fixed |= _around_contents(flow, breaks)
    chosen = [0, *sorted(fixed), flow.end]
    pending = [(a, b, [i for i in breaks if a < i < b]) for a, b in pairwise(chosen)]
    while pending:
        first, end, inside = pending.pop()
        if not inside or weights[end] - weights[first] <= limit:
            continue
        # A sliver would cost a Job of its own.
        roomy = [i for i in inside if min(weights[i] - weights[first], weights[end] - weights[i]) > limit / 4]
        middle = (weights[first] + weights[end]) / 2
        split = min(roomy or inside, key=lambda i: (ranks[i], abs(weights[i] - middle)))
        chosen.append(split)
        pending += [
            (first, split, [i for i in inside if i < split]),
            (split, end, [i for i in inside if i > split]),
        ]
    return sorted(chosen)[1:]


def _around_contents(flow: Flow, breaks: list[int]) -> set[int]:
    """Finds the breaks around sections made of page references, which are rendered twice."""
    edges = [0, *breaks, flow.end]
    found: set[int] = set()
    for first, end in pairwise(edges):
        if 3 * sum(bool(placeholders(block.html)) for block in flow.blocks[first:end]) >= end - first:
            found ^= {first, end}
    return found - {0, flow.end}
