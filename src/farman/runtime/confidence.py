"""From intent scores to honest probabilities, and the rule for abstaining."""

from dataclasses import dataclass
from math import exp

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

    def __call__(self, ranked: list[float], unseen: float) -> tuple[list[float], bool]:
        """The probabilities of scores in falling order, and whether there is enough evidence."""
        best, scale = ranked[0], self.scale
        evidence = best - self.unseen_penalty * unseen
        odds = [exp(scale * (score - best)) for score in ranked]
        unit = (sum(odds) + exp(min(scale * (self.none_score - evidence), 50))) / 1e4
        return [round(one / unit) / 1e4 for one in odds], evidence >= self.cutoff


def unseen_share(keys: list[str], known: frozenset[str] | set[str]) -> float:
    """Numbers do not count as unseen: no training set holds them all."""
    if known.issuperset(keys):
        return 0.0
    return sum([key not in known and not key[-1:].isdigit() for key in keys]) / len(keys)
