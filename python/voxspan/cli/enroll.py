"""`voxspan enroll`."""

from collections.abc import Collection
from pathlib import Path
from typing import Annotated

import typer

from .._base.checks import as_label
from .._base.errors import about, counted, naming
from ..io.finding import is_hidden
from ..words.recognizer import Recognizer
from .batch import Batch
from .messages import tell
from .options import ChannelOption, DeviceOption, ThreadsOption, TrackOption
from .vocabulary import VocabularyArgument, add_example, check_sensitivity, editing, label_for, load_word

_TAKES, _SECONDS = 3, 3.0


def enroll(
    vocabulary: VocabularyArgument,
    sources: Annotated[
        list[Path] | None, typer.Argument(metavar="FILE_OR_FOLDER", help="Recordings of one word each.")
    ] = None,
    label: Annotated[str | None, typer.Option(help="The word that all the recordings say.")] = None,
    counter_example: Annotated[
        bool, typer.Option("--counter-example", help="The recordings are of things that must not count as a word.")
    ] = False,
    sensitivity: Annotated[
        float | None,
        typer.Option(
            callback=check_sensitivity,
            help="From 0 to 1; higher accepts more. It is stored for the word in --label, or else for all words.",
        ),
    ] = None,
    microphone: Annotated[bool, typer.Option("--microphone", help="Prompt for takes, and record them.")] = False,
    device: DeviceOption = None,
    takes: Annotated[int | None, typer.Option(min=1, help=f"How many takes to record. By default {_TAKES}.")] = None,
    seconds: Annotated[
        float | None, typer.Option(min=0.5, max=10, help=f"How long each take lasts. By default {_SECONDS:g}.")
    ] = None,
    channel: ChannelOption = None,
    track: TrackOption = None,
    threads: ThreadsOption = None,
) -> None:
    """Add examples of words to a vocabulary, which is created if it does not exist.

    Give a folder laid out as FOLDER/WORD/take.wav; or files, folders or --microphone, with --label or
    --counter-example. With no recordings, --sensitivity changes only that setting.
    """
    microphone = microphone or device is not None
    if label is not None and not label.strip():
        raise ValueError("--label is empty")
    if label is not None:
        as_label(label, "--label")
    if label is not None and counter_example:
        raise typer.BadParameter("a counter-example is no word, so it takes no --label")
    if microphone and sources:
        raise typer.BadParameter("give recordings or --microphone, not both")
    if not microphone and (takes or seconds):
        raise typer.BadParameter("--takes and --seconds go with --microphone")
    if microphone and track is not None:
        raise typer.BadParameter("--track goes with recordings")
    if microphone and label is None and not counter_example:
        raise typer.BadParameter("--microphone needs --label WORD or --counter-example")

    if microphone:
        _enroll_takes(vocabulary, label, sensitivity, device, channel, takes or _TAKES, seconds or _SECONDS)
    elif sources:
        batch = Batch(threads)
        words = _name_examples(batch, sources, label, counter_example)
        _enroll_files(vocabulary, words, label, sensitivity, batch, channel, track)
        batch.exit()
    elif sensitivity is not None and not counter_example:
        vocabulary.stat()  # a setting is no reason to create a vocabulary
        with editing(vocabulary) as recognizer:
            _save(recognizer, vocabulary, label, sensitivity)
        tell(f"The sensitivity of {vocabulary if label is None else repr(label)} is now {sensitivity:g}.")
    else:
        raise typer.BadParameter("give FILE_OR_FOLDER... or --microphone")


def _name_examples(batch: Batch, sources: list[Path], label: str | None, counter: bool) -> dict[Path, str | None]:
    """Each file with its word: `label`, None for a counter-example, or the folder just inside the source."""
    words: dict[Path, str | None] = {}
    for source in sources:
        source.stat()  # a mistyped source should stop the command before anything is enrolled twice
        for path in batch.find(source):
            inside = path.relative_to(source).parts
            if counter or label is not None:
                words[path] = label
            elif len(inside) > 1:
                words[path] = inside[0]
            else:
                batch.fail(f"{path}: its word is not known; give --label, or a folder laid out as FOLDER/WORD/take.wav")
        if source.is_dir() and not counter and label is None:
            found = set(words.values())
            for folder in sorted(source.iterdir()):
                if found and folder.is_dir() and not is_hidden(folder.name) and folder.name not in found:
                    batch.fail(f"{folder}: this word has no audio file of a known format")
    return words


def _enroll_files(
    vocabulary: Path,
    words: dict[Path, str | None],
    label: str | None,
    sensitivity: float | None,
    batch: Batch,
    channel: int | None,
    track: int | None,
) -> None:
    added = {}
    with editing(vocabulary) as recognizer:
        for path, x in batch.run(
            lambda p: load_word(p, recognizer.sample_rate, channel, track), list(words), "Enrolling"
        ):
            try:
                if words[path] is not None:
                    with naming(path):
                        as_label(words[path], "the name of its word's folder")
                with about(path):
                    added[add_example(recognizer, x, words[path])] = str(path)
            except ValueError as error:
                batch.fail(str(error))
        if added:
            _save(recognizer, vocabulary, label, sensitivity)
    _summarize(recognizer, vocabulary, added, counter=None in words.values())


def _enroll_takes(
    vocabulary: Path,
    word: str | None,
    sensitivity: float | None,
    device: str | None,
    channel: int | None,
    count: int,
    seconds: float,
) -> None:
    """Each take is saved as it is made, so stopping loses none, and no other enrolment waits for the speaker."""
    from .microphone import choose
    from .takes import FAULTS, prompt_for_takes

    with editing(vocabulary) as recognizer:
        rate = recognizer.sample_rate
    added: dict[int, str] = {}
    try:
        for x in prompt_for_takes(choose(device), channel, word, count, seconds, rate):
            with editing(vocabulary) as recognizer:
                index = add_example(recognizer, x, word)
                _save(recognizer, vocabulary, word, sensitivity)
            added[index] = f"Take {len(added) + 1}"
    finally:
        _summarize(recognizer, vocabulary, added, counter=word is None, already_told=FAULTS)


def _save(recognizer: Recognizer, vocabulary: Path, word: str | None, sensitivity: float | None) -> None:
    """Write the vocabulary, with any new sensitivity: that of `word`, or the overall one."""
    if sensitivity is not None:
        label = None if word is None else label_for(recognizer, word)
        if label is not None and label not in recognizer.words:
            raise ValueError(f"{vocabulary} has no word '{word}'")
        recognizer.set_sensitivity(sensitivity, label)
    recognizer.save(vocabulary)


def _summarize(
    recognizer: Recognizer, vocabulary: Path, added: dict[int, str], counter: bool, already_told: Collection[str] = ()
) -> None:
    """Say what was added, and pass on the advice about it. `added` has a name for the index of each new example."""
    if not added:
        return
    total = f"{counted(sum(recognizer.words.values()), 'example')} of {counted(len(recognizer.words), 'word')}"
    if recognizer.counterexamples:
        total += f" and {counted(recognizer.counterexamples, 'counter-example')}"
    tell(f"Added {counted(len(added), 'counter-example' if counter else 'example')}; {vocabulary} now has {total}.")
    for advice in recognizer.advice(first=min(added)):
        if advice.example in added and advice.kind not in already_told:
            tell(f"{added[advice.example]}: {advice.message}")
