"""Scoring and calibrating a neural model on examples that it was not trained on."""

from dataclasses import replace

import numpy as np

from farman.metrics import Outcome
from farman.runtime.confidence import Calibration, unseen_share
from farman.runtime.model import Model
from farman.runtime.parser import Parser
from farman.schema import Example
from farman.training.calibration import HeldOut, calibrate, summarise

# Intent scores are log-probabilities. Text with no known word is under every cutoff, however sure the network is.
PRIOR = Calibration(scale=1.0, none_score=-3.0, unseen_penalty=2.0, cutoff=-1.9)
_CUTOFFS = (-1.9, -1.3)
# With no rows in the target language, all of its words are unseen, and that says nothing.
ZERO_SHOT_PRIOR = Calibration(scale=1.0, none_score=-3.0, cutoff=-0.9)


def outcomes(model: Model, examples: list[Example]) -> list[Outcome]:
    parses = Parser(model).parse_batch([example.text for example in examples], threshold=0)
    pairs = zip(examples, parses, strict=True)
    return [Outcome.of(example, parse, model.tokenizer, slots=bool(model.labels)) for example, parse in pairs]


def calibrated(model: Model, examples: list[Example]) -> Model:
    """`model.calibration` is the prior."""
    if not (examples and model.intents):
        return model
    batch, known = [model.tokenizer(example.text) for example in examples], set(model.known_words)
    numbers = {intent: number for number, intent in enumerate(model.intents)}
    held_out = HeldOut(
        model.intent_scorer.score_intents(batch)[0],
        np.array([numbers.get(example.intent or "", -1) for example in examples]),
        [unseen_share(tokens.keys, known) for tokens in batch],
    )
    calibration = calibrate(held_out, model.calibration, _CUTOFFS)
    return replace(model, calibration=calibration, info={"held_out": summarise(held_out, model.intents)})
