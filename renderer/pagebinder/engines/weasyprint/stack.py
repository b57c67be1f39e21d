"""Spares deep recursion the cost of growing and shrinking Python's stack.

CPython keeps frames in blocks of 16 KB, and gives a block back to the system as soon as it is empty. Where a
busy loop lies at the edge of one, each call maps a new block. That can cost layout a tenth of its time.
"""

from collections.abc import Callable

# Blocks double until the frame fits, so one of just over 1 MB leaves nearly as much for its callees.
_FRAME_WORDS = 2**17


def call_with_room(function: Callable[..., None], *arguments: object) -> None:
    """Calls a function from a frame so large that all the frames below it share its block."""
    function(*arguments)


call_with_room.__code__ = call_with_room.__code__.replace(co_stacksize=_FRAME_WORDS)
