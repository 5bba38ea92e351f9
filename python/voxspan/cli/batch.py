"""Working through many audio files."""

import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor
from contextlib import ExitStack, contextmanager
from pathlib import Path

import typer

from .. import _core
from .._base.errors import counted
from .._base.jobs import in_order
from ..io.finding import find_files
from ..io.formats import SUFFIXES
from .messages import complain, describe, tell_passed_over

_PATIENCE = 0.5  # seconds before a progress bar appears


class Batch:
    """Finds files and runs a job on each. A file that fails is reported and counted, and the rest go on."""

    def __init__(self, threads: int | None) -> None:
        self.failures = 0
        self._abandoned: list[str] = []
        self._cause: BrokenExecutor | None = None
        self._threads = threads or _core.usable_cores()

    def fail(self, message: str) -> None:
        """Report a failure that does not stop the batch."""
        complain(message)
        self.failures += 1

    def find(self, source: Path) -> list[Path]:
        """A file itself, or the audio files at any depth in a folder, sorted and without hidden ones."""
        if not source.is_dir():
            return [source]
        others: list[Path] = []
        found = find_files(source, SUFFIXES, lambda error: self.fail(describe(error)), others)
        if found:
            tell_passed_over(others)
        else:
            self.fail(f"{source}: there are no audio files in this folder")
        return found

    def run[Item, Result](
        self, job: Callable[[Item], Result], items: Sequence[Item], title: str, executor: Executor | None = None
    ) -> Iterator[tuple[Item, Result]]:
        """Each item with its result, in order. Only a few results are held at a time."""
        with progress(title, len(items)) as advance:
            for item, outcome in in_order(job, items, executor, self._threads):
                if isinstance(outcome, BrokenExecutor):
                    self._abandoned.append(str(item))
                    self._cause = outcome
                elif isinstance(outcome, Exception):
                    self.fail(describe(outcome, str(item)))
                else:
                    yield item, outcome
                advance()

    def exit(self) -> None:
        """End the command, with status 1 if anything failed."""
        if self._abandoned:
            self.fail(
                f"{self._cause}, with {counted(len(self._abandoned), 'file')} to go; the first is {self._abandoned[0]}"
            )
        raise typer.Exit(1 if self.failures else 0)


@contextmanager
def progress(title: str, total: int) -> Iterator[Callable[[], None]]:
    """Gives a function to call after each item. A bar appears on a terminal once the run proves to be long."""
    done, update = 0, None

    def show() -> None:
        nonlocal update
        update = stack.enter_context(_bar(title, total))
        update(done)

    def advance() -> None:
        nonlocal done
        done += 1
        if update:
            update(done)

    # A timer, because the first item may itself be an hour of audio.
    timer = threading.Timer(_PATIENCE, show)
    timer.daemon = True
    with ExitStack() as stack:
        if sys.stderr is not None and sys.stderr.isatty():
            timer.start()
        try:
            yield advance
        finally:
            timer.cancel()
            if timer.is_alive():
                timer.join()


@contextmanager
def _bar(title: str, total: int) -> Iterator[Callable[[int], None]]:
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress, SpinnerColumn

    columns = (SpinnerColumn(), *Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(title, total=total)
        yield lambda done: bar.update(task, completed=done)
