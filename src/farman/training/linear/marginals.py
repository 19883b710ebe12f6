"""The expectations that a CRF's gradient needs."""

import numpy as np

from farman.runtime.scorer import Floats


def marginals(scores: Floats, allowed: Floats, transitions: Floats) -> tuple[Floats, Floats]:
    """Forward-backward, scaled at each step.

    scores: (length, rows, tags). allowed: (rows, tags), 0 or 1. transitions: (tags + 1, tags + 1), as odds.
    Gives each tag's probability at each token, and each transition's expected count.
    """
    scores = scores + (allowed - 1) * np.float32(1e4)
    emitted = np.exp(np.maximum(scores - scores.max(2, keepdims=True), -20)) * allowed
    steps = transitions[:-1, :-1]
    forward, backward = np.empty_like(emitted), np.empty_like(emitted)
    arriving = transitions[-1, :-1]
    for at, odds in enumerate(emitted):
        here = arriving * odds
        forward[at] = here = here / here.sum(1, keepdims=True)
        arriving = here @ steps
    leaving = transitions[:-1, -1]
    for at in reversed(range(len(emitted))):
        backward[at] = leaving / (forward[at] * leaving).sum(1, keepdims=True)
        emitted[at] *= backward[at]
        leaving = emitted[at] @ steps.T
        if at:
            emitted[at] /= (forward[at - 1] * leaving).sum(1, keepdims=True)
    probabilities = forward * backward
    expected = np.zeros_like(transitions)
    expected[:-1, :-1] = steps * (forward[:-1].reshape(-1, len(steps)).T @ emitted[1:].reshape(-1, len(steps)))
    expected[-1, :-1], expected[:-1, -1] = probabilities[0].sum(0), probabilities[-1].sum(0)
    return probabilities, expected
