"""`voxspan experiment`."""

import dataclasses
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from .._base.errors import counted
from ..phonetics.recordings import Failure
from .batch import progress
from .messages import complain, describe, tell
from .options import ChannelOption, ThreadsOption, TrackOption
from .output import Format, FormatOption, print_rows

if TYPE_CHECKING:
    from ..experiments import Report

app = typer.Typer(rich_markup_mode=None, help="Repeat a paper's experiments, and report which of its claims hold.")

OutputOption = Annotated[
    Path, typer.Option("--output", "-o", metavar="FOLDER", help="Where to save the tables, figures and report.")
]
SeedOption = Annotated[int, typer.Option(min=0, max=2**63 - 1, help="The same seed gives the same tables.")]

_OUTPUT = Path("voxspan-results")
_DATA_HELP = "DIGIT_SPEAKER_TAKE.wav or SPEAKER/WORD/take.wav. By default the Free Spoken Digit Dataset is downloaded."
_SOURCES_HELP = 'Recordings of speech. By default a synthetic "in arithmetic".'


@app.command()
def digits(
    data: Annotated[Path | None, typer.Option(metavar="FOLDER", help=_DATA_HELP)] = None,
    output: OutputOption = _OUTPUT,
    takes: Annotated[int, typer.Option(min=2, help="Use each word's first takes, up to this many.")] = 10,
    draws: Annotated[int, typer.Option(min=2, max=1000, help="How often to draw the examples.")] = 10,
    seed: SeedOption = 0,
    channel: ChannelOption = None,
    track: TrackOption = None,
    threads: ThreadsOption = None,
    style: FormatOption = Format.table,
) -> None:
    """Recognise words from one example each, as Tan, Rao and Daya Sagar (2007) did."""
    from ..experiments import digits as experiment
    from ..experiments.digits.download import CREDIT, FSDD

    if data is None and takes > len(FSDD.checksums):
        raise typer.BadParameter(f"the download has {len(FSDD.checksums)} takes a word; for more, give --data FOLDER")
    _prepare(output)
    try:
        folder = data or experiment.fetch_fsdd(progress=progress)
    except OSError as error:
        way_round = "get the recordings another way, and give their folder with --data"
        raise ValueError(f"{describe(error)}; {way_round}") from None
    loaded = experiment.load_takes(folder, takes, channel=channel, track=track, threads=threads, progress=progress)
    if data is None:
        loaded = dataclasses.replace(loaded, source=CREDIT)
    _complain_of(loaded.failures)
    for note in loaded.notes:
        tell(f"Note: {note}.")
    sizes = counted(len(loaded.speakers), "speaker"), counted(len(loaded.words), "word"), counted(loaded.count, "take")
    tell(f"Using {', '.join(sizes)} (up to {takes} a word) from {loaded.source}.")
    results = experiment.run(loaded, draws=draws, seed=seed, threads=threads, progress=progress)
    _finish(experiment.report(results), output, style, loaded.failures)


@app.command()
def initialization(
    sources: Annotated[list[Path] | None, typer.Argument(metavar="[FILE_OR_FOLDER]...", help=_SOURCES_HELP)] = None,
    data: Annotated[Path | None, typer.Option(metavar="FILE_OR_FOLDER", help="The same as that argument.")] = None,
    output: OutputOption = _OUTPUT,
    silence: Annotated[float, typer.Option(help="Frames this many dB below a recording's loudest are silent.")] = 40.0,
    seed: SeedOption = 0,
    channel: ChannelOption = None,
    track: TrackOption = None,
    threads: ThreadsOption = None,
    style: FormatOption = Format.table,
) -> None:
    """Start EM from 4SID, ARMA and AR(1) models, as Smith, de Freitas, Robinson and Niranjan (1999) did."""
    from ..experiments import initialization as experiment

    _prepare(output)
    paths = [*(sources or []), *([data] if data else [])]
    results = experiment.run(
        *paths, seed=seed, silence=silence, channel=channel, track=track, threads=threads, progress=progress
    )
    _complain_of(results.failures)
    tell(f"Fitted {counted(results.measures.last.shape[1], 'frame')} of {results.source}.")
    _finish(experiment.report(results), output, style, results.failures)


def _prepare(output: Path) -> None:
    """Whatever would stop the report is found before the run."""
    from ..experiments.running import need

    for module in ("matplotlib", "jinja2", "threadpoolctl"):
        need(module)
    nearest = next(folder for folder in (output, *output.absolute().parents) if folder.exists())
    try:
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        error.filename = str(output)
        raise


def _complain_of(failures: Sequence[Failure]) -> None:
    for failure in failures:
        complain(describe(failure.error, str(failure.path)))


def _finish(report: Report, output: Path, style: Format, failures: Sequence[Failure]) -> None:
    page = report.save(output)
    columns, rows = report.tables["claims"].flattened()
    shown = 2 if style is Format.table else len(columns)  # the evidence is too wide for a terminal
    print_rows(columns[:shown], [row[:shown] for row in rows], style)
    for finding in report.findings:
        tell(finding)
    tell(f"Saved the report as {page}, with its tables and figures beside it.")
    raise typer.Exit(1 if failures else 0)
