"""Working through many audio files."""

import os
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Annotated, TypeVar

import typer

from .. import _core
from .messages import USER_ERRORS, complain, describe

Result = TypeVar("Result")

ChannelOption = Annotated[
    int | None, typer.Option(min=0, help="The channel to use, counted from 0. By default all are averaged.")
]
ThreadsOption = Annotated[
    int | None, typer.Option(min=1, help="The most threads to use. By default one for each core.")
]

_PATIENCE = 0.5  # seconds before a progress bar appears


class Batch:
    """Finds files and runs a job on each. A file that fails is reported and counted, and the rest go on."""

    def __init__(self, threads: int | None) -> None:
        self.failures = 0
        self._threads = threads or _core.usable_cores()

    def fail(self, message: str) -> None:
        """Report a failure that does not stop the batch."""
        complain(message)
        self.failures += 1

    def find(self, source: Path) -> list[Path]:
        """A file itself, or the audio files at any depth in a folder, sorted and without hidden ones."""
        from .._decoders import SUFFIXES

        if not source.is_dir():
            return [source]
        found, visited = [], set()
        for folder, children, names in os.walk(source, onerror=lambda e: self.fail(describe(e)), followlinks=True):
            here = Path(folder)
            visited.add(here.resolve())
            children[:] = [name for name in children if name[0] != "." and (here / name).resolve() not in visited]
            found += [here / name for name in names if name[0] != "." and name.lower().endswith(SUFFIXES)]
        if not found:
            self.fail(f"{source}: there are no audio files in this folder")
        return sorted(found)

    def run(self, job: Callable[[Path], Result], paths: Sequence[Path], title: str) -> Iterator[tuple[Path, Result]]:
        """Each path with its result, in order. Only a few results are held at a time."""
        with ThreadPoolExecutor(self._threads) as pool, _progress(title, len(paths)) as advance:
            ahead = 2 * self._threads
            running: deque[Future[Result]] = deque(pool.submit(job, path) for path in paths[:ahead])
            for k, path in enumerate(paths):
                running.extend(pool.submit(job, later) for later in paths[k + ahead : k + ahead + 1])
                try:
                    result = running.popleft().result()
                except USER_ERRORS as error:
                    self.fail(describe(error))
                else:
                    yield path, result
                advance()

    def exit(self) -> None:
        """End the command, with status 1 if anything failed."""
        raise typer.Exit(1 if self.failures else 0)


@contextmanager
def about(path: Path, argument: str) -> Iterator[None]:
    """Make errors name the file, in place of the library's `argument`."""
    try:
        yield
    except ValueError as error:
        if not str(error).startswith(f"{argument} "):
            raise
        raise ValueError(str(error).replace(argument, str(path), 1)) from None


@contextmanager
def _progress(title: str, total: int) -> Iterator[Callable[[], None]]:
    """Gives a function to call after each item. A bar appears on a terminal once the run proves to be long."""
    started, done, update = time.monotonic(), 0, None

    def advance() -> None:
        nonlocal done, update
        done += 1
        if update is None and time.monotonic() - started > _PATIENCE and sys.stderr.isatty():
            update = stack.enter_context(_bar(title, total))
        if update:
            update(done)

    with ExitStack() as stack:
        yield advance


@contextmanager
def _bar(title: str, total: int) -> Iterator[Callable[[int], None]]:
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as progress:
        task = progress.add_task(title, total=total)
        yield lambda done: progress.update(task, completed=done)
