"""The intent classifier: TF-IDF into one squared-hinge SVM for each intent."""

import os

import numpy as np
from scipy import sparse

from farman.runtime.features import PAIR, WHOLE
from farman.runtime.scorer import Floats, Ints
from farman.training.linear.adagrad import Adagrad
from farman.training.linear.units import Units
from farman.training.linear.recipe import LinearRecipe

X = lambda name, default: float(os.environ.get(name, default))
_BATCH = int(X("IB", 64))


class IntentTrainer:
    """An intent's score is trained to be 1 or more on its own rows, and 0 or less on others.

    There is no bias, so text that shares nothing with the training rows scores 0 for every intent.
    """

    def __init__(self, units: Units, golds: Ints, originals: int, intent_count: int, recipe: LinearRecipe) -> None:
        self._golds, self._intent_count, self._recipe = golds, intent_count, recipe
        counts = units.counts()
        rows = counts @ units.features
        frequency = np.bincount(rows[:originals].indices, minlength=rows.shape[1])
        emphasis = [X("PW", 1) if PAIR in name else X("WW", 1) if name[0] == WHOLE else 1 for name in units.names]
        self.unknown_weight = float(1 + np.log(1 + originals))
        self.feature_weights = (emphasis * (self.unknown_weight - X("IDF", 1) * np.log1p(frequency))).astype(np.float32)
        # Pairs are left out of a sentence's length, since the scorer never sees the unknown ones.
        self.masses = self.feature_weights**2 * np.array([PAIR not in name for name in units.names])
        lengths = np.sqrt(rows @ self.masses)
        rows.data *= self.feature_weights[rows.indices] / lengths.repeat(np.diff(rows.indptr))
        self._rows = rows

    def fit(self, rows: Ints, random: np.random.Generator) -> Floats:
        """(features, intents) weights, from these rows."""
        optimiser = Adagrad((self._rows.shape[1], self._intent_count), X("IE", 0.05), X("ID", 0.1))
        order = np.concatenate([random.permutation(rows) for _ in range(self._recipe.intent_epochs)])
        size = min(_BATCH, 1 + len(order) // 100)
        for start in range(0, len(order), size):
            batch = order[start : start + size]
            inputs = self._rows[batch]
            if X("IDROP", 0):
                inputs.data *= (random.random(inputs.nnz, np.float32) > X("IDROP", 0)) / np.float32(1 - X("IDROP", 0))
            scores = inputs @ optimiser.weights
            errors = np.maximum(scores, 0)
            own = np.arange(len(batch)), self._golds[batch]
            errors[own] = np.minimum(scores[own] - 1, 0)
            optimiser.step(inputs, errors, self._recipe.intent_rate * (1 - start / len(order)))
        return optimiser.weights

    def scores(self, rows: Ints, weights: Floats) -> Floats:
        return self._rows[rows] @ weights

    def columns(self, weights: Floats) -> sparse.csr_array:
        """The scorer's intent and length columns."""
        kept = np.where(np.abs(weights) > X("IP", 0.01), weights * self.feature_weights[:, None], 0)
        return sparse.csr_array(kept)
