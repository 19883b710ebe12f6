"""Batches of windows of about one length, padded only to their own longest."""

from collections.abc import Sequence
from random import Random
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from farman.runtime.onnx_inputs import InputReader, Window
from farman.training.corpus import Row
from farman.training.neural.network import Batch


class Labelled(NamedTuple):
    window: Window
    intent: int
    tags: Sequence[int]


def length(window: Window) -> int:
    return len(window.arrays.get("pieces", window.arrays.get("rows", ())))


def bucketed(rows: Sequence[Row], reader: InputReader, size: int, random: Random) -> list[list[Labelled]]:
    """One epoch's batches, in random order."""
    windows = [
        Labelled(window, row.intent, _tags_at(window.tokens, row.tags)) for row in rows for window in reader(row.tokens)
    ]
    random.shuffle(windows)
    # Sorting a few dozen batches at a time pads little, and still mixes short rows with longer ones over the epochs.
    pool = size * 48
    batches = []
    for start in range(0, len(windows), pool):
        ordered = sorted(windows[start : start + pool], key=lambda labelled: length(labelled.window))
        batches += [ordered[at : at + size] for at in range(0, len(ordered), size)]
    random.shuffle(batches)
    return batches


def _tags_at(indices: Sequence[int], tags: Sequence[int]) -> list[int]:
    """A slot whose first word is dropped, or lies in an earlier window, begins at the first one that is read."""
    kept = [tags[index] for index in indices]
    for at, (before, tag) in enumerate(zip([0, *kept], kept, strict=False)):
        if tag and tag % 2 == 0 and before not in (tag - 1, tag):
            kept[at] = tag - 1
    return kept


def collate(labelled: Sequence[Labelled], device: torch.device) -> Batch:
    windows, intents, tags = zip(*labelled, strict=True)
    padded_tags = _padded([np.asarray(own, np.int64) for own in tags])
    return Batch(network_inputs(windows, device), torch.tensor(intents, device=device), padded_tags.to(device))


def network_inputs(windows: Sequence[Window], device: torch.device) -> dict[str, Tensor]:
    inputs = {name: _padded([window.arrays[name] for window in windows]) for name in windows[0].arrays}
    lengths = {"token_mask": [len(window.tokens) for window in windows]}
    if "pieces" in inputs:
        lengths["piece_mask"] = list(map(length, windows))
    for name, own in lengths.items():
        if min(own) < max(own):
            inputs[name] = torch.arange(max(own)) < torch.tensor(own)[:, None]
    return {name: tensor.to(device) for name, tensor in inputs.items()}


def _padded(arrays: Sequence[NDArray[Any]]) -> Tensor:
    padded = np.zeros((len(arrays), *np.max([array.shape for array in arrays], axis=0)), arrays[0].dtype)
    for row, array in enumerate(arrays):
        padded[row][tuple(map(slice, array.shape))] = array
    return torch.from_numpy(padded)
