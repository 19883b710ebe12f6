"""The intent classifier: TF-IDF into one squared-hinge SVM for each intent."""

import numpy as np
from scipy import sparse

from farman.runtime.features import CLASS, PAIR, WHOLE
from farman.runtime.scorer import Floats, Ints
from farman.training.corpus import Corpus
from farman.training.linear.adagrad import Adagrad, batch_size
from farman.training.linear.recipe import LinearRecipe
from farman.training.linear.units import GRAM, UNKNOWN, Units

_EMPHASIS = {GRAM: 1, UNKNOWN: 1, CLASS: 1, WHOLE: 2.2, PAIR: 2}
_LEAST_ERROR = 0.03
_LEAST_WEIGHT = 0.025  # up to 1,000 rows; more rows spread the evidence over more and smaller weights


class IntentTrainer:
    """An intent's score is trained to be 1 or more on its own rows, and 0 or less on others.

    There is no bias, so text that shares nothing with the training rows scores 0 for every intent.
    """

    def __init__(self, corpus: Corpus, units: Units, recipe: LinearRecipe) -> None:
        self._golds, self._intent_count, self._recipe = units.intents, len(corpus.intents) or 1, recipe
        self._least_weight = _LEAST_WEIGHT * min(1, 1000 / len(corpus.rows)) ** 0.4
        rows = units.row_features()
        frequency = np.bincount(rows[: len(corpus.rows)].indices, minlength=rows.shape[1])
        rarity = 1 + np.log((1 + len(corpus.rows)) / (1 + frequency), dtype=np.float32)
        values = units.by_kind(_EMPHASIS) * rarity
        # Unknown features lengthen a sentence, and so shrink its scores. Pairs do not, since unknown ones go unseen.
        self.squared_lengths = values**2 * (units.kinds != PAIR)
        self._values = values * (units.kinds != UNKNOWN)
        lengths = np.sqrt(rows @ self.squared_lengths)
        rows.data *= self._values[rows.indices] / lengths.repeat(np.diff(rows.indptr))
        rows.eliminate_zeros()
        self.inputs = rows

    def fit(self, rows: Ints, random: np.random.Generator) -> Floats:
        """(features, intents) weights for `inputs`, from these rows."""
        optimiser = Adagrad((self.inputs.shape[1], self._intent_count), _LEAST_ERROR)
        order = np.concatenate([random.permutation(rows) for _ in range(self._recipe.intent_epochs)])
        size = batch_size(len(rows), 64)
        for start in range(0, len(order), size):
            batch = order[start : start + size]
            inputs = self.inputs[batch]
            scores = inputs @ optimiser.weights
            errors = np.maximum(scores, 0)
            own = np.arange(len(batch)), self._golds[batch]
            errors[own] = np.minimum(scores[own] - 1, 0)
            optimiser.step(inputs, errors, self._recipe.intent_rate * (1 - start / len(order)))
        weights = optimiser.weights
        weights[(weights < self._least_weight) & (weights > -self._least_weight)] = 0
        return weights

    def columns(self, weights: Floats) -> sparse.csr_array:
        """The weights as the scorer wants them: for plain counts of features."""
        return sparse.diags_array(self._values) @ sparse.csr_array(weights)
