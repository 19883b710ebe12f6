"""One run of a grid, as a worker does it: train, score, and give back a record."""

import json
import logging
import time
from collections.abc import Mapping
from pathlib import Path
from threading import Lock
from typing import Any

from farman.analysis.evaluate import outcomes_of
from farman.analysis.experiment.grid import Corpus, Run
from farman.data import splits
from farman.errors import FarmanError
from farman.metrics import score
from farman.progress import quietly
from farman.runtime.parser import Parser
from farman.schema import Dataset
from farman.training.neural.settings import NeuralRecipe
from farman.training.recipes import RECIPES
from farman.training.train import train
from farman.training.transfer import SCENARIOS
from farman.version import __version__

Record = dict[str, Any]

# A first stage is a whole run too, so a worker keeps it for the other runs that begin with it.
_KEPT_STAGES = 2
_stages: dict[str, Parser] = {}
_one_at_a_time = Lock()  # PyTorch's seed belongs to the process, and a Dask worker may have many threads


def first_stage(run: Run) -> str:
    """The same for runs that begin with the same training."""
    settings = run.settings | {"scenario": _stages_of(run)[0]}
    if settings["scenario"] == "source":
        settings.pop("shots", None)
    return json.dumps([settings, run.digest], sort_keys=True)


def has_two_stages(run: Run) -> bool:
    return len(_stages_of(run)) > 1


def _stages_of(run: Run) -> list[str]:
    return SCENARIOS[run.settings.get("scenario", "target")]


def execute(run: Run, corpus: Corpus, files: Mapping[str, Path], keep_stage: bool) -> Record:
    """`files` says where this worker has the files that the settings name. A failure is recorded, not raised."""
    try:
        with _one_at_a_time, quietly(logging.ERROR):
            started = time.process_time()
            parts, tests = _parts(run, corpus)
            parser = _train(run, {**run.settings, **parts, **files}, keep_stage)
            seconds = time.process_time() - started
            results = [
                {"test": name, "noise": rate, "rows": len(rows)}
                | {"scores": score(outcomes_of(parser, rows.examples, rate, run.settings["seed"])).measured()}
                for name, rows in tests.items()
                for rate in run.noise
            ]
    except Exception as error:
        return failure(run, str(error) if isinstance(error, FarmanError) else f"{type(error).__name__}: {error}")
    return _record(run, results=results, cpu_seconds=round(seconds, 1), model=parser.info)


def failure(run: Run, reason: str) -> Record:
    return _record(run, error=reason)


def _record(run: Run, **outcome: Any) -> Record:
    return {"key": run.key, "settings": run.settings, "farman": __version__, **outcome}


def _parts(run: Run, corpus: Corpus) -> tuple[dict[str, Any], dict[str, Dataset]]:
    """The data as keywords for `train`, and the test sets."""
    target, dev, tests, source = corpus.train, corpus.dev, corpus.tests, corpus.source
    if not tests:
        target, dev, test = splits.split(target, run.settings["seed"])
        tests, source = {"test": test}, source and splits.split(source, run.settings["seed"])[0]
    takes_dev = isinstance(RECIPES[run.settings["model"]], NeuralRecipe) and run.settings.get("dev", True)
    return {
        "data": target,
        "dev": dev if dev and takes_dev else None,
        "source": source if "scenario" in run.settings else None,
        "language": corpus.language,
    }, tests


def _train(run: Run, options: dict[str, Any], keep_stage: bool) -> Parser:
    if not keep_stage:
        return train(**options)
    first, *rest = _stages_of(run)
    if (key := first_stage(run)) not in _stages:
        if len(_stages) == _KEPT_STAGES:
            del _stages[next(iter(_stages))]
        options.update(scenario=first)
        _stages[key] = train(**options, keep_weights=True)
    if not rest:
        return _stages[key]
    options.update(scenario=rest[0], encoder=None, vectors=None)  # the kept stage holds the last two
    return train(**options, from_model=_stages[key])
