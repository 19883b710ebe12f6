"""The Parser: text in, intent and slots out."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any, Self

import numpy as np

from farman.errors import FarmanError
from farman.files import StrPath
from farman.runtime.confidence import RANKING_LENGTH, unseen_share
from farman.runtime.decode import Decoder, TagScores, TokenSpan
from farman.runtime.edges import EdgeCutter
from farman.runtime.model import Model
from farman.runtime.model_file import reading_model, write_model
from farman.runtime.scorer import Floats, Ints
from farman.schema import MAX_UTTERANCE_CHARS, OUT_OF_SCOPE, Parse, Ranked, Slot
from farman.text.tokens import Tokens
from farman.values.reader import ValueReader, kind_of

_CHUNK_TOKENS = 2048  # scored at once, which bounds memory however large the batch
_BEST_FIRST = np.s_[:, : -RANKING_LENGTH - 1 : -1]
_ranked = partial(tuple.__new__, Ranked)  # Ranked._make, at half the cost


class Parser:
    """A trained model, from `farman.train` or `farman.load`. Safe to share between threads."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.tokenize = model.tokenizer
        self.language = model.tokenizer.language
        self.intents = model.intents
        self.labels = sorted({label.name for label in model.labels})
        self.carrier_words = model.carrier_words
        self.info: dict[str, Any] = model.info
        self._known_words = frozenset(model.known_words)
        self._decode = Decoder(model.slot_scorer.transitions, model.labels_by_intent)
        self._offsets = EdgeCutter(model.edges, model.tokenizer)
        self._values = ValueReader(model.tokenizer)
        self._kinds = [model.value_kinds.get(label.name) for label in model.labels]

    def __repr__(self) -> str:
        return f"<Parser {self.info.get('model')!r}: {len(self.intents)} intents, {len(self.labels)} slot labels>"

    @classmethod
    def load(cls, path: StrPath) -> Self:
        with reading_model(path) as stored:
            parser = cls(Model.restore(stored))
            parser.model.check()
            parser.parse("a 1")  # what is still wrong fails here, and not in use
            return parser

    def save(self, path: StrPath) -> None:
        write_model(self.model.store(), path)

    def parse(self, text: str, threshold: float | None = None) -> Parse:
        """Parse one utterance.

        By default the model abstains on text unlike its training data. With a `threshold`, it abstains instead when
        its confidence is lower; 0 never abstains on a text that holds a word.
        """
        return self.parse_batch([text], threshold)[0]

    def parse_batch(self, texts: Iterable[str], threshold: float | None = None) -> list[Parse]:
        """Parse many utterances, several times as fast as one by one and with the same results."""
        if threshold is not None and not 0 <= threshold <= 1:
            raise FarmanError(f"A threshold is a probability, from 0 to 1, not {threshold}.")
        if isinstance(texts, str):
            raise FarmanError("parse_batch takes a list of texts. For one text, call parse.")
        parses: list[Parse] = []
        waiting: list[Parse] = []
        batch: list[Tokens] = []
        size = 0
        for text in texts:
            check_utterance(text)
            parses.append(parse := Parse(text, None, 0.0, [] if self.intents else None, []))
            tokens = self.tokenize(text)
            if tokens.keys:
                waiting.append(parse)
                batch.append(tokens)
                size += len(tokens.keys)
                if size >= _CHUNK_TOKENS:
                    self._fill(waiting, batch, threshold)
                    waiting, batch, size = [], [], 0
        if batch:
            self._fill(waiting, batch, threshold)
        return parses

    def _fill(self, parses: list[Parse], batch: list[Tokens], threshold: float | None) -> None:
        model = self.model
        marks = list(map(model.lexicon.marks, batch)) if len(model.lexicon.weights) else []
        scores, state = model.intent_scorer.score_intents(batch)
        if self.intents:
            unseen = [unseen_share(tokens.keys, self._known_words) for tokens in batch]
            for row, found in enumerate(marks):
                if found:  # a word from the user's lists is no stranger
                    listed = dict(found)
                    keys = ["0" if at in listed else key for at, key in enumerate(batch[row].keys)]
                    unseen[row] = unseen_share(keys, self._known_words)
            intents = self._choose_intents(parses, scores, unseen, threshold)
        else:
            intents = [0] * len(batch)
        if not model.labels:
            return
        if model.slot_scorer is not model.intent_scorer:
            _, state = model.slot_scorer.score_intents(batch)
        lengths = [len(tokens.keys) for tokens in batch]
        score: TagScores = partial(model.slot_scorer.score_tags, state)
        if any(marks):
            score = _with_marks(score, marks, model.lexicon.weights)
        for parse, tokens, spans in zip(parses, batch, self._decode(score, lengths, intents), strict=True):
            if spans:
                parse.slots = [self._slot(tokens, span) for span in self._whole_values(tokens, spans)]

    def _choose_intents(
        self, parses: list[Parse], scores: Floats, unseen: list[float], threshold: float | None
    ) -> list[int]:
        orders = scores.argsort()[_BEST_FIRST].tolist()
        scores.sort()
        calibration, name_of = self.model.calibration, self.intents.__getitem__
        for parse, order, ranked, share in zip(parses, orders, scores[_BEST_FIRST].tolist(), unseen, strict=True):
            confidences, familiar = calibration(ranked, share)
            parse.ranking = list(map(_ranked, zip(map(name_of, order), confidences, strict=True)))
            intent, parse.confidence = parse.ranking[0]
            sure = familiar if threshold is None else parse.confidence >= threshold
            if sure and (intent != OUT_OF_SCOPE or threshold == 0):
                parse.intent = intent
        return [order[0] for order in orders]

    def _whole_values(self, tokens: Tokens, spans: Sequence[TokenSpan]) -> Sequence[TokenSpan]:
        """Widen a slot that holds part of a quantity, which would read as another: `twenty seconds` of 120."""
        if not any(self._kinds[span[2]] for span in spans):
            return spans
        for value, held in self._values.find(tokens):
            pieces = [span for span in spans if span[0] < held.stop and span[1] >= held.start]
            if not pieces or kind_of(value) not in (self._kinds[label := pieces[0][2]] or ()):
                continue
            if all(first in held and last in held and own == label for first, last, own, _ in pieces):
                whole = held[0], held[-1], label, min(piece[3] for piece in pieces)
                spans = sorted([whole, *(span for span in spans if span not in pieces)])
        return spans

    def _slot(self, tokens: Tokens, span: TokenSpan) -> Slot:
        first, last, label, confidence = span
        name, role = self.model.labels[label]
        start, end = self._offsets(tokens, first, last, label)
        text = tokens.text[start:end]
        kinds, lexicon = self._kinds[label], self.model.lexicon
        meant = (lexicon.synonyms and lexicon.canonical(name, " ".join(self.tokenize(text).keys))) or text
        value = self._values.resolve(meant, kinds) if kinds else meant
        return Slot(name, start, end, text, round(confidence, 4), value, role)


def check_utterance(text: str) -> None:
    if not isinstance(text, str):
        raise FarmanError(f"An utterance is a string, not {type(text).__name__}.")
    if len(text) > MAX_UTTERANCE_CHARS:
        raise FarmanError(
            f"An utterance has {len(text):,} characters, and the limit is {MAX_UTTERANCE_CHARS:,}. "
            "Split it into sentences."
        )


def _with_marks(score: TagScores, marks: list[list[tuple[int, int]]], weights: Floats) -> TagScores:
    """Add what lookup and regex matches say to a scorer's tag scores."""

    def marked(rows: Ints, length: int, intents: Ints, tags: Ints) -> Floats:
        scores = score(rows, length, intents, tags)
        for place, row in enumerate(rows.tolist()):
            for at, mark in marks[row]:
                scores[place, at] += weights[mark].take(tags[place])
        return scores

    return marked
