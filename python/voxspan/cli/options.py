"""The options that several commands have."""

from collections.abc import Collection
from typing import Annotated, Any

import typer

ChannelOption = Annotated[
    int | None, typer.Option(min=0, help="The channel to use, counted from 0. By default a mix of all.")
]
TrackOption = Annotated[
    int | None,
    typer.Option(min=0, help="The audio track of a video to use, counted from 0. By default the one that plays."),
]
DeviceOption = Annotated[
    str | None,
    typer.Option(
        metavar="NUMBER_OR_NAME",
        help="The microphone to use, from `voxspan microphones`; part of a name will do. It implies --microphone.",
    ),
]
ThreadsOption = Annotated[
    int | None, typer.Option(min=1, help="The most threads to use. By default one for each core.")
]


def one_of(names: Collection[str], purpose: str) -> Any:
    """An option that takes one of the library's own names."""

    def check(name: str | None) -> str | None:
        if name is not None and name not in names:
            raise typer.BadParameter(f"{name!r} is not one of {', '.join(map(repr, names))}.")
        return name

    return typer.Option(callback=check, metavar=f"<{'|'.join(names)}>", help=purpose)
