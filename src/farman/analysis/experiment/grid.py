"""Reading a grid file into the runs that it asks for, and the data that they need."""

import hashlib
import json
import os
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from farman.analysis.evaluate import rows_of
from farman.data.options import ReadOptions
from farman.data.reading import read
from farman.errors import FarmanError
from farman.files import StrPath
from farman.languages import Language, load_language
from farman.schema import Dataset
from farman.training.recipes import RECIPES, SETTING_NAMES, find_recipe
from farman.training.transfer import SCENARIOS

Settings = dict[str, Any]

AXES = ("data", "model", "encoder", "task", "vectors", "scenario", "labels", "shots", "preprocess", "dev")
_DEFAULTS = {"model": "fast", "seed": 0, "noise": 0.0}
_DATA_KEYS = ("train", "dev", "test", "source", "split", "language")
_READING_KEYS = {field.name for field in fields(ReadOptions)}


@dataclass(frozen=True)
class Corpus:
    """One `[data.NAME]` table, read. With no `tests`, each seed splits `train` and `source` 65/15/20."""

    train: Dataset
    dev: Dataset | None
    tests: dict[str, Dataset]
    source: Dataset | None
    language: Language

    @cached_property
    def digest(self) -> str:
        """Changes with the rows, and not with where their files are."""
        parts = [self.train, self.dev, self.source, *self.tests.values()]
        rows = [part and [[(row.text, row.intent, row.slots) for row in part], part.synonyms] for part in parts]
        lists = [self.train.lookups, self.train.regexes]
        return _digest([rows, lists, list(self.tests), self.language.code, self.language.sections])


class Run(NamedTuple):
    """One model to train, and to score on each test set at each noise rate."""

    settings: Settings  # as the grid gives them: `data`, `seed`, and keywords for `train`
    noise: list[float]
    digest: str  # of its corpus

    @property
    def key(self) -> str:
        """Names its record, so a run is repeated only if its settings or its data change."""
        return _digest(self)

    def __str__(self) -> str:
        return describe(self.settings)


def describe(settings: Settings) -> str:
    return " ".join(f"{name}={value}" for name, value in settings.items() if name in (*AXES, "seed"))


@dataclass(frozen=True)
class Grid:
    title: str
    corpora: dict[str, Corpus]
    runs: list[Run]
    folder: Path

    def files_of(self, run: Run) -> dict[str, Path]:
        """The settings that name a file or folder: word vectors, and an encoder that is kept on disk."""
        paths = {
            name: _path(self.folder, run.settings[name]) for name in ("vectors", "encoder") if name in run.settings
        }
        return {name: path for name, path in paths.items() if name == "vectors" or path.is_dir()}


def load_grid(path: StrPath, changes: Mapping[str, Any] | None = None) -> Grid:
    """`changes` replace values wherever the grid gives them."""
    path = Path(path)
    try:
        shared = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise FarmanError(f"{path}: cannot read this grid ({error}). It must be UTF-8 TOML.") from error
    title, tables, blocks = shared.pop("title", path.stem), shared.pop("data", None), shared.pop("runs", [{}])
    if not (isinstance(tables, dict) and tables and all(isinstance(table, dict) for table in tables.values())):
        raise FarmanError(f'{path}: it names no data. Add a table such as [data.mine] with split = "commands.csv".')
    if not (isinstance(blocks, list) and blocks and all(isinstance(block, dict) for block in blocks)):
        raise FarmanError(f"{path}: write each block of runs under [[runs]], in double brackets.")

    blocks = _changed([{"data": list(tables)} | _DEFAULTS | shared | block for block in blocks], changes or {}, path)
    for block in blocks:
        _check_block(block, tables, path)
    used = {name for block in blocks for name in _listed(block["data"])}
    corpora = {name: _corpus(table, path, name) for name, table in tables.items() if name in used}
    runs = [run for block in blocks for run in _runs(block, corpora)]
    for run in runs:
        try:
            find_recipe(run.settings["model"], {name: run.settings[name] for name in SETTING_NAMES & {*run.settings}})
        except FarmanError as error:
            raise FarmanError(f"{path}: {error}") from error
    return Grid(str(title), corpora, list({run.key: run for run in runs}.values()), path.parent)


def _changed(blocks: list[Settings], changes: Mapping[str, Any], path: Path) -> list[Settings]:
    for name in changes.keys() - {name for block in blocks for name in block}:
        raise FarmanError(f"{path}: it gives no '{name}' to replace. Add the key to the file.")
    changed = [{name: changes.get(name, value) for name, value in block.items()} for block in blocks]
    if "data" not in changes:
        return changed
    # A block is written for its own data, so choosing data only narrows it.
    wanted = _listed(changes["data"])
    for name in wanted:
        if not any(name in _listed(block["data"]) for block in blocks):
            raise FarmanError(f"{path}: none of its runs uses the data {name!r}. Give the NAME of a [data.NAME].")
    for block, original in zip(changed, blocks, strict=True):
        block["data"] = [name for name in _listed(original["data"]) if name in wanted]
    return [block for block in changed if block["data"]]


def _check_block(block: Settings, tables: Settings, path: Path) -> None:
    known = [*AXES, "seed", "noise", *sorted(SETTING_NAMES - set(AXES))]
    for name, value in block.items():
        if name not in known:
            raise FarmanError(f"{path}: '{name}' is not a setting. Use one of: {', '.join(known)}.")
        if value == [] or not all(isinstance(one, str | int | float) for one in _listed(value)):
            raise FarmanError(f"{path}: give '{name}' a number or a string, or a list of them.")
    rules = {
        "data": (lambda name: name in tables, f"one of {', '.join(tables)}"),
        "model": (lambda name: name in RECIPES, f"one of {', '.join(RECIPES)}"),
        "scenario": (lambda name: name in (*SCENARIOS, "none"), f"one of {', '.join(SCENARIOS)}"),
        "seed": (lambda seed: type(seed) is int and seed >= 0, "a whole number"),
        "shots": (lambda shots: shots == "none" or (type(shots) is int and shots > 0), "a whole number above 0"),
        "noise": (lambda rate: not isinstance(rate, str) and 0 <= rate <= 1, "a share of the words, from 0 to 1"),
    }
    for name, (allows, allowed) in rules.items():
        for value in _listed(block.get(name, [])):
            if not allows(value):
                raise FarmanError(f"{path}: '{name}' is {value!r}, and must be {allowed}.")


def _runs(block: Settings, corpora: dict[str, Corpus]) -> Iterator[Run]:
    noise = sorted(set(map(float, _listed(block["noise"]))))
    names = [*(name for name in AXES if name in block), *sorted(block.keys() - {*AXES, *_DEFAULTS}), "seed"]
    for values in product(*(_listed(block[name]) for name in names)):
        # TOML has no null, so "none" leaves a setting out.
        settings = {name: value for name, value in zip(names, values, strict=True) if value != "none" or name == "data"}
        yield Run(settings, noise, corpora[settings["data"]].digest)


def _corpus(table: Settings, path: Path, name: str) -> Corpus:
    place = f"{path}: [data.{name}]"
    reading = {key: value for key, value in table.items() if key in _READING_KEYS}
    for key in table.keys() - {*_DATA_KEYS, *reading}:
        raise FarmanError(f"{place} has '{key}'. It takes {', '.join(_DATA_KEYS)}; settings go above the first table.")
    if table.keys() & {"train", "dev", "test", "split"} not in ({"split"}, {"train", "test"}, {"train", "dev", "test"}):
        raise FarmanError(f"{place} needs either 'train' and 'test', or one 'split' to divide 65/15/20.")

    def rows(written: Any, split: str | None) -> Dataset:
        paths = [_path(path.parent, one) for one in _listed(written)]
        for missing in (one for one in paths if "$" in str(one) and not one.exists()):
            raise FarmanError(f"{place}: cannot find {missing}. Set the environment variable that it names.")
        data = read(*paths, **reading)
        return data.with_examples(rows_of(data, split)) if split else data

    train = rows(table["split"], None) if "split" in table else rows(table["train"], "train")
    tests = table.get("test", {})
    tests = tests if isinstance(tests, dict) else {"test": tests}
    language = str(table.get("language", train.language or ""))
    return Corpus(
        train,
        rows(table["dev"], "dev") if "dev" in table else None,
        {label: rows(written, "dev" if label == "dev" else "test") for label, written in tests.items()},
        rows(table["source"], "train") if "source" in table else None,
        load_language(_path(path.parent, language) if language.endswith(".toml") else language),
    )


def _path(folder: Path, written: Any) -> Path:
    """A path in a grid starts at the grid's folder, unless it holds an environment variable such as $FARMAN_DATA."""
    expanded = os.path.expandvars(str(written))
    return Path(expanded).absolute() if str(written).startswith("$") else (folder / expanded).absolute()


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()[:16]
