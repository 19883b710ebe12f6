"""The scorer of every neural model: ONNX Runtime, with no PyTorch."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, islice
from typing import Any, ClassVar

import numpy as np

from farman.runtime.decode import FORBIDDEN
from farman.runtime.linear import LinearScorer
from farman.runtime.onnx_inputs import InputReader, Window
from farman.runtime.scorer import Floats, Ints, Scorer, Stored
from farman.text.tokens import Tokenizer, Tokens

_DROPPED_OUTSIDE = 1.0
_SHARED_WINDOWS = 8  # a transformer's batch of this many is spread over the cores


class WindowScorer(ABC):
    """Runs a network on each window of an utterance, and averages the scores where windows overlap."""

    def __init__(self, reader: InputReader, transitions: Floats, intent_tags: Floats) -> None:
        self.reader = reader
        self.transitions = transitions
        self.intent_tags = intent_tags  # (intents, tags): what an intent adds to each tag's score

    @abstractmethod
    def run(self, windows: Sequence[Window]) -> Iterable[tuple[Floats, Floats]]:
        """For each window, its (intents,) and (tokens, tags) scores."""

    def score_intents(self, batch: Sequence[Tokens]) -> tuple[Floats, Sequence[Floats]]:
        windows = [self.reader(tokens) for tokens in batch]
        outputs = iter(self.run(list(chain.from_iterable(windows))))
        intents, tags = zip(
            *(
                _join(own, list(islice(outputs, len(own))), len(tokens.keys))
                for tokens, own in zip(batch, windows, strict=True)
            ),
            strict=True,
        )
        return np.stack(intents), tags

    def score_tags(self, state: Sequence[Floats], rows: Ints, length: int, intents: Ints, tags: Ints) -> Floats:
        scores = (
            np.array([state[row].take(range(length), 0, mode="clip") for row in rows]) + self.intent_tags[intents, None]
        )
        return np.take_along_axis(scores, tags[:, None], 2)


class OnnxScorer(WindowScorer):
    kind: ClassVar[str] = "onnx"

    def __init__(self, graph: bytes, reader: InputReader, transitions: Floats, intent_tags: Floats) -> None:
        import onnxruntime

        super().__init__(reader, transitions, intent_tags)
        self.graph = graph
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 3
        # One utterance is too little work to share out. A run frees the GIL, so threads use the other cores.
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])

    def run(self, windows: Sequence[Window]) -> Iterable[tuple[Floats, Floats]]:
        if not self.reader.splitter or len(windows) < _SHARED_WINDOWS:
            return map(self._run_one, windows)
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            return list(pool.map(self._run_one, windows))

    def _run_one(self, window: Window) -> tuple[Floats, Floats]:
        # One unpadded window a call: int8 picks its scale from all that it is given, neighbours included.
        intents, tags = self._session.run(None, {name: array[None] for name, array in window.arrays.items()})
        return intents[0], tags[0]

    def store(self) -> Stored:
        return {
            "network.onnx": self.graph,
            "reader": self.reader.store(),
            "transitions": self.transitions,
            "intent_tags": self.intent_tags,
        }

    @classmethod
    def restore(cls, stored: Stored, tokenizer: Tokenizer) -> Any:
        reader = InputReader.restore(stored["reader"])
        network = cls(stored["network.onnx"], reader, stored["transitions"], stored["intent_tags"])
        if "linear" not in stored:
            return network
        return BlendedScorer(network, LinearScorer.restore(stored["linear"], tokenizer), **stored["blend"])


class BlendedScorer:
    """A network's scores, with a share of a linear model's. `scale` turns the linear intent scores into log-odds."""

    kind: ClassVar[str] = OnnxScorer.kind

    def __init__(self, network: Scorer, linear: Scorer, scale: float, intent_share: float, tag_share: float) -> None:
        self.network, self.linear = network, linear
        self.scale, self.intent_share, self.tag_share = scale, intent_share, tag_share
        self.transitions = (1 - tag_share) * network.transitions + tag_share * linear.transitions

    def score_intents(self, batch: Sequence[Tokens]) -> tuple[Floats, Any]:
        (ours, our_state), (theirs, their_state) = self.network.score_intents(batch), self.linear.score_intents(batch)
        scores = (1 - self.intent_share) * ours + self.intent_share * self.scale * theirs
        return scores - np.logaddexp.reduce(scores, 1, keepdims=True), (our_state, their_state)

    def score_tags(self, state: Any, rows: Ints, length: int, intents: Ints, tags: Ints) -> Floats:
        ours = self.network.score_tags(state[0], rows, length, intents, tags)
        theirs = self.linear.score_tags(state[1], rows, length, intents, tags)
        return (1 - self.tag_share) * ours + self.tag_share * theirs

    def store(self) -> Stored:
        blend = {"scale": self.scale, "intent_share": self.intent_share, "tag_share": self.tag_share}
        return self.network.store() | {"linear": self.linear.store(), "blend": blend}

    @classmethod
    def restore(cls, stored: Stored, tokenizer: Tokenizer) -> Any:
        return OnnxScorer.restore(stored, tokenizer)


def _join(windows: Sequence[Window], outputs: Sequence[tuple[Floats, Floats]], length: int) -> tuple[Floats, Floats]:
    """One utterance's scores from those of its windows."""
    if len(windows) == 1 and len(windows[0].tokens) == length:
        return outputs[0]
    tags = np.zeros((length, outputs[0][1].shape[1]), np.float32)
    weights = np.zeros(length, np.float32)
    for window, (_, own) in zip(windows, outputs, strict=True):
        # A token counts most in the window that shows the most on both sides of it.
        rising = np.arange(1, len(own) + 1)
        weight = np.minimum(rising, rising[::-1])
        tags[window.tokens] += weight[:, None] * own
        weights[window.tokens] += weight
    tags /= np.maximum(weights, 1)[:, None]
    # A dropped word begins no slot, and lies inside one only where the next word goes on with it.
    tags[weights == 0, 0], tags[weights == 0, 1::2] = _DROPPED_OUTSIDE, FORBIDDEN
    return np.mean([intents for intents, _ in outputs], 0), tags
