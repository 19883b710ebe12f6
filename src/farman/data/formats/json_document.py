"""A file that is one JSON value: its keys tell whose it is."""

from farman.data.collector import Collector
from farman.data.findings import NotDataError
from farman.data.formats import jsonl, luis, rasa_json, snips
from farman.data.formats.json_nodes import Node, load
from farman.data.source import Source


def recognises(source: Source) -> bool:
    if source.name.lower().endswith(".json") and any(line[0] in "{[" for line in source.head[:5]):
        return True  # so that a comment above the JSON is reported as that
    return "".join(source.head[:2]).replace(" ", "").startswith(("{", "[{", "[[", "[]"))


def read(source: Source, collector: Collector) -> None:
    document = load(source)
    with collector.at(document.line):
        if isinstance(document.get("rasa_nlu_data"), Node):
            rasa_json.read(document["rasa_nlu_data"], collector)
        elif "luis_schema_version" in document or "utterances" in document:
            luis.read(document, collector)
        elif isinstance(document.get("intents"), Node):
            snips.read(document, collector)
        elif rows := _rows(document):
            for row in rows:
                with collector.at(row.line):
                    _read_row(row, collector)
        else:
            raise NotDataError(
                source.name,
                document.line,
                'this JSON is neither rows with a "text" nor an export of Rasa, Snips or LUIS. '
                "For Dialogflow, give the whole folder or zip.",
            )


def _rows(document: Node) -> list[Node]:
    items = document.get("items")
    rows = items if isinstance(items, list) and all(isinstance(item, Node) for item in items) else [document]
    return rows if any("text" in row or "annot_utt" in row for row in rows) else []


def _read_row(row: Node, collector: Collector) -> None:
    """A list of rows may be farman's, or the examples of Rasa or LUIS without the rest of the export."""
    keys = {key for entity in row.nodes("entities") for key in entity}
    if "startPos" in keys:
        luis.read_utterance(row, collector)
    elif "entity" in keys:
        rasa_json.read_example(row, collector)
    else:
        jsonl.read_row(row, collector)
