"""Telling speakers and words from the names of files and folders."""

import re
import unicodedata
from collections import Counter, defaultdict
from pathlib import Path

_NAMED = re.compile(r"(?P<word>[^_]+)_(?P<speaker>.+)_\d+")
_ONLY_SPEAKER = "unnamed"  # not the folder's name, since a speaker's name seeds the draws
LAYOUTS = "name the files DIGIT_SPEAKER_TAKE.wav, or lay them out as SPEAKER/WORD/take.wav"


def natural(text: str) -> tuple[list[str | int], str]:
    """Sorts take 2 before take 10."""
    return [int(part) if k % 2 else part for k, part in enumerate(re.split(r"([0-9]+)", text))], text


def group(root: Path, paths: list[Path]) -> tuple[dict[tuple[str, str], list[Path]], list[str]]:
    """The files of each speaker and word. Files that are not laid out as most of them are get a note instead."""
    parts = {
        path: [unicodedata.normalize("NFC", part) for part in path.relative_to(root).with_suffix("").parts]
        for path in paths
    }
    first_fields = defaultdict(set)
    for path in paths:
        if match := _NAMED.fullmatch(parts[path][-1]):
            first_fields[path.parent].add(match["word"])

    places: dict[Path, tuple[int, str, str]] = {}  # the depth of folders, or 0 for a name; the speaker; the word
    for path, (*folders, stem) in parts.items():
        match = _NAMED.fullmatch(stem)
        if match and _tells_the_word(match, folders, len(first_fields[path.parent]) > 1):
            places[path] = 0, match["speaker"], match["word"]
        elif folders:
            places[path] = len(folders), "/".join(folders[:-1]) or _ONLY_SPEAKER, folders[-1]
    if not places:
        raise ValueError(f"{root}: the words and speakers cannot be told from these files; {LAYOUTS}")

    usual = Counter(layout for layout, _, _ in places.values()).most_common(1)[0][0]
    groups, notes = defaultdict(list), []
    for path in sorted(paths, key=lambda path: natural(str(path))):
        if path in places and places[path][0] == usual:
            groups[places[path][1:]].append(path)
        else:
            notes.append(f"{path} was passed over: it is not named or placed as the other takes are")
    return {key: groups[key] for key in sorted(groups, key=lambda key: [*map(natural, key)])}, notes


def _tells_the_word(name: re.Match[str], folders: list[str], neighbours_differ: bool) -> bool:
    """Inside a word's folder, a name such as REC_20240131_0912 is only a name."""
    if not folders or folders[-1] == name["speaker"]:
        return True
    return name["word"] in list("0123456789") and (neighbours_differ or folders == [name["word"]])
