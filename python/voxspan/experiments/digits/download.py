"""Fetching the Free Spoken Digit Dataset."""

import hashlib
import os
import tempfile
import zipfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from ..running import Progress, need, quietly

CREDIT = "the Free Spoken Digit Dataset (Zohar Jackson and contributors, CC BY-SA 4.0)"
COMMIT = "26eb9aaf76e81b692f806f9140c2d2777410d7a1"


class Archive(NamedTuple):
    """A ZIP file of recordings/DIGIT_SPEAKER_TAKE.wav.

    GitHub does not promise that an archive keeps its bytes, so the checksums are of the recordings inside it.

    Attributes:
        checksums: For each take number, the SHA-256 of what `sha256sum *_TAKE.wav` prints in the C locale.
    """

    url: str
    speakers: Sequence[str]
    checksums: Sequence[str]

    def names(self, take: int) -> list[str]:
        """The files of one take number."""
        return sorted(f"{digit}_{speaker}_{take}.wav" for digit in range(10) for speaker in self.speakers)

    def first_mismatch(self, read: Callable[[str], bytes]) -> int | None:
        """The first take number whose files, as `read` gives them, are not the expected ones."""
        for take, expected in enumerate(self.checksums):
            listing = "".join(f"{hashlib.sha256(read(name)).hexdigest()}  {name}\n" for name in self.names(take))
            if hashlib.sha256(listing.encode()).hexdigest() != expected:
                return take
        return None


FSDD = Archive(
    f"https://github.com/Jakobovski/free-spoken-digit-dataset/archive/{COMMIT}.zip",
    ("george", "jackson", "lucas", "nicolas", "theo", "yweweler"),
    Path(__file__).with_name("fsdd.sha256").read_text(encoding="ascii").split(),
)


def fetch_fsdd(archive: Archive = FSDD, *, progress: Progress = quietly) -> Path:
    """The folder of takes 0-24, which are downloaded unless the cache has them intact.

    VOXSPAN_CACHE names another cache folder, and VOXSPAN_FSDD_URL a mirror of the archive.

    Raises:
        ConnectionError: The download failed, or did not hold the expected recordings. It leaves nothing behind.
        OSError: The cache folder cannot be used.
    """
    pooch = need("pooch")
    cache = Path(os.environ.get("VOXSPAN_CACHE") or pooch.os_cache("voxspan")).expanduser()
    folder = cache / f"fsdd-{COMMIT[:12]}"
    if archive.first_mismatch(lambda name: (folder / name).read_bytes() if (folder / name).exists() else b"") is None:
        return folder

    url = os.environ.get("VOXSPAN_FSDD_URL") or archive.url
    cache.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=cache) as scratch, progress("Downloading the digits", 1):
        zipped = Path(scratch, "archive.zip")
        try:
            pooch.HTTPDownloader(timeout=30, chunk_size=2**16)(url, str(zipped), None)
            recordings = _checked_recordings(zipped, archive)
        except (OSError, ValueError) as error:
            raise ConnectionError(f"the digits could not be downloaded from {url}: {_cause(error)}") from error
        folder.mkdir(exist_ok=True)
        for name, content in recordings.items():
            Path(scratch, name).write_bytes(content)
            Path(scratch, name).replace(folder / name)  # another run may be reading the cache
    return folder


def _checked_recordings(zipped: Path, archive: Archive) -> dict[str, bytes]:
    try:
        with zipfile.ZipFile(zipped) as file:
            members = {path.rpartition("recordings/")[2]: path for path in file.namelist()}
            names = (name for take in range(len(archive.checksums)) for name in archive.names(take))
            recordings = {name: file.read(members[name]) for name in names}
    except KeyError as error:
        raise ValueError(f"the archive lacks {error.args[0]}") from None
    except Exception as error:  # zipfile and its decompressors have no common error for damage
        raise ValueError("what came is not an intact ZIP file") from error
    if (take := archive.first_mismatch(recordings.__getitem__)) is not None:
        raise ValueError(f"the recordings of take {take} have the wrong checksum")
    return recordings


def _cause(error: BaseException) -> str:
    """Requests wraps the system's own words for a failure in several layers of its own."""
    from http.client import IncompleteRead

    if (response := getattr(error, "response", None)) is not None:
        return f"the server answered {response.status_code} {response.reason}"
    while isinstance(error, OSError) or error.__class__.__module__.startswith("urllib3"):
        if (inner := error.__cause__ or error.__context__) is None:
            break
        error = inner
    if isinstance(error, IncompleteRead):
        return "the connection broke off before the end"
    return getattr(error, "strerror", None) or str(error)
