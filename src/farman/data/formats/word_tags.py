"""One row a line, as the Persian ATIS has them: `word:TAG word:TAG <=> intent`."""

import re

from farman.data.collector import Collector
from farman.data.findings import RowError
from farman.data.source import Source
from farman.data.tags import locate, spans_from_tags

# An item ends at its tag, not at a space: `دی سی:B-state_code` is one.
_TAG = re.compile(r":(O|[BI]-\S++)(?!\S)")


def recognises(source: Source) -> bool:
    return sum("<=>" in line and bool(_TAG.search(line)) for line in source.head) >= len(source.head) / 2


def read(source: Source, collector: Collector) -> None:
    for number, line in enumerate(source.lines(), 1):
        if line.strip():
            with collector.at(number):
                tagged, arrow, intent = line.rpartition("<=>")
                *pieces, rest = _TAG.split(tagged)
                if not arrow or rest.strip():
                    raise RowError("a tag or the intent is missing. Write a row as: word:O word:B-label <=> intent")
                items = [(word.strip(), tag) for word, tag in zip(pieces[::2], pieces[1::2], strict=True)]
                words, tags = [word for word, _ in items if word], [tag for word, tag in items if word]
                text = " ".join(words)
                collector.add(text, intent, spans_from_tags(locate(words, text) or [], tags))
