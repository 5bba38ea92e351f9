"""What the spotter listens to: one channel of audio that arrives in blocks."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from .._base.checks import Floats
from .._base.errors import naming
from ..io.audio import read_blocks
from ..io.channels import one_channel
from ..io.pipes import Layout, open_pipe
from .messages import tell


@dataclass(frozen=True, eq=False)
class Source:
    """Blocks of samples, of any lengths, with their rate in Hz and a name for messages."""

    name: str
    rate: int
    blocks: Iterator[Floats]


def read_file(path: Path, channel: int | None, track: int | None) -> Source:
    """An audio file, at its own rate and a few megabytes at a time."""
    blocks = read_blocks(path, channel, track=track)
    first, rate = next(blocks)
    return Source(str(path), rate, itertools.chain([first], (block for block, _ in blocks)))


def read_pipe(stream: BinaryIO, name: str, bare: Layout, stated: bool, channel: int | None) -> Source:
    """WAV or bare samples, as they arrive. `stated` says whether the user gave any of the layout `bare`."""
    pipe = open_pipe(stream, name, bare)
    layout = pipe.layout
    if not pipe.has_header:
        tell(f"{name} has no header, so it is read as {layout}; --rate, --encoding and --channels set these.")
    elif stated:
        tell(f"{name} has a WAV header, which overrides the options: {layout}.")
    if channel is not None and channel >= layout.channels:
        raise ValueError(f"--channel must be below {layout.channels}, the number of channels in {name}, not {channel}")

    def blocks() -> Iterator[Floats]:
        with naming(name):
            yield from (x for x, _ in one_channel(((block, layout.rate) for block in pipe.blocks), channel, live=True))

    return Source(name, layout.rate, blocks())
