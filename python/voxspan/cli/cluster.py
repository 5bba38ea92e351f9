"""Running a batch on a Dask cluster."""

import logging
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, InvalidStateError
from contextlib import contextmanager, suppress
from typing import Any

from .._base.extras import import_extra
from .messages import tell

_CONNECT_SECONDS = 10
_SILENT_SECONDS = 60  # a machine that loses power or its network closes no connection
_POLL_SECONDS = 0.5


@contextmanager
def dask_executor(address: str) -> Iterator[tuple[Executor, int]]:
    """An executor on the scheduler at `address`, and how many jobs its workers can run at once."""
    distributed = import_extra("distributed", "cluster", "--scheduler")
    signal.signal(signal.SIGPIPE, signal.SIG_IGN)  # a lost connection must be an error, not a silent end
    logging.disable()  # and one line, where Dask and Tornado would log tracebacks
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ValueError(f"there is no Dask scheduler at {address}: {error}") from None
    cluster = _Cluster(client, f"the Dask scheduler at {address} was lost")
    try:
        if not (workers := cluster.workers()):
            tell(f"Waiting for a worker to join {address}.")
        while not workers:
            time.sleep(_POLL_SECONDS)
            workers = cluster.workers()
        threading.Thread(target=cluster.watch, daemon=True).start()
        yield cluster, workers
    finally:
        with suppress(Exception):
            client.close(timeout=2)


class _Cluster(Executor):
    """Dask's executor, but its jobs fail with BrokenExecutor once the scheduler is gone. Dask's would wait for ever."""

    def __init__(self, client: Any, loss: str) -> None:
        self._client, self._loss, self._lost = client, loss, False
        # Dask would otherwise take a file that has changed since an earlier run for the same task.
        self._executor = client.get_executor(pure=False)
        self._waiting: set[Future[Any]] = set()

    def workers(self) -> int:
        """How many jobs can run at once."""
        try:
            return sum(self._client.sync(self._client.scheduler.ncores, callback_timeout=_SILENT_SECONDS).values())
        except Exception:  # its kind depends on how far Dask has come in closing down
            raise ConnectionError(self._loss) from None

    def watch(self) -> None:
        """Wait until the scheduler stops answering, and then fail every job."""
        with suppress(ConnectionError):
            while self._client.status == "running":
                self.workers()
                time.sleep(_POLL_SECONDS)
        self._lost = True
        for future in list(self._waiting):
            with suppress(InvalidStateError):
                future.set_exception(BrokenExecutor(self._loss))

    def submit(self, job: Callable[..., Any], /, *arguments: Any, **options: Any) -> Future[Any]:
        future: Future[Any] = Future()
        self._waiting.add(future)
        future.add_done_callback(self._waiting.discard)
        try:
            if not self._lost:
                self._executor.submit(job, *arguments, **options).add_done_callback(lambda own: self._end(own, future))
                return future
        except Exception:
            if self._client.status == "running":
                raise
        raise BrokenExecutor(self._loss)

    def _end(self, own: Future[Any], future: Future[Any]) -> None:
        with suppress(InvalidStateError):
            if own.cancelled():  # as Dask does with every job when its connection breaks
                future.set_exception(BrokenExecutor(self._loss))
            elif error := own.exception():
                future.set_exception(error)
            else:
                future.set_result(own.result())
