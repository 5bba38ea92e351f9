"""Rows as CSV or JSON, written as they come."""

import csv
import json
import re
from collections.abc import Iterable, Sequence
from typing import TextIO

Cell = str | int | float | None

# Without the byte-order mark, Excel reads IPA in the system's legacy code page.
CSV_FILE_ENCODING = "utf-8-sig"

_NOT_TEXT = re.compile(r"\s*([-=+@]|\d+:\d*$)")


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
    """A spreadsheet would run a formula, and take SAMPA's "3:" for a time; an apostrophe keeps them text."""
    return f"'{text}" if _NOT_TEXT.match(text) else text
