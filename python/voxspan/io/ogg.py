"""The pages of an Ogg file: which are lost, and the comments that the first ones hold. See RFC 3533."""

import io
import itertools
import struct
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import BinaryIO

from .views import view

_HEADER = struct.Struct("<4sxBqIIIB")
_CONTINUED, _FIRST, _LAST = 1, 2, 4
# By how a codec's first packet starts: what its comments stand between, and how many packets its header has.
_COMMENTS = {b"OpusHea": (b"OpusTags", b"", 2), b"\x01vorbis": (b"\x03vorbis", b"\x01", 3)}
_REVERSED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))
_SEARCH_BYTES = 2**12


@dataclass(frozen=True)
class _Page:
    flags: int
    granule: int
    serial: int
    number: int
    lacing: bytes
    body: bytes

    def __bytes__(self) -> bytes:
        data = _HEADER.pack(b"OggS", self.flags, self.granule, self.serial, self.number, 0, len(self.lacing))
        data += self.lacing + self.body
        # Ogg's checksum is zlib's with every bit order reversed, and without its inversions.
        check = zlib.crc32(data.translate(_REVERSED), 0xFFFFFFFF) ^ 0xFFFFFFFF
        return data[:22] + check.to_bytes(4, "big").translate(_REVERSED) + data[26:]


def losses(file: BinaryIO) -> tuple[list[int], bool]:
    """The place of each sound page that follows lost ones, and whether the end is missing."""
    places, expected, unfinished = [], dict[int, int](), set[int]()
    for place, page in _pages(file):
        if page.number != expected.get(page.serial, page.number) and not page.flags & _FIRST:
            places.append(place)
        expected[page.serial] = page.number + 1
        if page.flags & _FIRST:  # streams all start together, and a later start is another file
            unfinished.clear()
        (unfinished.discard if page.flags & _LAST else unfinished.add)(page.serial)
    return places, bool(unfinished)


def with_one_header(file: BinaryIO) -> BinaryIO:
    """Some taggers put a new header before a Vorbis stream and leave the old one in it, which FFmpeg refuses."""
    pages = _pages(file)
    if (first := next(pages, None)) is None or not first[1].body.startswith(b"\x01vorbis"):
        return file
    for place, page in itertools.takewhile(lambda found: found[1].serial == first[1].serial, pages):
        if page.body.startswith(first[1].body) and not page.flags & _FIRST:
            header = bytes(replace(page, flags=_FIRST))[: _HEADER.size]
            return view(file, place, file.seek(0, io.SEEK_END), (0, header))
        if page.granule > 0:
            break
    return file


def length_of_one_page(file: BinaryIO) -> int | None:
    """The samples of a Vorbis file whose sound fits in one page, which FFmpeg leaves padded; None for any other."""
    pages = (page for _, page in _pages(file))
    if (first := next(pages, None)) is None or not first.body.startswith(b"\x01vorbis"):
        return None
    sound = [page.granule for page in itertools.islice((page for page in pages if page.granule > 0), 2)]
    return sound[0] if len(sound) == 1 else None


def read_comments(file: BinaryIO) -> bytes:
    """Those of a Vorbis or Opus file, as FLAC too holds them; nothing for any other."""
    packets = _header(page for _, page in _pages(file))[1]
    if len(packets) < 2:
        return b""
    comments = io.BytesIO(packets[1][len(_COMMENTS[packets[0][:7]][0]) :])

    def number() -> int:
        return int.from_bytes(comments.read(4), "little")

    comments.read(number())  # the encoder's name
    for _ in range(min(number(), len(packets[1]) // 4)):
        comments.read(number())
    return comments.getvalue()[: comments.tell()]  # FLAC takes no padding after them


def write_with_comments(file: BinaryIO, comments: bytes, out: BinaryIO) -> None:
    """Copy a Vorbis or Opus file of one stream, with these comments in place of its own."""
    pages = (page for _, page in _pages(file))
    first, (identity, _, *setup) = _header(pages)
    before, after, _ = _COMMENTS[identity[:7]]
    header = [page for packet in (before + comments + after, *setup) for page in _pages_of(packet, first.serial)]
    for number, page in enumerate(itertools.chain([first], header, pages)):
        out.write(bytes(replace(page, number=number)))


def _pages(file: BinaryIO) -> Iterator[tuple[int, _Page]]:
    """Each page that passes its checksum, with its place."""
    place = file.seek(0)
    while len(header := file.read(_HEADER.size)) == _HEADER.size:
        if header.startswith(b"OggS"):
            _, flags, granule, serial, number, _, count = _HEADER.unpack(header)
            lacing = file.read(count)
            page = _Page(flags, granule, serial, number, lacing, file.read(sum(lacing)))
            if (data := bytes(page)).startswith(header):
                yield place, page
                place = file.seek(place + len(data))
                continue
        file.seek(place + 1)
        found = file.read(_SEARCH_BYTES).find(b"OggS")
        place = file.seek(place + 1 + (found if found >= 0 else _SEARCH_BYTES - 3))


def _header(pages: Iterator[_Page]) -> tuple[_Page, list[bytes]]:
    """The first page, and the packets of the header, which end with a page. There are none for an unknown codec."""
    first = next(pages)
    count = _COMMENTS.get(first.body[:7], (b"", b"", 0))[2]
    packets = [bytearray()]
    for page in itertools.chain([first], (page for page in pages if page.serial == first.serial)):
        for size, end in zip(page.lacing, itertools.accumulate(page.lacing), strict=True):
            packets[-1] += page.body[end - size : end]
            if size < 255:
                packets.append(bytearray())
        if len(packets) > count:
            break
    return first, [bytes(packet) for packet in packets[:count]]


def _pages_of(packet: bytes, serial: int) -> Iterator[_Page]:
    lacing = bytes([255] * (len(packet) // 255) + [len(packet) % 255])
    for first in range(0, len(lacing), 255):
        part, granule = lacing[first : first + 255], 0 if first + 255 >= len(lacing) else -1
        yield _Page(_CONTINUED if first else 0, granule, serial, 0, part, packet[255 * first :][: sum(part)])
