"""Chooses the forced breaks at which one chunk ends and the next begins."""

from itertools import pairwise
from statistics import median
from zlib import crc32

from pagebinder.exchange.flow import RESTART, Flow
from pagebinder.exchange.placeholders import placeholders

# Enough to keep parallel pods busy, few enough that their start-up stays a small share.
_CHUNKS_WANTED = 16
# Breaks seldom fall where a chunk is full, so there are more chunks than their weight alone would need.
MOST_PLANNED_CHUNKS = 64
MOST_RESTARTS = 47
_MOST_CONTENTS = 4


def chunk_limit(total: float, window: float) -> float:
    """Chooses the most that a chunk may weigh, in steps of two so that an edit seldom changes it."""
    limit = window
    while total / limit > 2 * _CHUNKS_WANTED:
        limit *= 2
    return limit


def thin_out_restarts(flow: Flow) -> bool:
    """Takes back the restarts beyond `MOST_RESTARTS`, evenly, since each ends a chunk. Tells if it did."""
    restarts = [block for block in flow.blocks if block.forced == RESTART]
    if len(restarts) <= MOST_RESTARTS:
        return False
    kept = {number * (len(restarts) + 1) // (MOST_RESTARTS + 1) for number in range(1, MOST_RESTARTS + 1)}
    for number, block in enumerate(restarts, 1):
        if number not in kept:
            block.forced, block.can_cut = "", False
    return True


def choose_boundaries(flow: Flow, limit: float) -> list[int]:
    """Chooses where each chunk ends. Chunks outgrow `limit` where there would be too many."""
    total = flow.running_weights()[-1]
    while len(boundaries := _split(flow, limit)) > MOST_PLANNED_CHUNKS and limit < total:
        limit *= 2
    return boundaries


def _split(flow: Flow, limit: float) -> list[int]:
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
        # Failing that, the innermost break keeps all the small sections at that end together.
        split = min(roomy or inside, key=lambda i: (ranks[i] if roomy else 0, abs(weights[i] - middle)))
        chosen.append(split)
        pending += [
            (first, split, [i for i in inside if i < split]),
            (split, end, [i for i in inside if i > split]),
        ]
    return sorted(chosen)[1:]


def _around_contents(flow: Flow, breaks: list[int]) -> set[int]:
    """Finds the breaks around sections made of page references, which are rendered twice."""
    # Each stretch of such sections: its first block, its end, and how many references it holds.
    stretches: list[tuple[int, int, int]] = []
    for first, end in pairwise([0, *breaks, flow.end]):
        count = sum(bool(placeholders(block.html)) for block in flow.blocks[first:end])
        if 3 * count >= end - first:
            is_joined = stretches and stretches[-1][1] == first
            start, _, earlier = stretches.pop() if is_joined else (first, first, 0)
            stretches.append((start, end, earlier + count))
    if len(stretches) > _MOST_CONTENTS:
        # Where references are everywhere, as on each chapter's cover, every chunk is rendered twice anyway.
        usual = median(count for *_, count in stretches)
        largest = sorted(stretches, key=lambda stretch: -stretch[2])[:_MOST_CONTENTS]
        stretches = [stretch for stretch in largest if stretch[2] > 2 * usual]
    return {edge for first, end, _ in stretches for edge in (first, end)} - {0, flow.end}
