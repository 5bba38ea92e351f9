"""`voxspan trajectories`."""

from pathlib import Path
from typing import Annotated

import typer

from .. import plot
from .._base.errors import about
from ..io.audio import load
from ..io.replacing import check_writable
from ..subspace import trajectories as subspace
from .messages import tell
from .options import ChannelOption, ThreadsOption, TrackOption
from .output import Format, FormatOption, print_rows


def trajectories(
    file: Annotated[Path, typer.Argument(help="A recording.")],
    picture: Annotated[
        Path | None, typer.Option("--plot", metavar="OUT.png", help="Draw the strongest trajectories to this file.")
    ] = None,
    count: Annotated[
        int, typer.Option(min=1, max=100, help="How many to draw: 1 gives the paper's Figure 1, more its 2 and 3.")
    ] = 12,
    frame_length: Annotated[int, typer.Option(help="In samples.")] = 160,
    hop_length: Annotated[int, typer.Option(help="In samples.")] = 40,
    dimension: Annotated[int, typer.Option(help="Columns of the Toeplitz matrix.")] = 20,
    max_angle: Annotated[float, typer.Option(help="The widest angle that links two vectors, in degrees.")] = 25.0,
    energy: Annotated[float, typer.Option(help="The share of the energy to keep.")] = 0.9,
    sample_rate: Annotated[
        int | None, typer.Option(help="Resample to this rate first; the paper used 10000. By default the file's own.")
    ] = None,
    channel: ChannelOption = None,
    track: TrackOption = None,
    threads: ThreadsOption = None,
    style: FormatOption = Format.table,
) -> None:
    """List a recording's subspace trajectories by falling energy. Frames are counted from 1, as in the paper."""
    if picture:
        check_writable(picture, [file])
        plot.check_format(picture)
    x, rate = load(file, sample_rate, channel, track=track)
    with about(file):
        found = subspace.trajectories(x, frame_length, hop_length, dimension, max_angle, energy, threads=threads)
    if picture:
        if not found:
            raise ValueError(f"{file} is silent, so there are no trajectories to draw")
        figure = plot.new_figure(1, 1)
        plot.trajectories(found, count=count, figure=figure)
        plot.save(figure, picture)
        tell(f"Drew {min(count, len(found))} of {len(found)} trajectories in {picture}.")
    rows = [
        (
            rank,
            psi.start + 1,
            psi.stop,
            psi.start * hop_length / rate,
            min((psi.stop - 1) * hop_length + frame_length, len(x)) / rate,
            psi.energy,
        )
        for rank, psi in enumerate(found, start=1)
    ]
    print_rows(("rank", "first", "last", "start_time", "end_time", "energy"), rows, style)
