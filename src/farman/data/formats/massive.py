"""Amazon's MASSIVE: `utt` is the text, and `annot_utt` repeats it with `[label : words]`."""

import re
from typing import Any

from farman.data.collector import Collector
from farman.data.findings import RowError
from farman.schema import Span

_SLOT = re.compile(r"\[([^\[\]:]++): ?([^\[\]]*+)\]")


def read_row(row: dict[str, Any], collector: Collector) -> None:
    text, annotated = row.get("utt"), row["annot_utt"]
    if not isinstance(text, str) or not isinstance(annotated, str):
        raise RowError('a MASSIVE row needs text in "utt" and "annot_utt".')
    pieces = _SLOT.split(annotated)  # gap, label, slot, gap, ...
    plain, spans = pieces[0], []
    for index in range(1, len(pieces), 3):
        spans.append(Span(len(plain), len(plain) + len(pieces[index + 1]), pieces[index].strip()))
        plain += pieces[index + 1] + pieces[index + 2]
    if plain != text:
        spans = _respaced(spans, plain, text)
    collector.add(text, row.get("intent"), spans, row.get("partition"))
    if not collector.dataset.language:
        collector.state_language(row.get("locale"))


def _respaced(spans: list[Span], plain: str, text: str) -> list[Span]:
    """Move spans onto the same characters spaced otherwise: in Chinese and Japanese, only `annot_utt` has spaces."""
    if "".join(plain.split()) != "".join(text.split()):
        raise RowError('"annot_utt" and "utt" have different words. Make them the same.')
    ends = [0] + [index for index, character in enumerate(text, 1) if not character.isspace()]

    def moved(offset: int) -> int:
        return ends[len("".join(plain[:offset].split()))]

    return [Span(moved(span.start), moved(span.end), span.label) for span in spans]
