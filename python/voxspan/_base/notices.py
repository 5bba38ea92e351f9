"""Warnings about a user's files, which reach the user from whichever thread or machine finds them."""

import warnings
from collections.abc import Callable
from contextvars import ContextVar

_collected: ContextVar[list[str] | None] = ContextVar("notices", default=None)


class FileWarning(UserWarning):
    """A file was used, but something about it or its copy needs a look."""


def warn(message: str) -> None:
    """Give a warning or, within `collecting`, note it."""
    if (collected := _collected.get()) is None:
        warnings.warn(message, FileWarning, stacklevel=2)
    else:
        collected.append(message)


def collecting[Item, Result](job: Callable[[Item], Result], item: Item) -> tuple[Result, list[str]]:
    """What a job returns, and what it would have warned of."""
    messages: list[str] = []
    before = _collected.set(messages)
    try:
        return job(item), messages
    finally:
        _collected.reset(before)
