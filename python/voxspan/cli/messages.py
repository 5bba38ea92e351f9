"""What goes to standard error."""

import sys

USER_ERRORS = (ValueError, OSError, ModuleNotFoundError, MemoryError)


def printable(text: str) -> str:
    """Text that a terminal shows on one line and does not obey: control characters and stray bytes are escaped."""
    return "".join(c if c.isprintable() or c in "\u00a0\u200c\u200d\u3000" else ascii(c)[1:-1] for c in text)


def describe(error: BaseException) -> str:
    """An error in the command line's own terms."""
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    if isinstance(error, MemoryError):
        return "there is not enough memory"
    return str(error).replace("such as channel=0", "or here --channel 0")


def tell(message: str) -> None:
    """Report progress or a result that is not the command's output."""
    print(printable(message), file=sys.stderr)


def complain(message: str) -> None:
    """Report a failure."""
    tell(f"voxspan: {message}")


def counted(count: int, noun: str) -> str:
    """'1 word', '2 words'."""
    return f"{count} {noun}{'' if count == 1 else 's'}"
