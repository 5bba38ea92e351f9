"""The `voxspan` command."""

import os
import signal
import sys
from typing import Annotated

import typer

from .._files import discard_drafts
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

        from .. import instruction_set

        print(f"voxspan {metadata.version('voxspan')} ({instruction_set()})")
        raise typer.Exit
    if context.invoked_subcommand is None:
        print(context.get_help())


def main() -> None:
    """Run the command. A user's mistake ends it with one line on standard error."""
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # `voxspan ... | head` ends quietly, as other tools do
    try:
        status = app(standalone_mode=False, prog_name="voxspan")
        sys.stdout.flush()
    except typer.TyperException as error:
        complain(f"{error.format_message()} (see --help)")
        status = 2
    except USER_ERRORS as error:
        complain(describe(error))
        status = 1
    if status == 128 + signal.SIGINT:
        discard_drafts()
        os._exit(status)  # an ordinary exit would wait for every thread to finish its recording
    sys.exit(status)
