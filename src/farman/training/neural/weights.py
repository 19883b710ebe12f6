"""A network's own weights, kept in the model file so that training can go on from them with other data."""

from dataclasses import asdict
from typing import NamedTuple, Self

import torch
from safetensors import torch as safetensors
from torch import Tensor

from farman.runtime.scorer import Floats, Stored
from farman.training.neural.network import Names, Network
from farman.training.neural.settings import Architecture

_VECTORS = "embedding.vectors.weight"


class KeptWeights(NamedTuple):
    architecture: Architecture
    names: Names
    axes: dict[str, list[list[str]]]
    tensors: dict[str, Tensor]

    @classmethod
    def of(cls, network: Network) -> Self:
        """An encoder's word table is most of its size, and is left out unless training has ever changed it."""
        table = network.transformer.model.get_input_embeddings().weight if network.transformer else None
        tensors = {
            name: weight.detach().contiguous()
            for name, weight in network.named_parameters()
            if weight is not table or network.word_table_changed
        }
        return cls(network.architecture, network.names, network.axes(), tensors)

    @property
    def vectors(self) -> dict[str, Floats]:
        if _VECTORS not in self.tensors:
            return {}
        rows = zip(self.names.vocabulary + self.names.vector_words, self.tensors[_VECTORS][1:].numpy(), strict=True)
        return {word: vector for word, vector in rows if vector.any()}

    @torch.no_grad()
    def copy_to(self, network: Network) -> None:
        """Intents, tags and words are matched by name. Those that are new keep their fresh weights."""
        axes = network.axes()
        table = network.transformer.model.get_input_embeddings().weight if network.transformer else None
        for name, weight in network.named_parameters():
            if name not in self.tensors or name == _VECTORS:
                continue
            if name in axes:
                ours, theirs = zip(*map(_matches, axes[name], self.axes[name]), strict=True)
                grids = [torch.meshgrid(*side, indexing="ij") for side in (ours, theirs)]
                weight[grids[0]] = self.tensors[name][grids[1]]
            else:
                weight.copy_(self.tensors[name])
                network.word_table_changed |= weight is table

    def store(self) -> Stored:
        return {
            "architecture": asdict(self.architecture),
            "names": self.names._asdict(),
            "axes": self.axes,
            "weights.safetensors": safetensors.save(self.tensors),
        }

    @classmethod
    def restore(cls, stored: Stored) -> Self:
        architecture = Architecture(**stored["architecture"])
        return cls(
            architecture, Names(**stored["names"]), stored["axes"], safetensors.load(stored["weights.safetensors"])
        )


def _matches(ours: list[str], theirs: list[str]) -> tuple[Tensor, Tensor]:
    """Where each name that both have stands on either side."""
    places = {name: place for place, name in enumerate(theirs)}
    pairs = [(place, places[name]) for place, name in enumerate(ours) if name in places]
    here, there = torch.tensor(pairs, dtype=torch.long).reshape(-1, 2).T
    return here, there
