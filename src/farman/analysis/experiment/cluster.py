"""Runs on a Dask cluster. Data and files travel with the tasks, so workers need no shared disk."""

import pickle
from collections.abc import Generator
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from farman.analysis.experiment.grid import Corpus, Grid, Run
from farman.analysis.experiment.run import Record, execute, failure, has_two_stages
from farman.errors import FarmanError, require_extra
from farman.progress import log

Parcel = tuple[str, dict[str, bytes]]  # a file's or folder's name, and the bytes at each path from that name down

_CONNECT_SECONDS = 10


def run_on_cluster(grid: Grid, chains: list[list[Run]], address: str) -> Generator[Record, None, None]:
    require_extra("cluster", "--cluster")
    from distributed import Client, as_completed

    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise FarmanError(f"{address}: no Dask scheduler answers there. Start one with: dask scheduler") from error

    # Inputs are tasks and not scattered data: the scheduler can then make them again when a worker dies.
    def shipped(value: object) -> Any:
        return client.submit(pickle.loads, pickle.dumps(value), pure=False)

    corpora = cache(lambda name: shipped(grid.corpora[name]))
    parcels = cache(lambda path: shipped(_pack(path)))
    with client:
        log.info("The cluster has %d worker(s). Runs wait until one is free.", len(client.nthreads()))
        runs = {}
        for order, chain in enumerate(chains):
            # Waiting on the run before steers a task to the worker that holds their first stage.
            before = None
            for run in chain:
                try:
                    files = {name: parcels(path) for name, path in grid.files_of(run).items()}
                except OSError as error:
                    yield failure(run, f"{error.filename}: cannot read it ({error.strerror}).")
                    continue
                inputs = pickle.dumps(run), corpora(run.settings["data"]), files, any(map(has_two_stages, chain))
                before = client.submit(_execute, *inputs, before, priority=-order, pure=False)
                runs[before] = run
        for future in as_completed(list(runs), loop=client.loop):
            try:
                yield future.result()
            except Exception as error:
                yield failure(runs[future], f"{type(error).__name__}: {error}")
            future.release()  # or Dask would do the run again if the worker that holds its record died


def _pack(path: Path) -> Parcel:
    files = [file for file in path.rglob("*") if file.is_file()] if path.is_dir() else [path]
    return path.name, {file.relative_to(path.parent).as_posix(): file.read_bytes() for file in files}


def _unpack(parcel: Parcel, folder: Path) -> Path:
    name, files = parcel
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)
    return folder / name


def _execute(run: bytes, corpus: Corpus, parcels: dict[str, Parcel], keep_stage: bool, _before: object) -> Record:
    with TemporaryDirectory() as folder:
        files = {setting: _unpack(parcel, Path(folder, setting)) for setting, parcel in parcels.items()}
        return execute(pickle.loads(run), corpus, files, keep_stage)
