"""Running one job on many items."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def in_order(
    job: Callable[[Item], Result], items: Sequence[Item], executor: Executor | None, workers: int
) -> Iterator[tuple[Item, Result | Exception]]:
    """Each item with its result, or with the error that it raised. Only a few results a worker are held at a time.

    Args:
        job: What to run.
        items: What to run it on.
        executor: Where to run it, which is left open; by default on `workers` threads.
        workers: How many jobs can run at once.
    """
    pool = executor or ThreadPoolExecutor(workers)
    ahead = 4 * workers
    running = deque(pool.submit(job, item) for item in items[:ahead])
    try:
        for k, item in enumerate(items):
            running.extend(pool.submit(job, later) for later in items[k + ahead : k + ahead + 1])
            try:
                outcome: Result | Exception = running.popleft().result()
            except Exception as error:
                outcome = error.with_traceback(None)  # a traceback would keep the job's audio alive
            yield item, outcome
    finally:
        for future in running:
            future.cancel()
        if executor is None:
            pool.shutdown(wait=False)
