"""What the commands that use a vocabulary file share."""

import fcntl
import os
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated

import typer

from .. import _core
from .._base.checks import Floats, Label
from ..io.audio import joined, read_blocks
from ..io.replacing import check_writable
from ..words.recognizer import Recognizer
from ..words.spotter import Match
from .messages import tell

# A new vocabulary stores its examples at this rate, which holds all that matters of speech.
_VOCABULARY_RATE = 16000


def check_sensitivity(value: float | None) -> float | None:
    """Refuse a bad value before any work is done. Typer's own range would let NaN through."""
    if value is not None and not 0 <= value <= 1:
        raise typer.BadParameter(f"{value} is not from 0 to 1")
    return value


VocabularyArgument = Annotated[Path, typer.Argument(metavar="WORDS.vox", help="The vocabulary file.")]
SensitivityOption = Annotated[
    float | None,
    typer.Option(
        callback=check_sensitivity,
        help="From 0 to 1; higher accepts more. It replaces the vocabulary's overall setting for this run.",
    ),
]


def load_words(vocabulary: Path, sensitivity: float | None) -> Recognizer:
    """A vocabulary to recognise with."""
    recognizer = Recognizer.load(vocabulary)
    if not recognizer.words:
        raise ValueError(f"{vocabulary} has no words; add some with: voxspan enroll")
    if sensitivity is not None:
        recognizer.set_sensitivity(sensitivity)
    return recognizer


def load_word(path: Path, sample_rate: int, channel: int | None, track: int | None = None) -> Floats:
    """The samples that `load` gives. A file too long for a recognizer is refused without being read to its end."""

    def blocks() -> Iterator[tuple[Floats, int]]:
        length, limit = 0, _core.Recognizer.max_seconds
        for block, rate in read_blocks(path, channel, track=track):
            if (length := length + len(block)) > limit * rate:
                raise ValueError(f"{path} is too long for one word: the limit is {limit:g} s; try: voxspan listen")
            yield block, rate

    return joined(blocks(), str(path), sample_rate)[0]


def figures(match: Match) -> dict[str, float]:
    """A match's numbers, to the digits that mean something."""
    return {"confidence": round(match.confidence, 3), "start": round(match.start, 3), "end": round(match.end, 3)}


@contextmanager
def editing(vocabulary: Path) -> Iterator[Recognizer]:
    """A vocabulary to change and save, new if there is no such file.

    Enrolments in one folder take turns here, so that none overwrites what another has just added.
    """
    folder = os.open(vocabulary.resolve().parent, os.O_RDONLY)
    try:
        check_writable(vocabulary)
        with suppress(OSError):  # network file systems may not lock folders
            try:
                fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                tell(f"Waiting for another enrolment in the folder of {vocabulary} to finish.")
                fcntl.flock(folder, fcntl.LOCK_EX)
        yield Recognizer.load(vocabulary) if vocabulary.exists() else Recognizer(_VOCABULARY_RATE)
    finally:
        os.close(folder)


def label_for(recognizer: Recognizer, word: str) -> Label:
    """The enrolled label that a typed word stands for, or else a new one."""
    typed = _normal(word)
    return next((label for label in recognizer.words if _normal(str(label)) == typed), typed)


def add_example(recognizer: Recognizer, x: Floats, word: str | None) -> int:
    """Enrol an example of a word, or with None a counter-example. Returns the index by which advice refers to it."""
    if word is None:
        recognizer.add_counterexample(x)
    else:
        recognizer.add(x, label_for(recognizer, word))
    return recognizer.example_count - 1


def _normal(word: str) -> str:
    """One spelling for accented letters, which file systems and keyboards encode differently."""
    return unicodedata.normalize("NFC", word)
