"""farman suggest"""

from pathlib import Path
from typing import Annotated

import typer

from farman.cli.reading import Reading, with_reading_options
from farman.errors import FarmanError


@with_reading_options
def suggest(
    model: Annotated[str, typer.Argument(metavar="MODEL", help="A model file, or a built-in name.")],
    unlabelled: Annotated[Path, typer.Argument(metavar="UNLABELLED.txt", help="One sentence a line, or a sheet.")],
    output: Annotated[
        Path,
        typer.Option("--output", "-o", metavar="FILE", help="The sheet to correct: .xlsx, .csv or another format."),
    ],
    count: Annotated[int, typer.Option("--count", "-n", min=1, metavar="N", help="How many sentences to pick.")] = 50,
    labelled: Annotated[
        list[Path] | None, typer.Option(metavar="DATA", help="Labelled data, whose sentences are not picked again.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace FILE, which may hold your corrections.")] = False,
    *,
    reading: Reading,
) -> None:
    """Pick the sentences most worth labelling next, with the model's guesses filled in."""
    import farman
    from farman.data.reading import read_lines
    from farman.data.writing import choose_format
    from farman.progress import log

    if output.exists() and not force:
        raise FarmanError(f"{output}: it exists, and may hold your corrections. Choose another name, or add --force.")
    choose_format(output, None)
    picks = farman.suggest(
        farman.load(model),
        read_lines(unlabelled, **reading),
        count,
        labelled=farman.read(*labelled, **reading) if labelled else (),
    )
    if not picks:
        raise FarmanError(f"{unlabelled}: it holds no new sentence. Give a file with one sentence a line.")
    farman.write(picks, output)
    log.info(
        "Wrote %d sentences to %s. Correct the guesses, then train on it with your other data.", len(picks), output
    )
