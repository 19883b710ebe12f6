"""Constrained Viterbi: from tag scores to spans of tokens, for every model."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from math import exp
from typing import Any, NamedTuple

import numpy as np

from farman.runtime.scorer import Floats, Ints

FORBIDDEN = -1e9
_GROUP_CELLS = 1 << 17  # keeps a group within the processor's cache
_LENGTH_BAND = 16
_REVERSE = np.s_[:, ::-1]
_max = np.maximum.reduce

TagScores = Callable[[Ints, int, Ints, Ints], Floats]  # Scorer.score_tags, with its state given
TokenSpan = tuple[int, int, int, float]  # first token, last token, label, confidence
_Member = tuple[int, int, int, int]  # length, row, intent, and the intent's place in its lattice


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
    """The intents that take about as many tags, padded to one width k."""

    tags: Ints  # (intents, k)
    steps: Floats  # (k from and then the sentence's edge, forwards or backwards, intents, k to)


class Decoder:
    """Finds the best legal tagging, over only the tags that each utterance's intent takes.

    Viterbi runs forwards and backwards in one loop. That gives the best score of any path through each tag of each
    token, and so both the best path and how far ahead it is.
    """

    def __init__(self, transitions: Floats, labels_by_intent: Sequence[Sequence[int]]) -> None:
        self._transitions = np.where(legal_transitions(len(transitions) - 1), transitions, np.float32(FORBIDDEN))
        self._labels = labels_by_intent
        self._widths = [_padded_width(len(labels)) for labels in labels_by_intent]
        self._members: dict[int, list[int]] = defaultdict(list)  # width: the intents of its lattice
        self._places: list[int] = []  # each intent's place among them
        for intent, width in enumerate(self._widths):
            self._places.append(len(self._members[width]))
            self._members[width].append(intent)
        self._lattice = cache(self._build_lattice)

    def __call__(self, score: TagScores, lengths: Sequence[int], intents: Sequence[int]) -> list[Sequence[TokenSpan]]:
        found: list[Sequence[TokenSpan]] = [()] * len(lengths)
        for width, group in self._groups(lengths, intents):
            through = _best_scores(score, self._lattice(width), group)
            paths = through.argmax(2).tolist()
            if not any(map(any, paths)):
                continue
            through.sort()
            leads = (through[..., -1] - through[..., -2]).tolist()  # of each best tag over the next
            for (length, row, intent, _), path, lead in zip(group, paths, leads, strict=True):
                del path[length:], lead[length:]
                if any(path):  # the token after a span counts too, since it settles where the span ends
                    labels = self._labels[intent]
                    found[row] = [
                        (first, last, labels[nth], 1 / (1 + exp(-min(lead[first : last + 2]))))
                        for first, last, nth in token_spans(path)
                    ]
        return found

    def _groups(self, lengths: Sequence[int], intents: Sequence[int]) -> Iterator[tuple[int, list[_Member]]]:
        """Utterances of one width and similar lengths, longest first."""
        alike = defaultdict(list)
        for row, (length, intent) in enumerate(zip(lengths, intents, strict=True)):
            if (width := self._widths[intent]) > 1:
                alike[width, length // _LENGTH_BAND].append((length, row, intent, self._places[intent]))
        for (width, _), members in alike.items():
            members.sort(reverse=True)
            size = max(1, _GROUP_CELLS // (members[0][0] * width * width))
            for at in range(0, len(members), size):
                yield width, members[at : at + size]

    def _build_lattice(self, width: int) -> _Lattice:
        own_tags = [tags_of(self._labels[intent]) for intent in self._members[width]]
        tags = np.array([own + [0] * (width - len(own)) for own in own_tags])
        padding = np.where((tags == 0) & (np.arange(width) > 0), np.float32(FORBIDDEN), np.float32(0))
        sources = np.column_stack([tags, np.full(len(tags), -1)])
        both_ways = np.stack([self._transitions, self._transitions.T])
        steps = both_ways[:, sources[:, :, None], tags[:, None, :]] + padding[:, None, :]
        return _Lattice(tags, steps.transpose(2, 0, 1, 3).copy())


def _best_scores(score: TagScores, lattice: _Lattice, group: list[_Member]) -> Floats:
    """(utterances, length, k): the best score of any path through each tag of each token.

    Padding needs no mask: each utterance is reversed within its own length, so both ways reach it last.
    """
    count, length, width = len(group), group[0][0], lattice.tags.shape[1]
    columns = np.array(group).T
    through = score(columns[1], length, columns[2], lattice.tags.take(places := columns[3], 0))
    reverse: Any = _REVERSE
    if group[-1][0] < length:
        reverse = np.arange(count)[:, None], columns[0, :, None] - 1 - np.arange(length)
    both_ways = np.concatenate([through, through[reverse]]).transpose(1, 2, 0)  # (length, k, 2 * count)
    steps = lattice.steps.take(places, 2).reshape(width + 1, -1, width)
    moves = np.add(steps[:-1], both_ways[:-1, :, :, None], order="C")  # (length - 1, k from, 2 * count, k to)
    reached = np.empty((length, 2 * count, width), np.float32)  # the best score on arriving at a tag
    reached[0] = steps[-1]
    for move, here, onward in zip(moves, reached[..., None].swapaxes(1, 2), reached[1:], strict=False):
        move += here
        _max(move, 0, None, onward)
    reached = reached.swapaxes(0, 1)
    through += reached[:count] + reached[count:][reverse]
    return through


def _padded_width(label_count: int) -> int:
    """Few distinct widths make large groups, and little padding makes them cheap."""
    step = 4 if label_count <= 16 else 16
    return 1 + 2 * step * -(-label_count // step)
