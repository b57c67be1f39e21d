"""Deep recursion does not map and unmap memory."""

import resource

from pagebinder.engines.weasyprint.stack import call_with_room

ROUNDS = 500


def test_recursion_touches_no_new_memory_each_time():
    def descend(depth):
        return depth and descend(depth - 1)

    def work():
        for _ in range(ROUNDS):
            descend(500)

    before = resource.getrusage(resource.RUSAGE_SELF).ru_minflt
    call_with_room(work)
    assert resource.getrusage(resource.RUSAGE_SELF).ru_minflt - before < ROUNDS / 2
