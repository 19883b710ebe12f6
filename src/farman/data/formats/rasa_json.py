"""Rasa's JSON, from before YAML: everything is under `rasa_nlu_data`."""

from farman.data.collector import GROUPS, Collector
from farman.data.formats.json_nodes import Node
from farman.schema import Span


def read(data: Node, collector: Collector) -> None:
    for section in ("common_examples", "intent_examples", "entity_examples"):
        for example in data.nodes(section):
            with collector.at(example.line):
                read_example(example, collector)
    for synonym in data.nodes("entity_synonyms"):
        with collector.at(synonym.line):
            for phrase in synonym.texts("synonyms"):
                collector.synonym("", phrase, synonym.text("value"))
    for feature in data.nodes("regex_features"):
        with collector.at(feature.line):
            collector.regex(feature.text("name", ""), feature.text("pattern"))
    for table in data.nodes("lookup_tables"):
        with collector.at(table.line):
            if isinstance(table.get("elements"), str):
                # A data file must not be able to copy any other file of the machine into a model.
                collector.lose('lookup table(s) in another file left out: list the entries in "elements"')
            else:
                collector.lookup(table.text("name"), table.texts("elements"))


def read_example(example: Node, collector: Collector) -> None:
    text, entities = example.text("text"), example.nodes("entities")
    spans = [
        Span(each.get("start", ""), each.get("end", ""), each.text("entity"), each.get("role")) for each in entities
    ]
    collector.add(text, example.get("intent"), spans)
    for entity, span in zip(entities, spans, strict=True):
        collector.slot_value(text, span, entity.get("value"))
        collector.lose(GROUPS, entity.get("group") is not None)
