"""`farman train`."""

import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from farman.cli.display import printable
from farman.cli.reading import Reading, with_reading_options
from farman.errors import FarmanError

if TYPE_CHECKING:
    from farman.runtime.parser import Parser


@with_reading_options
def train(
    data: Annotated[list[Path], typer.Argument(help="Labelled files or folders, in any format that farman reads.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The model file to write.")],
    language: Annotated[str | None, typer.Option(help="A code such as es, or your own language file.")] = None,
    model: Annotated[str, typer.Option(help="The recipe to train.")] = "fast",
    task: Annotated[str, typer.Option(help="joint, intent or slots.")] = "joint",
    seed: Annotated[int, typer.Option(min=0, help="The same seed gives the same model.")] = 0,
    *,
    reading: Reading,
) -> None:
    """Train a model on labelled sentences."""
    began = time.perf_counter()
    from farman.data.reading import read
    from farman.training.train import train as train_parser

    if output.resolve() in [path.resolve() for path in data]:
        raise FarmanError(f"{output}: the model would replace its own data. Give -o another name.")
    parser = train_parser(read(*data, **reading), language=language, model=model, task=task, seed=seed)
    parser.save(output)
    _summarise(parser, output, time.perf_counter() - began)


def _summarise(parser: "Parser", output: Path, seconds: float) -> None:
    print(
        f"Trained {parser.info['model']} on {parser.info['rows']:,} rows in {seconds:.1f} s: "
        f"{len(parser.intents)} intents, {len(parser.labels)} slot labels."
    )
    print(f"Saved {output} ({output.stat().st_size / 1e6:.1f} MB).")
    if held_out := parser.info.get("held_out"):
        print(f"Held-out intent accuracy: {held_out['intent_accuracy']:.1%}")
        weakest = (f"{one['intent']} {one['accuracy']:.0%} of {one['rows']}" for one in held_out["weakest"])
        print(printable(f"Weakest intents: {', '.join(weakest)}"))
