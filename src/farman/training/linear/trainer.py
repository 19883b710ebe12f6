"""Training the linear scorer, and calibrating it on folds."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

from farman.files import StrPath
from farman.languages import Language, load_language
from farman.progress import track
from farman.runtime.confidence import Calibration, unseen_share
from farman.runtime.features import BLOCKS
from farman.runtime.lexicon import Lexicon
from farman.runtime.linear import LinearScorer, SparseRows
from farman.schema import Dataset, Example
from farman.text.tokens import Tokenizer
from farman.training.augment import Augmenter
from farman.training.calibration import HeldOut, calibrate
from farman.training.corpus import Corpus, Row
from farman.training.folds import deal_folds
from farman.training.linear.intents import IntentTrainer
from farman.training.linear.tagger import TagTrainer
from farman.training.linear.units import Units
from farman.training.linear.recipe import LinearRecipe
from farman.training.word_lists import build_lexicon, listed_values

_PRIOR = Calibration(scale=8.0, none_score=0.1, unseen_penalty=0.1, cutoff=0.1)
_CUTOFFS = (0.0, 0.35)
_AUGMENTED_ROWS = 40_000


class LinearParts(NamedTuple):
    scorer: LinearScorer
    calibration: Calibration
    lexicon: Lexicon
    held_out: HeldOut | None


def train_linear(corpus: Corpus, word_lists: Dataset, recipe: LinearRecipe, seed: int) -> LinearParts:
    listed = listed_values(word_lists, corpus)
    lexicon = build_lexicon(word_lists, corpus, listed)
    rows = _augmented(corpus, recipe, seed, listed)
    units = Units(rows, corpus.tokenizer)
    random = np.random.default_rng(seed)
    intents = IntentTrainer(
        units, np.array([row.intent for row in rows]), len(corpus.rows), len(corpus.intents) or 1, recipe
    )
    with threadpool_limits(1):
        held_out = (
            _held_out(corpus, intents, len(rows), recipe.folds, seed) if corpus.intents and recipe.folds else None
        )
        intent_columns = intents.columns(intents.fit(np.arange(len(rows)), random))
        if corpus.labels:
            tagger = TagTrainer(corpus, rows, units, lexicon, recipe)
            tagger.fit(random)
            tag_columns, tag_bias, transitions, mark_weights = tagger.result()
            lexicon = replace(lexicon, weights=mark_weights.astype(np.float32))
        else:
            tag_columns = sparse.csr_array((len(units.names), BLOCKS), dtype=np.float32)
            tag_bias, transitions = np.zeros((len(corpus.intents), 1), np.float32), np.zeros((2, 2), np.float32)
    used = np.flatnonzero(np.diff(intent_columns.indptr) + np.diff(tag_columns.indptr))
    weights = sparse.hstack([intent_columns, sparse.csr_array(intents.masses[:, None]), tag_columns], "csr")[used]
    unknown = sparse.csr_array(([intents.unknown_weight**2], ([0], [intent_columns.shape[1]])), (1, weights.shape[1]))
    weights = sparse.vstack([unknown, weights], "csr")
    weights.sort_indices()
    packed = SparseRows(
        weights.indptr.astype(np.intp),
        weights.indices.astype(np.min_scalar_type(weights.shape[1])),
        weights.data.astype(np.float16).astype(np.float32),
    )
    scorer = LinearScorer([units.names[one] for one in used], packed, tag_bias, transitions, corpus.tokenizer)
    return LinearParts(scorer, calibrate(held_out, _PRIOR, _CUTOFFS) if held_out else _PRIOR, lexicon, held_out)


def held_out_intents(
    examples: Iterable[Example], language: StrPath | Language | None = None, seed: int = 0
) -> tuple[list[str], np.ndarray]:
    """The intents, and (rows, intents) probabilities for each row from a model that did not see it."""
    recipe = LinearRecipe(copies=2, folds=5)
    corpus = Corpus.prepare(examples, Tokenizer(load_language(language)), "intent")
    rows = _augmented(corpus, recipe, seed, {})
    intents = IntentTrainer(
        Units(rows, corpus.tokenizer),
        np.array([row.intent for row in rows]),
        len(corpus.rows),
        len(corpus.intents),
        recipe,
    )
    held_out = _held_out(corpus, intents, len(rows), recipe.folds, seed)
    return corpus.intents, calibrate(held_out, _PRIOR, _CUTOFFS)(held_out.scores, held_out.unseen)[0]


def _augmented(corpus: Corpus, recipe: LinearRecipe, seed: int, listed: dict[str, list[str]]) -> list[Row]:
    augment = Augmenter(
        corpus.rows,
        corpus.labels,
        corpus.tokenizer,
        seed,
        swap_rate=recipe.swap_rate,
        typo_rate=recipe.typo_rate,
        listed=listed,
    )
    copies = min(recipe.copies, max(1, _AUGMENTED_ROWS // len(corpus.rows)))
    return corpus.rows + augment.copies(corpus.rows * copies)


def _held_out(corpus: Corpus, intents: IntentTrainer, row_count: int, count: int, seed: int) -> HeldOut:
    rows = corpus.rows
    folds = np.array(deal_folds([(tuple(row.tokens.keys), row.intent) for row in rows], count, seed))
    scores, unseen = np.zeros((len(rows), len(corpus.intents)), np.float32), [0.0] * len(rows)
    for fold in track(range(count), "Calibrating"):
        held = np.flatnonzero(folds == fold)
        weights = intents.fit(np.flatnonzero(np.resize(folds, row_count) != fold), np.random.default_rng(seed))
        scores[held] = intents.scores(held, weights)
        known = {key for row, own in zip(rows, folds, strict=True) if own != fold for key in row.tokens.keys}
        for row in held:
            unseen[row] = unseen_share(rows[row].tokens.keys, known) if rows[row].tags else 1.0
    return HeldOut(scores, np.array([row.intent for row in rows]), unseen)
