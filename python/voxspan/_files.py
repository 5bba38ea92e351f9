"""Finding files, naming them in errors, and writing them safely."""

import os
import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO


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
def replacing(path: Path, encoding: str = "utf-8") -> Iterator[TextIO]:
    """A text file that takes the place of `path` only once it is complete."""
    target = path.resolve()
    draft = target.with_name(f".{secrets.token_hex(8)}.part")
    try:
        with draft.open("x", encoding=encoding, errors="backslashreplace", newline="") as file:
            if target.exists():
                draft.chmod(target.stat().st_mode & 0o777)
            yield file
        draft.replace(target)
    except OSError as error:
        if error.filename == str(draft):
            error.filename = str(path)
        raise
    finally:
        draft.unlink(missing_ok=True)
