from itertools import pairwise, product

import numpy as np
import pytest

from farman.runtime.decode import Decoder, legal_transitions, tags_of, token_spans

LABELS_BY_INTENT = [[], [1], [0, 2], [0, 1, 2, 3, 4]]
TAGS = 11


def scorer(emitted):
    def score(rows, length, _, tags):
        picked = [emitted[row][:, own] for row, own in zip(rows, tags, strict=True)]
        return np.array([np.resize(scores, (length, tags.shape[1])) for scores in picked])

    return score


def best_by_enumeration(emitted, transitions, labels):
    legal = legal_transitions(TAGS)

    def score(path):
        steps = list(pairwise([-1, *path, -1]))
        if not all(legal[step] for step in steps):
            return -np.inf
        return sum(transitions[step] for step in steps) + emitted[np.arange(len(path)), path].sum()

    return max(product(tags_of(labels), repeat=len(emitted)), key=score)


@pytest.mark.parametrize("seed", range(3))
def test_a_batch_decodes_as_enumeration_does(seed):
    random = np.random.default_rng(seed)
    intents = random.integers(4, size=30).tolist()
    lengths = [int(random.integers(1, 4 if intent == 3 else 5)) for intent in intents]
    emitted = [random.normal(size=(length, TAGS)).astype(np.float32) for length in lengths]
    transitions = random.normal(size=(TAGS + 1, TAGS + 1)).astype(np.float32)
    found = Decoder(transitions, LABELS_BY_INTENT)(scorer(emitted), lengths, intents)
    for spans, scores, intent in zip(found, emitted, intents, strict=True):
        expected = best_by_enumeration(scores, transitions, LABELS_BY_INTENT[intent])
        assert [span[:3] for span in spans] == list(token_spans(expected))
        assert all(0 < span[3] <= 1 for span in spans)


def test_confidence_is_the_lead_over_the_next_best_reading():
    emitted = np.array([[0, np.log(3), 50]], np.float32)  # I cannot start a sentence, whatever its score
    decode = Decoder(np.zeros((4, 4), np.float32), [[0]])
    assert decode(scorer([emitted]), [1], [0]) == [[(0, 0, 0, pytest.approx(0.75))]]


def test_two_slots_of_one_label_stay_apart():
    assert list(token_spans([1, 2, 1, 0, 3])) == [(0, 1, 0), (2, 2, 0), (4, 4, 1)]
