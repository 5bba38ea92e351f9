"""Decoding a track's packets, and noticing where some are lost. FFmpeg says most of that only in its log."""

import bisect
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, BinaryIO

import av

from .chunks import TAGS
from .damage import Damage
from .framing import breaks_in

# Formats that are nothing but frames, so that any bytes between two are damage.
_BARE = ("aac", "ac3", "eac3", "flac", "mp3")
# In these a gap in time is as the recorder left it, unless bytes are lost there. In others there is no telling.
_HONEST_GAPS = (*_BARE, "matroska", "mov", "ogg")
# These state their length, to within so many seconds. FFmpeg guesses that of others, or takes their last packet's time.
_STATED_LENGTHS = {
    **dict.fromkeys(("ape", "caf", "flac", "mov", "mp3", "tta", "wv"), 0.15),
    **dict.fromkeys(("asf", "avi", "flv", "matroska", "mxf"), 1.0),
}
# Unless told, these decoders pass on frames that fail their checksum.
_CHECKSUMMED = ("flac", "ac3", "eac3", "wavpack")
# The bytes of a frame's header that fix its size, where the decoder would pass a frame that is cut short.
_SIZE_FIELDS = {"mp3": slice(0, 3), "ac3": slice(4, 5), "eac3": slice(2, 4)}


@dataclass(slots=True)
class Decoded:
    """A frame of samples.

    Attributes:
        follows_damage: Something just before it could not be read.
        gap_is_damage: If it comes later than it should, that is no mere dropout.
        place: Of its packet in the file; in Ogg, of its page.
    """

    frame: Any
    follows_damage: bool
    gap_is_damage: bool
    place: int | None


def decode_packets(container: Any, stream: Any, file: BinaryIO, damage: Damage) -> Iterator[Decoded]:
    """The frames of one stream. Damage that no frame follows is reported as the file's end."""
    kind, decoder = container.format.name.partition(",")[0], _strict_decoder(stream)
    reach, lost = _Reach(kind, file), False
    for packet in _packets(container, damage):
        lost |= reach.passes_over_bytes(packet)
        if packet.stream is not stream:
            continue
        # Plain samples come in packets of any size, and FFmpeg calls the short last one corrupt.
        if packet.is_corrupt and not decoder.name.startswith("pcm"):
            lost = True
            continue
        try:
            frames = packet.decode()
        except av.FFmpegError:
            # Tags and padding may stand at the end, and where files were joined.
            lost |= not (bytes(packet).startswith(TAGS) or not any(bytes(packet)))
            continue
        lost |= kind == "aac" and packet.size > 0 and not frames  # a false header, which hid true frames
        for frame in frames:
            yield Decoded(frame, lost, kind not in _HONEST_GAPS, packet.pos)
            lost = False
    if lost or reach.falls_short(container, stream):
        damage.cut_off()


def with_pages_in_step(frames: Iterator[Decoded]) -> Iterator[Decoded]:
    """FFmpeg stamps an Ogg page from the end of the one before. Where there is none, the next page shows the time."""
    held: list[Decoded] = []
    for number, decoded in enumerate(frames):
        if held and decoded.place != held[0].place:
            if (start := decoded.frame.pts) is not None and not decoded.follows_damage:
                for earlier in reversed(held):
                    earlier.frame.pts = start = start - earlier.frame.samples
            yield from held
            held = []
        if held or number == 0 or decoded.follows_damage:
            held.append(decoded)
        else:
            yield decoded
    yield from held


def _strict_decoder(stream: Any) -> Any:
    if (decoder := stream.codec_context) is None:
        raise ValueError("its audio is in a coding that cannot be read")
    if decoder.name in _CHECKSUMMED:
        decoder.options = {"err_detect": "crccheck+explode"}
    return decoder


def _packets(container: Any, damage: Damage) -> Iterator[Any]:
    try:
        yield from container.demux()
    except av.FFmpegError, IndexError:  # PyAV raises the latter for a stream that damage has made up
        damage.cut_off()


class _Reach:
    """How far the packets of all streams have come, in bytes and in time."""

    def __init__(self, kind: str, file: BinaryIO) -> None:
        self._kind, self._size_field = kind, _SIZE_FIELDS.get(kind)
        self._byte: int | None = None
        self._last_packet: Any = None
        self._times: dict[int, tuple[float, float]] = {}  # the start and the end of each stream's latest packet
        self._frame_sizes: dict[bytes, int] = {}
        self._file, here = file, file.tell()
        self._breaks, self._cut_off = breaks_in(file, kind)
        file.seek(here)

    def passes_over_bytes(self, packet: Any) -> bool:
        """Take the next packet, and say whether something unread lies before it."""
        if not packet.size:
            return False
        self._note_time(packet)
        if (place := packet.pos) is None:
            return False
        if self._kind not in _BARE:
            breaks = bisect.bisect_right(self._breaks, place)
            del self._breaks[:breaks]
            return breaks > 0
        if self._size_field:
            self._frame_sizes.setdefault(bytes(memoryview(packet)[self._size_field]), packet.size)
        passed, self._byte = self._byte is not None and place > self._byte, place + packet.size
        return passed

    def falls_short(self, container: Any, stream: Any) -> bool:
        """Whether the file shows that it once had more."""
        if self._cut_off or self._breaks:
            return True
        if self._byte and self._file.seek(self._byte) and any(self._file.read(64)):  # more than padding is left
            return True
        last = self._last_packet
        if self._size_field and last and last.size < self._frame_sizes.get(bytes(last)[self._size_field], 0):
            return True
        # Only an MP3 file's length tag makes FFmpeg skip the encoder's delay.
        if self._kind not in _STATED_LENGTHS or (self._kind == "mp3" and not stream.start_time):
            return False
        if self._kind == "avi":  # its index may lose one stream and not the other
            stated, ends = (stream.duration or 0) * stream.time_base, [self._times.get(stream.index, (0, 0))[1]]
        else:
            stated = ((container.duration or 0) + min(container.start_time or 0, 0)) / av.time_base
            ends = [end for _, end in self._times.values()]
        return bool(max(ends, default=stated) < stated - _STATED_LENGTHS[self._kind])

    def _note_time(self, packet: Any) -> None:
        """A packet that states no duration is taken to last as long as the one before."""
        self._last_packet = packet
        if packet.pts is None:
            return
        unit = packet.time_base.numerator / packet.time_base.denominator
        start, before = packet.pts * unit, self._times.get(packet.stream_index, (-math.inf,))[0]
        if start >= before:  # pictures come out of order
            self._times[packet.stream_index] = start, start + ((packet.duration or 0) * unit or start - before)
