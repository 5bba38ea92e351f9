"""`voxspan enroll` and `voxspan recognize`."""

import fcntl
import os
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated

import typer

from .._checks import Label
from ..audio import load
from ..recognizer import Recognizer
from .batch import Batch, ChannelOption, ThreadsOption, about
from .messages import counted, tell
from .output import Format, FormatOption, print_rows

# A new vocabulary stores its examples at this rate, which holds all that matters of speech.
_VOCABULARY_RATE = 16000

VocabularyArgument = Annotated[Path, typer.Argument(metavar="WORDS.vox", help="The vocabulary file.")]
SourcesArgument = Annotated[
    list[Path], typer.Argument(metavar="FILE_OR_FOLDER...", help="Recordings of one word each.")
]


def enroll(
    vocabulary: VocabularyArgument,
    sources: SourcesArgument,
    label: Annotated[str | None, typer.Option(help="The word that all the recordings say.")] = None,
    channel: ChannelOption = None,
    threads: ThreadsOption = None,
) -> None:
    """Add examples of words to a vocabulary, which is created if it does not exist.

    Give a folder laid out as FOLDER/WORD/take.wav, or files and folders with --label.
    """
    if label is not None and not label.strip():
        raise ValueError("--label is empty")
    batch = Batch(threads)
    names = _name_examples(batch, sources, label)
    with _locked(vocabulary):
        recognizer = Recognizer.load(vocabulary) if vocabulary.exists() else Recognizer(_VOCABULARY_RATE)
        known: dict[str, Label] = {_normal(str(word)): word for word in recognizer.words}
        added = 0
        for path, (x, _) in batch.run(lambda p: load(p, recognizer.sample_rate, channel), list(names), "Enrolling"):
            try:
                with about(path, "signal"):
                    recognizer.add(x, known.get(names[path], names[path]))
                added += 1
            except ValueError as error:
                batch.fail(str(error))
        if added:
            recognizer.save(vocabulary)
            total = f"{counted(sum(recognizer.words.values()), 'example')} of {counted(len(recognizer.words), 'word')}"
            tell(f"Added {counted(added, 'example')}; {vocabulary} now has {total}.")
    batch.exit()


def recognize(
    vocabulary: VocabularyArgument,
    sources: SourcesArgument,
    channel: ChannelOption = None,
    threads: ThreadsOption = None,
    style: FormatOption = Format.table,
) -> None:
    """Print the nearest enrolled word for each recording."""
    recognizer = Recognizer.load(vocabulary)
    if not recognizer.words:
        raise ValueError(f"{vocabulary} has no words; add some with: voxspan enroll")

    def nearest(path: Path) -> Label:
        x, _ = load(path, recognizer.sample_rate, channel)
        with about(path, "signals[0]"):
            return recognizer.predict([x])[0]

    batch = Batch(threads)
    paths = [path for source in sources for path in batch.find(source)]
    rows = [(str(path), word) for path, word in batch.run(nearest, paths, "Recognising")]
    print_rows(("file", "word"), rows, style)
    batch.exit()


def _name_examples(batch: Batch, sources: list[Path], label: str | None) -> dict[Path, str]:
    """Each file with its word: `label`, or else the name of the folder just inside the source."""
    names = {}
    for source in sources:
        source.stat()  # a mistyped source should stop the command before anything is enrolled twice
        for path in batch.find(source):
            inside = path.relative_to(source).parts
            if label is None and len(inside) < 2:
                batch.fail(f"{path}: its word is not known; give --label, or a folder laid out as FOLDER/WORD/take.wav")
            else:
                names[path] = _normal(label or inside[0])
    return names


def _normal(word: str) -> str:
    """One spelling for accented letters, which file systems and keyboards encode differently."""
    return unicodedata.normalize("NFC", word)


@contextmanager
def _locked(vocabulary: Path) -> Iterator[None]:
    """Make enrolments in one folder take turns, so that none overwrites what another has just added."""
    folder = os.open(vocabulary.resolve().parent, os.O_RDONLY)
    try:
        with suppress(OSError):  # network file systems may not lock folders
            fcntl.flock(folder, fcntl.LOCK_EX)
        yield
    finally:
        os.close(folder)
