"""Finding files, and telling whether two names are one file."""

import os
from collections.abc import Callable
from pathlib import Path

# What archivers, file systems and network drives leave among a user's folders.
_SYSTEM_FOLDERS = ("__macosx", "$recycle.bin", "system volume information", "lost+found", "@eadir", "#recycle")


def is_hidden(name: str) -> bool:
    """Whether a file or folder of this name is the system's, and not the user's."""
    return name.startswith(".") or name.lower() in _SYSTEM_FOLDERS


def find_files(
    folder: Path, suffixes: tuple[str, ...], on_error: Callable[[OSError], None], others: list[Path] | None = None
) -> list[Path]:
    """The files at any depth with one of these suffixes in either case, sorted and without hidden ones.

    Those with other suffixes are added to `others`.
    """
    found, visited = list[Path](), set()
    for top, children, names in os.walk(folder, onerror=on_error, followlinks=True):
        here = Path(top)
        visited.add(here.resolve())
        children[:] = [name for name in children if not is_hidden(name) and (here / name).resolve() not in visited]
        for name in names:
            if not is_hidden(name) and (group := found if name.lower().endswith(suffixes) else others) is not None:
                group.append(here / name)
    return sorted(found)


def identity(path: Path) -> tuple[int, int] | None:
    """The same for every name of a file, be it a link or in another case; None if there is no such file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino
