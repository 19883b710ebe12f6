"""CSV and TSV."""

import csv

from farman.data.collector import Collector
from farman.data.markup import parse_markup
from farman.data.options import ReadOptions
from farman.data.source import Source
from farman.errors import FarmanError


def read(source: Source, collector: Collector, options: ReadOptions) -> None:
    rows = csv.reader(source.lines())
    header = [cell.strip().lower() for cell in next(rows, [])]
    if "text" not in header:
        raise FarmanError(f"{source.name}:1: no column named 'text'.")
    for row in rows:
        cells = dict(zip(header, row))
        with collector.at(rows.line_num):
            marked = parse_markup(cells.get("text", "").strip())
            collector.add(marked.text, cells.get("intent"), marked.slots, cells.get("split"))
