"""All that training learns, as plain parts."""

from dataclasses import asdict, dataclass
from typing import Any, NamedTuple, Self

from farman.errors import require_extra
from farman.languages import Language
from farman.runtime.confidence import Calibration
from farman.runtime.edges import EdgeWeights
from farman.runtime.lexicon import Lexicon
from farman.runtime.linear import LinearScorer
from farman.runtime.scorer import Scorer, Stored
from farman.text.tokens import Tokenizer


class SlotLabel(NamedTuple):
    name: str
    role: str | None


@dataclass
class Model:
    tokenizer: Tokenizer
    intents: list[str]  # empty in a slots-only model
    labels: list[SlotLabel]
    labels_by_intent: list[list[int]]  # a slots-only model has one entry
    intent_scorer: Scorer
    slot_scorer: Scorer  # often the same one
    calibration: Calibration
    known_words: list[str]
    carrier_words: dict[str, list[str]]  # intent: the words outside its slots; only in a model with few intents
    edges: EdgeWeights
    lexicon: Lexicon
    value_kinds: dict[str, list[str]]  # slot label: the kinds of quantity that it holds
    info: dict[str, Any]  # the recipe, seed, data hash, library versions and held-out scores
    weights: Stored | None = None  # a network's own, kept for training to go on from

    def check(self) -> None:
        """Raise ValueError if the parts do not fit one another."""
        tag_count, label_ids = 1 + 2 * len(self.labels), range(len(self.labels))
        tables = [self.info, self.value_kinds, self.carrier_words, self.edges.weights, self.lexicon.synonyms]
        fits = (
            all(isinstance(table, dict) for table in tables)
            and all(isinstance(name, str) for name in [*self.intents, *(label.name for label in self.labels)])
            and len(self.labels_by_intent) == (len(self.intents) or 1)
            and all(label in label_ids for labels in self.labels_by_intent for label in labels)
            and (not self.labels or self.slot_scorer.transitions.shape == (tag_count + 1, tag_count + 1))
            and len(self.lexicon.weights) == 2 * len(self.lexicon.phrases)
        )
        if not fits:
            raise ValueError("its parts do not fit one another")

    def store(self) -> Stored:
        scorers = {"intent": self.intent_scorer}
        if self.slot_scorer is not self.intent_scorer:
            scorers["slot"] = self.slot_scorer
        return {
            "info": self.info,
            "language": asdict(self.tokenizer.language),
            "intents": self.intents,
            "labels": self.labels,
            "labels_by_intent": self.labels_by_intent,
            "calibration": asdict(self.calibration),
            "value_kinds": self.value_kinds,
            "scorers": {job: {"kind": scorer.kind, "parts": scorer.store()} for job, scorer in scorers.items()},
            "known_words": self.known_words,
            "carrier_words": self.carrier_words,
            "edges": vars(self.edges),
            "lexicon": {name: getattr(self.lexicon, name) for name in Lexicon.__annotations__},
            "weights": self.weights,
        }

    @classmethod
    def restore(cls, stored: Stored) -> Self:
        tokenizer = Tokenizer(Language(**stored["language"]))
        scorers = {
            job: _scorer_class(scorer["kind"]).restore(scorer["parts"], tokenizer)
            for job, scorer in stored["scorers"].items()
        }
        return cls(
            tokenizer,
            stored["intents"],
            [SlotLabel(*label) for label in stored["labels"]],
            stored["labels_by_intent"],
            scorers["intent"],
            scorers.get("slot", scorers["intent"]),
            Calibration(**stored["calibration"]),
            stored["known_words"],
            stored["carrier_words"],
            EdgeWeights(**stored["edges"]),
            Lexicon(**stored["lexicon"]),
            stored["value_kinds"],
            stored["info"],
            stored["weights"],
        )


def _scorer_class(kind: str) -> type[Scorer]:
    if kind == "onnx":
        require_extra("onnx", "A neural model")
        from farman.runtime.onnx import OnnxScorer

        return OnnxScorer
    return {"linear": LinearScorer}[kind]
