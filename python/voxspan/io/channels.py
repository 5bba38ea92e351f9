"""From several channels to one."""

import itertools
from collections.abc import Iterator

import numpy as np

from .. import _core
from .._base.checks import Floats, check_finite


def one_channel(
    blocks: Iterator[tuple[Floats, int]], index: int | None, live: bool = False
) -> Iterator[tuple[Floats, int]]:
    """One channel of blocks (L, channels), or by default the core's mix of all, with the rate. No block is empty.

    Args:
        blocks: Each with the rate.
        index: The channel, counted from 0.
        live: Whether the mix must hold nothing back.
    """
    if (first := next(blocks, None)) is None:
        return
    count, rate = first[0].shape[1], first[1]
    blocks = itertools.chain(iter([first]), blocks)  # a bare list would keep its block to the end
    del first
    if index is None and count > 1:
        mixer = _core.Downmixer(rate, count, live)
        for channels, _ in blocks:
            try:
                mixed = mixer.push(channels)
            except ValueError:
                check_finite(channels)  # which says it in a file's terms
                raise
            if len(mixed):
                yield mixed, rate
        if len(mixed := mixer.flush()):
            yield mixed, rate
    elif (index or 0) >= count:
        raise ValueError(f"channel must be below {count}, the number of channels, not {index}")
    else:
        for channels, _ in blocks:
            check_finite(x := np.ascontiguousarray(channels[:, index or 0]))
            yield x, rate
