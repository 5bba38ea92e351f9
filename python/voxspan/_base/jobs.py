"""Running one job on many items."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor, wait

from .notices import collecting, warn

_PATIENCE = 0.2  # seconds


def in_order[Item, Result](
    job: Callable[[Item], Result], items: Sequence[Item], executor: Executor | None, workers: int
) -> Iterator[tuple[Item, Result | Exception]]:
    """Each item with its result, or with the error that it raised. Only a few results a worker are held at a time.

    The warnings about an item's files are given here, as its turn comes.

    Args:
        job: What to run.
        items: What to run it on.
        executor: Where to run it, which is left open; by default on `workers` threads.
        workers: How many jobs can run at once.
    """
    pool = executor or ThreadPoolExecutor(workers)
    ahead = 4 * workers

    def start(item: Item) -> Future[tuple[Result, list[str]]]:
        try:
            return pool.submit(collecting, job, item)
        except BrokenExecutor as error:  # what it finished before is still good
            failed: Future[tuple[Result, list[str]]] = Future()
            failed.set_exception(error)
            return failed

    running = deque(map(start, items[:ahead]))
    try:
        outcome: Result | Exception
        for k, item in enumerate(items):
            running.extend(map(start, items[k + ahead : k + ahead + 1]))
            while not running[0].done():  # a wait without end misses a Ctrl-C that comes just before it
                wait([running[0]], _PATIENCE)
            try:
                outcome, notices = running.popleft().result()
                for notice in notices:
                    warn(notice)
            except Exception as error:
                outcome = error.with_traceback(None)  # a traceback would keep the job's audio alive
            yield item, outcome
    finally:
        for future in running:
            future.cancel()
        if executor is None:
            pool.shutdown(wait=False)
