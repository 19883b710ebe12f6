"""Rasa's YAML: the blocks of intents, synonyms, regexes and lookup tables under `nlu:`."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import yaml

from farman.data.collector import Collector
from farman.data.findings import RowError
from farman.data.fitting import flat, slot_values, trimmed
from farman.data.formats import yaml_nodes
from farman.data.losses import Losses
from farman.data.markup import to_markup
from farman.data.source import Source
from farman.errors import FarmanError
from farman.progress import log
from farman.schema import Dataset

_KINDS = ("intent", "synonym", "regex", "lookup")
_METADATA = "metadata block(s) left out"
_BLOCK = "Write a block as `- intent: name`, then `examples: |`, then a line `- text` for each example."
_NOT_IN_A_BLOCK = re.compile("[\x00-\x08\n-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")


def read(source: Source, collector: Collector) -> None:
    sections = [value for document in yaml_nodes.load(source) for key, value in _pairs(document) if key == "nlu"]
    if not sections:
        log.info("%s: passed over, as it has no `nlu:` section.", source.name)
    for section in sections:
        for block in section.value if isinstance(section, yaml.SequenceNode) else [section] * bool(section.value):
            with collector.at(_line(block)):
                _read_block(block, collector)


def _read_block(block: yaml.Node, collector: Collector) -> None:
    pairs = _pairs(block)
    heads = [(key, value) for key, value in pairs if key in _KINDS]
    lists = [value for key, value in pairs if key == "examples"]
    if len(heads) != 1 or not isinstance(name := heads[0][1].value, str) or not name.strip():
        raise RowError(f"this block needs one name after intent, synonym, regex or lookup. {_BLOCK}")
    collector.lose(_METADATA, sum(key == "metadata" for key, _ in pairs))
    if unknown := [key for key, _ in pairs if key not in (*_KINDS, "examples", "metadata")]:
        if not lists:
            raise RowError(f"this block has {unknown[0][:40]!r} but no examples. {_BLOCK}")
        collector.lose("unknown key(s) in a block left out", len(unknown))
    kind = heads[0][0]
    for line, item in (numbered for examples in lists for numbered in _items(examples, collector)):
        with collector.at(line):
            if kind == "intent":
                text, slots = collector.unmark(item)
                collector.add(text, name, slots)
            elif kind == "synonym":
                collector.synonym("", item, name)
            elif kind == "lookup":
                collector.lookup(name, [item])
            elif item:
                collector.regex(name, item)


def _items(examples: yaml.Node, collector: Collector) -> Iterator[tuple[int, str]]:
    """Each example with its line, from a block of `- text` lines or from a list whose items may have metadata."""
    if isinstance(examples, yaml.SequenceNode):
        for item in examples.value:
            fields = dict(_pairs(item))
            collector.at(_line(item)).lose(_METADATA, "metadata" in fields)
            if not isinstance(text := fields.get("text", item).value, str):
                raise RowError(f"this example is not text. {_BLOCK}")
            yield _line(item), text.strip()
    elif isinstance(examples, yaml.ScalarNode) and examples.style != ">":
        literal = examples.style == "|"
        for offset, line in enumerate(map(str.strip, examples.value.split("\n")), 1):
            number = _line(examples) + offset * literal
            if line.startswith("-"):
                yield number, line[1:].strip()
            elif line and not line.startswith("#"):
                collector.at(number).lose("line(s) among the examples skipped, as Rasa does, for want of a leading -")
    else:
        raise RowError(f"these examples are not one to a line. {_BLOCK}")


def _pairs(node: yaml.Node) -> list[tuple[str, yaml.Node]]:
    pairs = node.value if isinstance(node, yaml.MappingNode) else []
    return [(key.value, value) for key, value in pairs if isinstance(key, yaml.ScalarNode)]


def _line(node: yaml.Node) -> int:
    return int(node.start_mark.line) + 1


def write(dataset: Dataset, path: Path, losses: Losses) -> None:
    if any(example.split for example in dataset):
        raise FarmanError("Rasa YAML cannot keep train, dev and test rows apart. Convert one at a time, with --split.")
    blocks: dict[tuple[str, str], list[str]] = defaultdict(list)
    for example in dataset:
        if example.intent is None:
            raise FarmanError(f"{example.place}: Rasa YAML cannot hold a row with no intent. Convert to JSONL or CSV.")
        example = trimmed(flat(example, losses), losses)
        markup = to_markup(example.text, example.slots, slot_values(example, dataset.synonyms))
        if "\\[" in markup or "\\]" in markup:
            losses.add("text(s) written with \\[ or \\], which farman reads but Rasa does not", example.place)
        blocks["intent", example.intent or ""].append(markup)
    meanings: dict[str, str] = {}  # Rasa's synonyms hold for every slot
    for synonyms in dataset.synonyms.values():
        for phrase, canonical in synonyms.items():
            if phrase not in meanings:
                meanings[phrase] = canonical
                blocks["synonym", canonical].append(phrase)
            elif meanings[phrase] != canonical:
                losses.add("second meaning(s) of a synonym left out, which Rasa YAML cannot hold", "")
    blocks |= {("regex", name or "regex"): patterns for name, patterns in dataset.regexes.items()}
    blocks |= {("lookup", name or "lookup"): phrases for name, phrases in dataset.lookups.items()}
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write('version: "3.1"\n\nnlu:\n')
        for (kind, name), items in blocks.items():
            file.write(f"- {kind}: {_scalar(name)}\n")
            if any(map(_NOT_IN_A_BLOCK.search, items)):
                file.writelines(["  examples:\n", *(f"  - text: {_scalar(item)}\n" for item in items), "\n"])
            else:
                file.writelines(["  examples: |\n", *(f"    - {item}\n" for item in items), "\n"])


def _scalar(text: str) -> str:
    style = '"' if _NOT_IN_A_BLOCK.search(text) else None
    return yaml.safe_dump(text, default_style=style, allow_unicode=True, width=1 << 30).removesuffix("\n...\n").rstrip()
