"""What goes to standard output: rows, as a table, CSV or JSON."""

import itertools
import sys
from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import Annotated

import typer

from ..io.tables import Cell, write_csv, write_json
from .messages import printable

_ROWS_AT_A_TIME = 1000


class Format(StrEnum):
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
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    remaining, widths = itertools.chain([columns], rows), [0] * len(columns)
    while block := list(itertools.islice(remaining, _ROWS_AT_A_TIME)):
        padded = []
        for k, cells in enumerate(zip(*block, strict=True)):
            texts, widths[k] = _padded(list(map(_as_text, cells)), widths[k])
            padded.append(texts)
        sys.stdout.write("".join(f"{line.rstrip()}\n" for line in map("  ".join, zip(*padded, strict=True))))


def _padded(texts: list[str], least: int) -> tuple[list[str], int]:
    """The texts at one width on a terminal, and that width."""
    if all(map(str.isascii, texts)):
        width = max(least, *map(len, texts))
        return [text.ljust(width) for text in texts], width
    from rich.cells import cell_len

    width = max(least, *map(cell_len, texts))
    return [text + " " * (width - cell_len(text)) for text in texts], width


def _as_text(cell: Cell) -> str:
    if isinstance(cell, float):
        return f"{cell:.7g}" if abs(cell) >= 1000 else f"{cell:.6g}"  # times keep their milliseconds for hours
    return "" if cell is None else printable(str(cell))
