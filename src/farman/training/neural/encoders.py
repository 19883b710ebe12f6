"""The two ways to give each token a vector: a pretrained transformer, and an embedding table."""

from typing import Any

import tokenizers
import torch
from torch import Tensor, nn

from farman.errors import FarmanError
from farman.training.neural.settings import ENCODERS


class Transformer(nn.Module):
    def __init__(self, name: str, pooling: str) -> None:
        super().__init__()
        self.model, self.splitter, self.longest = _load(name)
        self.pooling = pooling
        self.size: int = self.model.config.hidden_size
        self._frozen: list[nn.Module] = []

    def freeze(self, layers: int, word_table: bool) -> None:
        """Frozen lower layers need no backward pass, which is two thirds of their cost."""
        self.model.requires_grad_(True)
        self.model.get_input_embeddings().requires_grad_(not word_table)
        self._frozen = []
        if layers:
            depth = self.model.config.num_hidden_layers
            stacks = [part for part in self.model.modules() if isinstance(part, nn.ModuleList) and len(part) == depth]
            # A shallow encoder keeps at least its upper half free.
            self._frozen = [*stacks[0][: min(layers, depth // 2)]] if stacks else []
            self._frozen += [self.model.embeddings] if hasattr(self.model, "embeddings") else []
        for part in self._frozen:
            part.requires_grad_(False)

    def train(self, mode: bool = True) -> "Transformer":
        super().train(mode)
        for part in self._frozen:
            part.eval()
        return self

    def forward(self, pieces: Tensor, pooling: Tensor, mask: Tensor | None) -> tuple[Tensor, Tensor]:
        """(B, P) ids, (B, T, P) pooling and a (B, P) mask give (B, size) for sentences and (B, T, size) for tokens."""
        states = self.model(input_ids=pieces, attention_mask=mask).last_hidden_state
        if self.pooling == "first":
            whole = states[:, 0]
        else:
            whole = states.mean(1) if mask is None else (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
        return whole, pooling @ states


def _load(name: str) -> tuple[Any, tokenizers.Tokenizer, int]:
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    place = ENCODERS.get(name, name)
    try:
        model = transformers.AutoModel.from_pretrained(place, trust_remote_code=False, dtype=torch.float32)
        tokenizer = transformers.AutoTokenizer.from_pretrained(place, trust_remote_code=False)
        splitter = tokenizers.Tokenizer.from_str(tokenizer.backend_tokenizer.to_str())
    except (OSError, ValueError, AttributeError) as error:
        raise FarmanError(
            f"{name}: cannot load this encoder ({str(error).strip().partition(chr(10))[0]}). "
            f"Give one of {', '.join(ENCODERS)}, a hub name or a folder, of a model that needs no code of its own."
        ) from error
    if model.config.is_encoder_decoder:
        raise FarmanError(f"{name}: this model has a decoder. Give an encoder, such as {', '.join(ENCODERS)}.")
    if hasattr(model, "pooler"):
        model.pooler = None
    # RoBERTa counts positions from 2.
    return model, splitter, getattr(model.config, "max_position_embeddings", 512) - 2


class Embedding(nn.Module):
    """The scaled sum of a token's rows. Row 0 pads, so a token with no known row is all zeros.

    The first `learnt` rows are trained. Pretrained `vectors` (rows + 1, size) stay fixed under them, so a word that
    training never saw is still near its neighbours.
    """

    def __init__(self, learnt: int, size: int, vectors: Tensor | None = None) -> None:
        super().__init__()
        self.size = size if vectors is None else vectors.shape[1]
        self.table = nn.Embedding(learnt + 1, self.size, padding_idx=0)
        self.vectors = None if vectors is None else nn.Embedding.from_pretrained(vectors)
        with torch.no_grad():
            self.table.weight.mul_(0.1)
            if vectors is not None:
                self.table.weight[vectors[: learnt + 1].any(1)] = 0

    def forward(self, rows: Tensor) -> Tensor:
        """(B, T, R) to (B, T, size)."""
        if self.vectors is None:
            found = self.table(rows)
        else:
            found = self.table(rows * (rows < self.table.num_embeddings)) + self.vectors(rows)
        return found.sum(2) / (rows > 0).sum(2, keepdim=True).clamp(min=1).float().sqrt()
