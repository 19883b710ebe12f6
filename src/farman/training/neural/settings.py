"""What a neural recipe can set: the parts of its network, and how it is trained."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from farman.files import StrPath
from farman.runtime.model import Model

ENCODERS = {
    "mbert": "google-bert/bert-base-multilingual-cased",
    "xlmr": "FacebookAI/xlm-roberta-base",
    "beto": "dccuchile/bert-base-spanish-wwm-cased",
    "minilm": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}


@dataclass(frozen=True)
class Architecture:
    """A token is read by a transformer, an embedding or both; then come a convolution, an RNN and the heads."""

    encoder: str | None = None  # a name in ENCODERS, a hub name or a folder
    pooling: Literal["first", "mean"] = "first"  # of a token's pieces, and of the sentence's
    embedding: Literal["words", "ngrams"] | None = None
    embedding_size: int = 112
    filters: int = 0
    rnn: Literal["lstm", "gru"] | None = None
    units: int = 64  # in each direction
    crf: bool = False
    linked_tags: bool = False  # tags see the intent, and share weights between labels with a part in common
    window: int = 128  # pieces, or tokens where there is no encoder


@dataclass(frozen=True)
class Schedule:
    epochs: int = 20
    min_updates: int = 0  # a small set gets smaller batches, then several passes an epoch, until it has had these
    max_updates: int = 1_000_000  # a large set gets fewer or shorter epochs
    batch_size: int = 64
    learning_rate: float = 1e-3  # the encoder's, or of all weights where there is no encoder
    head_learning_rate: float | None = None  # of the weights above an encoder
    warmup: float = 0.1  # as a share of the updates
    weight_decay: float = 0.0
    dropout: float = 0.2
    word_dropout: float = 0.0  # the share of tokens whose embedding is hidden, so that unknown words are learnt
    intent_weight: float = 0.5  # λ
    label_smoothing: float = 0.0
    frozen_layers: int = 0  # the encoder's lowest, up to half of them
    tune_word_table: bool = False


@dataclass(frozen=True)
class Sampling:
    """Which rows an epoch holds. Each epoch draws its own."""

    held_out: float = 0.1  # the share of target rows kept back to calibrate on, where there are no dev rows
    source_ratio: float | None = None  # the most source rows for each target row of a mixed epoch; None takes all
    swap_rate: float = 0.0  # a slot takes another value of its label
    switch_rate: float = 0.0  # a source slot takes a value in the target language
    typo_rate: float = 0.0


@dataclass(frozen=True)
class NeuralRecipe:
    architecture: Architecture
    schedule: Schedule
    sampling: Sampling = Sampling()
    fallback: bool = False  # keep `fast`'s intents or slots, unless the network wins on the held-out rows


@dataclass(frozen=True)
class NeuralOptions:
    """What one run is given, besides its rows and its recipe."""

    vectors: StrPath | None = None
    dropped: Sequence[str] = ()  # the keys that preprocessing hides
    earlier: Model | None = None  # to go on from
    keep_weights: bool = False
    checkpoint: Path | None = None
