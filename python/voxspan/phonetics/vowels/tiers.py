"""Which tiers of a TextGrid hold each speaker's phones and words."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ..._base.errors import NeedsKeywordError
from ..textgrid import TextGrid, Tier

# The names that aligners and people give to tiers. For each speaker, the first group with a match is taken.
_PHONES = ("phones?", "phons?|phonemes?|segments?|mau", "vowels?")
_WORDS = ("words?", "ort|ort-mau")
_OWNER = r"(?:(?P<speaker>.+?)\s*[-–—]\s*)??"
# A hyphen without spaces may only join a compound, as in WebMAUS's "ORT-MAU" and "KAN-MAU".
_SPACED_OWNER = r"(?:(?P<speaker>.+)\s+[-–—]\s+)?"
_OWNED = "phones?|phons?|phonemes?|segments?|words?"  # the names that take a speaker without spaces too


@dataclass(frozen=True, eq=False)
class Speaker:
    """One speaker's tiers. The name is empty if the tiers do not give one."""

    name: str
    phones: Tier
    words: Tier | None


def find_speakers(grid: TextGrid, phone_tiers: Sequence[str] = (), word_tiers: Sequence[str] = ()) -> list[Speaker]:
    """Each speaker's tiers, found by their usual names unless they are given as `VowelOptions` describes."""
    phones = _chosen(grid, phone_tiers, "phone") if phone_tiers else _usual(grid, _PHONES)
    words = _chosen(grid, word_tiers, "word") if word_tiers else _usual(grid, _WORDS)
    if not phones:
        raise NeedsKeywordError(
            f"no tier is named as phones are; align it, or choose among {_listed(grid)}", "phone_tiers"
        )
    if word_tiers or (len(phones) == len(words) == 1 and ("" in words or "" in phones)):
        words = _owned(words, list(phones))
    return [
        Speaker(name, _only(tiers, "phone"), _only(words[name], "word") if name in words else None)
        for name, tiers in phones.items()
    ]


def _owned(words: dict[str, list[Tier]], speakers: list[str]) -> dict[str, list[Tier]]:
    """Tiers of words go to the speakers whom they name, or else to the speakers in order, or one to all."""
    if any(name and name in words for name in speakers):
        return {name: words.get(name) or words[""] for name in speakers if name in words or "" in words}
    tiers = [tier for group in words.values() for tier in group]
    if len(speakers) == 1:
        return {speakers[0]: tiers}
    if len(tiers) == 1:
        return dict.fromkeys(speakers, tiers)
    if len(tiers) != len(speakers):
        raise NeedsKeywordError(
            f"there are {len(speakers)} speakers but {len(tiers)} word tiers; give each one", "word_tiers"
        )
    return {name: [tier] for name, tier in zip(speakers, tiers, strict=True)}


def find_voices(grid: TextGrid, speakers: Sequence[Speaker]) -> dict[str, Tier]:
    """For everyone who speaks in the recording, measured or not, the tier that best shows when."""
    measured = {tier for speaker in speakers for tier in (speaker.phones, speaker.words)}
    usual = _usual(grid, _WORDS)
    for speaker in speakers:
        if speaker.name:
            usual |= _matching(_intervals(grid), _like(speaker))
    usual |= _usual(grid, _PHONES)
    others = {name: tiers[0] for name, tiers in usual.items() if name and tiers[0] not in measured}
    return others | {speaker.name: speaker.phones for speaker in speakers}


def find_carried(grid: TextGrid, name: str) -> dict[str, Tier]:
    """The tier that `name` stands for, by the speaker who owns it; one that everybody shares is under ""."""
    found = {speaker: tiers[0] for speaker, tiers in _named(grid, name).items()}
    whole = [tier for tier in found.values() if tier.name.lower() == name.lower() or name == str(tier.number)]
    return found | {"": whole[0]} if whole else found


def _like(speaker: Speaker) -> str:
    """A pattern for the name of this speaker's tier of phones, with anybody's name in it."""
    before, _, after = map(re.escape, speaker.phones.name.partition(speaker.name))
    return f"{before}(?P<speaker>.+){after}" if before or after else "(?!)"


def _intervals(grid: TextGrid) -> list[Tier]:
    return [tier for tier in grid.tiers if not tier.has_points]


def _usual(grid: TextGrid, names: Sequence[str]) -> dict[str, list[Tier]]:
    found: dict[str, list[Tier]] = {}
    for name in names:
        matches = _matching(_intervals(grid), f"{_SPACED_OWNER}(?:{name})")
        # Beside a plain "phones", "canonical-phones" is another transcription, not another speaker.
        if "" not in found | matches:
            matches = _matching(_intervals(grid), f"{_OWNER}(?=(?:{_OWNED})$)(?:{name})") | matches
        found |= {speaker: tiers for speaker, tiers in matches.items() if speaker not in found}
    return found


def _chosen(grid: TextGrid, names: Sequence[str], kind: str) -> dict[str, list[Tier]]:
    found: dict[str, list[Tier]] = {}
    for name in names:
        for speaker, tiers in _named(grid, name).items():
            if tiers[0].has_points:
                raise ValueError(f"tier '{tiers[0].name}' holds points, but a {kind} tier needs intervals")
            found[speaker] = list(dict.fromkeys([*found.get(speaker, []), *tiers]))
    if kind == "phone" and len(found.get("", [])) > 1 and len(names) > 1:
        # Several tiers that were asked for one by one are several speakers.
        nameless = found.pop("")
        distinct = len({tier.name for tier in nameless}) == len(nameless)
        found |= {tier.name if distinct else f"{tier.name} {tier.number}": [tier] for tier in nameless}
    return found


def _named(grid: TextGrid, name: str) -> dict[str, list[Tier]]:
    """The tiers that a user's name, pattern or number stands for, by speaker."""
    whole = (
        [tier for tier in grid.tiers if tier.name == name]
        or [tier for tier in grid.tiers if tier.name.lower() == name.lower()]
        or [tier for tier in grid.tiers if str(tier.number) == name]
    )
    before, star, after = map(re.escape, name.partition("*"))
    if whole:
        owners = {
            tier: owner for kind in (_PHONES, _WORDS) for owner, own in _usual(grid, kind).items() for tier in own
        }
        found: dict[str, list[Tier]] = {}
        for speaker, tiers in _matching(whole, f"{_SPACED_OWNER}.*").items():
            for tier in tiers:
                found.setdefault(owners.get(tier, speaker), []).append(tier)
    else:
        found = _matching(grid.tiers, f"{before}(?P<speaker>.+){after}" if star else _OWNER + before)
    if not found:
        raise ValueError(f"there is no tier '{name}' among {_listed(grid)}")
    return found


def _matching(tiers: Sequence[Tier], pattern: str) -> dict[str, list[Tier]]:
    found: dict[str, list[Tier]] = {}
    for tier in tiers:
        if match := re.fullmatch(pattern, tier.name, re.IGNORECASE):
            found.setdefault((match["speaker"] or "").strip(), []).append(tier)
    return found


def _only(tiers: list[Tier], kind: str) -> Tier:
    if len(tiers) > 1:
        choices = " and ".join(f"{tier.number} ('{tier.name}')" for tier in tiers)
        raise NeedsKeywordError(f"tiers {choices} could each be the {kind}s; choose by number", f"{kind}_tiers")
    return tiers[0]


def _listed(grid: TextGrid) -> str:
    return ", ".join(f"'{tier.name}'" for tier in grid.tiers) or "no tiers"
