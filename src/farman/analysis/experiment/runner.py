"""Running what is left of a grid, and keeping each record as it comes."""

import json
import os
from collections import defaultdict
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from farman.analysis.experiment.cluster import run_on_cluster
from farman.analysis.experiment.grid import Grid, Run
from farman.analysis.experiment.local import run_locally
from farman.analysis.experiment.run import Record, first_stage, has_two_stages
from farman.analysis.experiment.summary import summarise
from farman.files import StrPath, replacing
from farman.progress import log

# Each process may hold a transformer and its optimiser, which is several gigabytes.
DEFAULT_JOBS = min(4, os.cpu_count() or 1)


class Results(NamedTuple):
    records: list[Record]  # in the grid's order; a failed run's has an "error"
    markdown: str


def run_grid(grid: Grid, folder: StrPath, *, jobs: int | None = None, cluster: str | None = None) -> Results:
    """Do each run that has not finished in `folder` before, on `jobs` processes or on a Dask cluster."""
    folder = Path(folder)
    records = finished(grid, folder)
    # Writing now shows a folder that cannot be written before any training is spent.
    summarise(grid.title, list(records.values()), folder)
    log.info("%d runs, of which %d are finished.", len(grid.runs), len(records))
    if chains := chains_of([run for run in grid.runs if run.key not in records]):
        runs = {run.key: run for run in grid.runs}
        arriving = run_on_cluster(grid, chains, cluster) if cluster else run_locally(grid, chains, jobs or DEFAULT_JOBS)
        with closing(arriving):
            for record in arriving:
                with replacing(_record_path(folder, record["key"])) as draft:
                    draft.write_text(json.dumps(record, indent=1, ensure_ascii=False), encoding="utf-8")
                records[record["key"]] = record
                status = f"failed: {record['error']}" if "error" in record else f"{record['cpu_seconds']} CPU s"
                log.info("[%d/%d] %s: %s", len(records), len(runs), runs[record["key"]], status)
    ordered = [records[run.key] for run in grid.runs]
    return Results(ordered, summarise(grid.title, ordered, folder))


def finished(grid: Grid, folder: Path) -> dict[str, Record]:
    """The records of the runs that succeeded. A failed run is tried again, as is one whose record is damaged."""
    records = {}
    for run in grid.runs:
        with suppress(OSError, ValueError):
            if "results" in (record := json.loads(_record_path(folder, run.key).read_bytes())):
                records[run.key] = record
    return records


def _record_path(folder: Path, key: str) -> Path:
    return folder / "runs" / f"{key}.json"


def chains_of(runs: list[Run]) -> list[list[Run]]:
    """The runs grouped by their first stage, with the run that is only that stage first."""
    chains = defaultdict(list)
    for run in runs:
        chains[first_stage(run)].append(run)
    return [sorted(chain, key=has_two_stages) for chain in chains.values()]
