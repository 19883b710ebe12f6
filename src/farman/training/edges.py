"""Learning where spans start and end inside their edge tokens."""

from collections import Counter

import numpy as np
from scipy import sparse

from farman.runtime.decode import token_spans
from farman.runtime.edges import END, START, Edge, EdgeWeights
from farman.training.corpus import Corpus

_LEAST_CUT_SHARE = 0.02  # of a label's edges on one side; fewer are slips of the labelling, not worth parse time
_STEPS, _RATE, _DECAY = 60, 0.4, 0.4


def train_edges(corpus: Corpus) -> EdgeWeights:
    """A softmax over each edge's possible cuts."""
    seen = _gold_cuts(corpus)
    edges, cut = Counter[tuple[str, int]](), Counter[tuple[str, int]]()
    for (edge, size), count in seen.items():
        edges[edge.side, edge.label] += count
        cut[edge.side, edge.label] += count * (size != 0)
    worth_cutting = sorted(kind for kind in edges if cut[kind] >= _LEAST_CUT_SHARE * edges[kind])
    labels = {side: [label for own, label in worth_cutting if own == side] for side in (START, END)}

    features: dict[str, int] = {}
    columns, bounds, firsts, golds = [], [0], [], []
    for edge, gold in seen:
        if edge.label in labels[edge.side] and gold in (cuts := dict(edge.cuts(corpus.tokenizer))):
            firsts.append(len(bounds) - 1)
            golds.append(firsts[-1] + list(cuts).index(gold))
            for names in cuts.values():
                columns += [features.setdefault(name, len(features)) for name in names]
                bounds.append(len(columns))
    if not golds:
        return EdgeWeights({}, {START: [], END: []})
    weights = _fit(sparse.csr_array((np.ones(len(columns)), columns, bounds)), np.array(firsts), golds)
    kept = {
        name: weight for name, weight in zip(features, weights.round(2).tolist(), strict=True) if abs(weight) > 0.03
    }
    return EdgeWeights(kept, labels)


def _gold_cuts(corpus: Corpus) -> Counter[tuple[Edge, int]]:
    seen = Counter[tuple[Edge, int]]()
    for tokens, _, tags, spans in corpus.rows:
        for span, (first, last, label) in zip(spans, token_spans(tags), strict=False):
            for index, side, size in (
                (first, START, span.start - tokens.starts[first]),
                (last, END, tokens.ends[last] - span.end),
            ):
                edge = Edge.at(tokens, index, side, label)
                seen[edge, max(size, -len(edge.outside))] += 1
    return seen


def _fit(cuts: sparse.csr_array, firsts: np.ndarray, golds: list[int]) -> np.ndarray:
    """Gradient descent with momentum, each feature's step scaled by how often it occurs."""
    edge_of = np.arange(len(firsts)).repeat(np.diff([*firsts, cuts.shape[0]]))
    weights, velocity = np.zeros((2, cuts.shape[1]))
    rates = _RATE / (1 + cuts.sum(0))
    for _ in range(_STEPS):
        scores = cuts @ weights
        odds = np.exp(scores - np.maximum.reduceat(scores, firsts)[edge_of])
        errors = odds / np.add.reduceat(odds, firsts)[edge_of]
        errors[golds] -= 1
        velocity = 0.9 * velocity - rates * (errors @ cuts + _DECAY * weights)
        weights += velocity
    return weights
