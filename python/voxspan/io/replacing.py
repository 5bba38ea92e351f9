"""Writing a file so that it is either as it was or complete."""

import errno
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from .. import _core
from .._base.errors import OutputExistsError
from .finding import identity
from .formats import SIGNATURE, SUFFIXES

_drafts: set[_core.Draft] = set()


def check_writable(path: Path, inputs: Iterable[Path] = (), *, overwrite: bool | None = None) -> None:
    """Refuse now an output that could not be written after a long run, or that would destroy a recording.

    Args:
        path: The output.
        inputs: Files that it must not be.
        overwrite: For a recording, whether it may replace another. Nothing else ever takes the place of one.
    """
    folder = path.resolve().parent
    if path.is_dir() or not folder.is_dir():
        raise _system_error(errno.EISDIR if path.is_dir() else errno.ENOENT, path)
    if (path.exists() and not os.access(path, os.W_OK)) or not (_is_special(path) or os.access(folder, os.W_OK)):
        raise _system_error(errno.EACCES, path)
    if (own := identity(path)) and own in map(identity, inputs):
        raise ValueError(f"{path} is one of the inputs, and would be overwritten")
    if overwrite is None:
        check_not_a_recording(path)
    elif not overwrite and holds_something(path):
        raise OutputExistsError(path)


def check_not_a_recording(path: Path) -> None:
    """Refuse to put a table, a picture or a vocabulary in the place of an audio file."""
    if holds_something(path) and (path.resolve().suffix.lower() in SUFFIXES or _starts_as_audio(path)):
        raise FileExistsError(errno.EEXIST, "it is a recording, and is not replaced; choose another name", str(path))


def holds_something(path: Path) -> bool:
    """Whether writing here would lose anything. It would not in a pipe, a device or an empty file."""
    return path.is_file() and path.stat().st_size > 0


@contextmanager
def drafting(path: Path, *, overwrite: bool | None = None) -> Iterator[Path]:
    """An empty hidden file that takes the place of `path` if the block completes, and is deleted if not.

    A device or a pipe must not be replaced, so it is given itself. `overwrite` is as for `check_writable`.
    """
    check_writable(path, overwrite=overwrite)
    if _is_special(path):
        with _blaming(path, path):
            yield path
        return
    draft = _core.Draft(path)
    _drafts.add(draft)
    try:
        with _blaming(path, draft.name()):
            draft.create()
            yield draft.name()
            draft.commit(overwrite is not False or (path.exists() and not holds_something(path)))
    finally:
        draft.discard()
        _drafts.discard(draft)


def discard_drafts() -> None:
    """Delete the drafts of every thread, before an exit that does not wait for them."""
    for draft in list(_drafts):
        draft.discard()


@contextmanager
def replacing(path: Path, encoding: str = "utf-8") -> Iterator[TextIO]:
    """A text file that takes the place of `path` only once it is complete."""
    with drafting(path) as draft, draft.open("w", encoding=encoding, errors="backslashreplace", newline="") as file:
        yield file


@contextmanager
def _blaming(path: Path, draft: Path) -> Iterator[None]:
    """A failure to write the draft is reported under the name that the user knows."""
    try:
        yield
    except OSError as error:
        if error.filename in (None, str(draft)):
            error.filename = str(path)
        raise


def _starts_as_audio(path: Path) -> bool:
    with suppress(OSError), path.open("rb") as file:
        head = file.read(1024)
        return bool(SIGNATURE.match(head)) and b"\0" in head and head[8:12] != b"WEBP"  # text has no zeros
    return False


def _is_special(path: Path) -> bool:
    return path.exists() and not path.is_file()


def _system_error(code: int, path: Path) -> OSError:
    return OSError(code, os.strerror(code), str(path))
