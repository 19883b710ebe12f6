from random import Random

import pytest
from seqeval import metrics as seqeval
from seqeval.metrics.sequence_labeling import get_entities
from sklearn.metrics import accuracy_score, f1_score

from farman.languages import Language
from farman.metrics import Outcome, calibration_error, score
from farman.schema import Example, Parse, Ranked, Slot, Span
from farman.text.tokens import Tokenizer

tokenize = Tokenizer(Language())


def outcome(text, gold_intent, gold_spans, intent, spans, **options):
    slots = [Slot(label, start, end, text[start:end], 1.0, text[start:end]) for start, end, label in spans]
    parse = Parse(text, intent, 0.9, [Ranked(intent, 0.9)] if intent else None, slots)
    return Outcome.of(Example(text, gold_intent, tuple(Span(*span) for span in gold_spans)), parse, tokenize, **options)


def random_tags(random, labels, length):
    tags = []
    while len(tags) < length:
        label = random.choice([None, *labels])
        tags += [f"B-{label}", *[f"I-{label}"] * random.randrange(2)] if label else ["O"]
    return tags[:length]


@pytest.mark.parametrize("seed", range(5))
def test_scores_agree_with_seqeval_and_scikit_learn(seed):
    random = Random(seed)
    gold = [random_tags(random, "abc", random.randint(1, 7)) for _ in range(150)]
    found = [tags if random.random() < 0.5 else random_tags(random, "abd", len(tags)) for tags in gold]
    gold_intents, found_intents = random.choices("pqr", k=150), random.choices("pqs", k=150)

    def spans(tags):
        return [(2 * first, 2 * last + 1, label) for label, first, last in get_entities(tags)]

    scores = score(
        [
            outcome(" ".join("w" * len(ours)), our_intent, spans(ours), their_intent, spans(theirs))
            for ours, theirs, our_intent, their_intent in zip(gold, found, gold_intents, found_intents, strict=True)
        ]
    )

    report = seqeval.classification_report(gold, found, output_dict=True, zero_division=0)
    ours = {label: (slot.precision, slot.recall, slot.f1) for label, slot in scores.slots.items()}
    ours["micro avg"] = scores.slot_precision, scores.slot_recall, scores.slot_f1
    ours["macro avg"] = scores.slot_macro_precision, scores.slot_macro_recall, scores.slot_macro_f1
    assert ours.keys() == report.keys() - {"weighted avg"}
    for name, figures in ours.items():
        assert figures == pytest.approx([report[name][key] for key in ("precision", "recall", "f1-score")])
    assert scores.token_accuracy == pytest.approx(seqeval.accuracy_score(gold, found))
    assert scores.intent_accuracy == pytest.approx(accuracy_score(gold_intents, found_intents))
    assert scores.intent_macro_f1 == pytest.approx(f1_score(gold_intents, found_intents, average="macro"))


def test_exact_match_needs_the_intent_and_every_edge():
    text, gold = "to eSoweto", [(4, 10, "city")]
    rows = [
        outcome(text, "go", gold, "go", gold),
        outcome(text, "go", gold, "go", [(3, 10, "city")]),
        outcome(text, "go", gold, "stop", gold),
        outcome(text, "go", gold, "go", [(0, 2, "city"), *gold]),
    ]
    assert [row.exact for row in rows] == [True, False, False, False]
    assert score(rows).intents["go"].exact_match == 0.25


def test_nested_gold_spans_all_count_and_roles_do_not():
    row = outcome("new york", "go", [(0, 8, "city", "to"), (4, 8, "county")], "go", [(0, 8, "city")])
    scores = score([row])
    assert (scores.slot_precision, scores.slot_recall, scores.token_accuracy) == (1, 0.5, 1)
    assert scores.slots["county"].recall == 0


def test_a_part_that_the_model_lacks_is_left_out():
    slots_only = score([outcome("go home", "go", [(3, 7, "place")], None, [(3, 7, "place")])])
    assert slots_only.exact_match == slots_only.slot_f1 == 1
    assert "intent_accuracy" not in slots_only.measured()

    intents_only = score([outcome("go home", "go", [(3, 7, "place")], "go", [], slots=False)])
    assert intents_only.exact_match == intents_only.intent_accuracy == 1
    assert "slot_f1" not in intents_only.measured()


def test_a_row_with_no_intent_is_scored_on_its_slots():
    scores = score([outcome("home", None, [(0, 4, "place")], "go", [(0, 4, "place")]), outcome("a", "x", [], "y", [])])
    assert (scores.exact_match, scores.intent_accuracy, list(scores.intents)) == (0.5, 0, ["x", "y"])


def test_calibration_error_weighs_each_bin_by_its_size():
    assert calibration_error([1.0, 0.9, 0.95, 0.25], [True, True, False, False]) == pytest.approx(
        0.75 * (0.95 - 2 / 3) + 0.25 * 0.25
    )
