"""A LUIS app, schema versions 2 to 7. Its `endPos` is the last character, not the one after."""

from collections.abc import Iterator

from farman.data.collector import Collector, offset
from farman.data.formats.json_nodes import Node
from farman.schema import Span


def read(app: Node, collector: Collector) -> None:
    collector.state_language(app.get("culture"))
    for utterance in app.nodes("utterances"):
        with collector.at(utterance.line):
            read_utterance(utterance, collector)
    for entity in app.nodes("closedLists"):
        for entry in entity.nodes("subLists"):
            with collector.at(entry.line):
                collector.entry(entity.text("name"), entry.text("canonicalForm"), entry.texts("list"))
    for phrases in app.nodes("phraselists") + app.nodes("model_features"):
        with collector.at(phrases.line):
            if phrases.get("activated", True):
                collector.lookup(phrases.text("name"), phrases.text("words", "").split(","))
    for pattern in app.nodes("regex_entities") + app.nodes("regex_features"):
        with collector.at(pattern.line):
            if pattern.get("activated", True):
                collector.regex(pattern.text("name"), pattern.text("regexPattern", "") or pattern.text("pattern"))
    # LUIS finds these by matching alone, so people seldom mark them. farman learns a slot only from marked examples.
    marked = {span.label for example in collector.dataset for span in example.slots}
    for entity in app.nodes("closedLists") + app.nodes("regex_entities"):
        if entity.text("name") not in marked:
            collector.at(entity.line).lose("list or regex slot(s) that `parse` will not give until examples mark them")
    for template in app.nodes("patterns"):
        collector.at(template.line).lose("LUIS pattern(s) left out: farman learns from examples only")


def read_utterance(utterance: Node, collector: Collector) -> None:
    collector.add(utterance.text("text"), utterance.get("intent"), list(_spans(utterance.nodes("entities"))))


def _spans(entities: list[Node]) -> Iterator[Span]:
    for entity in entities:  # grows as children are found
        start, last = offset(entity.get("startPos")), offset(entity.get("endPos"))
        yield Span(start, last + 1, entity.text("entity"), entity.get("role"))
        entities += entity.nodes("children")
