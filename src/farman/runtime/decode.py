"""Constrained Viterbi: from tag scores to spans of tokens, for every model."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from farman.runtime.scorer import Floats, Ints

FORBIDDEN = -1e9
_GROUP_CELLS = 1 << 18  # bounds the memory that one step takes

TagScores = Callable[[Ints, Ints, Ints], Floats]  # positions, intents, tags: as in Scorer.score_tags
TokenSpan = tuple[int, int, int, float]  # first token, last token, label, confidence


def legal_transitions(tag_count: int) -> np.ndarray:
    """(tags + 1, tags + 1) booleans, the last index being the sentence's edge: I follows only its own B or I."""
    tags = np.arange(tag_count + 1)
    inside = (tags > 0) & (tags % 2 == 0)
    return ~inside | (tags[:, None] == tags) | (tags[:, None] == tags - 1)


def tags_of(labels: Sequence[int]) -> list[int]:
    return [0, *(2 * label + part for label in labels for part in (1, 2))]


def token_spans(path: Sequence[int]) -> Iterator[tuple[int, int, int]]:
    """The first token, last token and label of each span in a path of tags."""
    first = label = -1
    for at, tag in enumerate([*path, 0]):
        if label >= 0 and tag != 2 * label + 2:
            yield first, at - 1, label
            label = -1
        if tag and label < 0:
            first, label = at, (tag - 1) // 2


class _Lattice(NamedTuple):
    """The intents that take about as many tags, padded to one width k. An axis of 2 is forwards, then backwards."""

    index: dict[int, int]  # intent: its place along the intents' axis
    tags: Ints  # (intents, k)
    entries: Floats  # (2, intents, k)
    steps: Floats  # (k from, 2, intents, k to)


class Decoder:
    """Finds the best legal tagging, over only the tags that each utterance's intent takes.

    Viterbi runs forwards and backwards in one loop. That gives the best score of any path through each tag of each
    token, and so both the best path and how far ahead it is.
    """

    def __init__(self, transitions: Floats, labels_by_intent: Sequence[Sequence[int]]) -> None:
        self._transitions = np.where(legal_transitions(len(transitions) - 1), transitions, np.float32(FORBIDDEN))
        self._tags = [tags_of(labels) for labels in labels_by_intent]
        self._widths = [_padded_width(len(labels)) for labels in labels_by_intent]
        self._lattice = cache(self._build_lattice)

    def __call__(self, score: TagScores, lengths: Sequence[int], intents: Sequence[int]) -> list[list[TokenSpan]]:
        # Utterances of one length and width are decoded together, and need no mask.
        groups = defaultdict(list)
        position = 0
        for row, (length, intent) in enumerate(zip(lengths, intents, strict=True)):
            if self._widths[intent] > 1:
                groups[length, self._widths[intent]].append((row, position, intent))
            position += length
        found: list[list[TokenSpan]] = [[] for _ in lengths]
        for (length, width), group in groups.items():
            size = max(1, _GROUP_CELLS // (width * max(width, length)))
            for at in range(0, len(group), size):
                rows, starts, chosen = zip(*group[at : at + size], strict=True)
                paths, sureness = self._best_paths(score, self._lattice(width), length, starts, chosen)
                for row, path, sure in zip(rows, paths, sureness, strict=True):
                    if any(path):  # the token after a span counts too, since it settles where the span ends
                        found[row] = [(a, b, label, min(sure[a : b + 2])) for a, b, label in token_spans(path)]
        return found

    def _best_paths(
        self, score: TagScores, lattice: _Lattice, length: int, starts: Sequence[int], intents: Sequence[int]
    ) -> tuple[list[list[int]], list[list[float]]]:
        """For each utterance, its tags and each one's confidence."""
        count = len(starts)
        members = np.array([lattice.index[intent] for intent in intents])
        tags = lattice.tags.take(members, 0)
        positions = np.add.outer(np.arange(length), starts).ravel()
        emitted = score(positions, np.array(intents * length), tags[None].repeat(length, 0).reshape(len(positions), -1))
        emitted = emitted.reshape(length, count, -1)
        both_ways = np.concatenate([emitted, emitted[::-1]], 1)  # (length, 2 * count, k)
        width = tags.shape[1]
        steps = lattice.steps.take(members, 2).reshape(width, -1, width)
        reached = np.empty_like(both_ways)  # the best score on arriving at a tag
        reached[0] = best = lattice.entries.take(members, 1).reshape(-1, width)
        for here, onward in zip(both_ways, reached[1:], strict=False):
            best = np.maximum.reduce((best + here).T[:, :, None] + steps, 0, None, onward)
        through = reached[:, :count] + reached[::-1, count:] + emitted
        through -= np.maximum.reduce(through, 2, keepdims=True)
        paths = tags[np.arange(count), through.argmax(2)]
        return paths.T.tolist(), (1 / np.add.reduce(np.exp(through), 2)).T.tolist()

    def _build_lattice(self, width: int) -> _Lattice:
        intents = [intent for intent, own in enumerate(self._widths) if own == width]
        tags = np.array([self._tags[intent] + [0] * (width - len(self._tags[intent])) for intent in intents])
        padding = np.where((tags == 0) & (np.arange(width) > 0), np.float32(FORBIDDEN), np.float32(0))
        both_ways = np.stack([self._transitions, self._transitions.T])
        steps = both_ways[:, tags[:, :, None], tags[:, None, :]] + padding[:, None, :]
        index = {intent: place for place, intent in enumerate(intents)}
        return _Lattice(index, tags, both_ways[:, -1, tags] + padding, steps.transpose(2, 0, 1, 3).copy())


def _padded_width(label_count: int) -> int:
    """Few distinct widths make large groups, and little padding makes them cheap."""
    step = 4 if label_count <= 16 else 16
    return 1 + 2 * step * -(-label_count // step)
