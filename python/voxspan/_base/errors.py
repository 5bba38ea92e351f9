"""The wording of errors. Their parts are kept apart, so that the command line can put them in its own terms."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class NeedsKeywordError(ValueError):
    """A failure that a keyword argument puts right. `advice` ends where the keyword's name can follow "with"."""

    def __init__(self, advice: str, keyword: str) -> None:
        super().__init__(advice, keyword)
        self.advice, self.keyword = advice, keyword

    def __str__(self) -> str:
        return f"{self.advice} with {self.keyword}="


class OutputExistsError(FileExistsError):
    """A recording would be replaced, and the caller has not asked for that."""

    def __init__(self, path: str | Path) -> None:
        super().__init__(errno.EEXIST, "it exists, and is replaced only with overwrite=True", str(path))

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return type(self), (self.filename,)


@contextmanager
def naming(file: str | Path) -> Iterator[None]:
    """Put a file's name before the message of a ValueError."""
    try:
        yield
    except NeedsKeywordError as error:
        raise NeedsKeywordError(f"{file}: {error.advice}", error.keyword) from None
    except ValueError as error:
        raise ValueError(f"{file}: {error}") from None


@contextmanager
def about(subject: str | Path) -> Iterator[None]:
    """Make the core's complaints about a signal speak of `subject`, in place of the name of an argument."""
    try:
        yield
    except ValueError as error:
        if (complaint := getattr(error, "complaint", None)) is None:
            raise
        raise ValueError(f"{subject}{complaint}") from None


def counted(count: int, noun: str) -> str:
    """'1 word', '2 words'."""
    return f"{count} {noun}{'' if count == 1 else 's'}"
