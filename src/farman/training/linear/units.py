"""Rows as arrays of units, and units as rows of features."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, count

import numpy as np
from scipy import sparse

from farman.runtime.features import EDGE, PAIR, lay_out, unit_features
from farman.text.tokens import Tokenizer
from farman.training.corpus import Row
from farman.values.reader import ValueReader


class Units:
    """The words and pairs of some rows, laid out as the scorer lays them out."""

    def __init__(self, rows: Sequence[Row], tokenizer: Tokenizer) -> None:
        words, pairs, starts = lay_out([row.tokens for row in rows])
        self.starts = 2 * np.array(starts)
        self.lengths = np.array([len(row.tags) for row in rows])

        unit_ids = defaultdict(count(1).__next__, {"": 0})
        self.ids = np.zeros(2 * len(words), np.int32)
        self.ids[::2] = list(map(unit_ids.__getitem__, words))
        self.ids[1:-1:2] = list(map(unit_ids.__getitem__, pairs))
        self.ids[self.ids == unit_ids[EDGE + PAIR + EDGE]] = 0
        self.is_word = np.array([PAIR not in unit and unit not in ("", EDGE) for unit in unit_ids])

        word_class = ValueReader(tokenizer).word_class
        features = [unit_features(unit, word_class) if unit else [] for unit in unit_ids]
        feature_ids = defaultdict[str, int](count().__next__)
        columns = np.fromiter(map(feature_ids.__getitem__, chain.from_iterable(features)), np.int32)
        bounds = np.cumsum([0, *map(len, features)], dtype=np.int32)
        self.names = list(feature_ids)
        self.features = sparse.csr_array((np.ones(len(columns), np.float32), columns, bounds))  # (units, features)

    def counts(self) -> sparse.csr_array:
        """(rows, units): a row holds its words, and its pairs from the first edge to the last."""
        ids = self.ids[self.starts[0] - 1 :]
        bounds = np.append(self.starts - self.starts[0], len(ids)).astype(np.int32)
        held = (ids != 0) & (ids != self.ids[0])
        counts = sparse.csr_array((held.astype(np.float32), ids.copy(), bounds), (len(self.starts), len(self.is_word)))
        counts.eliminate_zeros()
        return counts

    def places(self, rows: np.ndarray) -> np.ndarray:
        """(length, rows): where the tokens of rows of one length stand among the units."""
        return self.starts[rows] + 2 * np.arange(self.lengths[rows[0]])[:, None]
