"""Praat's TextGrids, read by praatio and checked for what it lets through."""

import bisect
import json
import math
import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple

# Aligners round times, so boundaries this close, in seconds, are the same boundary.
SLACK = 1e-3
_MOST_BYTES = 2**27

_TIER_COUNT = re.compile(r"<exists>\D*(\d+)")
_ENTRY_COUNT = re.compile(r'"(?:IntervalTier|TextTier)" *\n.*\n.*\n.*\n\D*(\d+)')
_EXPONENT = re.compile(r"^-?[\d.]+e[-+]?\d{1,3}$", re.MULTILINE | re.IGNORECASE)
# A string doubles its quotes and may span lines. Some scripts do not double them; the line's last quote then ends it.
_STRING = re.compile(r'^([^"\n]*)"((?:[^"]|"")*|.*)"[ \t]*$', re.MULTILINE)
# A tier's class is the only string that is followed by one other string and then a time.
_CLASS = re.compile(r'^"(\0\d+)"(?=\n".*\n[^"])', re.MULTILINE)
# What the long form adds to the short one: the names of values, and headings such as "item [1]:".
_LONG_FORM = re.compile(r'^[^"=]*=|^tiers\?|^\w+ *\[\d*\] *:?$')


class Interval(NamedTuple):
    """A labelled stretch of time in seconds. A point starts where it ends."""

    start: float
    end: float
    label: str


@dataclass(frozen=True, eq=False)
class Tier:
    """A tier's entries in order of time. Its `number` counts from 1, as in Praat."""

    number: int
    name: str
    has_points: bool
    entries: list[Interval]

    def label_for(self, token: Interval) -> str:
        """The label at the middle of `token`, or those of the points inside it."""
        if self.has_points:
            first, last = (bisect.bisect_left(self.entries, (time,)) for time in (token.start, token.end))
            return " ".join(point.label for point in self.entries[first:last])
        middle = (token.start + token.end) / 2
        k = bisect.bisect_right(self.entries, (middle, math.inf)) - 1
        return self.entries[k].label if k >= 0 and middle <= self.entries[k].end else ""


@dataclass(frozen=True, eq=False)
class TextGrid:
    """Tiers that run from `start` to `end`, in seconds."""

    start: float
    end: float
    tiers: list[Tier]


def read_textgrid(path: Path) -> TextGrid:
    """Read a long or short text file in UTF-8 or UTF-16. Accented letters come back composed.

    Raises:
        ValueError: The file is something else, is too large or cut short, or has times that cannot be right.
    """
    # praatio's own opener refuses intervals of no length, and loses the last one if no newline follows it.
    from praatio.utilities.errors import PraatioException
    from praatio.utilities.textgrid_io import parseTextgridStr

    text, strings = _short_form(_body_of(_contents(path)))
    try:
        parsed = parseTextgridStr(text, includeEmptyIntervals=True)
        tiers = [_tier(number, tier, strings) for number, tier in enumerate(parsed["tiers"], start=1)]
        grid = TextGrid(float(parsed["xmin"]), float(parsed["xmax"]), tiers)
    except PraatioException, ValueError, LookupError:
        if re.search(r"^\d+,\d", text, re.MULTILINE):
            raise ValueError("its times have decimal commas, where a TextGrid needs points") from None
        raise ValueError("it is damaged or cut short: a time or a label is missing or malformed") from None
    _check_complete(grid, text)
    for tier in tiers:
        _check_times(tier)
    return grid


def _contents(path: Path) -> bytes:
    with path.open("rb") as file:
        # A pipe has no size until it has been read.
        if path.stat().st_size > _MOST_BYTES or len(data := file.read(_MOST_BYTES + 1)) > _MOST_BYTES:
            raise ValueError(f"it is too large: the limit for a TextGrid is {_MOST_BYTES >> 20} MiB")
    return data


def _body_of(data: bytes) -> str:
    """The file's text after its two lines of heading."""
    if data.startswith(b"ooBinaryFile"):
        raise ValueError("it is a binary file; in Praat, choose 'Save as text file'")
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        raise ValueError("it is not UTF-8 or UTF-16 text; save it again as UTF-8") from None
    lines = re.split(r"\n\s*", re.sub("\r\n?", "\n", unicodedata.normalize("NFC", text)).strip(), maxsplit=2)
    if not lines[0]:
        raise ValueError("the file is empty")
    if "chronological" in lines[0]:
        raise ValueError("it is a chronological file; in Praat, choose 'Save as text file'")
    if len(lines) < 2 or "ooTextFile" not in lines[0] or "TextGrid" not in lines[1]:
        raise ValueError("it does not start as a TextGrid does")
    return "".join(lines[2:])


def _short_form(body: str) -> tuple[str, dict[str, str]]:
    """The short form with a key in place of each name and label, and what the keys stand for.

    praatio takes labels such as "item [2]" for the file's structure, and drops the sign of a time in the long form.
    """
    strings: dict[str, str] = {}

    def hide(match: re.Match[str]) -> str:
        key = f"\0{len(strings)}"
        strings[key] = match[2].replace('""', '"').strip()
        return f'{match[1]}"{key}"'

    values = (_LONG_FORM.sub("", line.strip()).strip() for line in _STRING.sub(hide, body).split("\n"))
    text = "\n".join(['File type = "ooTextFile"', 'Object class = "TextGrid"', "", *filter(None, values), ""])
    text = _CLASS.sub(lambda match: f'"{strings[match[1]]}"', text)
    return _EXPONENT.sub(lambda match: f"{Decimal(match[0]):f}", text), strings


def _tier(number: int, tier: dict[str, Any], strings: dict[str, str]) -> Tier:
    entries = [Interval(float(e[0]), float(e[-2]), strings.get(e[-1], e[-1])) for e in tier["entries"]]
    return Tier(number, strings.get(tier["name"], tier["name"]), tier["class"] != "IntervalTier", sorted(entries))


def _check_complete(grid: TextGrid, text: str) -> None:
    """praatio ignores the counts in a file, and stops quietly where the entries do."""
    counts = _ENTRY_COUNT.findall(text)
    if not grid.tiers or (len(counts) < len(grid.tiers) and not grid.tiers[-1].entries):
        raise ValueError("it is damaged or cut short: it ends before a tier's entries")
    for tier, count in zip(grid.tiers, counts, strict=False):
        if len(tier.entries) < int(count):
            raise ValueError(
                f"it is damaged or cut short: tier '{tier.name}' has {len(tier.entries)} of {count} entries"
            )
    if (stated := _TIER_COUNT.search(text)) and len(grid.tiers) < int(stated[1]):
        raise ValueError(f"it is damaged or cut short: it has {len(grid.tiers)} of {stated[1]} tiers")


def _check_times(tier: Tier) -> None:
    for start, end, label in tier.entries:
        if not -math.inf < start <= end < math.inf:
            raise ValueError(f"in tier '{tier.name}', '{label}' runs from {start} s to {end} s")
