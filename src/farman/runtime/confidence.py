"""From intent scores to honest probabilities, and the rule for abstaining."""

from dataclasses import dataclass

import numpy as np

from farman.runtime.scorer import Floats

RANKING_LENGTH = 5


@dataclass(frozen=True)
class Calibration:
    """A softmax over the ranked intents and one more choice, "none of them".

    An utterance's evidence is its best score, less `unseen_penalty` times the share of its words that training never
    saw. By default the model abstains when the evidence is under `cutoff`.
    """

    scale: float = 1.0
    none_score: float = -1e4
    unseen_penalty: float = 0.0
    cutoff: float = -1e4
    calibrated: bool = False

    def __call__(self, scores: Floats, unseen: list[float]) -> tuple[np.ndarray, np.ndarray]:
        """(utterances, intents) probabilities, and whether each utterance has enough evidence."""
        best = np.maximum.reduce(scores, 1, keepdims=True)
        evidence = best - self.unseen_penalty * np.array(unseen)[:, None]
        odds = np.exp(self.scale * (scores - best))
        none = np.exp(np.minimum(self.scale * (self.none_score - evidence), 50))
        return odds / (np.add.reduce(odds, 1, keepdims=True) + none), evidence[:, 0] >= self.cutoff


def unseen_share(keys: list[str], known: frozenset[str] | set[str]) -> float:
    """Numbers do not count as unseen: no training set holds them all."""
    return sum([key not in known and not key[-1:].isdigit() for key in keys]) / len(keys)
