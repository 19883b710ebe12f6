"""Seeded draws from a dataset."""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from farman.schema import Dataset, Example


def split(data: Dataset, seed: int = 0, shares: Sequence[float] = (0.65, 0.15, 0.20)) -> list[Dataset]:
    """Deal the rows into parts (train, dev, test), evenly for each intent. Rows with one text stay together."""
    copies: dict[str, list[Example]] = defaultdict(list)
    for example in data:
        copies[" ".join(example.text.casefold().split())].append(example)
    groups = list(copies.values())
    random.Random(seed).shuffle(groups)
    groups.sort(key=lambda group: group[0].intent or "")
    parts: list[list[Example]] = [[] for _ in shares]
    seen: set[str | None] = set()
    for group in groups:
        # Each goes to the part furthest below its share, but an intent's first row is always one to train on.
        emptiest = min(range(len(parts)), key=lambda part: (len(parts[part]) + 0.5) / (shares[part] or 1e-12))
        parts[emptiest if group[0].intent in seen else 0] += group
        seen.add(group[0].intent)
    return [data.with_examples(replace(example, split=None) for example in part) for part in parts]


def shots(data: Dataset, k: int, seed: int = 0) -> Dataset:
    """Up to `k` rows of each intent, in their first order. With one seed, a larger draw holds each smaller one."""
    order = list(range(len(data)))
    random.Random(seed).shuffle(order)
    drawn: dict[str | None, list[int]] = defaultdict(list)
    for index in order:
        drawn[data[index].intent].append(index)
    return data.with_examples(data[index] for index in sorted(i for rows in drawn.values() for i in rows[:k]))
