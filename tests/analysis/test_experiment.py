import csv
import json
import multiprocessing
import time
from statistics import fmean, stdev
from threading import Thread

import pytest

from farman.analysis.experiment import runner
from farman.analysis.experiment.grid import load_grid
from farman.analysis.experiment.run import execute
from farman.analysis.experiment.runner import run_grid

DATA = '\n[data.mine]\nsplit = "rows.csv"\n'


@pytest.fixture
def grid_file(data_file):
    def write(text, data=DATA):
        data_file.with_name("grid.toml").write_text(text + data)
        return data_file.with_name("grid.toml")

    return write


@pytest.fixture
def done(monkeypatch):
    """Does the runs in this process, which is quicker, and lists them."""
    runs = []

    def run_here(grid, chains, jobs):
        for run in (run for chain in chains for run in chain):
            runs.append(run)
            yield execute(run, grid.corpora[run.settings["data"]], grid.files_of(run), keep_stage=False)

    monkeypatch.setattr(runner, "run_locally", run_here)
    return runs


def test_a_grid_gives_records_tables_and_plots(cli, grid_file, tmp_path, done):
    path = grid_file('model = "svm"\ntask = "intent"\nshots = [1, 3]\nseed = [0, 1, 2]\nnoise = [0, 1]')
    result = cli("experiment", path, "-o", tmp_path / "out")
    records = [json.loads(file.read_text()) for file in (tmp_path / "out" / "runs").iterdir()]
    assert (result.status, len(records)) == (0, 6)
    assert {record["results"][0]["rows"] for record in records} == {11}  # a fifth of 54

    scores = [one["results"][1]["scores"]["intent_accuracy"] for one in records if one["settings"]["shots"] == 1]
    assert f"| 1 | 1.0 | 3 | {100 * fmean(scores):.1f} ± {100 * stdev(scores):.1f} |" in result.out
    assert result.out == (tmp_path / "out" / "results.md").read_text(encoding="utf-8")
    row = list(csv.DictReader((tmp_path / "out" / "results.csv").read_text("utf-8-sig").splitlines()))[1]
    assert (float(row["intent_accuracy_std"]), row["slot_f1_mean"]) == (pytest.approx(stdev(scores)), "")
    assert all((tmp_path / "out" / name).read_bytes().startswith(b"\x89PNG") for name in ("noise.png", "shots.png"))


def test_an_interrupted_grid_repeats_no_finished_run(grid_file, data_file, tmp_path, done, monkeypatch):
    path = grid_file('model = "svm"\ntask = "intent"\nseed = [0, 1, 2]')
    run_all = runner.run_locally

    def interrupted(*arguments):
        yield next(run_all(*arguments))
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(runner, "run_locally", interrupted)
        run_grid(load_grid(path), tmp_path)
    run_grid(load_grid(path), tmp_path)
    run_grid(load_grid(path, {"seed": [2, 3]}), tmp_path)
    assert [run.settings["seed"] for run in done] == [0, 1, 2, 3]

    data_file.write_bytes(data_file.read_bytes().replace(b"radio", b"station"))
    assert runner.finished(load_grid(path), tmp_path) == {}


def test_a_failing_cell_spares_the_rest_and_is_tried_again(cli, grid_file, tmp_path, done):
    path = grid_file('model = "svm"\ntask = ["slots", "intent"]')
    result = cli("experiment", path, "-o", tmp_path)
    assert result.status == 1
    assert "| 1 | " in result.out
    assert "## Failed runs\n\n- data=mine model=svm task=slots seed=0: " in result.out
    assert cli("experiment", path, "-o", tmp_path, "--dry-run").out == "data=mine model=svm task=slots seed=0\n"


def test_a_local_process_that_dies_fails_only_its_run(grid_file, tmp_path):
    def kill_the_first_worker():
        while not (workers := set(multiprocessing.active_children()) - others):
            time.sleep(0.01)
        workers.pop().kill()

    others = set(multiprocessing.active_children())
    Thread(target=kill_the_first_worker, daemon=True).start()
    path = grid_file('model = "svm"\ntask = "intent"\nseed = [0, 1]')
    killed, spared = run_grid(load_grid(path), tmp_path, jobs=1).records
    assert "status -9" in killed["error"]
    assert spared["results"][0]["scores"]["intent_accuracy"] > 0.9
    assert set(multiprocessing.active_children()) == others


def test_blocks_share_the_top_keys_and_changes_reach_only_where_a_key_is(cli, grid_file, tmp_path):
    path = grid_file('seed = [0, 1]\n[[runs]]\n[[runs]]\nmodel = "bert"\nencoder = "beto"\nshots = ["none", 3]')
    result = cli("experiment", path, "-o", tmp_path, "--dry-run", "--set", "seed=7", "--set", "encoder=minilm")
    assert result.out.splitlines() == [
        "data=mine model=fast seed=7",
        "data=mine model=bert encoder=minilm seed=7",
        "data=mine model=bert encoder=minilm shots=3 seed=7",
    ]


def test_names_stay_text_in_the_tables(grid_file, tmp_path, done):
    path = grid_file('model = "svm"\ntask = "intent"', DATA.replace("mine", '"=A1|<b>"') + DATA)
    assert r"| =A1\|\<b\> |" in run_grid(load_grid(path), tmp_path).markdown
    assert "\n'=A1|<b>," in (tmp_path / "results.csv").read_text("utf-8-sig")


@pytest.mark.parametrize(
    ("text", "data", "message"),
    [
        ("model = ", DATA, "TOML"),
        ("", "", "names no data"),
        ("seeds = [1]", DATA, "'seeds' is not a setting"),
        ("seed = []", DATA, "a list of them"),
        ("noise = 30", DATA, "from 0 to 1"),
        ('model = "lstm"', DATA, "bilstm"),
        ('scenario = "both"', DATA, "mixed"),
        ('model = "svm"\nepochs = 3', DATA, "no setting 'epochs'"),
        ('[runs]\nmodel = "svm"', DATA, "double brackets"),
        ("", DATA + "seed = 1", "above the first table"),
        ("", DATA.replace("split", "train"), "'train' and 'test'"),
        ("", DATA.replace("rows.csv", "$FARMAN_UNSET/rows.csv"), "environment variable"),
    ],
)
def test_a_mistake_in_the_grid_stops_it_before_any_run(cli, grid_file, tmp_path, text, data, message):
    result = cli("experiment", grid_file(text, data), "-o", tmp_path / "out")
    assert result.status == 2
    assert "grid.toml" in result.err
    assert message in result.err
    assert not (tmp_path / "out").exists()
