"""Finding files, naming them in errors, and writing them safely."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

_drafts: set[Path] = set()


def find_files(folder: Path, suffixes: tuple[str, ...], on_error: Callable[[OSError], None]) -> list[Path]:
    """The files at any depth with one of these suffixes in either case, sorted and without hidden ones."""
    found, visited = [], set()
    for name, children, names in os.walk(folder, onerror=on_error, followlinks=True):
        here = Path(name)
        visited.add(here.resolve())
        children[:] = [name for name in children if name[0] != "." and (here / name).resolve() not in visited]
        found += [here / name for name in names if name[0] != "." and name.lower().endswith(suffixes)]
    return sorted(found)


@contextmanager
def naming(file: str | Path) -> Iterator[None]:
    """Put a file's name before the message of a ValueError."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{file}: {error}") from None


@contextmanager
def drafting(path: Path) -> Iterator[Path]:
    """An empty hidden file that takes the place of `path` if the block completes, and is deleted if not."""
    target = path.resolve()
    draft = target.with_name(f".{os.urandom(8).hex()}.part")
    _drafts.add(draft)
    try:
        draft.touch(exist_ok=False)
        if target.exists():
            draft.chmod(target.stat().st_mode & 0o777 | 0o200)
        yield draft
        draft.replace(target)
    except OSError as error:
        if error.filename in (None, str(draft)):
            error.filename = str(path)
        raise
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
