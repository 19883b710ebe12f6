"""The robot paper's baseline: a bag of words into a linear SVM. It finds intents; slots are `fast`'s."""

import warnings
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from farman.runtime.confidence import Calibration, unseen_share
from farman.runtime.features import BLOCKS, EDGE, REACH, WHOLE
from farman.runtime.linear import LinearScorer, SparseRows
from farman.training.calibration import HeldOut, calibrate
from farman.training.corpus import Corpus, Row
from farman.training.folds import deal_folds

# An intent's score is trained to be 1 or more on its own rows, and -1 or less on others.
_PRIOR = Calibration(scale=3.0, none_score=-1.5, unseen_penalty=2.0, cutoff=-1.0)
_CUTOFFS = (-1.0, -0.5)


@dataclass(frozen=True)
class SvmRecipe:
    cost: float = 2.0  # C
    folds: int = 3


def train_svm(
    corpus: Corpus, recipe: SvmRecipe, seed: int, dropped: Collection[str]
) -> tuple[LinearScorer, Calibration, HeldOut | None]:
    rows = corpus.rows
    scorer = _fit(corpus, rows, recipe, seed, dropped)
    folds = np.array(deal_folds([(tuple(row.tokens.keys), row.intent) for row in rows], recipe.folds or 1, seed))
    if not folds.any():
        return scorer, _PRIOR, None
    scores, unseen = np.zeros((len(rows), len(corpus.intents)), np.float32), np.zeros(len(rows))
    for fold in np.unique(folds):
        others, held = [rows[at] for at in np.flatnonzero(folds != fold)], np.flatnonzero(folds == fold)
        known = {key for row in others for key in row.tokens.keys}
        scores[held], _ = _fit(corpus, others, recipe, seed, dropped).score_intents([rows[at].tokens for at in held])
        unseen[held] = [unseen_share(rows[at].tokens.keys, known) for at in held]
    held_out = HeldOut(scores, np.array([row.intent for row in rows]), unseen.tolist())
    return scorer, calibrate(held_out, _PRIOR, _CUTOFFS), held_out


def _fit(corpus: Corpus, rows: Sequence[Row], recipe: SvmRecipe, seed: int, dropped: Collection[str]) -> LinearScorer:
    from scipy import sparse
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.svm import LinearSVC

    # The scorer meets REACH edge marks in every sentence. They carry the bias, and fix its length at 1.
    bags = [
        Counter(WHOLE + key for key in row.tokens.keys if key not in dropped) | Counter({EDGE: REACH}) for row in rows
    ]
    words = DictVectorizer()
    counts = words.fit_transform(bags)
    counts.indices, counts.indptr = counts.indices.astype(np.int32), counts.indptr.astype(np.int32)
    features, intent_count = list(words.feature_names_), len(corpus.intents)
    weights = np.zeros((1 + len(features), intent_count + 1), np.float32)
    edge = 1 + features.index(EDGE)
    weights[edge] = [-1 / REACH] * intent_count + [1 / REACH]
    golds = [row.intent for row in rows]
    if len(seen := sorted(set(golds))) == 1:
        weights[edge, seen] = 1 / REACH
    else:
        with warnings.catch_warnings(action="ignore"):
            svm = LinearSVC(C=recipe.cost, loss="hinge", fit_intercept=False, random_state=seed).fit(counts, golds)
        weights[1:, seen] = (svm.coef_ if len(seen) > 2 else np.vstack([-svm.coef_, svm.coef_])).T
    packed = sparse.csr_array(weights)
    columns = packed.indices.astype(np.min_scalar_type(intent_count + 1 + BLOCKS))
    no_tags = np.zeros((intent_count, 1), np.float32), np.zeros((2, 2), np.float32)
    sparse_rows = SparseRows.of(np.diff(packed.indptr), columns, packed.data)
    return LinearScorer(features, {}, sparse_rows, *no_tags, corpus.tokenizer)
