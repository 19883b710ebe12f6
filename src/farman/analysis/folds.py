"""Cross-validation, for data that has no test set."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from farman.analysis.evaluate import Evaluation, evaluate_parts, rows_of
from farman.errors import FarmanError
from farman.files import StrPath
from farman.progress import quietly, track
from farman.runtime.parser import Parser
from farman.schema import Dataset, Example
from farman.training.folds import assign_folds
from farman.training.train import train


def cross_validate(
    data: Iterable[Example],
    folds: int = 5,
    *,
    split: str = "train",
    noise: float = 0.0,
    seed: int = 0,
    report: StrPath | None = None,
    **options: Any,
) -> Evaluation:
    """Score each row with a model trained on the other folds. `options` go to `farman.train`."""
    data = Dataset.of(data)
    examples = rows_of(data, split)
    if not 2 <= folds <= len(examples):
        raise FarmanError(f"--folds must be from 2 to the number of rows, {len(examples):,}, not {folds}.")
    fold_of = assign_folds(examples, folds, seed)
    if len(set(fold_of)) < 2:
        raise FarmanError("Cross-validation needs at least two different sentences.")

    def parts() -> Iterator[tuple[Parser, list[Example]]]:
        rows = list(zip(examples, fold_of, strict=True))
        for held_out in track(sorted(set(fold_of)), "Cross-validating"):
            others = data.with_examples(replace(example, split=None) for example, fold in rows if fold != held_out)
            with quietly(logging.ERROR if held_out else logging.WARNING):  # each fold would repeat the first's warnings
                parser = train(others, seed=seed, **options)
            yield parser, [example for example, fold in rows if fold == held_out]

    method = f"Cross-validated in {folds} folds, and scored without abstention"
    return evaluate_parts(parts(), method, noise=noise, seed=seed, report=report)
