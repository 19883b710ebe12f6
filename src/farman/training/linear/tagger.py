"""The slot tagger: a linear-chain CRF over the tags that each row's intent takes."""

import os
from collections.abc import Sequence
from itertools import chain

import numpy as np
from scipy import sparse

from farman.runtime.decode import legal_transitions, tags_of
from farman.runtime.features import AFTER, BEFORE, BLOCKS, CLASS, EDGE, PAIR, SELF, WHOLE, WINDOW
from farman.runtime.lexicon import Lexicon
from farman.runtime.model import SlotLabel
from farman.runtime.scorer import Floats, Ints
from farman.training.corpus import Corpus, Row
from farman.training.linear.adagrad import Adagrad
from farman.training.linear.units import Units
from farman.training.linear.recipe import LinearRecipe

X = lambda name, default: float(os.environ.get(name, default))
_BATCH = int(X("SB", 32))


class TagTrainer:
    def __init__(self, corpus: Corpus, rows: Sequence[Row], units: Units, lexicon: Lexicon, recipe: LinearRecipe):
        self._units, self._recipe, self._lexicon = units, recipe, lexicon
        self._intents = np.array([row.intent for row in rows])
        self._golds = np.fromiter(chain.from_iterable(row.tags for row in rows), np.intp)
        self._firsts = units.lengths.cumsum() - units.lengths
        tag_count = corpus.tag_count
        self._allowed = np.zeros((len(corpus.intents) or 1, tag_count), np.float32)
        for intent, labels in enumerate(corpus.labels_by_intent()):
            self._allowed[intent, tags_of(labels)] = 1
        self._sharing = _sharing(corpus.labels)
        self._legal = legal_transitions(tag_count).astype(np.float32)
        self._transitions = np.zeros_like(self._legal)
        self._transition_squares = np.full_like(self._legal, X("TD", 1))

        # One table of inputs: each unit in each block, then each intent, then each set of marks.
        self._strengths = _strengths(units.names)
        self._used = [np.flatnonzero(strengths) for strengths in self._strengths]
        blocks = [units.features[:, used] * strengths[used] for used, strengths in zip(self._used, self._strengths)]
        mark_sets = {(): 0}
        self._mark_sets = np.zeros(len(self._golds), np.intp)
        if len(lexicon.weights):
            for row, first in zip(rows, self._firsts, strict=True):
                by_token: dict[int, tuple[int, ...]] = {}
                for at, mark in lexicon.marks(row.tokens):
                    by_token[at] = (*by_token.get(at, ()), mark)
                for at, marks in by_token.items():
                    self._mark_sets[first + at] = mark_sets.setdefault(marks, len(mark_sets))
        marks = np.zeros((len(mark_sets), len(lexicon.weights)), np.float32)
        for number, members in enumerate(mark_sets):
            marks[number, list(members)] = X("MS", 2)
        self._mark_prior = marks @ lexicon.weights / X("MS", 2)
        intents = np.eye(len(self._allowed), dtype=np.float32) * X("IS", 1)
        self._table = sparse.block_diag(
            [*blocks, sparse.csr_array(intents), sparse.csr_array(marks)], "csr", np.float32
        )
        self._optimiser = Adagrad((self._table.shape[1], len(self._sharing.T)), X("SE", 0.01), X("SD", 0.1))

    def fit(self, random: np.random.Generator) -> None:
        batches = [batch for _ in range(self._recipe.slot_epochs) for batch in self._batches(random)]
        for done, rows in enumerate(batches):
            self._learn(rows, self._recipe.slot_rate * (1 - done / len(batches)), random)

    def _batches(self, random: np.random.Generator) -> list[Ints]:
        """Rows of one length share a batch, so that none needs a mask."""
        rows = random.permutation(np.flatnonzero(self._allowed.sum(1)[self._intents] > 1))
        lengths = self._units.lengths[rows]
        size = min(_BATCH, 1 + len(rows) // 100)
        groups = [rows[lengths == length] for length in np.unique(lengths)]
        batches = [batch for group in groups for batch in np.array_split(group, -(-len(group) // size))]
        return [batches[index] for index in random.permutation(len(batches))]

    def _learn(self, rows: Ints, rate: float, random: np.random.Generator) -> None:
        units = self._units
        places = units.places(rows)
        tokens = self._firsts[rows] + np.arange(len(places))[:, None]
        golds, intents, mark_sets = self._golds[tokens], self._intents[rows], self._mark_sets[tokens]
        unit_count = len(units.is_word)
        sources = np.empty((*places.shape, len(WINDOW) + 2), np.intp)
        blocks, distances = np.array(WINDOW).T
        sources[..., :-2] = units.ids[places[..., None] + distances] + blocks * unit_count
        sources[..., -2] = BLOCKS * unit_count + intents
        sources[..., -1] = BLOCKS * unit_count + len(self._allowed) + mark_sets
        if X("UD", 0):
            sources[..., :-2] *= random.random(sources[..., :-2].shape) > X("UD", 0)
        picked = self._table[sources.ravel()]
        kept = (random.random(picked.nnz, np.float32) >= self._recipe.dropout) / np.float32(1 - self._recipe.dropout)
        bounds = picked.indptr[:: sources.shape[-1]]
        inputs = sparse.csr_array((picked.data * kept, picked.indices, bounds), (places.size, picked.shape[1]))

        scores = (inputs @ self._optimiser.weights @ self._sharing.T).reshape(*places.shape, -1)
        scores += self._mark_prior[mark_sets]
        own = (*np.indices(golds.shape), golds)
        scores[own] -= X("MARGIN", 1)
        if X("RC", 0):
            scores[..., 0] += X("RC", 0) * (golds > 0)
        errors, transition_errors = marginals(scores, self._allowed[intents], np.exp(self._transitions) * self._legal)
        errors[own] -= 1
        edge = np.full((1, len(rows)), -1)
        np.subtract.at(transition_errors, (np.vstack([edge, golds]), np.vstack([golds, edge])), 1)

        self._optimiser.step(inputs, errors.reshape(places.size, -1) @ self._sharing, rate)
        self._transition_squares += transition_errors**2
        self._transitions -= X("TR", 3) * rate * transition_errors / np.sqrt(self._transition_squares)

    def result(self) -> tuple[sparse.csr_array, Floats, Floats, Floats]:
        """The scorer's tag columns, tag bias and transitions, and the lexicon's weights."""
        weights = self._optimiser.weights
        blocks, start = [], 0
        for used, strengths in zip(self._used, self._strengths, strict=True):
            block = sparse.csr_array(weights[start : start + len(used)]) @ sparse.csr_array(self._sharing.T)
            spread = sparse.csr_array((strengths[used], (used, np.arange(len(used)))), (len(strengths), len(used)))
            block = spread @ block
            block.data[np.abs(block.data) < X("SP", 0.02)] = 0
            block.eliminate_zeros()
            blocks.append(block)
            start += len(used)
        tag_bias, marks = np.split(weights[start:] @ self._sharing.T, [len(self._allowed)])
        return (
            sparse.hstack(blocks, "csr"),
            tag_bias * np.float32(X("IS", 1)),
            self._transitions,
            self._lexicon.weights + X("MS", 2) * marks,
        )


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


def _strengths(names: list[str]) -> list[Floats]:
    """For each block, the value of each feature in it. A word is seen in less detail the further away it is."""
    sizes = np.array(list(map(len, names)))
    pair = np.array([PAIR in name for name in names])
    whole = np.array([name[0] in (WHOLE, CLASS, EDGE) for name in names]) & ~pair
    gram = ~pair & ~whole
    edge = np.array([name[0] == " " or name[-1] == " " for name in names])
    own = X("W0", 1) * whole + X("G0", 0.5) * gram * (sizes <= X("N0", 4))
    near = X("W1", 1) * whole + X("G1", 0.5) * gram * (sizes == 3) + X("P1", 1) * pair
    far = X("W2", 0.5) * whole + X("P2", 0.5) * pair + X("G2", 0) * gram * (sizes == 3)
    by_block = {SELF: own, BEFORE: near, AFTER: near}
    return [by_block.get(block, far).astype(np.float32) for block in range(BLOCKS)]


def _sharing(labels: Sequence[SlotLabel]) -> Floats:
    """(tags, columns): a tag's weight is its own column's, plus those that it shares with related tags."""
    groups: dict[tuple[str, str], list[int]] = {}
    for number, label in enumerate(labels):
        tags = [2 * number + 1, 2 * number + 2]
        parts = label.name.split(".")
        if X("SH", 1):
            groups[f"{number}", ""] = tags
        if X("SG", 1):
            for part in [*parts, label.role]:
                if part:
                    groups.setdefault(("part", part), []).extend(tags)
        if X("SBI", 0):
            groups.setdefault(("I", ""), []).append(tags[1])
    shared = [tags for (kind, _), tags in groups.items() if kind != "part" or len(tags) > 2]
    sharing = np.eye(1 + 2 * len(labels), 1 + 2 * len(labels) + len(shared), dtype=np.float32)
    for column, tags in enumerate(shared, len(sharing)):
        sharing[tags, column] = 1
    return sharing
