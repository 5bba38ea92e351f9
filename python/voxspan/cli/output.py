"""What goes to standard output: rows, as a table, CSV or JSON."""

import csv
import json
import sys
from collections.abc import Iterable, Sequence
from enum import Enum
from typing import Annotated

import typer

from .messages import printable

Cell = str | int | float


class Format(str, Enum):
    """How rows are printed."""

    table = "table"
    csv = "csv"
    json = "json"


FormatOption = Annotated[Format, typer.Option("--format", help="A table for people; CSV or JSON for programs.")]


def print_rows(columns: Sequence[str], rows: Iterable[Sequence[Cell]], style: Format) -> None:
    """Print rows under their column names."""
    if style is Format.json:
        print(json.dumps([dict(zip(columns, row, strict=True)) for row in rows], indent=1))
    elif style is Format.csv:
        sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape")  # type: ignore[union-attr]
        writer = csv.writer(sys.stdout, lineterminator="\n")
        writer.writerow(columns)
        writer.writerows([_inert(cell) for cell in row] for row in rows)
    else:
        _print_table([columns, *rows])


def _inert(cell: Cell) -> Cell:
    """A spreadsheet would run text that starts like a formula; an apostrophe keeps it text."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def _print_table(rows: list[Sequence[Cell]]) -> None:
    from rich.cells import cell_len

    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    texts = [[_as_text(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*texts, strict=True)]
    for row in texts:
        print(
            "  ".join(text + " " * (width - cell_len(text)) for text, width in zip(row, widths, strict=True)).rstrip()
        )


def _as_text(cell: Cell) -> str:
    return f"{cell:.6g}" if isinstance(cell, float) else printable(str(cell))
