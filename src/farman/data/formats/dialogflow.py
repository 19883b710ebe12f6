"""A Dialogflow ES export: `intents/NAME.json` with `NAME_usersays_LANGUAGE.json` beside it, and `entities/` alike."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from farman.data.collector import Collector
from farman.data.findings import FileError
from farman.data.formats.json_nodes import Node, load
from farman.data.source import Location, Source
from farman.schema import Span

_LIST_FILE = re.compile(r"((intents|entities)/[^/]+)_(?:usersays|entries)_([\w-]+)\.json")


def read(name: str, files: Mapping[str, Location], collector: Collector) -> None:
    """`files` are by their path inside the export."""
    export = _Export(name, files, collector)
    collector.state_language(export.language)
    labels: dict[str, dict[str, None]] = defaultdict(dict)  # entity: the slots that it fills
    for intent, phrase in export.items("intents"):
        with collector.at(phrase.line):
            if phrase.get("isTemplate"):
                collector.lose("template phrase(s) left out: farman learns from examples only")
                continue
            text, spans = "", []
            for part in phrase.nodes("data"):
                start, text = len(text), text + part.text("text", "")
                kind = part.text("meta", "").removeprefix("@")
                if kind != "sys.ignore" and (label := part.text("alias", "") or kind):
                    spans.append(Span(start, len(text), label))
                    labels[kind][label] = None
            collector.add(text, intent.text("name"), spans)
    for entity, entry in export.items("entities"):
        with collector.at(entry.line):
            value = entry.text("value")
            if entity.get("isEnum") and re.search(r"(?<!\S)@", value):
                collector.lose("composite entity value(s) left out")
                continue
            for label in labels.get(entity.text("name")) or [entity.text("name")]:
                if entity.get("isRegexp"):
                    collector.regex(label, value)
                elif entity.get("isEnum"):
                    collector.lookup(label, [value])
                else:
                    collector.entry(label, value, entry.texts("synonyms"))


class _Export:
    def __init__(self, name: str, files: Mapping[str, Location], collector: Collector) -> None:
        self.files, self.collector = files, collector
        self.lists = [match for path in files if (match := _LIST_FILE.fullmatch(path))]
        languages = sorted({match[3].lower() for match in self.lists})
        default = str(self._load("agent.json").get("language") or "".join(languages[:1]))
        self.language = (collector.options.agent_language or default).lower()
        if languages and self.language not in languages:
            found = ", ".join(languages)
            raise FileError(name, 0, f"no phrases are in {self.language!r}. Give --agent-language one of: {found}.")

    def items(self, folder: str) -> Iterator[tuple[Node, Node]]:
        """Each phrase or entry in the chosen language, with the intent or entity that it belongs to."""
        for match in self.lists:
            if match[2] != folder:
                continue
            if f"{match[1]}.json" not in self.files:
                raise FileError(self.files[match[0]], 0, f"{match[1]}.json is missing. Export the agent again.")
            owner = self._load(f"{match[1]}.json")
            items = self._load(match[0]).nodes("items")
            if match[3].lower() == self.language:
                yield from ((owner, item) for item in items)
            else:
                self.collector.at(0).lose("phrase(s) in other languages left out: see --agent-language", len(items))

    def _load(self, path: str) -> Node:
        source = Source.load(self.files[path], self.collector.options.encoding)
        self.collector.file = source.name
        return load(source)
