"""Amazon's MASSIVE: `utt` is the text, and `annot_utt` repeats it with `[label : words]`."""

import re
from typing import Any

from farman.data.collector import Collector
from farman.data.findings import RowError
from farman.schema import Span

_SLOT = re.compile(r"\[([^\[\]:]++):([^\[\]]*+)\]")


def read_row(row: dict[str, Any], collector: Collector) -> None:
    text, annotated = row.get("utt"), row["annot_utt"]
    if not isinstance(text, str) or not isinstance(annotated, str):
        raise RowError('a MASSIVE row needs text in "utt" and "annot_utt".')
    # Chinese and Japanese rows have spaces in `annot_utt` alone, so only the other characters are counted.
    pieces = ["".join(piece.split()) for piece in _SLOT.split(annotated)]  # gap, label, slot, gap, ...
    labels = pieces[1::3]
    del pieces[1::3]
    if "".join(pieces) != "".join(text.split()):
        raise RowError('"annot_utt" and "utt" have different words. Make them the same.')
    offsets = [offset for offset, character in enumerate(text) if not character.isspace()] if labels else []
    spans, seen = [], 0
    for label, gap, slot in zip(labels, pieces[::2], pieces[1::2], strict=False):
        seen += len(gap) + len(slot)
        spans.append(Span(offsets[seen - len(slot)], offsets[seen - 1] + 1, label) if slot else Span(0, 0, label))
    collector.add(text, row.get("intent"), spans, row.get("partition"))
    if not collector.dataset.language:
        collector.state_language(row.get("locale"))
