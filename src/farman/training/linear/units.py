"""Rows as arrays of units, and units as rows of features."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain, compress, count

import numpy as np
from scipy import sparse

from farman.runtime.features import CLASS, COMMON, EDGE, LENGTH, PAIR, RARITY, WHOLE, lay_out, unit_features
from farman.runtime.scorer import Floats, Ints
from farman.training.corpus import Corpus, Row
from farman.values.reader import ValueReader

GRAM, UNKNOWN = "gram", "unknown"
_LEAST_COUNT = 3  # for a feature that only augmented rows have


class Units:
    """The words and pairs of a corpus's rows and their copies, laid out as the scorer lays them out."""

    def __init__(self, corpus: Corpus, copies: Sequence[tuple[int, Row]]) -> None:
        """Each copy comes with the index of the row that it came from."""
        self.rows = [*corpus.rows, *(row for _, row in copies)]
        self.origins = np.array([*range(len(corpus.rows)), *(origin for origin, _ in copies)])
        self.intents = np.array([row.intent for row in self.rows])
        self.lengths = np.array([len(row.tags) for row in self.rows])
        words, pairs, starts = lay_out([row.tokens for row in self.rows])
        self._starts = 2 * np.array(starts)
        unit_ids = defaultdict(count(2).__next__, {"": 0, EDGE: 1, EDGE + PAIR + EDGE: 0})
        self.ids = np.zeros(2 * len(words), np.int32)
        self.ids[::2] = list(map(unit_ids.__getitem__, words))
        self.ids[1:-1:2] = list(map(unit_ids.__getitem__, pairs))
        del unit_ids[EDGE + PAIR + EDGE]

        counts = Counter(chain.from_iterable(dict.fromkeys(row.tokens.keys) for row in corpus.rows))
        self.word_counts = {word: min(rows, COMMON) for word, rows in counts.items()}
        # A row does not count towards its own words, so that training meets unseen words as often as parsing will.
        elsewhere = {word: min(rows - 1, COMMON) for word, rows in counts.items()}
        word_class = ValueReader(corpus.tokenizer).word_class
        features = [unit_features(unit, word_class, elsewhere) if unit else [] for unit in unit_ids]
        feature_ids = defaultdict[str, int](count().__next__)
        columns = np.fromiter(map(feature_ids.__getitem__, chain.from_iterable(features)), np.int32)
        sizes = np.array(list(map(len, features)))

        uses = np.bincount(self.ids, minlength=len(sizes))
        uses[self.ids[: self._starts[len(corpus.rows) - 1] + 2 * self.lengths[len(corpus.rows) - 1]]] = _LEAST_COUNT
        kept = np.bincount(columns, uses.repeat(sizes)) >= _LEAST_COUNT
        self.names = ["", *compress(feature_ids, kept)]  # feature 0 stands for all the others
        self.kinds = np.array(list(map(_kind, self.names)))
        # The scorer counts an unknown word's features as unknown, but never looks at an unknown pair.
        values = (kept[columns] | (sizes > 1).repeat(sizes)).astype(np.float32)
        columns = (kept.cumsum() * kept).astype(np.int32)[columns]
        self.features = sparse.csr_array((values, columns, np.cumsum([0, *sizes], dtype=np.int32)))  # (units, features)

    def by_kind(self, values: dict[str, float]) -> Floats:
        """A value for each feature, by its kind."""
        return np.select([self.kinds == kind for kind in values], list(values.values())).astype(np.float32)

    def row_features(self) -> sparse.csr_array:
        """(rows, features): a row holds its words, and its pairs from the first edge to the last."""
        ids = self.ids[self._starts[0] - 1 :].copy()
        bounds = np.append(self._starts - self._starts[0], len(ids)).astype(np.int32)
        units = sparse.csr_array(((ids > 1).astype(np.float32), ids, bounds), (len(self.rows), self.features.shape[0]))
        units.eliminate_zeros()
        return units @ self.features

    def places(self, rows: Ints) -> Ints:
        """(length, rows): where the tokens of rows of one length stand among the units."""
        return self._starts[rows] + 2 * np.arange(self.lengths[rows[0]])[:, None]


def _kind(name: str) -> str:
    if PAIR in name or name == EDGE:  # like a pair, the edge is no part of a sentence's length
        return PAIR
    if name[:1] in (WHOLE, CLASS, LENGTH, RARITY):
        return name[0]
    return GRAM if name else UNKNOWN
