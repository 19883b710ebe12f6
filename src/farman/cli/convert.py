"""farman convert"""

from pathlib import Path
from typing import Annotated, Literal

import typer

from farman.cli.reading import Reading, with_reading_options
from farman.errors import FarmanError
from farman.progress import log


@with_reading_options
def convert(
    data: Annotated[list[Path], typer.Argument(metavar="DATA...", help="Files or folders of labelled examples.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="Where to write them.")],
    to: Annotated[
        str | None,
        typer.Option(
            metavar="FORMAT",
            help="jsonl, csv, tsv, xlsx, rasa, conll or seq. By default FILE's suffix tells; none means a seq folder.",
        ),
    ] = None,
    split: Annotated[
        Literal["train", "dev", "test"] | None, typer.Option(help="Write only this split of data that has several.")
    ] = None,
    *,
    reading: Reading,
) -> None:
    """Write labelled examples in another format."""
    from farman.data.reading import read
    from farman.data.writing import choose_format, write

    format = choose_format(output, to)
    if output.resolve() in [path.resolve() for path in data]:
        raise FarmanError(
            f"{output}: this is an input, and whatever farman does not read of it would be lost. Choose another -o."
        )
    dataset = read(*data, **reading)
    if split:
        dataset = dataset.select(split)
    write(dataset, output, format)
    log.info("Wrote %s examples to %s.", f"{len(dataset):,}", output)
