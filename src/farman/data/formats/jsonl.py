"""One JSON object a line: farman's own rows, or MASSIVE's."""

from pathlib import Path
from typing import Any

import orjson

from farman.data.collector import Collector
from farman.data.findings import RowError
from farman.data.fitting import with_slot_values
from farman.data.formats import massive
from farman.data.losses import Losses
from farman.data.source import Source
from farman.schema import Dataset, Span

_ROW = '{"text": "...", "intent": "...", "slots": [{"start": 0, "end": 3, "label": "..."}]}'


def recognises(source: Source) -> bool:
    """Several lines are whole objects. A file of one row reads as a JSON document."""
    whole = sum(line[0] == "{" and line[-1] == "}" for line in source.head)
    return len(source.head) > 1 and source.head[0][0] != "[" and whole >= len(source.head) / 2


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
    slots = row.get("slots") or row.get("entities") or ()
    try:
        spans = [Span(slot["start"], slot["end"], slot["label"], slot.get("role")) for slot in slots]
    except (KeyError, TypeError) as error:
        raise RowError(f'each slot needs "start", "end" and "label". Write a row as {_ROW}.') from error
    collector.add(text, row.get("intent"), spans, row.get("split"))
    for index, slot in enumerate(slots):
        if "value" in slot:
            collector.slot_value(text, spans[index], slot["value"])


def write(dataset: Dataset, path: Path, losses: Losses) -> None:
    with path.open("wb") as file:
        for example, values in with_slot_values(dataset, losses):
            slots = []
            for span in example.slots:
                slots.append(slot := {"start": span.start, "end": span.end, "label": span.label})
                if span.role:
                    slot["role"] = span.role
                if span in values:
                    slot["value"] = values[span]
            row = {"text": example.text, "intent": example.intent, "slots": slots}
            if example.split:
                row["split"] = example.split
            file.write(orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE))
