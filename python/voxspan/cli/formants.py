"""`voxspan formants`: its options."""

import re
import unicodedata
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from .. import _core
from .._base.errors import counted
from ..phonetics import corpus
from ..phonetics.recordings import find_recordings
from ..phonetics.vowels.measure import measure_recording
from ..phonetics.vowels.options import SPEAKER_SOURCES, VowelOptions
from .batch import Batch
from .cluster import dask_executor
from .formant_outputs import Outputs
from .messages import describe, tell, tell_passed_over
from .options import ChannelOption, ThreadsOption, TrackOption, one_of
from .output import Format


def formants(
    sources: Annotated[list[Path], typer.Argument(metavar="FILE_OR_FOLDER...", help="Recordings of speech.")],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="OUT.csv", help="Save as .csv or .json, or one track as .Formant."),
    ] = None,
    textgrid: Annotated[
        Path | None,
        typer.Option(help="The recording's TextGrid, or a folder of them laid out as the recordings are."),
    ] = None,
    frames: Annotated[bool, typer.Option("--frames", help="Give a row a frame even if there are TextGrids.")] = False,
    points: Annotated[
        str | None,
        typer.Option(metavar="20,35,50,65,80", help="Where to measure each vowel, in percent of its duration."),
    ] = None,
    vowels: Annotated[
        str | None,
        typer.Option(metavar="A,B,...", help="The labels to measure. By default ARPAbet, IPA and SAMPA vowels."),
    ] = None,
    vowel_pattern: Annotated[
        str | None, typer.Option(metavar="REGEX", help="Measure the labels that this matches whole.")
    ] = None,
    phone_tier: Annotated[
        list[str] | None,
        typer.Option(metavar="TIER", help="The phones: a name, a number, or a pattern with * for the speaker."),
    ] = None,
    word_tier: Annotated[list[str] | None, typer.Option(metavar="TIER", help="The words, likewise.")] = None,
    carry: Annotated[
        list[str] | None, typer.Option(metavar="TIER", help="Add a column with this tier's labels. Repeat for more.")
    ] = None,
    speaker_channel: Annotated[
        list[str] | None,
        typer.Option(metavar="SPEAKER=N", help="A speaker's own channel, counted from 0. Repeat for more."),
    ] = None,
    speaker_from: Annotated[
        str | None, one_of(SPEAKER_SOURCES, "What names a speaker whom the tiers do not. By default the file.")
    ] = None,
    lobanov: Annotated[bool, typer.Option("--lobanov", help="Add each speaker's z-scores.")] = False,
    picture: Annotated[
        Path | None,
        typer.Option("--plot", metavar="OUT.png", help="Draw the vowel space, or one recording's tracks."),
    ] = None,
    plot_span: Annotated[
        tuple[float, float] | None,
        typer.Option(metavar="START END", help="The seconds of the tracks to draw. By default the first 20."),
    ] = None,
    praat: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Save each recording's track there as a Praat .Formant file.")
    ] = None,
    count: Annotated[int, typer.Option(min=3, max=4, help="How many formants.")] = 3,
    time_step: Annotated[float | None, typer.Option(help="Seconds between frames. By default 0.01.")] = None,
    method: Annotated[str, one_of(_core.FormantMethod.__members__, "The tracker.")] = VowelOptions.method,
    init: Annotated[str, one_of(_core.Start.__members__, "How --method paper starts each fit.")] = VowelOptions.init,
    channel: ChannelOption = None,
    track: TrackOption = None,
    threads: ThreadsOption = None,
    scheduler: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Run on this Dask cluster, whose workers see the same files."),
    ] = None,
    style: Annotated[
        Format | None, typer.Option("--format", help="How to print without -o: by default, a table for people.")
    ] = None,
) -> None:
    """Measure formants: a row a vowel if the recordings have TextGrids, and otherwise a row a frame."""
    options = VowelOptions(
        points=VowelOptions.points if points is None else _points(points),
        vowels=_vowels(vowels, vowel_pattern),
        phone_tiers=phone_tier or (),
        word_tiers=word_tier or (),
        carry=carry or (),
        speaker_channels=dict(map(_speaker_channel, speaker_channel or ())),
        speaker_from=speaker_from or VowelOptions.speaker_from,
        channel=channel,
        track=track,
        count=count,
        time_step=time_step,
        method=method,
        init=init,
    )
    outputs = Outputs(output, style, picture, plot_span, praat)
    wants_frames = frames or outputs.needs_frames
    wants_vowels = any(
        (textgrid, points, vowels, vowel_pattern, phone_tier, word_tier, carry, speaker_channel, speaker_from, lobanov)
    )
    if wants_frames and wants_vowels:
        raise typer.BadParameter("--frames, --praat, --plot-span and Praat's files go with no option for vowels")

    others: list[Path] = []
    recordings, failures = find_recordings(sources, textgrid, pair=not wants_frames, passed_over=others)
    if recordings:
        tell_passed_over(others)
    by_vowel = wants_vowels or any(recording.textgrid for recording in recordings)
    outputs.check(recordings, by_vowel)
    with ExitStack() as stack:
        executor, workers = stack.enter_context(dask_executor(scheduler)) if scheduler else (None, threads)
        batch = Batch(workers)
        for failure in failures:
            batch.fail(describe(failure.error))
        if by_vowel:
            measure, items = corpus.plan(measure_recording, recordings, options, executor, threads)
            tables = (table for _, table in batch.run(measure, items, "Measuring", executor))
            outputs.write_vowels(tables, options, lobanov)
        else:
            job, items = corpus.plan(corpus.spool_recording, recordings, options, executor, threads)
            outputs.write_tracks(batch.run(job, items, "Tracking", executor), options)
    if batch.failures and len(recordings) > 1:
        tell(f"{counted(batch.failures, 'file')} gave no rows; each is named above.")
    batch.exit()


def _split(text: str) -> list[str]:
    return re.findall(r"[^,;\s]+", text)


def _points(text: str) -> list[float]:
    try:
        return [float(point) for point in _split(text.replace("%", " "))]
    except ValueError:
        raise typer.BadParameter(f"--points takes percentages such as 20,50,80, not '{text}'") from None


def _vowels(labels: str | None, pattern: str | None) -> list[str] | re.Pattern[str] | None:
    if pattern is None:
        return None if labels is None else _split(labels)
    if labels is not None:
        raise typer.BadParameter("give --vowels or --vowel-pattern, not both")
    try:
        return re.compile(unicodedata.normalize("NFC", pattern))
    except re.error as error:
        raise typer.BadParameter(f"--vowel-pattern is not a regular expression: {error}") from None


def _speaker_channel(text: str) -> tuple[str, int]:
    if not (match := re.fullmatch(r"(.+)=\s*(\d+)\s*", text)):
        raise typer.BadParameter(f"--speaker-channel takes a name and a number, such as Anna=0, not '{text}'")
    return match[1], int(match[2])
