"""The sparse linear scorer."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, repeat
from threading import Lock
from typing import ClassVar, NamedTuple, Self

import numpy as np

from farman.runtime.features import BLOCKS, WINDOW, lay_out, unit_features
from farman.runtime.scorer import Floats, Ints, Stored
from farman.text.tokens import Tokenizer, Tokens
from farman.values.reader import ValueReader

_CACHE_BYTES = 6 << 20
_UNITS_AT_ONCE = 128  # keeps the work of summing their weights within the processor's cache
_BLOCKS_SEEN, _DISTANCES = np.array(WINDOW).T[..., None, None, None]


class SparseRows(NamedTuple):
    """A compressed sparse row matrix, without the cost of importing SciPy."""

    counts: Ints  # of each row's entries
    ends: Ints  # their running total
    columns: np.ndarray
    values: np.ndarray

    @classmethod
    def of(cls, counts: np.ndarray, columns: np.ndarray, values: np.ndarray) -> Self:
        """Values are rounded as the model file holds them, so that saving changes no parse."""
        if not counts.sum() == len(columns) == len(values):
            raise ValueError("the weights are incomplete")
        counts = counts.astype(np.intp)
        return cls(counts, counts.cumsum(), columns, values.astype(np.float16, copy=False).astype(np.float32))

    def add_to(self, target: Floats, target_rows: Ints, rows: Ints) -> None:
        """target[target_rows] += self[rows], where rows may repeat."""
        counts = self.counts.take(rows)
        entries = (self.ends.take(rows) - np.add.accumulate(counts)).repeat(counts)
        entries += np.arange(len(entries))
        cells = (target_rows * target.shape[1]).repeat(counts)
        cells += self.columns.take(entries)
        np.add.at(target.reshape(-1), cells, self.values.take(entries))


class _State(NamedTuple):
    table: Floats
    units: Ints  # the table's row for each word and pair
    starts: Ints  # where each utterance begins among them


class LinearScorer:
    """Scores are sums of the weights of units' features.

    A row of `weights` belongs to a feature, and row 0 to any unknown one. Its columns are the intents, then the
    feature's share of the sentence's squared length, then the blocks of tags.
    """

    kind: ClassVar[str] = "linear"

    def __init__(
        self,
        features: list[str],
        word_counts: dict[str, int],
        weights: SparseRows,
        tag_bias: Floats,
        transitions: Floats,
        tokenizer: Tokenizer,
    ) -> None:
        self._features = dict(zip(features, range(1, len(features) + 1), strict=True))
        self._word_counts = word_counts
        self._weights = weights
        self._tag_bias = tag_bias  # (intents, tags)
        self.transitions = transitions
        self._word_class = ValueReader(tokenizer).word_class
        self._intent_count, tag_count = tag_bias.shape
        self._width = self._intent_count + 1 + BLOCKS * tag_count
        self._block_starts = self._intent_count + 1 + _BLOCKS_SEEN * tag_count
        if len(weights.counts) != len(features) + 1 or weights.columns.max(initial=0) >= self._width:
            raise ValueError("the weights do not fit the features")
        self._lock = Lock()
        self._capacity = max(2, _CACHE_BYTES // (4 * self._width))
        self._table = np.zeros((self._capacity, self._width), np.float32)
        self._rows = {"": 0}

    def score_intents(self, batch: Sequence[Tokens]) -> tuple[Floats, _State]:
        words, pairs, starts = lay_out(batch)
        units = [""] * (2 * len(words))
        units[::2] = words
        units[1:-1:2] = [pair if pair in self._features else "" for pair in pairs]
        table, rows = self._rows_of(units)
        # A sentence's first unit is the pair that its first word makes with the edge.
        firsts = np.array([2 * start - 1 for start in starts])
        sums = np.add.reduceat(table[rows, : self._intent_count + 1], firsts)
        scores: Floats = np.divide(sums[:, :-1], np.sqrt(sums[:, -1:]))
        return scores, _State(table, rows, firsts)

    def score_tags(self, state: _State, rows: Ints, length: int, intents: Ints, tags: Ints) -> Floats:
        cells = state.units.take(state.starts.take(rows)[:, None, None] + _window_places(length), mode="clip")
        cells *= self._width
        scores = np.add.reduce(state.table.take(cells + (self._block_starts + tags[:, None])))
        scores += self._tag_bias[intents[:, None], tags][:, None]
        return scores

    def _rows_of(self, units: list[str]) -> tuple[Floats, Ints]:
        """The table of summed weights, and each unit's row in it."""
        with self._lock:
            if new := set(units).difference(self._rows):
                if len(self._rows) + len(new) > len(self._table):
                    self._start_afresh(len(new := set(units) - {""}))
                waiting = list(new)
                for at in range(0, len(waiting), _UNITS_AT_ONCE):
                    self._cache(waiting[at : at + _UNITS_AT_ONCE])
            return self._table, np.fromiter(map(self._rows.__getitem__, units), np.intp, len(units))

    def _start_afresh(self, rows: int) -> None:
        """Make a new table, since another thread may still be reading the old one."""
        self._rows, self._table = {"": 0}, np.empty(0, np.float32)  # so that the two are not in memory at once
        self._table = np.zeros((max(self._capacity, rows + 1), self._width), np.float32)

    def _cache(self, units: list[str]) -> None:
        features = [unit_features(unit, self._word_class, self._word_counts) for unit in units]
        first = len(self._rows)
        rows = np.arange(first, first + len(units)).repeat(list(map(len, features)))
        known = np.fromiter(map(self._features.get, chain(*features), repeat(0)), np.intp, len(rows))
        self._weights.add_to(self._table, rows, known)
        self._rows.update(zip(units, range(first, first + len(units)), strict=True))

    def store(self) -> Stored:
        counts, _, columns, values = self._weights
        return {
            "features": "\r".join(self._features).encode(),
            "word_counts": self._word_counts,
            "counts": counts.astype(columns.dtype),
            "columns": columns,
            "values": values.astype(np.float16),
            "tag_bias": self._tag_bias,
            "transitions": self.transitions,
        }

    @classmethod
    def restore(cls, stored: Stored, tokenizer: Tokenizer) -> Self:
        weights = SparseRows.of(stored["counts"], stored["columns"], stored["values"])
        features = stored["features"].decode().split("\r")
        return cls(features, stored["word_counts"], weights, stored["tag_bias"], stored["transitions"], tokenizer)


@lru_cache(64)
def _window_places(length: int) -> Ints:
    """(window, 1, length, 1): the units that each token sees, counted from its sentence's first."""
    return _DISTANCES + np.arange(1, 2 * length, 2)[:, None]
