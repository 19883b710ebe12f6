"""Writing labelled data. What a format cannot hold is counted in a warning."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from farman.data.formats import conll, delimited, jsonl, seq
from farman.data.losses import Losses
from farman.errors import FarmanError
from farman.files import StrPath, replacing
from farman.schema import Dataset, Example

FORMATS = ("jsonl", "csv", "tsv", "xlsx", "rasa", "conll", "seq")
_SUFFIXES = ".jsonl, .csv, .tsv, .xlsx, .yml (Rasa), .conll"
_OTHER_NAMES = {"yml": "rasa", "yaml": "rasa", "rasa-yaml": "rasa", "seq.in": "seq", "seqin": "seq"}


def write(dataset: Iterable[Example], path: StrPath, format: str | None = None) -> None:
    """Write rows in one of FORMATS: by default the one that the suffix names, or a `seq` folder if it has none."""
    dataset, losses = Dataset.of(dataset), Losses()
    format = choose_format(path, format)
    if not dataset:
        raise FarmanError(f"{path}: there are no rows to write.")
    if len({example.split for example in dataset}) == 1 and dataset[0].split:
        dataset = dataset.with_examples(replace(example, split=None) for example in dataset)
    if 0 < len(unlabelled := [example for example in dataset if example.intent is None]) < len(dataset):
        losses.add("row(s) with no intent written, which reading will skip", unlabelled[0].place, len(unlabelled))
    if format == "seq":
        seq.write(dataset, Path(path), losses)
    else:
        with replacing(path) as draft:
            _write_file(dataset, draft, format, losses)
    losses.warn()


def choose_format(path: StrPath, format: str | None) -> str:
    name = (format or Path(path).suffix.removeprefix(".") or "seq").lower()
    if (name := _OTHER_NAMES.get(name, name)) not in FORMATS:
        remedy = f"Give --to one of: {', '.join(FORMATS)}." if format else f"End the name in one of: {_SUFFIXES}."
        raise FarmanError(f"{path}: farman does not write {name!r}. {remedy}")
    return name


def _write_file(dataset: Dataset, path: Path, format: str, losses: Losses) -> None:
    if format == "jsonl":
        jsonl.write(dataset, path, losses)
    elif format == "conll":
        conll.write(dataset, path, losses)
    elif format == "rasa":
        from farman.data.formats import rasa_yaml

        rasa_yaml.write(dataset, path, losses)
    elif format == "xlsx":
        from farman.data.formats import xlsx

        xlsx.write(dataset, path, losses)
    else:
        delimited.write(dataset, path, losses, "\t" if format == "tsv" else ",")
