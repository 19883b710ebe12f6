"""What makes `accurate` safe on any language: it keeps `fast`'s intents or slots unless the network wins."""

from collections.abc import Callable
from dataclasses import replace
from math import hypot

from farman.metrics import Outcome, Scores, score
from farman.runtime.model import Model
from farman.runtime.parser import Parser
from farman.schema import Example

_CLEAR_LEAD = 0.5  # standard errors
_ERRORS: dict[str, Callable[[Outcome], int]] = {
    "intent_accuracy": lambda outcome: not outcome.intent_right,
    "slot_f1": lambda outcome: len(outcome.gold_spans ^ outcome.found_spans),
}


def held_out_outcomes(model: Model, examples: list[Example]) -> list[Outcome]:
    parses = Parser(model).parse_batch([example.text for example in examples], threshold=0)
    pairs = zip(examples, parses, strict=True)
    return [Outcome.of(example, parse, model.tokenizer, slots=bool(model.labels)) for example, parse in pairs]


def held_out_scores(model: Model, examples: list[Example]) -> Scores:
    return score(held_out_outcomes(model, examples))


def combine(intents: Model, slots: Model) -> Model:
    """One model's intents with another's slots. The two number their intents and labels alike."""
    return replace(
        slots,
        intent_scorer=intents.intent_scorer,
        calibration=intents.calibration,
        known_words=intents.known_words,
        info=intents.info,
    )


def keep_better(neural: Model, rival: Model, fast: Model, held_out: list[Example]) -> Model:
    """`rival` is `fast` trained on the same target rows as `neural`. `fast` has had the held-out ones too.

    A few dozen rows are weak evidence, and an encoder that suits a language helps with both parts. So the network
    takes a part if it scores no lower there, and its lead there plus half its lead on the other part is clear.
    """
    ours, theirs = held_out_outcomes(neural, held_out), held_out_outcomes(rival, held_out)
    parts = [name for name, present in (("intent_accuracy", neural.intents), ("slot_f1", neural.labels)) if present]
    leads = {part: _lead(ours, theirs, _ERRORS[part]) for part in parts}
    contest, kept = {}, []
    for part in parts:
        own, other = getattr(score(ours), part), getattr(score(theirs), part)
        wins = own >= other and (leads[part] + sum(leads.values())) / 2 > _CLEAR_LEAD
        contest[part] = {"neural": own, "fast": other, "kept": "neural" if wins else "fast"}
        kept.append(neural if wins else fast)
    model = combine(kept[0], kept[-1])
    return replace(model, weights=neural.weights, info=model.info | {"contest": contest})


def _lead(ours: list[Outcome], theirs: list[Outcome], errors: Callable[[Outcome], int]) -> float:
    """How many fewer errors we make on the same rows, in standard errors."""
    gains = [errors(other) - errors(own) for own, other in zip(ours, theirs, strict=True)]
    return sum(gains) / (hypot(*gains) or 1)
