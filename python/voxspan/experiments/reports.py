"""A run's findings, and how they are saved: CSV tables, PNG figures and one HTML page that holds them all."""

from __future__ import annotations  # `inspect.signature` must not look up what only a type checker imports

import base64
import io
import math
import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING

from .._base.checks import as_path
from ..io.replacing import drafting, replacing
from ..io.tables import CSV_FILE_ENCODING, Cell, write_csv
from .claims import Claim, Verdict
from .estimates import Estimate
from .running import need

if TYPE_CHECKING:
    import matplotlib.figure
    from matplotlib.axes import Axes

Value = Cell | Estimate

_ENDS = ("", "_low", "_high")

COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#333333")  # told apart by colour-blind readers too


@dataclass(frozen=True)
class Table:
    """Rows of text, numbers and estimates.

    Attributes:
        name: Of its CSV file; None for a table that is only on the page.
        caption: None for a table that is only in its file.
        columns: Each column's name in the file, with its heading on the page.
        shades: For each cell, how strongly it is coloured, from 0 to 1.
    """

    name: str | None
    caption: str | None
    columns: Mapping[str, str]
    rows: Sequence[Sequence[Value]]
    shades: Sequence[Sequence[float]] | None = None

    def flattened(self) -> tuple[list[str], list[list[Cell]]]:
        """The columns and rows of its file, in which a column of estimates is followed by its intervals' ends."""
        wide = [any(isinstance(row[k], Estimate) for row in self.rows) for k in range(len(self.columns))]
        names = [name + end for name, w in zip(self.columns, wide, strict=True) for end in _ENDS[: 3 if w else 1]]
        return names, [[cell for pair in zip(row, wide, strict=True) for cell in _cells(*pair)] for row in self.rows]


@dataclass(frozen=True)
class Figure:
    """A picture. Users' labels go in the caption, where a browser has fonts for every script, and never in it."""

    name: str
    caption: str
    drawing: matplotlib.figure.Figure


@dataclass(frozen=True)
class Section:
    """Paragraphs, tables and figures under a heading."""

    title: str
    parts: Sequence[str | Table | Figure]


@dataclass(frozen=True, repr=False)
class Report:
    """All that an experiment found.

    Attributes:
        name: The start of its files' names.
        findings: The main results, a sentence or two each.
        left_out: What could not be used, and why.
    """

    name: str
    title: str
    paper: str
    findings: Sequence[str]
    claims: Sequence[Claim]
    sections: Sequence[Section]
    left_out: Sequence[str]

    @property
    def tables(self) -> dict[str, Table]:
        """Every table that has a file, by name."""
        rows = [(claim.statement, claim.verdict.value, claim.paper, claim.ours) for claim in self.claims]
        claims = Table("claims", None, dict.fromkeys(("claim", "verdict", "paper", "ours"), ""), rows)
        return {part.name: part for part in (claims, *self._parts()) if isinstance(part, Table) and part.name}

    def save(self, folder: str | os.PathLike[str]) -> Path:
        """Write NAME-TABLE.csv, NAME-FIGURE.png and NAME-report.html into a folder, and return the page's path."""
        target = Path(as_path(folder))
        pictures = {part.name: _png(part) for part in self._parts() if isinstance(part, Figure)}
        html = self._html(pictures)
        target.mkdir(parents=True, exist_ok=True)
        for name, table in self.tables.items():
            with replacing(target / f"{self.name}-{name}.csv", CSV_FILE_ENCODING) as file:
                write_csv(file, *table.flattened())
        for name, png in pictures.items():
            with drafting(target / f"{self.name}-{name}.png") as draft:
                draft.write_bytes(png)
        page = target / f"{self.name}-report.html"
        with replacing(page) as file:
            file.write(html)
        return page

    def __repr__(self) -> str:
        return f"<Report {self.name!r}: {len(self.claims)} claims, {len(self.tables)} tables>"

    def _parts(self) -> Iterator[str | Table | Figure]:
        return (part for section in self.sections for part in section.parts)

    def _html(self, pictures: Mapping[str, bytes]) -> str:
        jinja = need("jinja2")
        environment = jinja.Environment(autoescape=True, undefined=jinja.StrictUndefined, trim_blocks=True)
        environment.filters["shown"] = lambda cell: "" if cell is None else f"{cell}"
        environment.filters["unbroken"] = lambda text: text.replace(" ± ", "\xa0±\xa0").replace(" %", "\xa0%")
        template = environment.from_string(Path(__file__).with_name("report.html").read_text(encoding="utf-8"))
        tally = Counter(claim.verdict for claim in self.claims)
        html: str = template.render(
            report=self,
            tally=[(verdict, tally[verdict]) for verdict in Verdict if tally[verdict]],
            pictures={name: base64.b64encode(png).decode() for name, png in pictures.items()},
            version=metadata.version("voxspan"),
        )
        return html


def draw_estimates(
    axes: Axes, x: Sequence[float], estimates: Sequence[Estimate], label: str, colour: str, marker: str = "o"
) -> None:
    """A line through the means, in a band of their intervals."""
    axes.plot(x, [e.mean for e in estimates], marker=marker, markersize=4, color=colour, label=label)
    axes.fill_between(x, [e.low for e in estimates], [e.high for e in estimates], color=colour, alpha=0.2, linewidth=0)
    axes.grid(color="0.92")


def _cells(value: Value, wide: bool) -> list[Cell]:
    parts = [value.mean, value.low, value.high] if isinstance(value, Estimate) else [value, None, None]
    return [
        (None if math.isnan(part) else round(float(part), 3)) if isinstance(part, float) else part
        for part in parts[: 3 if wide else 1]
    ]


def _png(figure: Figure) -> bytes:
    file = io.BytesIO()
    figure.drawing.savefig(file, format="png", dpi=140)
    return file.getvalue()
