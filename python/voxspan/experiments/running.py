"""What every experiment needs in order to run: its packages, threads, and a way to show progress."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from types import ModuleType

from .. import _core
from .._base.checks import as_threads
from .._base.extras import import_extra
from .._base.jobs import in_order

Progress = Callable[[str, int], AbstractContextManager[Callable[[], None]]]
"""Takes the title of a stage and its number of steps, and gives a function to call after each step."""


@contextmanager
def quietly(title: str, total: int) -> Iterator[Callable[[], None]]:
    """A `Progress` that shows nothing."""
    yield lambda: None


def need(module: str) -> ModuleType:
    """Import a module of the `experiments` extra."""
    return import_extra(module, "experiments", "an experiment", "matplotlib jinja2 pooch threadpoolctl")


def one_blas_thread() -> AbstractContextManager[object]:
    """With more, BLAS could add up in another order, and a seed would not decide the tables."""
    limits: AbstractContextManager[object] = need("threadpoolctl").threadpool_limits(1)
    return limits


def outcomes_of[Result](
    jobs: Sequence[Callable[[], Result]], title: str, threads: int | None, progress: Progress
) -> Iterator[Result | Exception]:
    """What each job returns or raises, in order."""
    workers = as_threads(threads) or _core.usable_cores()
    with one_blas_thread(), progress(title, len(jobs)) as advance:
        for _, outcome in in_order(lambda job: job(), jobs, None, workers):
            advance()
            yield outcome


def results_of[Result](
    jobs: Sequence[Callable[[], Result]], title: str, threads: int | None, progress: Progress
) -> list[Result]:
    """As `outcomes_of`, for jobs that must all succeed."""
    results = []
    for outcome in outcomes_of(jobs, title, threads, progress):
        if isinstance(outcome, Exception):
            raise outcome
        results.append(outcome)
    return results
