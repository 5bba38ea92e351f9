"""The vowel tokens of a TextGrid, with all that is known of them before the audio is read."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._base.errors import NeedsKeywordError
from ..textgrid import SLACK, Interval, TextGrid, Tier
from .labels import is_pause, vowels_among
from .options import VowelOptions
from .table import Columns
from .tiers import Speaker, find_carried, find_speakers, find_voices

MIXED = -1
"""The `channel` of tokens that are measured on the mix of all channels."""


def find_tokens(grid: TextGrid, options: VowelOptions, unnamed: str) -> Columns:
    """A row for each vowel, in order of time. `unnamed` is what to call a speaker whom the tiers do not name."""
    speakers = find_speakers(grid, options.phone_tiers, options.word_tiers)
    voices = find_voices(grid, speakers)
    carried = {name: find_carried(grid, name) for name in options.carry}
    shared = MIXED if options.channel is None else options.channel
    channels = {name: options.speaker_channels.get(name or unnamed, shared) for name in voices}

    def heard_with(name: str) -> list[Tier]:
        """The others on this speaker's channel. Someone without a channel may be on any."""
        near = {
            other
            for other, channel in channels.items()
            if MIXED in (channel, channels[name]) or channel == channels[name]
        }
        return [voices[other] for other in near - {name}]

    parts = []
    for speaker in speakers:
        own = {name: tiers.get(speaker.name, tiers.get("")) for name, tiers in carried.items()}
        parts.append(_tokens_of(speaker, options, heard_with(speaker.name), own, unnamed, channels[speaker.name]))
    columns = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    if len(columns["label"]) == 0:
        raise _no_vowels(speakers)
    order = np.argsort(columns["start"], kind="stable")
    return {name: column[order] for name, column in columns.items()}


def _tokens_of(
    speaker: Speaker,
    options: VowelOptions,
    others: Sequence[Tier],
    carried: dict[str, Tier | None],
    unnamed: str,
    channel: int,
) -> Columns:
    phones = speaker.phones.entries
    vowels = vowels_among((phone.label for phone in phones), options.vowels)
    places = [k for k, phone in enumerate(phones) if phone.label in vowels]
    tokens = [phones[k] for k in places]
    start, end = np.array([token.start for token in tokens]), np.array([token.end for token in tokens])

    def labels_in(tier: Tier | None) -> NDArray[Any]:
        return _text([tier.label_for(token) if tier else "" for token in tokens])

    return {
        "speaker": _text([speaker.name or unnamed] * len(tokens)),
        "word": labels_in(speaker.words),
        "label": _text([token.label for token in tokens]),
        "previous": _text([_neighbour(phones, k, k - 1) for k in places]),
        "next": _text([_neighbour(phones, k, k + 1) for k in places]),
        **{f"tier_{name}": labels_in(tier) for name, tier in carried.items()},
        "start": start,
        "end": end,
        "duration": end - start,
        "overlap": _overlapped(start, end, others),
        "channel": np.full(len(tokens), channel),
    }


def _text(labels: list[str]) -> NDArray[Any]:
    """Objects, because an array of fixed width would make every label as long as the longest."""
    return np.array(labels, dtype=object)


def _neighbour(phones: list[Interval], own: int, other: int) -> str:
    """Some tools leave a gap where Praat has an empty interval; no phone is a neighbour across one."""
    if not 0 <= other < len(phones) or phones[max(own, other)].start - phones[min(own, other)].end > SLACK:
        return ""
    return phones[other].label


def _overlapped(start: NDArray[Any], end: NDArray[Any], others: Sequence[Tier]) -> NDArray[np.bool_]:
    speech = sorted(entry for tier in others for entry in tier.entries if not is_pause(entry.label))
    begun = np.searchsorted([entry.start for entry in speech], end - SLACK)
    latest_end = np.maximum.accumulate([-np.inf, *(entry.end for entry in speech)])
    overlapped: NDArray[np.bool_] = latest_end[begun] > start + SLACK
    return overlapped


def _no_vowels(speakers: Sequence[Speaker]) -> ValueError:
    names = ", ".join(f"'{speaker.phones.name}'" for speaker in speakers)
    labels = list(dict.fromkeys(entry.label for speaker in speakers for entry in speaker.phones.entries if entry.label))
    if not labels:
        return ValueError(f"there are no labels in {names}")
    shown = ", ".join(f"'{label[:20]}'" for label in labels[:8])
    advice = f"there are no vowels in {names}, whose labels include {shown}; say which to measure"
    return NeedsKeywordError(advice, "vowels")
