import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from farman.analysis.experiment.cluster import _pack, _unpack
from farman.analysis.experiment.grid import load_grid
from farman.analysis.experiment.run import execute
from farman.analysis.experiment.runner import run_grid

distributed = pytest.importorskip("distributed")

GRID = """
task = "intent"
noise = 1
[[runs]]
model = "svm"
seed = [0, 1, 2, 3, 4, 5]
[[runs]]
model = "bigru"
vectors = "absent.vec"
[data.mine]
split = "rows.csv"
"""


def test_a_grid_finishes_on_two_workers_though_one_is_killed(data_file, tmp_path):
    def stall(dask_worker):
        """Make this worker hang in its first run, so that it is surely killed midway."""
        from farman.analysis.experiment import cluster

        def hang(*_):
            dask_worker.log_event("stalled", os.getpid())
            time.sleep(600)

        cluster.execute = hang

    (tmp_path / "grid.toml").write_text(GRID)
    grid = load_grid(tmp_path / "grid.toml")
    data_file.unlink()  # the workers can have the rows only from their tasks
    quiet = {"host": "127.0.0.1", "scheduler_kwargs": {"dashboard": False, "dashboard_address": "127.0.0.1:0"}}
    with (
        ThreadPoolExecutor() as background,
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, local_directory=tmp_path, **quiet) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        doomed = cluster.workers[0]
        client.run(stall, workers=[doomed.worker_address])
        running = background.submit(run_grid, grid, tmp_path / "out", cluster=cluster.scheduler_address)
        while not (running.done() or client.get_events("stalled")):
            time.sleep(0.05)
        ((_, pid),) = client.get_events("stalled")
        os.kill(pid, signal.SIGKILL)
        *records, failed = running.result(timeout=240).records

    expected = [execute(run, grid.corpora["mine"], {}, keep_stage=False) for run in grid.runs[:-1]]
    assert [record["results"] for record in records] == [record["results"] for record in expected]
    assert "absent.vec: cannot read it" in failed["error"]
    assert len(list((tmp_path / "out" / "runs").iterdir())) == 7


def test_files_and_folders_arrive_whole(tmp_path):
    (tmp_path / "encoder" / "inner").mkdir(parents=True)
    (tmp_path / "encoder" / "inner" / "weights").write_bytes(b"\0\1")
    (tmp_path / "words.vec.gz").write_bytes(b"words")
    assert (_unpack(_pack(tmp_path / "encoder"), tmp_path / "a") / "inner" / "weights").read_bytes() == b"\0\1"
    assert _unpack(_pack(tmp_path / "words.vec.gz"), tmp_path / "b") == tmp_path / "b" / "words.vec.gz"
    assert (tmp_path / "b" / "words.vec.gz").read_bytes() == b"words"
