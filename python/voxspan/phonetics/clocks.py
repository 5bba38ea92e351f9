"""Whose clock a TextGrid is on.

Praat decodes an MP3 file in its own way: it plays the frame that holds the length tag, keeps the encoder's delay, and
leaves out the first 625 samples. So its sound starts and ends elsewhere than a player's, and a TextGrid's length shows
which of the two it was made from.
"""

from dataclasses import dataclass
from pathlib import Path

from .._base.notices import warn
from .textgrid import TextGrid

_PRAAT_SKIPS = 625  # samples
# In seconds. Aligners round a recording's length to their frames, and lossy formats pad it.
_EXACT, _ROUNDED, _PADDED = 0.0005, 0.0101, 0.05


@dataclass(frozen=True)
class Clock:
    """The TextGrid's time at the start of the audio, and whether the two fail to match in length."""

    origin: float
    mismatch: bool


def clock_of(grid: TextGrid, audio: Path, duration: float) -> Clock:
    """How a TextGrid lies on audio that we find to last so many seconds."""
    # A part that Praat extracts with its times preserved keeps them in the TextGrid, while its audio starts at 0.
    origin = min((0.0, grid.start), key=lambda time: abs(grid.end - time - duration))
    miss = abs(grid.end - origin - duration)
    ours = Clock(origin, False) if miss <= _PADDED else Clock(0.0, True)
    if audio.suffix.lower() != ".mp3" or (in_praat := _in_praat(audio)) is None:
        return ours
    delay, length = in_praat
    for tolerance in (_EXACT, _ROUNDED):
        if (fits_praat := abs(grid.end - length) <= tolerance) != (miss <= tolerance):
            return Clock(delay, False) if fits_praat else ours
    warn(
        f"{audio}: its TextGrid's length does not show whether it was made in Praat, whose times in this MP3 file are "
        f"{1000 * abs(delay):.0f} ms {'later' if delay > 0 else 'earlier'} than a player's. A player's were used; "
        "if it was, save the sound from Praat as WAV and measure that"
    )
    return ours


def _in_praat(audio: Path) -> tuple[float, float] | None:
    """How many seconds later Praat has the same sound, and the length that it finds; None unless it is MP3."""
    from ..io.containers import open_container, padding_before_mp3
    from ..io.tag_blocks import id3_size

    with audio.open("rb") as file:
        tag_size = id3_size(file)
        with open_container(file, audio.suffix, padding_before_mp3(file)) as container:
            if container.format.name != "mp3":
                return None
            stream = container.streams.audio[0]
            packets = (packet for packet in container.demux(stream) if packet.size)
            first = next(packets)
            frames, frame = 1 + sum(1 for _ in packets), float(first.duration * stream.time_base)
            left_out, skipped = (
                float((stream.start_time or 0) * stream.time_base),
                _PRAAT_SKIPS / stream.codec_context.sample_rate,
            )
            place = first.pos
        file.seek(tag_size)
        before = file.read(max(place - tag_size, 0))
    if b"Xing" in before or b"Info" in before:
        return frame + left_out - skipped, frames * frame - skipped
    return -skipped, (frames - 1) * frame - skipped
