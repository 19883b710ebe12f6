"""farman convert"""

import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Literal

import typer

from farman.cli.reading import Reading, with_reading_options
from farman.errors import FarmanError
from farman.progress import log


@with_reading_options
def convert(
    data: Annotated[list[Path], typer.Argument(metavar="DATA...", help="Files or folders of labelled examples.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="Where to write them; - is stdout.")],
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
    from farman.data.losses import counted
    from farman.data.reading import read
    from farman.data.writing import choose_format, write

    piped = str(output) == "-"
    format = choose_format(output, to or ("jsonl" if piped else None))
    if piped and format == "seq":
        raise FarmanError("seq is a folder of three files, which cannot go to stdout. Give -o a folder.")
    _spare_inputs(output, data)
    _spare_inputs(output / "seq.in", data)
    dataset = read(*data, **reading)
    if split:
        dataset = dataset.select(split)
    if piped:
        with TemporaryDirectory() as scratch:
            write(dataset, draft := Path(scratch, "rows"), format)
            sys.stdout.buffer.write(draft.read_bytes())
    else:
        write(dataset, output, format)
        log.info("Wrote %s to %s, as %s.", counted(len(dataset), "example"), output, format)


def _spare_inputs(written: Path, inputs: list[Path]) -> None:
    if os.path.lexists(written) and any(written.resolve().is_relative_to(path.resolve()) for path in inputs):
        raise FarmanError(
            f"{written}: this is an input, and whatever farman does not read of it would be lost. Choose another -o."
        )
