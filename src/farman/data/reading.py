"""Reading labelled data, in whichever format its content shows."""

import os
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import Any, cast

from farman.data.collector import Collector
from farman.data.findings import FileError, Finding, NotDataError, RowError
from farman.data.folders import ROW_SUFFIXES, Files, files_in, files_under, named_splits
from farman.data.formats import conll, delimited, dialogflow, json_document, jsonl, seq, word_tags
from farman.data.formats.columns import NO_COLUMN
from farman.data.garbage import collection_paused
from farman.data.markup import mistyped_rows
from farman.data.options import ReadOptions
from farman.data.source import Location, Source
from farman.errors import FarmanError
from farman.files import StrPath
from farman.progress import log
from farman.schema import Dataset

_SHOWN_ERRORS = 10
_RASA_KEY = re.compile(r"""["']?(nlu|stories|rules|responses)["']? *:\s*(#.*)?""")
_YAML_KEY = re.compile(r"""#.*|["']?[\w-]+["']? *:(\s.*)?""")
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"


def read(*paths: StrPath, **options: Any) -> Dataset:
    """Read files and folders into one Dataset, with the rows of every split.

    The options are `text_column`, `intent_column`, `tags_column`, `slot_columns`, `sheet`, `agent_language` and
    `encoding`, as on the command line.
    """
    collector = _collect(paths, options)
    _refuse_errors(collector.errors)
    for row in mistyped_rows(collector.dataset):
        collector.losses.add("row(s) with brackets that stay text: a slot is written [words](label)", row.place)
    collector.losses.warn()
    _warn_of_case(collector.dataset)
    return collector.dataset


def read_leniently(*paths: StrPath, **options: Any) -> tuple[Dataset, list[Finding]]:
    """The rows that read, and an error for each row or file that did not."""
    collector = _collect(paths, options)
    collector.losses.warn()
    return collector.dataset, collector.errors


def read_lines(path: StrPath, encoding: str | None = None, **options: Any) -> list[str]:
    """Unlabelled text: the lines of a file that are not blank, or the texts of a sheet or export without any labels."""
    path = Path(path)
    if (suffix := path.suffix.lower()) in ROW_SUFFIXES:
        choices = ReadOptions(encoding=encoding, **options | {"intent_column": NO_COLUMN})
        collector = Collector(choices, several_files=True)  # the options may be meant for the command's labelled data
        collector.file = str(path)
        try:
            _read_file(path, collector)
        except NotDataError:
            if suffix not in (".csv", ".tsv"):  # with no header, these are plain lines
                raise
        else:
            _refuse_errors(collector.errors)
            return [row.text for row in collector.dataset]
    return list(filter(None, map(str.strip, Source.load(path, encoding).lines())))


def _refuse_errors(errors: list[Finding]) -> None:
    if errors:
        lines = list(map(str, errors[:_SHOWN_ERRORS]))
        if len(errors) > _SHOWN_ERRORS:
            lines.append(f"And {len(errors) - _SHOWN_ERRORS:,} more: `farman check` lists them all.")
        raise FarmanError("\n".join(lines))


def _collect(paths: tuple[StrPath, ...], options: dict[str, Any]) -> Collector:
    collector = Collector(ReadOptions(**options), several_files=len(paths) > 1)
    with collection_paused():  # it halves the time of a large file
        for path in map(Path, paths):
            with _one_file(collector, path):
                if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises for a name that is too long)
                    _read_folder(str(path), files_under(path), collector)
                elif path.name not in seq.FILES[1:] or path.with_name("seq.in") not in map(Path, paths):
                    _read_file(path, collector)
    if not collector.dataset and not collector.errors:
        message = "no labelled examples here. Each needs a text, and an intent or a slot."
        collector.errors.append(Finding("error", ", ".join(map(str, paths)), 0, message))
    return collector


def _warn_of_case(dataset: Dataset) -> None:
    """Spreadsheets and phones put capitals unasked, but a name's case may be meant, so both spellings are kept."""
    intents = {row.intent: row for row in dataset if row.intent}
    labels = {span.label: row for row in dataset for span in row.slots}
    for rows in (intents, labels):
        spellings: dict[str, str] = {}
        for name, row in rows.items():
            if (other := spellings.setdefault(name.casefold(), name)) != name:
                log.warning("%s: %r and %r differ only in case, and count as two names.", row.place, name, other)


@contextmanager
def _one_file(collector: Collector, path: Location | str, split: str | None = None) -> Iterator[None]:
    """Record what ends the reading of a file, and set aside its unlabelled rows."""
    collector.file, collector.line, collector.split = str(path), 0, split
    examples, errors = collector.dataset.examples, collector.errors
    first_row, first_error = len(examples), len(errors)
    try:
        yield
    except FileError as error:
        errors.append(error.finding)
    except RowError as error:
        errors.append(Finding("error", collector.file, collector.line, str(error)))
    except MemoryError:
        del examples[first_row:]
        errors.append(Finding("error", str(path), 0, "too large for the memory at hand. Split it into smaller files."))
    errors[first_error:] = sorted(errors[first_error:], key=lambda error: (error.file, error.line))
    rows = examples[first_row:]
    unlabelled = [row for row in rows if row.intent is None]
    only_slots = len(unlabelled) == len(rows) and any(row.slots for row in rows)
    if unlabelled and not only_slots:
        collector.losses.add("unlabelled row(s) skipped", unlabelled[0].place, len(unlabelled))
        examples[first_row:] = [row for row in rows if row.intent is not None]


def _read_file(path: Location, collector: Collector) -> None:
    if path.name == "seq.in":
        seq.read(cast(Location, path.parent), collector)
        return
    source = Source.load(path, collector.options.encoding)
    if source.content.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        if isinstance(path, zipfile.Path):  # it would multiply the limit on unpacked size
            raise NotDataError(path, 0, "a workbook or zip inside a zip is not read. Unpack it first.")
        _read_zip(source, collector)
    elif source.content.startswith(_OLD_OFFICE):
        raise NotDataError(path, 0, "an old .xls workbook, or one with a password. Save it as .xlsx, without one.")
    elif not source.head:
        raise NotDataError(path, 0, "this file is empty. Give a file with labelled examples.")
    elif delimited.recognises(source):
        delimited.read(source, collector)
    elif jsonl.recognises(source):
        jsonl.read(source, collector)
    elif json_document.recognises(source):
        json_document.read(source, collector)
    elif word_tags.recognises(source):
        word_tags.read(source, collector)
    elif conll.recognises(source):
        conll.read(source, collector)
    elif _is_yaml(source):
        from farman.data.formats import rasa_yaml

        rasa_yaml.read(source, collector)
    else:
        delimited.read(source, collector)


def _is_yaml(source: Source) -> bool:
    key = _YAML_KEY if source.name.lower().endswith((".yml", ".yaml")) else _RASA_KEY
    return any(map(key.fullmatch, source.head))


def _read_zip(source: Source, collector: Collector) -> None:
    archive = source.archive()
    names = archive.namelist()
    if any(name.startswith("xl/") for name in names):
        from farman.data.formats import xlsx

        xlsx.read(source, archive, collector)
    elif "arrays.safetensors" in names:
        raise NotDataError(source.name, 0, "this is a trained model, not data. Give a file of labelled examples.")
    elif "mimetype" in names or "[Content_Types].xml" in names:
        raise NotDataError(source.name, 0, "farman does not read this kind of document. Save it as .xlsx or .csv.")
    else:
        _read_folder(source.name, files_in(archive), collector)


def _read_folder(name: str, files: Files, collector: Collector) -> None:
    for root in [path.removesuffix("agent.json") for path in files if PurePosixPath(path).name == "agent.json"]:
        if any(path.startswith(f"{root}intents/") for path in files):
            export = {path.removeprefix(root): files.pop(path) for path in list(files) if path.startswith(root)}
            with _one_file(collector, name):
                dialogflow.read(name, export, collector)
    splits = named_splits(name, files)
    passed_over: list[NotDataError] = []
    rows = len(collector.dataset)
    for path, file in files.items():
        with _one_file(collector, file, splits.get(path)):
            try:
                _read_file(file, collector)
            except NotDataError as error:
                passed_over.append(error)
    for skipped in passed_over:
        if len(collector.dataset) > rows:
            collector.losses.add("file(s) passed over, in which no examples could be found", skipped.finding.file)
        else:
            collector.errors.append(skipped.finding)
