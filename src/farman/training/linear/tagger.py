"""The slot tagger: a linear-chain CRF over the tags that each row's intent takes."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, groupby
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from scipy import sparse

from farman.progress import track
from farman.runtime.decode import legal_transitions, tags_of
from farman.runtime.features import AFTER, BEFORE, BLOCKS, CLASS, LENGTH, PAIR, RARITY, SELF, WHOLE, WINDOW
from farman.runtime.lexicon import Lexicon
from farman.runtime.model import SlotLabel
from farman.runtime.scorer import Floats, Ints
from farman.training.corpus import Corpus
from farman.training.linear.adagrad import Adagrad, batch_size
from farman.training.linear.marginals import marginals
from farman.training.linear.recipe import LinearRecipe
from farman.training.linear.units import GRAM, Units

_WINDOW_BLOCKS, _WINDOW_DISTANCES = np.array(WINDOW).T
_MARGIN = 4.0  # the right tag must win by this much,
_MISS_MARGIN = 1.3  # and by this much more over O, since new text has slots that look less like slots
_TEMPERATURE = 3.5  # the margins inflate every lead; this brings a slot's confidence back to how often it is right
_TRANSITION_RATE = 3.0
_MARK_VALUE = 2.0
_UNMARKED_SHARE = 0.4  # of rows, so that values that no list holds are learned too
_LEAST_ERROR, _LEAST_WEIGHT = 0.015, 0.2


class TagWeights(NamedTuple):
    columns: sparse.csr_array  # (features, blocks * tags)
    bias: Floats  # (intents, tags)
    transitions: Floats
    marks: Floats  # (marks, tags)


class TagTrainer:
    def __init__(self, corpus: Corpus, units: Units, lexicon: Lexicon) -> None:
        self._units, self._mark_prior = units, lexicon.weights
        self._golds = np.fromiter(chain.from_iterable(row.tags for row in units.rows), np.intp)
        self._first_tokens = units.lengths.cumsum() - units.lengths
        self._allowed = np.zeros((len(corpus.intents) or 1, corpus.tag_count), np.float32)
        for intent, labels in enumerate(corpus.labels_by_intent()):
            self._allowed[intent, tags_of(labels)] = 1
        self._sharing = _sharing(corpus.labels)
        self._legal = legal_transitions(corpus.tag_count)
        self._transitions = np.zeros(self._legal.shape, np.float32)
        self._transition_squares = np.ones_like(self._transitions)

        # A token's input is the sum of some rows of one table: units in each block, then intents, then sets of marks.
        self._seen = [_seen_features(units, block) for block in range(BLOCKS)]
        self._marks_at, self._mark_sets = _mark_sets(units, lexicon)
        parts = [units.features @ seen for seen in self._seen]
        parts += [sparse.eye_array(len(self._allowed)), sparse.csr_array(_MARK_VALUE * self._mark_sets)]
        self._table = sparse.block_diag(parts, "csr", np.float32)
        self._optimiser = Adagrad((self._table.shape[1], self._sharing.shape[1]), _LEAST_ERROR)

    def fit(self, recipe: LinearRecipe, random: np.random.Generator) -> TagWeights:
        batches = [batch for _ in range(recipe.slot_epochs) for batch in self._batches(random)]
        for done, rows in enumerate(track(batches, "Learning slots")):
            self._learn(rows, random.random(len(rows)) > _UNMARKED_SHARE, recipe.slot_rate * (1 - done / len(batches)))
        sizes = [*(seen.shape[1] for seen in self._seen), len(self._allowed)]
        *blocks, bias, marks = np.split(self._optimiser.weights, np.cumsum(sizes))
        spread = self._sharing.T
        columns = [seen @ _pruned(block, spread) for seen, block in zip(self._seen, blocks, strict=True)]
        marks = self._mark_prior + _MARK_VALUE * marks @ spread
        parts = (sparse.hstack(columns, "csr"), bias @ spread, self._transitions, marks)
        return TagWeights(*(part / np.float32(_TEMPERATURE) for part in parts))

    def _batches(self, random: np.random.Generator) -> list[Ints]:
        """Rows of one length share a batch, so that none needs a mask."""
        rows = random.permutation(np.flatnonzero(self._allowed.sum(1)[self._units.intents] > 1))
        lengths, size = self._units.lengths[rows], batch_size(len(rows), 48)
        groups = [rows[lengths == length] for length in np.unique(lengths)]
        batches = [batch for group in groups for batch in np.array_split(group, -(-len(group) // size))]
        return [batches[index] for index in random.permutation(len(batches))]

    def _learn(self, rows: Ints, marked: np.ndarray, rate: float) -> None:
        places = self._units.places(rows)  # (length, rows)
        tokens = self._first_tokens[rows] + np.arange(len(places))[:, None]
        golds, intents, marks = self._golds[tokens], self._units.intents[rows], self._marks_at[tokens] * marked
        inputs = self._inputs(places, intents, marks)
        scores = (inputs @ self._optimiser.weights @ self._sharing.T).reshape(*places.shape, -1)
        if len(self._mark_prior):
            scores += self._mark_sets[marks] @ self._mark_prior
        own = (*np.indices(golds.shape, sparse=True), golds)
        scores[own] -= _MARGIN
        scores[..., 0] += _MISS_MARGIN * (golds > 0)

        errors, transition_errors = marginals(scores, self._allowed[intents], np.exp(self._transitions) * self._legal)
        errors[own] -= 1
        edge = np.full((1, len(rows)), -1)
        np.subtract.at(transition_errors, (np.vstack([edge, golds]), np.vstack([golds, edge])), 1)
        self._optimiser.step(inputs, errors.reshape(places.size, -1) @ self._sharing, rate)
        self._transition_squares += transition_errors**2
        self._transitions -= _TRANSITION_RATE * rate * transition_errors / np.sqrt(self._transition_squares)

    def _inputs(self, places: Ints, intents: Ints, marks: Ints) -> sparse.csr_array:
        unit_count = self._units.features.shape[0]
        sources = np.empty((*places.shape, len(WINDOW) + 2), np.intp)
        sources[..., :-2] = self._units.ids[places[..., None] + _WINDOW_DISTANCES] + _WINDOW_BLOCKS * unit_count
        sources[..., -2] = BLOCKS * unit_count + intents
        sources[..., -1] = BLOCKS * unit_count + len(self._allowed) + marks
        picked = self._table[sources.ravel()]
        bounds = picked.indptr[:: sources.shape[-1]]
        return sparse.csr_array((picked.data, picked.indices, bounds), (places.size, picked.shape[1]))


def _seen_features(units: Units, block: int) -> sparse.csr_array:
    """(features, seen): the value of each feature that a block sees. Further words are seen in less detail."""
    sizes = np.fromiter(map(len, units.names), np.intp)
    if block == SELF:
        values = units.by_kind({WHOLE: 1, CLASS: 1, RARITY: 1, LENGTH: 0.5}) + units.by_kind({GRAM: 0.35}) * (sizes < 5)
    elif block in (BEFORE, AFTER):
        values = units.by_kind({WHOLE: 1, CLASS: 1, RARITY: 0.5, PAIR: 1}) + units.by_kind({GRAM: 0.3}) * (sizes == 3)
    else:
        values = units.by_kind({WHOLE: 0.5, CLASS: 0.5, PAIR: 0.5})
    return sparse.diags_array(values, format="csr")[:, np.flatnonzero(values)]


def _mark_sets(units: Units, lexicon: Lexicon) -> tuple[Ints, Floats]:
    """The number of each token's set of marks, and (sets, marks) ones for what each set holds."""
    numbers: dict[tuple[int, ...], int] = {(): 0}
    marks_at, first = np.zeros(units.lengths.sum(), np.intp), 0
    for row in units.rows if len(lexicon.weights) else ():
        for at, found in groupby(lexicon.marks(row.tokens), itemgetter(0)):
            marks_at[first + at] = numbers.setdefault(tuple(mark for _, mark in found), len(numbers))
        first += len(row.tags)
    sets = np.zeros((len(numbers), len(lexicon.weights)), np.float32)
    for number, marks in enumerate(numbers):
        sets[number, list(marks)] = 1
    return marks_at, sets


def _sharing(labels: Sequence[SlotLabel]) -> Floats:
    """(tags, columns): a tag's weight is its own column's, plus those of the groups that it belongs to.

    A label's B and I are a group. So are labels with a role or a part of their name in common, such as
    `fromloc.city_name` and `toloc.city_name`.
    """
    by_part = defaultdict(list)
    for number, label in enumerate(labels):
        for part in filter(None, [*label.name.split("."), label.role]):
            by_part[part].append(number)
    groups = [[number] for number in range(len(labels))] + [group for group in by_part.values() if len(group) > 1]
    tag_count = 1 + 2 * len(labels)
    sharing = np.eye(tag_count, tag_count + len(groups), dtype=np.float32)
    for column, group in enumerate(groups, tag_count):
        sharing[tags_of(group)[1:], column] = 1
    return sharing


def _pruned(weights: Floats, spread: Floats) -> sparse.csr_array:
    by_tag = sparse.csr_array(weights) @ sparse.csr_array(spread)
    by_tag.data[np.abs(by_tag.data) < _LEAST_WEIGHT] = 0
    by_tag.eliminate_zeros()
    return by_tag
