"""Fitting confidence and the abstention rule to scores on rows that training did not see."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from farman.runtime.confidence import RANKING_LENGTH, Calibration
from farman.runtime.scorer import Floats, Ints

# The default rule gives up about one right held-out answer for every nine that are wrong anyway, within these shares.
_GIVEN_UP_PER_ERROR, _GIVEN_UP = 0.11, (0.008, 0.03)


class HeldOut(NamedTuple):
    scores: Floats  # (rows, intents)
    golds: Ints
    unseen: list[float]  # each row's runtime.confidence.unseen_share, against the words of the rows trained on


def calibrate(held_out: HeldOut, prior: Calibration, cutoffs: tuple[float, float] = (-1e4, 1e4)) -> Calibration:
    """Fit the scale, the score of "none" and the cutoff, which stays within `cutoffs`.

    `prior` suits the scorer's units. Its unseen_penalty is kept, and few or easy rows move the rest only a little.
    """
    scores, golds, unseen = held_out
    right = scores.argmax(1) == golds
    if not right.any():
        return prior
    best = scores.max(1)
    evidence = best - prior.unseen_penalty * np.array(unseen)
    given_up = np.clip(_GIVEN_UP_PER_ERROR * (1 - right.mean()), *_GIVEN_UP)
    cutoff = float(np.clip(np.quantile(evidence[right], given_up), *cutoffs))
    rivals = np.sort(scores)[:, -RANKING_LENGTH:-1] - best[:, None]

    def losses(stretch: float, shifts: np.ndarray) -> np.ndarray:
        scale = prior.scale * 2**stretch
        none = np.exp(np.minimum(scale * (cutoff - evidence) + shifts[:, None], 50))
        against = np.exp(scale * rivals).sum(1) + none + 1e-6
        return np.log1p(against).sum(1) - np.log(against[:, ~right]).sum(1) + 2 * stretch**2 + 0.2 * shifts**2

    stretches, shifts = np.linspace(-2, 2, 33), np.linspace(-3, 1, 9)
    grid = np.concatenate([losses(stretch, shifts) for stretch in stretches])
    stretch, shift = list(product(stretches.tolist(), shifts.tolist()))[grid.argmin()]
    scale = prior.scale * 2**stretch
    return replace(prior, scale=scale, none_score=cutoff + shift / scale, cutoff=cutoff, calibrated=True)


def summarise(held_out: HeldOut, intents: Sequence[str]) -> dict[str, Any]:
    """The held-out intent accuracy and the three weakest intents, for a model's info."""
    right = held_out.scores.argmax(1) == held_out.golds
    known = held_out.golds >= 0
    rows = np.bincount(held_out.golds[known], minlength=len(intents))
    hits = np.bincount(held_out.golds[known], right[known], len(intents))
    weakest = sorted(np.flatnonzero(rows).tolist(), key=lambda intent: (hits[intent] / rows[intent], -rows[intent]))[:3]
    return {
        "rows": len(right),
        "intent_accuracy": round(float(right.mean()), 4),
        "weakest": [
            {"intent": intents[one], "accuracy": round(float(hits[one] / rows[one]), 4), "rows": int(rows[one])}
            for one in weakest
        ],
    }
