"""What goes to standard output: rows, as a table, CSV or JSON."""

import itertools
import sys
from collections.abc import Iterable, Sequence
from enum import Enum
from typing import Annotated

import typer

from .._rows import Cell, write_csv, write_json
from .messages import printable

_ROWS_AT_A_TIME = 1000


class Format(str, Enum):
    """How rows are printed."""

    table = "table"
    csv = "csv"
    json = "json"


FormatOption = Annotated[Format, typer.Option("--format", help="A table for people; CSV or JSON for programs.")]


def print_rows(columns: Sequence[str], rows: Iterable[Sequence[Cell]], style: Format) -> None:
    """Print rows under their column names."""
    if sys.stdout is None:
        raise ValueError("standard output is closed")
    if style is Format.json:
        write_json(sys.stdout, columns, rows)
    elif style is Format.csv:
        sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape")  # type: ignore[union-attr]
        write_csv(sys.stdout, columns, rows)
    else:
        _print_table(columns, rows)


def _print_table(columns: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    """A long table is printed as it comes, so its columns may widen on the way down."""
    from rich.cells import cell_len

    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    remaining, widths = itertools.chain([columns], rows), [0] * len(columns)
    while texts := [[_as_text(cell) for cell in row] for row in itertools.islice(remaining, _ROWS_AT_A_TIME)]:
        widths = [max(width, *map(cell_len, column)) for width, *column in zip(widths, *texts, strict=True)]
        for row in texts:
            padded = (text + " " * (width - cell_len(text)) for text, width in zip(row, widths, strict=True))
            print("  ".join(padded).rstrip())


def _as_text(cell: Cell) -> str:
    if isinstance(cell, float):
        return f"{cell:.7g}" if abs(cell) >= 1000 else f"{cell:.6g}"  # times keep their milliseconds for hours
    return "" if cell is None else printable(str(cell))
