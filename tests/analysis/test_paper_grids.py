import runpy
from dataclasses import replace
from pathlib import Path

import pytest

from farman.analysis.experiment import run as one_run
from farman.analysis.experiment.grid import load_grid
from farman.analysis.experiment.run import execute, has_two_stages
from farman.analysis.experiment.runner import chains_of

pytest.importorskip("torch")

ROOT = Path(__file__).parents[2]
GRIDS = sorted((ROOT / "experiments").rglob("*.toml"))


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    (folder / "words.vec").write_text("2 3\navanza 1 0 0\ngira 0 1 0\n")
    encoder = runpy.run_path(str(ROOT / "tests" / "neural" / "tiny.py"))["save_encoder"](folder / "encoder")
    return {"encoder": encoder, "vectors": folder / "words.vec"}


def shrunk(corpus):
    def few(data):
        return data and data.with_examples(data[:: len(data) // 20])

    tests = {name: few(rows) for name, rows in corpus.tests.items()}
    return replace(corpus, train=few(corpus.train), dev=few(corpus.dev), source=few(corpus.source), tests=tests)


def one_of_each_kind(runs):
    """One run for each model and scenario. The kinds take turns with the grid's data, tasks, vectors and shots."""
    kinds = {}
    for run in runs:
        kinds.setdefault((run.settings["model"], run.settings.get("scenario")), []).append(run)
    staged = any(map(has_two_stages, runs))  # these must stay alike to share a stage
    return [kind[0 if staged else turn % 2 - 1] for turn, kind in enumerate(kinds.values())]


@pytest.mark.parametrize("path", GRIDS, ids=lambda path: path.stem)
def test_each_grid_runs_shrunk(path, public_data, files, monkeypatch):
    stages = []
    train = one_run.train
    monkeypatch.setattr(one_run, "train", lambda **options: stages.append(options) or train(**options))
    grid = load_grid(path)
    runs = [
        run._replace(settings=run.settings | ({} if run.settings["model"] in ("svm", "fast") else {"epochs": 1}))
        for run in one_of_each_kind(grid.runs)
    ]
    for chain in chains_of(runs):
        for run in chain:
            corpus = shrunk(grid.corpora[run.settings["data"]])
            own_files = {name: file for name, file in files.items() if name in run.settings}
            record = execute(run, corpus, own_files, keep_stage=any(map(has_two_stages, chain)))
            assert record.get("error") is None
            assert len(record["results"]) == len(run.noise) * (len(corpus.tests) or 1)
            assert all(0 <= result["scores"]["exact_match"] <= 1 for result in record["results"])
    assert len(stages) == len(runs)  # no run trains a first stage that another has trained
