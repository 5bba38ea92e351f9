"""Rows as CSV or JSON, written as they come."""

import csv
import functools
import json
import re
from collections.abc import Iterable, Sequence
from typing import TextIO

Cell = str | int | float | None

# Without the byte-order mark, Excel reads IPA in the system's legacy code page.
CSV_FILE_ENCODING = "utf-8-sig"

# A spreadsheet would run a formula, and change what looks like a number, a date or a time: "007", "1-2", SAMPA's "3:".
# A plain whole number comes back as the same text.
_NOT_TEXT = re.compile(r"\s*[-=+@]|(?!(0|[1-9]\d{0,10})\Z)\s*[.,]?\d[\d\s.,:/-]*(e[-+]?\d+|%)?\Z", re.IGNORECASE)
# One that splits rows at semicolons or tabs does not see the quotes around a cell, and starts a new one there.
_INNER_FORMULA = re.compile(r'[;\t\n](?=[ "]*[-=+@])')


def write_csv(file: TextIO, columns: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    """Write a header and the rows. None is an empty cell."""
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(map(_inert, columns))
    writer.writerows([_inert(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)


def write_json(file: TextIO, columns: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    """Write a list with an object for each row, one to a line."""
    file.write("[")
    for k, row in enumerate(rows):
        file.write((",\n " if k else "\n ") + json.dumps(dict(zip(columns, row, strict=True))))
    file.write("\n]\n")


@functools.lru_cache(4096)  # a file's name comes again in every row
def _inert(text: str) -> str:
    """Text with an apostrophe wherever a spreadsheet would otherwise stop taking it for text."""
    text = _INNER_FORMULA.sub(r"\g<0>'", text.replace("\r\n", "\n").replace("\r", "\n"))
    return f"'{text}" if _NOT_TEXT.match(text) else text
