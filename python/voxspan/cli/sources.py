"""What the spotter listens to: one channel of audio that arrives in blocks."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from .._checks import Floats
from ..audio import load


@dataclass(frozen=True, eq=False)
class Source:
    """Blocks of samples, of any lengths, with their rate in Hz and a name for messages."""

    name: str
    rate: int
    blocks: Iterator[Floats]


def read_file(path: Path, channel: int | None) -> Source:
    """An audio file, at its own rate."""
    x, rate = load(path, channel=channel)
    return Source(str(path), rate, iter([x]))
