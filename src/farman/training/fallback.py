"""What makes `accurate` safe on any language: it keeps `fast`'s intents or slots unless the network wins."""

from dataclasses import replace

from farman.metrics import Outcome, Scores, score
from farman.runtime.model import Model
from farman.runtime.parser import Parser
from farman.schema import Example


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
    """`rival` is `fast` trained on the same target rows as `neural`. `fast` has had the held-out ones too."""
    ours, theirs = held_out_scores(neural, held_out), held_out_scores(rival, held_out)
    contest = {}
    if neural.intents:
        contest["intent_accuracy"] = ours.intent_accuracy, theirs.intent_accuracy
    if neural.labels:
        contest["slot_f1"] = ours.slot_f1, theirs.slot_f1
    report = {name: {"neural": a, "fast": b, "kept": "neural" if a > b else "fast"} for name, (a, b) in contest.items()}
    kept = [neural if row["kept"] == "neural" else fast for row in report.values()]
    model = combine(kept[0], kept[-1])
    return replace(model, weights=neural.weights, info=model.info | {"contest": report})
