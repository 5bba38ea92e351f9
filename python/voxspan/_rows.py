"""Rows as CSV or JSON, written as they come."""

import csv
import json
from collections.abc import Iterable, Sequence
from typing import TextIO

Cell = str | int | float | None

# Without the byte-order mark, Excel reads IPA in the system's legacy code page.
CSV_FILE_ENCODING = "utf-8-sig"


def write_csv(file: TextIO, columns: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    """Write a header and the rows. None is an empty cell."""
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows([_inert(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)


def write_json(file: TextIO, columns: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    """Write a list with an object for each row, one to a line."""
    file.write("[")
    for k, row in enumerate(rows):
        file.write((",\n " if k else "\n ") + json.dumps(dict(zip(columns, row, strict=True))))
    file.write("\n]\n")


def _inert(text: str) -> str:
    """A spreadsheet would run text that starts like a formula; an apostrophe keeps it text."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
