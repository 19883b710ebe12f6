"""From tokens to a network's input arrays, in windows. Training and parsing both read through this."""

from collections.abc import Collection, Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np
import regex
from numpy.typing import NDArray

from farman.runtime.scorer import Stored
from farman.text.tokens import Tokens

if TYPE_CHECKING:
    import tokenizers

_UNSPACED = regex.compile(r"[\p{Line_Break=ID}\p{Line_Break=CJ}\p{Line_Break=SA}]")
_NGRAM_SIZES = (2, 3, 4)
_NGRAM_LETTERS = 40  # more than any real word has; it bounds the width of the array


class Window(NamedTuple):
    """The indices of a run of an utterance's tokens, and the arrays that the network reads for them.

    `pieces` (P,) are the encoder's ids, and `pooling` (T, P) turns them into tokens. `rows` (T, R) are the embedding
    rows of each token, padded with 0.
    """

    tokens: list[int]
    arrays: dict[str, NDArray[Any]]


def embedded_as(key: str, embedding: str) -> list[str]:
    """The names of the embedding rows that stand for a token."""
    marked = f"<{key[:_NGRAM_LETTERS]}>"
    if embedding == "words":
        return [key]
    return [marked, *(marked[at : at + size] for size in _NGRAM_SIZES for at in range(len(marked) - size + 1))]


def sentence(tokens: Tokens, indices: Sequence[int]) -> tuple[str, list[int], list[int]]:
    """The utterance rebuilt from its keys, so that all spellings read alike, and where each token starts and ends."""
    text, starts, ends = "", [], []
    for before, index in zip([None, *indices], indices, strict=False):
        key = tokens.keys[index]
        # In a script without spaces, a gap is only a comma that someone may or may not have typed.
        if before is not None and tokens.starts[index] > tokens.ends[before]:
            text += "" if _UNSPACED.match(key) or _UNSPACED.match(tokens.keys[before]) else " "
        starts.append(len(text))
        text += key
        ends.append(len(text))
    return text, starts, ends


class InputReader:
    """Reads with an encoder's own tokenizer (`splitter`), with an embedding's `vocabulary`, or with both.

    The network never sees a token whose key is in `dropped`.
    """

    def __init__(
        self,
        splitter: "tokenizers.Tokenizer | None",
        pooling: str,
        embedding: str | None,
        vocabulary: Sequence[str],
        window: int,
        dropped: Collection[str] = (),
    ) -> None:
        self.splitter, self.pooling, self.embedding, self.window = splitter, pooling, embedding, window
        self.dropped = frozenset(dropped)
        self.rows = {name: row for row, name in enumerate(vocabulary, 1)}
        if splitter:
            splitter.no_truncation()
            splitter.no_padding()
            splitter.encode_special_tokens = True  # a typed "<s>" is text
            probe = splitter.encode("a")
            inner = [at for at, sequence in enumerate(probe.sequence_ids) if sequence is not None]
            self._opening, self._closing = probe.ids[: inner[0]], probe.ids[inner[-1] + 1 :]

    def __call__(self, tokens: Tokens) -> list[Window]:
        """Windows that overlap by half and together hold every token that is not dropped."""
        read = [at for at, key in enumerate(tokens.keys) if key not in self.dropped] or list(range(len(tokens.keys)))
        if self.splitter:
            windows = list(self._piece_windows(self.splitter, tokens, read))
        else:
            windows = [Window(read[start:stop], {}) for start, stop in _stretches(len(read), self.window)]
        if self.embedding:
            for window in windows:
                window.arrays["rows"] = self._embedding_rows([tokens.keys[at] for at in window.tokens], self.embedding)
        return windows

    def _piece_windows(self, splitter: "tokenizers.Tokenizer", tokens: Tokens, read: list[int]) -> Iterator[Window]:
        text, starts, ends = sentence(tokens, read)
        encoding = splitter.encode(text, add_special_tokens=False)
        # The encoder's tokenizer may drop a token whole. It then borrows a neighbour's piece, or an edge marker.
        ids = encoding.ids or self._closing or [0]
        piece_starts, piece_ends = np.array(encoding.offsets or [(0, len(text))]).T
        firsts = np.minimum(piece_ends.searchsorted(starts, "right"), len(ids) - 1)
        stops = np.maximum(piece_starts.searchsorted(ends), firsts + 1)
        for start, stop in _stretches(len(ids), self.window - len(self._opening) - len(self._closing)):
            inside = slice(int(stops.searchsorted(start, "right")), int(firsts.searchsorted(stop)))
            pieces = np.array([*self._opening, *ids[start:stop], *self._closing], np.int64)
            at = np.arange(len(pieces)) + start - len(self._opening)
            first = np.maximum(firsts[inside, None], start)
            last = first if self.pooling == "first" else np.minimum(stops[inside, None], stop) - 1
            pooling = ((first <= at) & (at <= last)) / (last + 1 - first)
            yield Window(read[inside], {"pieces": pieces, "pooling": pooling.astype(np.float32)})

    def _embedding_rows(self, keys: Sequence[str], embedding: str) -> NDArray[np.int64]:
        known = [[self.rows[name] for name in embedded_as(key, embedding) if name in self.rows] for key in keys]
        width = max(1, *map(len, known))
        return np.array([rows + [0] * (width - len(rows)) for rows in known], np.int64)

    def store(self) -> Stored:
        return {
            "tokenizer.json": self.splitter.to_str().encode() if self.splitter else None,
            "pooling": self.pooling,
            "embedding": self.embedding,
            "vocabulary.txt": "\n".join(self.rows).encode(),  # a key never holds white space
            "window": self.window,
            "dropped": sorted(self.dropped),
        }

    @classmethod
    def restore(cls, stored: Stored) -> Self:
        from tokenizers import Tokenizer

        splitter = Tokenizer.from_buffer(stored["tokenizer.json"]) if stored["tokenizer.json"] else None
        vocabulary = stored["vocabulary.txt"].decode().split("\n")
        return cls(splitter, stored["pooling"], stored["embedding"], vocabulary, stored["window"], stored["dropped"])


def _stretches(length: int, size: int) -> Iterator[tuple[int, int]]:
    for start in [*range(0, length - size, max(size // 2, 1)), max(length - size, 0)]:
        yield start, min(start + size, length)
