"""The `voxspan` command."""

import functools
import os
import signal
import sys
import warnings
from collections.abc import Callable
from types import FrameType
from typing import Annotated

import typer

from .._base.notices import FileWarning
from ..io.replacing import discard_drafts
from .commands import Commands
from .messages import USER_ERRORS, complain, describe

app = typer.Typer(cls=Commands, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


@app.callback(invoke_without_command=True)
def _voxspan(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version and the instruction set.")] = False,
) -> None:
    """Subspace and state-space analysis of speech."""
    if version:
        from importlib import metadata

        from .._core import instruction_set

        print(f"voxspan {metadata.version('voxspan')} ({instruction_set()})")
        raise typer.Exit
    if context.invoked_subcommand is None:
        print(context.get_help())


def main() -> None:
    """Run the command. A user's mistake ends it with one line on standard error."""
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # `voxspan ... | head` ends quietly, as other tools do
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, _end_tidily)
    warnings.filterwarnings("default", category=FileWarning)
    warnings.showwarning = functools.partial(_show_warning, warnings.showwarning)
    try:
        if "" in sys.argv[1:]:  # as a path, it would stand for the whole current folder
            raise typer.BadParameter("an argument is empty; is a shell variable unset?")
        status = app(standalone_mode=False, prog_name="voxspan")
    except typer.TyperException as error:
        complain(f"{error.format_message()} (see --help)")
        status = 2
    except USER_ERRORS as error:
        complain(describe(error))
        status = 1
    status = _flush(status)
    if status == 128 + signal.SIGINT:
        discard_drafts()
        os._exit(status)  # an ordinary exit would wait for every thread to finish its recording
    sys.exit(status)


def _show_warning(usual: Callable[..., None], message: Warning | str, category: type[Warning], *where: object) -> None:
    """A warning about a file is one line, with no place in the source."""
    if issubclass(category, FileWarning):
        complain(f"warning: {message}")
    else:
        usual(message, category, *where)


def _flush(status: int | None) -> int | None:
    """Write out what is left, and return the exit status. At exit, Python would report a failure in its own way."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError as error:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
            if stream is sys.stdout and not status:
                complain(f"standard output: {error.strerror}")
                status = 1
    return status


def _end_tidily(number: int, frame: FrameType | None) -> None:
    discard_drafts()
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)
