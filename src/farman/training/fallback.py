"""What makes `accurate` safe on any language: it keeps `fast`'s intents or slots unless the network wins."""

from collections.abc import Callable
from dataclasses import replace
from math import hypot
from typing import Any

from farman.metrics import Outcome, score
from farman.runtime.model import Model
from farman.runtime.onnx import BlendedScorer
from farman.schema import Example
from farman.training.held_out import calibrated, outcomes

# `fast`'s share of the scores, and the lead in standard errors that earns it. The bolder, the more evidence it needs.
_LADDER = {0.0: 3.0, 0.3: 0.5, 0.6: 0.0}
_CLEAR_LOSS = -1.0
_INTENTS, _SLOTS = "intent_accuracy", "slot_f1"
_ERRORS: dict[str, Callable[[Outcome], int]] = {
    _INTENTS: lambda outcome: not outcome.intent_right,
    _SLOTS: lambda outcome: len(outcome.gold_spans ^ outcome.found_spans),
}


def keep_better(neural: Model, rival: Model, fast: Model, held_out: list[Example]) -> Model:
    """`rival` is `fast` trained on the same target rows as `neural`. `fast` has had the held-out ones too."""
    scale = fast.calibration.scale

    def blend(linear: Model, intent_share: float, tag_share: float) -> Model:
        if not (intent_share or tag_share):
            return neural
        scorer = BlendedScorer(neural.intent_scorer, linear.intent_scorer, scale, intent_share, tag_share)
        return replace(neural, intent_scorer=scorer, slot_scorer=scorer)

    parts = [part for part, present in ((_INTENTS, neural.intents), (_SLOTS, neural.labels)) if present]
    results = contest(lambda share: outcomes(blend(rival, share, share), held_out), outcomes(rival, held_out), parts)
    shares = results[parts[0]]["fast_share"], results[parts[-1]]["fast_share"]
    intent_share, tag_share = (share if share < 1 else 0.0 for share in shares)
    ours = blend(fast, intent_share, tag_share)
    if shares[0] < 1:
        judged = calibrated(blend(rival, intent_share, tag_share), held_out)
        ours = replace(ours, calibration=judged.calibration, info=judged.info)
    model = combine(*(ours if share < 1 else fast for share in shares))
    return replace(model, weights=neural.weights, info=model.info | {"contest": results})


def contest(blended: Callable[[float], list[Outcome]], theirs: list[Outcome], parts: list[str]) -> dict[str, Any]:
    """For each part, the least share of `fast` with which the network wins, or else 1, and the scores.

    A few dozen rows are weak evidence, and an encoder that suits a language helps with both parts. So half of the
    other part's lead is added to a part's own, unless that is clearly lost. The other's loss does not count, since a
    network that knows nothing of the language still adds to `fast`'s slots.
    """
    results = {part: {"fast": getattr(score(theirs), part), "fast_share": 1.0} for part in parts}
    for share, needed in _LADDER.items():
        if not (undecided := [part for part in parts if results[part]["fast_share"] == 1]):
            break
        ours = blended(share)
        leads = {part: _lead(ours, theirs, _ERRORS[part]) for part in parts}
        for part in undecided:
            own = getattr(score(ours), part)
            results[part].setdefault("neural", own)
            support = sum(max(lead, 0) for other, lead in leads.items() if other != part) / 2
            if leads[part] > _CLEAR_LOSS and leads[part] + support > needed:
                results[part] |= {"fast_share": share, "blend": own} if share else {"fast_share": share}
    return results


def combine(intents: Model, slots: Model) -> Model:
    """One model's intents with another's slots. The two number their intents and labels alike."""
    return replace(
        slots,
        intent_scorer=intents.intent_scorer,
        calibration=intents.calibration,
        known_words=intents.known_words,
        info=intents.info,
    )


def _lead(ours: list[Outcome], theirs: list[Outcome], errors: Callable[[Outcome], int]) -> float:
    """How many fewer errors we make on the same rows, in standard errors."""
    gains = [errors(other) - errors(own) for own, other in zip(ours, theirs, strict=True)]
    return sum(gains) / (hypot(*gains) or 1)
