"""Finding files, naming them in errors, and writing them safely."""

import errno
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from ._errors import NeedsKeywordError

# What archivers, file systems and network drives leave among a user's folders.
_SYSTEM_FOLDERS = ("__macosx", "$recycle.bin", "system volume information", "lost+found", "@eadir", "#recycle")

_drafts: set[Path] = set()


def is_hidden(name: str) -> bool:
    """Whether a file or folder of this name is the system's, and not the user's."""
    return name.startswith(".") or name.lower() in _SYSTEM_FOLDERS


def real_path(path: Path) -> Path:
    """The absolute path without links. `Path.resolve` raises RuntimeError for a loop of them, until Python 3.13."""
    return Path(os.path.realpath(path))


def find_files(folder: Path, suffixes: tuple[str, ...], on_error: Callable[[OSError], None]) -> list[Path]:
    """The files at any depth with one of these suffixes in either case, sorted and without hidden ones."""
    found, visited = [], set()
    for name, children, names in os.walk(folder, onerror=on_error, followlinks=True):
        here = Path(name)
        visited.add(real_path(here))
        children[:] = [name for name in children if not is_hidden(name) and real_path(here / name) not in visited]
        found += [here / name for name in names if not is_hidden(name) and name.lower().endswith(suffixes)]
    return sorted(found)


@contextmanager
def naming(file: str | Path) -> Iterator[None]:
    """Put a file's name before the message of a ValueError."""
    try:
        yield
    except NeedsKeywordError as error:
        raise NeedsKeywordError(f"{file}: {error.advice}", error.keyword) from None
    except ValueError as error:
        raise ValueError(f"{file}: {error}") from None


def check_writable(path: Path, inputs: Iterable[Path] = ()) -> None:
    """Refuse now an output that could not be written after a long run, or that is one of the inputs."""
    folder = real_path(path).parent
    if path.is_dir() or not folder.is_dir():
        raise _system_error(errno.EISDIR if path.is_dir() else errno.ENOENT, path)
    if (path.exists() and not os.access(path, os.W_OK)) or not (_is_special(path) or os.access(folder, os.W_OK)):
        raise _system_error(errno.EACCES, path)
    if (own := identity(path)) and own in map(identity, inputs):
        raise ValueError(f"{path} is one of the inputs, and would be overwritten")


@contextmanager
def drafting(path: Path) -> Iterator[Path]:
    """An empty hidden file that takes the place of `path` if the block completes, and is deleted if not.

    A device or a pipe must not be replaced, so it is given itself.
    """
    check_writable(path)
    if _is_special(path):
        with _blaming(path, path):
            yield path
        return
    target = real_path(path)
    draft = target.with_name(f".{os.urandom(8).hex()}.part")
    _drafts.add(draft)
    try:
        with _blaming(path, draft):
            draft.touch(exist_ok=False)
            if target.exists():
                draft.chmod(target.stat().st_mode & 0o777 | 0o200)
            yield draft
            draft.replace(target)
    finally:
        with suppress(OSError):  # it was never made, or has been moved
            draft.unlink()
        _drafts.discard(draft)


def discard_drafts() -> None:
    """Delete the drafts of every thread, before an exit that does not wait for them."""
    for draft in list(_drafts):
        draft.unlink(missing_ok=True)


@contextmanager
def replacing(path: Path, encoding: str = "utf-8") -> Iterator[TextIO]:
    """A text file that takes the place of `path` only once it is complete."""
    with drafting(path) as draft, draft.open("w", encoding=encoding, errors="backslashreplace", newline="") as file:
        yield file


def identity(path: Path) -> tuple[int, int] | None:
    """The same for every name of a file, be it a link or in another case; None if there is no such file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino


@contextmanager
def _blaming(path: Path, draft: Path) -> Iterator[None]:
    """A failure to write the draft is reported under the name that the user knows."""
    try:
        yield
    except OSError as error:
        if error.filename in (None, str(draft)):
            error.filename = str(path)
        raise


def _is_special(path: Path) -> bool:
    return path.exists() and not path.is_file()


def _system_error(code: int, path: Path) -> OSError:
    return OSError(code, os.strerror(code), str(path))
