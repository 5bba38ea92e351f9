"""What the spotter listens to: one channel of audio that arrives in blocks."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from .._checks import Floats
from ..audio import read_blocks


@dataclass(frozen=True, eq=False)
class Source:
    """Blocks of samples, of any lengths, with their rate in Hz and a name for messages."""

    name: str
    rate: int
    blocks: Iterator[Floats]


def read_file(path: Path, channel: int | None) -> Source:
    """An audio file, at its own rate and a few megabytes at a time."""
    blocks = read_blocks(path, channel)
    first, rate = next(blocks)
    return Source(str(path), rate, itertools.chain([first], (block for block, _ in blocks)))
