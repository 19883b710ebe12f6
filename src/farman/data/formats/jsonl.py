"""One JSON object a line: farman's own rows, or MASSIVE's."""

from typing import Any

import orjson

from farman.data.collector import Collector
from farman.data.findings import RowError
from farman.data.formats import massive
from farman.data.source import Source
from farman.schema import Span

_ROW = '{"text": "...", "intent": "...", "slots": [{"start": 0, "end": 3, "label": "..."}]}'


def read(source: Source, collector: Collector) -> None:
    for number, line in enumerate(source.lines(), 1):
        if line.strip():
            with collector.at(number):
                try:
                    row = orjson.loads(line)
                except orjson.JSONDecodeError as error:
                    raise RowError(f"not JSON ({error.msg}, column {error.colno}). Write a row as {_ROW}.") from error
                read_row(row, collector)


def read_row(row: Any, collector: Collector) -> None:
    if isinstance(row, dict) and "annot_utt" in row:
        massive.read_row(row, collector)
        return
    if not isinstance(row, dict) or not isinstance(text := row.get("text"), str):
        raise RowError(f'no "text" here. Write a row as {_ROW}.')
    slots = row.get("slots") or ()
    try:
        spans = [Span(slot["start"], slot["end"], slot["label"], slot.get("role")) for slot in slots]
    except (KeyError, TypeError) as error:
        raise RowError(f'each slot needs "start", "end" and "label". Write a row as {_ROW}.') from error
    collector.add(text, row.get("intent"), spans, row.get("split"))
