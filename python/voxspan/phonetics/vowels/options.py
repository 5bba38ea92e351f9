"""What to measure."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from ..._base.checks import as_choice, as_count, as_real
from ..file_tracking import TrackOptions

SPEAKER_SOURCES = ("file", "folder")


@dataclass(frozen=True, kw_only=True)
class VowelOptions(TrackOptions):
    """The keywords of `measure_vowels` and `measure_corpus`, beside those of `track_file`.

    A tier is given by its name, by what follows "speaker - " in its name, by a pattern in which `*` stands for the
    speaker, or by its number from 1.

    Attributes:
        points: Where to measure, in percent of each vowel's duration.
        vowels: The labels to measure, or a compiled pattern that matches them whole. An ARPAbet label without a digit
            takes every stress. By default, the vowels of ARPAbet, IPA and SAMPA.
        phone_tiers: The tiers of phones; by default those named as aligners name them.
        word_tiers: The tiers of words, likewise.
        carry: Other tiers, whose labels go in columns named `tier_NAME`.
        speaker_channels: A channel, counted from 0, for each speaker who has one. The rest use `channel`.
        speaker_from: What names a speaker whom the tiers do not: the recording's "file" or its "folder".
    """

    points: Sequence[float] = (20, 35, 50, 65, 80)
    vowels: Collection[str] | re.Pattern[str] | None = None
    phone_tiers: Sequence[str] = ()
    word_tiers: Sequence[str] = ()
    carry: Sequence[str] = ()
    speaker_channels: Mapping[str, int] = field(default_factory=dict)
    speaker_from: str = "file"

    def __post_init__(self) -> None:
        super().__post_init__()
        as_choice(self.speaker_from, "speaker_from", SPEAKER_SOURCES)
        if not isinstance(self.speaker_channels, Mapping):
            raise TypeError(f"speaker_channels must be a dict, not {type(self.speaker_channels).__name__}")
        checked: dict[str, object] = {
            "points": _as_points(self.points),
            "speaker_channels": {
                _as_name(name, "speaker_channels"): as_count(channel, f"speaker_channels[{name!r}]", least=0)
                for name, channel in self.speaker_channels.items()
            },
            **{name: _as_names(getattr(self, name), name) for name in ("phone_tiers", "word_tiers", "carry")},
        }
        if not isinstance(self.vowels, re.Pattern | None):
            checked["vowels"] = _as_names(self.vowels, "vowels")
        for name, value in checked.items():
            object.__setattr__(self, name, value)


def _as_points(points: Iterable[float] | float) -> tuple[float, ...]:
    values = sorted({round(as_real(p, "points"), 3) for p in (points if isinstance(points, Iterable) else [points])})
    if not values or not all(0 <= value <= 100 for value in values):
        raise ValueError(f"points must be one or more percentages from 0 to 100, not {values}")
    if 0 < values[-1] <= 1:
        raise ValueError(f"points must be percentages, such as 50 for the middle, not shares of 1: {values}")
    return tuple(values)


def _as_names(names: Iterable[str] | str, argument: str) -> tuple[str, ...]:
    several = names if isinstance(names, Iterable) and not isinstance(names, str) else [names]
    return tuple(dict.fromkeys(_as_name(name, argument) for name in several))


def _as_name(name: object, argument: str) -> str:
    if not isinstance(name, str | int):
        raise TypeError(f"{argument} must hold strings, not {type(name).__name__}")
    return unicodedata.normalize("NFC", str(name).strip())
