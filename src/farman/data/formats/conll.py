"""CoNLL as xSID has it: `# text =` and `# intent =`, then a line for each word, with its tag last."""

import re
from itertools import groupby

from farman.data.collector import Collector
from farman.data.findings import RowError
from farman.data.source import Source
from farman.data.tags import locate, spans_from_tags

_COMMENT = re.compile(r"#\s*([\w-]+)\s*[=:](.*)")


def read(source: Source, collector: Collector) -> None:
    numbered = enumerate(map(str.strip, source.lines()), 1)
    for filled, block in groupby(numbered, key=lambda numbered_line: bool(numbered_line[1])):
        if filled:
            numbers, lines = zip(*block, strict=True)
            with collector.at(numbers[0]):
                _read_sentence(lines, collector)


def _read_sentence(lines: tuple[str, ...], collector: Collector) -> None:
    comments: dict[str, str] = {}
    rows = []
    for line in lines:
        if line[0] == "#" and not line.startswith("#\t") and (line[1:2] in " " or _COMMENT.match(line)):
            if comment := _COMMENT.match(line):
                comments[comment[1].lower()] = comment[2].strip()
        elif not line.startswith("-DOCSTART-"):
            rows.append([cell.strip() for cell in line.split("\t")] if "\t" in line else line.split())
    if not rows:
        return
    if min(map(len, rows)) < 2:
        raise RowError("a word in this sentence has no tag. Write each line as the word, a tab and its tag.")
    numbered = all(len(row) > 2 and row[0].isdigit() for row in rows)
    words = [row[numbered] for row in rows]
    text = comments.get("text", "")
    if (bounds := locate(words, text)) is None:
        text = " ".join(words)
        bounds = locate(words, text) or []
    intent = comments.get("intent") or (rows[0][2] if numbered and len(rows[0]) == 4 else None)
    spans = spans_from_tags(bounds, [row[-1] for row in rows])
    collector.add(text, None if intent == "_" else intent, spans, comments.get("split"))
