"""Choosing the sentences most worth labelling: those that stand for many others that the model is unsure of."""

import heapq
import math
import os
from collections.abc import Iterable
from random import Random

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from farman.analysis.evaluate import require_parser
from farman.data.losses import counted
from farman.errors import FarmanError
from farman.progress import log
from farman.runtime.parser import Parser
from farman.schema import MAX_UTTERANCE_CHARS, Dataset, Example, Parse, Span

MAX_PICKS = 2000
_PARSED = 20_000  # a larger pool is sampled
_COMPARED = 4000  # each with each, so this bounds time and memory


def suggest(
    parser: Parser, texts: Iterable[str], count: int = 50, *, labelled: Iterable[Example] = (), seed: int = 0
) -> Dataset:
    """Up to `count` of the texts, the most useful first, labelled with the model's guesses. None is in `labelled`."""
    require_parser(parser)
    if isinstance(texts, str | os.PathLike):
        raise FarmanError("suggest takes a list of sentences, not one string or a path.")
    if not 1 <= count <= MAX_PICKS:
        raise FarmanError(f"Ask for 1 to {MAX_PICKS:,} sentences, not {count:,}. Train again between rounds.")
    random = Random(seed)
    pool = _new_sentences(parser, texts, labelled, random)
    parses = dict(zip(pool, parser.parse_batch(list(pool.values()), threshold=0), strict=True))
    doubts = {words: _doubt(parse) for words, parse in parses.items()}
    unsure = sorted(doubts, key=doubts.__getitem__, reverse=True)[: max(len(doubts) // 2, 4 * count)]
    candidates = random.sample(unsure, min(len(unsure), _COMPARED))
    if not candidates:
        return Dataset()
    weights = np.array([doubts[words] for words in candidates], np.float32)
    picks = _cover(_similarities(candidates), weights, count)
    return Dataset([_guess(parses[candidates[pick]]) for pick in picks], language=parser.language.code)


def _new_sentences(parser: Parser, texts: Iterable[str], labelled: Iterable[Example], random: Random) -> dict[str, str]:
    """A sample of the texts by their normalised words, so that sentences which read the same count once."""

    def words_of(text: str) -> str:
        return " ".join(parser.tokenize(text).keys)

    distinct = list(dict.fromkeys(texts))
    short = [text for text in distinct if len(text) <= MAX_UTTERANCE_CHARS]
    if len(short) < len(distinct):
        log.warning("Skipped %s over %d characters.", counted(len(distinct) - len(short), "line"), MAX_UTTERANCE_CHARS)
    random.shuffle(short)
    known = {"", *(words_of(example.text) for example in Dataset.of(labelled))}
    pool: dict[str, str] = {}
    for text in short:
        if (words := words_of(text)) not in known:
            pool.setdefault(words, text)
        if len(pool) == _PARSED:
            break
    return pool


def _doubt(parse: Parse) -> float:
    """The chance that the intent or a slot is wrong. A slots-only model that finds nothing gives no sign of it."""
    confidences = [slot.confidence for slot in parse.slots] + ([parse.confidence] if parse.ranking else [])
    return 1 - math.prod(confidences or [0.5])


def _similarities(sentences: list[str]) -> np.ndarray:
    vectorise = TfidfVectorizer(analyzer="char", ngram_range=(3, 4), sublinear_tf=True, dtype=np.float32)
    vectors = vectorise.fit_transform(f" {sentence} " for sentence in sentences)
    return (vectors @ vectors.T).toarray()


def _cover(similarities: np.ndarray, weights: np.ndarray, count: int) -> list[int]:
    """Greedy facility location: each pick is the one nearest to the most weight that earlier picks left uncovered."""
    covered = np.zeros_like(weights)

    def gain(row: int) -> float:
        return float(weights[row] * (np.maximum(similarities[row] - covered, 0) @ weights))

    # A gain can only fall, so a row that still leads once its gain is renewed is the best.
    queue = [(-gain(row), row) for row in range(len(weights))]
    heapq.heapify(queue)
    picks: list[int] = []
    while queue and len(picks) < count:
        _, row = heapq.heappop(queue)
        renewed = -gain(row), row
        if queue and renewed > queue[0]:
            heapq.heappush(queue, renewed)
        else:
            picks.append(row)
            np.maximum(covered, similarities[row], out=covered)
    return picks


def _guess(parse: Parse) -> Example:
    return Example(parse.text, parse.intent, tuple(Span(s.start, s.end, s.label, s.role) for s in parse.slots))
