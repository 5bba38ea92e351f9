"""What goes to standard error."""

import sys
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from .._base.errors import NeedsKeywordError, OutputExistsError, counted

USER_ERRORS = (ValueError, OSError, ModuleNotFoundError, MemoryError)

# The options that stand for the keywords in the library's advice, where they are not spelt the same.
_OPTIONS = {"phone_tiers": "--phone-tier", "word_tiers": "--word-tier", "vowels": "--vowels or --vowel-pattern"}


def printable(text: str) -> str:
    """Text that a terminal shows on one line and does not obey: control characters and stray bytes are escaped."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c in "\u00a0\u200c\u200d\u3000" else ascii(c)[1:-1] for c in text)


def describe(error: BaseException, subject: str | None = None) -> str:
    """An error in the command line's own terms. `subject` is named if the error is of a kind that names nothing."""
    if isinstance(error, OutputExistsError):
        return f"{error.filename}: it exists, and is replaced only with --force"
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    if isinstance(error, MemoryError) or not isinstance(error, USER_ERRORS):
        cause = "there is not enough memory" if isinstance(error, MemoryError) else f"{type(error).__name__}: {error}"
        return f"{subject}: {cause}" if subject else cause
    if isinstance(error, NeedsKeywordError):
        return f"{error.advice} with {_OPTIONS.get(error.keyword, f'--{error.keyword}')}"
    return str(error)


def tell(message: str) -> None:
    """Report progress or a result that is not the command's output."""
    if sys.stderr is not None:
        with suppress(OSError):  # a log on a full disk should not cost the results
            print(printable(message), file=sys.stderr)


def tell_passed_over(files: Sequence[Path]) -> None:
    """Count the files in a folder that were not taken for recordings, so that none is left out unnoticed."""
    if files:
        kinds = [
            kind for kind, _ in Counter(file.suffix.lower() or "no suffix" for file in sorted(files)).most_common()
        ]
        shown = ", ".join(kinds[:5]) + (", ..." if len(kinds) > 5 else "")
        tell(f"Passed over {counted(len(files), 'file')} with no suffix of audio or video ({shown}).")


def complain(message: str) -> None:
    """Report a failure."""
    tell(f"voxspan: {message}")
