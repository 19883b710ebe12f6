"""The evaluation report: one HTML page that needs no other file, no script and no network."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple
from unicodedata import bidirectional

import jinja2
import numpy as np

from farman.files import StrPath, replacing
from farman.metrics import HEADLINES, TITLES, Outcome, Scores, reliability
from farman.schema import Span

_RESAMPLES = 1000
_MATRIX_INTENTS = 200


def write_report(
    path: StrPath, scores: Scores, outcomes: Sequence[Outcome], curve: Mapping[float, Scores], notes: Sequence[str]
) -> None:
    with_intent = [outcome for outcome in outcomes if outcome.gold_intent is not None]
    pairs = Counter((outcome.gold_intent, outcome.found_intent) for outcome in with_intent)
    worst_first = sorted(scores.intents, key=lambda name: scores.intents[name].f1)
    errors: dict[str | None, list[Outcome]] = {name: [] for name in [*worst_first, None]}
    for outcome in sorted(outcomes, key=lambda outcome: (outcome.intent_right, -outcome.parse.confidence)):
        if not outcome.exact:
            errors[outcome.gold_intent].append(outcome)

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("farman.analysis"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["percent"] = lambda value: f"{100 * value:.1f}"
    page = environment.get_template("report.html").render(
        scores=scores,
        titles=TITLES,
        notes=notes,
        files=sorted({outcome.example.file for outcome in outcomes} - {""}),
        headlines=[name for name in HEADLINES if name in scores.measured()],
        intervals=bootstrap_intervals(outcomes),
        worst_first=worst_first,
        matrix=sorted(worst_first[:_MATRIX_INTENTS]),
        pairs=pairs,
        confusions=[(*pair, count) for pair, count in pairs.most_common() if pair[0] != pair[1]][:10],
        bins=reliability((row.parse.confidence for row in with_intent), (row.intent_right for row in with_intent)),
        curve=curve,
        errors=errors,
        pieces=_pieces,
        direction=_direction,
    )
    with replacing(path) as draft:
        draft.write_text(page, encoding="utf-8", errors="replace")


def bootstrap_intervals(outcomes: Sequence[Outcome]) -> dict[str, tuple[float, float]]:
    """95% percentile intervals of the headline scores, from resampling the rows."""
    # Each score is a ratio of two sums, so a row is a numerator and a denominator for each.
    kinds = Counter(
        (
            (row.gold_intent is not None and row.intent_right, row.gold_intent is not None),
            (2 * len(row.gold_spans & row.found_spans), len(row.gold_spans) + len(row.found_spans)),
            (row.exact, 1),
        )
        for row in outcomes
    )
    # Rows of one kind are interchangeable, so a resample is just a count of each kind.
    draws = np.random.default_rng(0).multinomial(len(outcomes), np.divide([*kinds.values()], len(outcomes)), _RESAMPLES)
    sums = np.tensordot(draws, np.array([*kinds]), axes=1)
    low, high = np.percentile(sums[..., 0] / np.maximum(sums[..., 1], 1), [2.5, 97.5], axis=0).tolist()
    return dict(zip(HEADLINES, zip(low, high, strict=True), strict=True))


class _Piece(NamedTuple):
    text: str
    mark: str | None  # "right" or "wrong" inside a slot
    labels: list[str]  # of the slots that end here


def _pieces(text: str, spans: frozenset[Span], others: frozenset[Span]) -> Iterator[_Piece]:
    """The text cut at every edge of the spans, which may nest. A span is right if the other side has it too."""
    for start, end in pairwise(sorted({0, len(text), *(edge for span in spans for edge in (span.start, span.end))})):
        over = sorted(span for span in spans if span.start <= start and end <= span.end)
        mark = ("right" if others.issuperset(over) else "wrong") if over else None
        yield _Piece(text[start:end], mark, [span.label for span in over if span.end == end])


def _direction(text: str) -> str:
    """By most letters: a browser goes by the first, which misreads Persian that opens with a Latin name."""
    kinds = Counter(map(bidirectional, text))
    return "rtl" if kinds["R"] + kinds["AL"] > kinds["L"] / 2 else "ltr"
