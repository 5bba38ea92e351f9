"""What objects that change need in order to be copied, and shared between threads and processes."""

import copy
import os
import threading
from typing import Any


def independent_copy[T](stream: T) -> T:
    """A stream's `__copy__`. A shallow copy would move on whenever the original did."""
    return copy.deepcopy(stream)


class ChangeLock:
    """Puts in order the threads that replace a value, which is itself never altered.

    Such a value is whole at any moment. So a forked child or an unpickled copy starts unlocked.
    """

    def __init__(self) -> None:
        self._by_process: dict[int, threading.Lock] = {}

    def __call__(self) -> threading.Lock:
        return self._by_process.setdefault(os.getpid(), threading.Lock())

    def __reduce__(self) -> tuple[Any, ...]:
        return ChangeLock, ()
