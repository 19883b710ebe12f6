"""Snips JSON: an utterance is a list of parts, and a slot has both a name and an entity."""

from collections import defaultdict

from farman.data.collector import Collector
from farman.data.formats.json_nodes import Node
from farman.schema import Span


def read(document: Node, collector: Collector) -> None:
    collector.state_language(document.get("language"))
    labels: dict[str, dict[str, None]] = defaultdict(dict)  # entity: the slots that it fills
    for intent, content in document.named_nodes("intents").items():
        for utterance in content.nodes("utterances"):
            with collector.at(utterance.line):
                text, spans = "", []
                for part in utterance.nodes("data"):
                    start, text = len(text), text + part.text("text")
                    if label := part.text("slot_name", "") or part.text("entity", ""):
                        spans.append(Span(start, len(text), label))
                        labels[part.text("entity", "")][label] = None
                collector.add(text, intent, spans)
    for name, entity in document.named_nodes("entities").items():
        for entry in entity.nodes("data"):
            with collector.at(entry.line):
                for label in labels.get(name) or [name]:
                    if entity.get("use_synonyms", True):
                        collector.entry(label, entry.text("value"), entry.texts("synonyms"))
                    else:
                        collector.lookup(label, [entry.text("value")])
