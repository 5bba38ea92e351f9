"""Running a batch on a Dask cluster."""

import signal
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager

from .._base.extras import import_extra
from .messages import tell

_CONNECT_SECONDS = 10


@contextmanager
def dask_executor(address: str) -> Iterator[tuple[Executor, int]]:
    """An executor on the scheduler at `address`, and how many jobs its workers can run at once."""
    distributed = import_extra("distributed", "cluster", "--scheduler")
    signal.signal(signal.SIGPIPE, signal.SIG_IGN)  # a lost connection must be an error, not a silent end
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ValueError(f"there is no Dask scheduler at {address}: {error}") from None
    with client:
        if not client.nthreads():
            tell(f"Waiting for a worker to join {address}.")
            client.wait_for_workers(1)
        # Dask would otherwise take a file that has changed since an earlier run for the same task.
        yield client.get_executor(pure=False), sum(client.nthreads().values())
