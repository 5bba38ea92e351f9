"""From several channels to one."""

import functools
from collections.abc import Iterator

import numpy as np

from .._base.checks import Floats, check_finite
from .._base.errors import NeedsKeywordError


def one_channel(blocks: Iterator[tuple[Floats, int]], index: int | None) -> Iterator[tuple[Floats, int]]:
    """One channel of each block (L, channels), or their average, with its rate."""
    length, energy, unrelated_energy = 0, 0.0, 0.0
    for channels, rate in blocks:
        if index is not None:
            if index >= channels.shape[1]:
                raise ValueError(f"channel must be below {channels.shape[1]}, the number of channels, not {index}")
            channels = channels[:, index : index + 1]
        check_finite(channels)
        size, count = channels.shape
        length += size
        if count == 1:
            yield np.ascontiguousarray(channels[:, 0]), rate
        else:
            average: Floats = functools.reduce(np.add, channels.T)  # NumPy is slow to sum along a short last axis
            average /= count
            energy += size * average.var()
            unrelated_energy += size * sum(channels[:, k].var() for k in range(count)) / count**2
            yield average, rate
    # Unrelated channels keep 1 / count of their mean power when averaged; far less means that they cancel.
    # A handful of samples can do that by chance.
    if length >= 32 and energy < 0.1 * unrelated_energy:
        raise NeedsKeywordError("its channels cancel when averaged; choose one, counted from 0,", "channel")
