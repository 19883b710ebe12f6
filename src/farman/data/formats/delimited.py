"""CSV and TSV."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from farman.data.collector import Collector
from farman.data.findings import Finding
from farman.data.formats.columns import Row, header_score
from farman.data.formats.table import HEAD_ROWS, read_rows, rows_to_write
from farman.data.losses import Losses
from farman.data.source import Source
from farman.schema import Dataset

# A spreadsheet runs a cell that starts so as a formula, unless an apostrophe comes first.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def recognises(source: Source) -> bool:
    """The usual header, whatever the cells look like. Other sheets are read when no format claims them."""
    return source.head[0].lower().startswith(("text,", "text;", "text\tintent"))


def read(source: Source, collector: Collector) -> None:
    def fit(delimiter: str) -> tuple[int, int]:
        head = list(islice(_rows(source, delimiter, []), HEAD_ROWS))
        widths = Counter(len(cells) for _, cells in head if len(cells) > 1)
        return header_score(head, collector.options), max(widths.values(), default=0)

    delimiter = max(",;\t|", key=fit)
    # TSV that a program printed has no quoting: its quotation marks are part of the text.
    quoted = delimiter != "\t" or _is_well_quoted(source)
    faults: list[Finding] = []
    read_rows(_rows(source, delimiter, faults, quoted), collector)
    collector.errors += faults


def _is_well_quoted(source: Source) -> bool:
    faults: list[Finding] = []
    if b'"' in source.content:
        deque(_rows(source, "\t", faults), maxlen=0)
    return not faults


def _rows(source: Source, delimiter: str, faults: list[Finding], quoted: bool = True) -> Iterator[Row]:
    quote = '"' if quoted else None
    reader = csv.reader(
        source.lines(keep_marks=True), delimiter=delimiter, quotechar=quote, strict=True, skipinitialspace=True
    )
    while True:
        line = reader.line_num + 1
        try:
            cells = next(reader, None)
        except csv.Error as error:
            remedy = 'Put "quotes" round the whole cell, and double each quote inside it.'
            faults.append(Finding("error", source.name, line, f"a quote is out of place ({error}). {remedy}"))
            continue
        if cells is None:
            return
        if "'" in (joined := "".join(cells)):
            cells = [cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell for cell in cells]
        if joined.strip():
            yield line, cells


def write(dataset: Dataset, path: Path, losses: Losses, delimiter: str = ",") -> None:
    # Without the byte order mark, Excel would show the text in a legacy code page.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows(map(text_cell, row) for row in rows_to_write(dataset, losses))


def text_cell(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) else cell
