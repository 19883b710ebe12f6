"""The seam that carries every model: a scorer turns tokens into intent scores, then tag scores.

Tags are numbered 0 for O, then 2n+1 for B and 2n+2 for I of the model's n-th slot label.
"""

from collections.abc import Sequence
from typing import Any, ClassVar, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from farman.text.tokens import Tokenizer, Tokens

Floats = NDArray[np.float32]
Ints = NDArray[np.intp]

# What a part of a model stores under a name: a JSON value, an array or a whole file. Dicts may nest.
Stored = dict[str, Any]


class Scorer(Protocol):
    """Safe to call from several threads. An utterance's scores never depend on the rest of its batch."""

    kind: ClassVar[str]  # its name in the model file

    @property
    def transitions(self) -> Floats:
        """(tags + 1, tags + 1), from row to column. The last index is the sentence's edge: its start and its end."""

    def score_intents(self, batch: Sequence[Tokens]) -> tuple[Floats, Any]:
        """A new (utterances, intents) array, and a state for `score_tags`. Each utterance has a token or more."""

    def score_tags(self, state: Any, rows: Ints, length: int, intents: Ints, tags: Ints) -> Floats:
        """A new (n, length, k) array: the scores of `tags` (n, k) at each token, given `intents` (n,).

        `rows` (n,) picks utterances of the batch, of `length` tokens at most. Any finite scores may pad shorter ones.
        """

    def store(self) -> Stored: ...

    @classmethod
    def restore(cls, stored: Stored, tokenizer: Tokenizer) -> Self: ...
