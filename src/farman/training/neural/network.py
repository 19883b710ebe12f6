"""The one network: encoders, an optional convolution and RNN, an intent head and a slot head."""

import re
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from farman.runtime.onnx_inputs import InputReader
from farman.training.neural.crf import crf_loss
from farman.training.neural.encoders import Embedding, Transformer
from farman.training.neural.settings import Architecture, Schedule

_ILLEGAL = -6.0  # where a transition to I starts out, unless it comes from the same label
# A processor that multiplies bfloat16 natively does so several times as fast. Any other is far slower at it.
_FAST_BFLOAT16 = bool(torch.cpu.get_capabilities().get("avx512_bf16"))


class Names(NamedTuple):
    """What the rows of a network's tables stand for."""

    intents: list[str]
    labels: list[str]
    vocabulary: list[str]  # the embedding's trained rows
    vector_words: list[str]  # further rows, which have only a pretrained vector
    dropped: list[str]  # the keys that preprocessing hides

    @property
    def tags(self) -> list[str]:
        return ["O", *(f"{edge}-{label}" for label in self.labels for edge in "BI")]


class Batch(NamedTuple):
    """`inputs` are the keywords of `Network.forward`. `intents` is (B,) and `tags` is (B, T)."""

    inputs: dict[str, Tensor]
    intents: Tensor
    tags: Tensor


class Network(nn.Module):
    tag_parts: Tensor

    def __init__(self, architecture: Architecture, names: Names, vectors: Tensor | None = None) -> None:
        super().__init__()
        self.architecture, self.names = architecture, names
        self.dropout, self.word_dropout = nn.Dropout(0.0), 0.0
        self.transformer = Transformer(architecture.encoder, architecture.pooling) if architecture.encoder else None
        self.word_table_changed = False
        self.embedding = self.convolution = self.rnn = None
        sentence_size = size = self.transformer.size if self.transformer else 0
        if architecture.embedding:
            self.embedding = Embedding(len(names.vocabulary), architecture.embedding_size, vectors)
            size += self.embedding.size
        if architecture.filters:
            self.convolution = nn.Conv1d(size, architecture.filters, 3, padding=1)
            size = 2 * architecture.filters
        if architecture.rnn:
            cell = nn.LSTM if architecture.rnn == "lstm" else nn.GRU
            self.rnn = cell(size, architecture.units, batch_first=True, bidirectional=True)
            size = 2 * architecture.units + (self.transformer.size if self.transformer else 0)
            sentence_size += 2 * architecture.units

        tags = names.tags
        parts = [_parts(tag) if architecture.linked_tags else [tag] for tag in tags]
        self.parts = list(dict.fromkeys(part for own in parts for part in own))
        shares = torch.tensor([[float(part in own) for own in parts] for part in self.parts])
        self.register_buffer("tag_parts", shares, persistent=False)
        self.intent_head = nn.Linear(sentence_size, max(len(names.intents), 1))
        self.slot_head = nn.Linear(size, len(self.parts))
        self.intent_tags = nn.Parameter(torch.zeros(self.intent_head.out_features, len(tags)), architecture.linked_tags)
        self.transitions = nn.Parameter(torch.zeros(len(tags) + 1, len(tags) + 1), architecture.crf)
        if architecture.crf:
            for inside in range(2, len(tags), 2):
                self.transitions.data[:, inside] = _ILLEGAL
                self.transitions.data[inside - 1 : inside + 1, inside] = 0

        window = min(architecture.window, self.transformer.longest) if self.transformer else architecture.window
        splitter = self.transformer.splitter if self.transformer else None
        vocabulary = names.vocabulary + names.vector_words
        self.reader = InputReader(
            splitter, architecture.pooling, architecture.embedding, vocabulary, window, names.dropped
        )

    def forward(
        self,
        pieces: Tensor | None = None,
        pooling: Tensor | None = None,
        rows: Tensor | None = None,
        piece_mask: Tensor | None = None,
        token_mask: Tensor | None = None,
    ) -> tuple[Tensor, Tensor]:
        """Gives (B, intents) log-probabilities and (B, T, tags) scores. A mask is None if nothing pads."""
        sentences, pretrained, learnt = [], [], []
        if self.transformer:
            whole, tokens = self.transformer(pieces, pooling, piece_mask)
            sentences, pretrained = [whole], [tokens]
        if self.embedding and rows is not None:
            if self.training:
                rows = rows * (torch.rand(*rows.shape[:2], 1, device=rows.device) >= self.word_dropout)
            learnt = [self.embedding(rows)]
        tokens = self.dropout(torch.cat(pretrained + learnt, 2))
        if self.convolution:
            local = self.convolution(tokens.transpose(1, 2)).relu().transpose(1, 2)
            tokens = self.dropout(torch.cat([local, _largest(local, token_mask)[:, None].expand_as(local)], 2))
        if self.rnn:
            context = _recur(self.rnn, tokens, token_mask)
            sentences.append(_largest(context, token_mask))
            tokens = self.dropout(torch.cat([*pretrained, context], 2))
        tag_scores = self.slot_head(tokens)
        if self.architecture.linked_tags:
            tag_scores = tag_scores @ self.tag_parts
        return self.intent_head(self.dropout(torch.cat(sentences, 1))).log_softmax(1), tag_scores

    def loss(self, batch: Batch, schedule: Schedule) -> Tensor:
        """λ·intent + (1 - λ)·slots, as in JointBERT: a CRF's loss is an utterance's, and a softmax's a token's."""
        device = batch.tags.device.type
        with torch.autocast(device, enabled=device == "cuda" or (_FAST_BFLOAT16 and self.transformer is not None)):
            intent_scores, tag_scores = self(**batch.inputs)
        smoothing = schedule.label_smoothing
        intent_loss = functional.cross_entropy(intent_scores.float(), batch.intents, label_smoothing=smoothing)
        tag_scores = tag_scores.float() + self.intent_tags[batch.intents, None]
        mask = batch.inputs.get("token_mask", torch.ones_like(batch.tags, dtype=torch.bool))
        if self.architecture.crf:
            slot_loss = crf_loss(tag_scores, batch.tags, mask, self.transitions).mean()
        else:
            slot_loss = functional.cross_entropy(tag_scores[mask], batch.tags[mask])
        return schedule.intent_weight * intent_loss + (1 - schedule.intent_weight) * slot_loss

    def axes(self) -> dict[str, list[list[str]]]:
        """For each weight whose shape depends on the data, the names along its leading dimensions."""
        intents, tags = self.names.intents or [""], self.names.tags
        return {
            "embedding.table.weight": [["", *self.names.vocabulary]],
            "intent_head.weight": [intents],
            "intent_head.bias": [intents],
            "slot_head.weight": [self.parts],
            "slot_head.bias": [self.parts],
            "intent_tags": [intents, tags],
            "transitions": [[*tags, ""], [*tags, ""]],
        }


def _parts(tag: str) -> list[str]:
    """`B-toloc.city_name` learns from whatever teaches B, `toloc` or `city_name`."""
    if tag == "O":
        return [tag]
    return [tag, tag[0], f"={tag[2:]}", *(f"~{part}" for part in re.split(r"[./:]", tag[2:]))]


def _largest(tokens: Tensor, mask: Tensor | None) -> Tensor:
    return (tokens if mask is None else tokens.masked_fill(~mask[..., None], -1e4)).amax(1)


def _recur(rnn: nn.RNNBase, tokens: Tensor, mask: Tensor | None) -> Tensor:
    if mask is None:
        return rnn(tokens)[0]
    packed = pack_padded_sequence(tokens, mask.sum(1).cpu(), batch_first=True, enforce_sorted=False)
    return pad_packed_sequence(rnn(packed)[0], batch_first=True)[0]
