"""The parts that every model shares, put round its scorers."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from importlib.metadata import version
from typing import Any

from farman.runtime.confidence import Calibration
from farman.runtime.lexicon import Lexicon
from farman.runtime.model import Model
from farman.runtime.scorer import Scorer
from farman.schema import Example
from farman.training.corpus import Corpus
from farman.training.edges import train_edges
from farman.values.reader import ValueReader
from farman.version import __version__

_FEW_INTENTS = 16


def assemble(
    corpus: Corpus,
    intent_scorer: Scorer,
    slot_scorer: Scorer,
    calibration: Calibration,
    lexicon: Lexicon,
    info: dict[str, Any],
) -> Model:
    return Model(
        corpus.tokenizer,
        corpus.intents,
        corpus.labels,
        corpus.labels_by_intent(),
        intent_scorer,
        slot_scorer,
        calibration,
        sorted({key for row in corpus.rows for key in row.tokens.keys}),
        _carrier_words(corpus),
        train_edges(corpus),
        lexicon,
        _value_kinds(corpus),
        info,
    )


def provenance(examples: list[Example], libraries: Iterable[str] = ("numpy", "scipy")) -> dict[str, Any]:
    """What a model's info says of its data and the libraries that trained it."""
    digest = hashlib.sha256()
    for example in examples:
        digest.update(ascii((example.text, example.intent, sorted(span[:3] for span in example.slots))).encode())
    versions = {"farman": __version__} | {library: version(library) for library in libraries}
    return {"rows": len(examples), "data_hash": digest.hexdigest(), "versions": versions, "examples": []}


def _carrier_words(corpus: Corpus) -> dict[str, list[str]]:
    """A robot's planner accounts for each word of a command with these."""
    if not 0 < len(corpus.intents) <= _FEW_INTENTS:
        return {}
    words: list[set[str]] = [set() for _ in corpus.intents]
    for row in corpus.rows:
        words[row.intent].update(key for key, tag in zip(row.tokens.keys, row.tags, strict=True) if not tag)
    return dict(zip(corpus.intents, map(sorted, words), strict=True))


def _value_kinds(corpus: Corpus) -> dict[str, list[str]]:
    texts = defaultdict(list)
    for row in corpus.rows:
        for span in row.spans:
            texts[span.label].append(row.tokens.text[span.start : span.end])
    reader = ValueReader(corpus.tokenizer)
    return {label: kinds for label in sorted(texts) if (kinds := reader.learn_kinds(texts[label], label))}
