"""Training the linear scorer, and calibrating it on folds."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import compress
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import softmax
from threadpoolctl import threadpool_limits

from farman.files import StrPath
from farman.languages import Language, load_language
from farman.progress import track
from farman.runtime.confidence import Calibration, unseen_share
from farman.runtime.lexicon import Lexicon
from farman.runtime.linear import LinearScorer, SparseRows
from farman.schema import Dataset, Example
from farman.text.tokens import Tokenizer
from farman.training.augment import Augmenter
from farman.training.calibration import HeldOut, calibrate
from farman.training.corpus import Corpus
from farman.training.folds import block_folds
from farman.training.linear.intents import IntentTrainer
from farman.training.linear.recipe import LinearRecipe
from farman.training.linear.tagger import TagTrainer, TagWeights
from farman.training.linear.units import Units
from farman.training.word_lists import build_lexicon, listed_values

_PRIOR = Calibration(scale=7.0, none_score=0.0, unseen_penalty=0.3, cutoff=0.15)
_MOST_COPIED_ROWS, _MOST_LISTED_ROWS = 45_000, 400


class LinearParts(NamedTuple):
    scorer: LinearScorer
    calibration: Calibration
    lexicon: Lexicon
    held_out: HeldOut | None


def train_linear(corpus: Corpus, word_lists: Dataset, recipe: LinearRecipe, seed: int) -> LinearParts:
    listed = listed_values(word_lists, corpus)
    lexicon = build_lexicon(word_lists, corpus, listed)
    units = _augmented(corpus, recipe, seed, listed)
    random = np.random.default_rng(seed)
    intents = IntentTrainer(corpus, units, recipe)
    held_out = _held_out(corpus, units, intents, recipe.folds, seed) if corpus.intents and recipe.folds else None
    intent_columns = intents.columns(intents.fit(np.arange(len(units.rows)), random))
    with threadpool_limits(1):  # the matrices are small, and one thread always adds in the same order
        tags = TagTrainer(corpus, units, lexicon).fit(recipe, random)
    return LinearParts(
        _scorer(units, intent_columns, intents.squared_lengths, tags, corpus.tokenizer),
        calibrate(held_out, _PRIOR, _cutoffs(corpus)) if held_out else _PRIOR,
        replace(lexicon, weights=tags.marks),
        held_out,
    )


def held_out_intents(
    examples: Iterable[Example], language: StrPath | Language | None = None, seed: int = 0
) -> tuple[list[str], np.ndarray]:
    """The intents, and (rows, intents) probabilities for each row from a model that did not see it."""
    recipe = LinearRecipe(copies=1, folds=5)
    corpus = Corpus.prepare(examples, Tokenizer(load_language(language)), "intent")
    units = _augmented(corpus, recipe, seed, {})
    held_out = _held_out(corpus, units, IntentTrainer(corpus, units, recipe), recipe.folds, seed)
    return corpus.intents, softmax(calibrate(held_out, _PRIOR, _cutoffs(corpus)).scale * held_out.scores, axis=1)


def _augmented(corpus: Corpus, recipe: LinearRecipe, seed: int, listed: dict[str, list[str]]) -> Units:
    rates = {"swap_rate": recipe.swap_rate, "typo_rate": recipe.typo_rate}
    augment = Augmenter(corpus.rows, corpus.labels, corpus.tokenizer, seed, listed=listed, **rates)
    copies = min(recipe.copies, max(1, _MOST_COPIED_ROWS // len(corpus.rows)))
    made = [(index, augment(row)) for _ in track(range(copies), "Augmenting") for index, row in enumerate(corpus.rows)]
    return Units(corpus, [*made, *augment.listed_copies(corpus.rows, _MOST_LISTED_ROWS)])


def _held_out(corpus: Corpus, units: Units, intents: IntentTrainer, count: int, seed: int) -> HeldOut:
    rows = corpus.rows
    folds = np.array(block_folds([(tuple(row.tokens.keys), row.intent) for row in rows], count))
    with_copies = folds[units.origins]  # a row's copies stay in its fold
    scores, unseen = np.zeros((len(rows), len(corpus.intents)), np.float32), [1.0] * len(rows)
    for fold in track(range(count), "Calibrating"):
        held = np.flatnonzero(folds == fold)
        weights = intents.fit(np.flatnonzero(with_copies != fold), np.random.default_rng(seed))
        scores[held] = intents.inputs[held] @ weights
        known = {key for row in compress(rows, folds != fold) for key in row.tokens.keys}
        for row in held:
            unseen[row] = unseen_share(rows[row].tokens.keys or [""], known)
    return HeldOut(scores, np.array([row.intent for row in rows]), unseen)


def _cutoffs(corpus: Corpus) -> tuple[float, float]:
    """The least and the most evidence to ask for.

    Everyday words give any text some, and more so where the intents are few and large. With very few rows, even the
    right text has little.
    """
    rows, intents = len(corpus.rows), len(corpus.intents)
    return _PRIOR.cutoff * min(1, rows / 200) ** 0.5 + 0.1 * min(1, rows / (10 * intents**2)), 0.4


def _scorer(
    units: Units, intent_columns: sparse.csr_array, squared_lengths: np.ndarray, tags: TagWeights, tokenizer: Tokenizer
) -> LinearScorer:
    weights = sparse.hstack([intent_columns, sparse.csr_array(squared_lengths[:, None]), tags.columns], "csr")
    used = np.diff(weights.indptr) > 0
    weights = weights[np.flatnonzero(used)].sorted_indices()
    columns = weights.indices.astype(np.min_scalar_type(weights.shape[1]))
    packed = SparseRows.of(np.diff(weights.indptr), columns, weights.data)
    features = list(compress(units.names, used))[1:]
    return LinearScorer(features, units.word_counts, packed, tags.bias, tags.transitions, tokenizer)
