"""CoNLL as xSID has it: `# text =` and `# intent =`, then a line for each word, with its tag last."""

import re
from itertools import groupby
from pathlib import Path

from farman.data.collector import Collector
from farman.data.findings import RowError
from farman.data.fitting import flat, one_line, without_roles, without_word_lists
from farman.data.losses import Losses
from farman.data.source import Source
from farman.data.tags import locate, spans_from_tags, tagged_words
from farman.schema import Dataset

_COMMENT = re.compile(r"#\s*([\w-]+)\s*[=:](.*)")
_TAGGED = re.compile(r".*\s(O|[BILUES][-_][^\t]+)")


def recognises(source: Source) -> bool:
    words = [line for line in source.head if line[0] != "#"]
    tagged = [bool(_TAGGED.fullmatch(line[:1000])) for line in words]
    # A sheet with a column of tags looks much the same, but for its header.
    return bool(tagged) and tagged[0] and sum(tagged) > len(tagged) / 2


def read(source: Source, collector: Collector) -> None:
    number = 1
    for filled, block in groupby(map(str.strip, source.lines()), key=bool):
        lines = list(block)
        if filled:
            with collector.at(number):
                _read_sentence(lines, collector)
        number += len(lines)


def _read_sentence(lines: list[str], collector: Collector) -> None:
    comments: dict[str, str] = {}
    rows = []
    for line in lines:
        if line[0] == "#" and (comment := _COMMENT.match(line)):
            comments[comment[1].lower()] = comment[2].strip()
        elif line[0] != "#" or _TAGGED.fullmatch(line):
            rows.append(line.split("\t" if "\t" in line else None))
    if not rows or rows[0][0] == "-DOCSTART-":
        return
    if min(map(len, rows)) < 2:
        raise RowError("a word in this sentence has no tag. Write each line as the word, a tab and its tag.")
    numbered = all(len(row) > 2 and row[0].isdigit() for row in rows)
    words = [row[numbered].strip() for row in rows]
    text = comments.get("text", "")
    if (bounds := locate(words, text)) is None:
        text = " ".join(words)
        bounds = locate(words, text) or []
    intent = comments.get("intent")
    if not intent and numbered and len(rows[0]) == 4 and rows[0][2] != "_":
        intent = rows[0][2]
    spans = spans_from_tags(bounds, [row[-1].strip() for row in rows])
    collector.add(text, intent, spans, comments.get("split"))


def write(dataset: Dataset, path: Path, losses: Losses) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        for number, example in enumerate(without_word_lists(dataset, losses), 1):
            example = one_line(flat(without_roles(example, losses), losses), losses)
            comments = {"id": number, "split": example.split, "text": example.text, "intent": example.intent}
            lines = [f"# {key} = {value}\n" for key, value in comments.items() if value]
            for position, (start, end, tag) in enumerate(tagged_words(example.text, example.slots), 1):
                lines.append(f"{position}\t{example.text[start:end]}\t{example.intent or '_'}\t{tag}\n")
            file.write("".join(lines) + "\n")
