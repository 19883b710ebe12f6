"""farman experiment"""

from pathlib import Path
from typing import Annotated, Any

import typer

from farman.errors import FarmanError


def experiment(
    grid_file: Annotated[Path, typer.Argument(metavar="GRID.toml", help="The data and settings to cross.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="For records, tables and plots.")],
    jobs: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Local processes. By default one a core, up to 4.")
    ] = None,
    cluster: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler.")] = None,
    changes: Annotated[
        list[str] | None, typer.Option("--set", metavar="KEY=A,B", help="Replace a key's values throughout the grid.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only list the runs that are left.")] = False,
) -> None:
    """Train and score each run of a grid. Started again, it does only what is left."""
    from farman.analysis.experiment.grid import load_grid
    from farman.analysis.experiment.runner import finished, run_grid
    from farman.cli.display import printable
    from farman.progress import log

    grid = load_grid(grid_file, dict(map(_change, changes or [])))
    if dry_run:
        done = finished(grid, output)
        lines, failed = [str(run) for run in grid.runs if run.key not in done], 0
    else:
        records, markdown = run_grid(grid, output, jobs=jobs, cluster=cluster)
        lines, failed = markdown.splitlines(), sum("error" in record for record in records)
    for line in lines:
        print(printable(line))
    if failed:
        log.warning("%d of %d runs failed. The same command tries them again.", failed, len(grid.runs))
        raise typer.Exit(1)


def _change(written: str) -> tuple[str, list[Any]]:
    name, _, values = written.partition("=")
    if not values:
        raise FarmanError(f"--set {written}: write a key and its values, such as --set seed=0,1")
    return name.strip(), [_value(value.strip()) for value in values.split(",")]


def _value(written: str) -> Any:
    import json

    try:
        return json.loads(written)
    except ValueError:
        return written
