"""`farman train`."""

import json
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any
from zipfile import BadZipFile, ZipFile

import typer

from farman.cli.display import printable
from farman.cli.reading import Reading, with_reading_options
from farman.errors import FarmanError

if TYPE_CHECKING:
    from farman.runtime.parser import Parser

_MODELS = "fast, accurate (the default with --source), svm, bilstm, bigru, bilstm-crf, cnn-bilstm, bert or bert-crf."
_SCENARIOS = "target, source, target-then-source, source-then-target or mixed (the default with --source)."
_CONTESTS = {"intent_accuracy": "intent accuracy", "slot_f1": "slot F1"}


def _neural(help_text: str, *names: str, **more: Any) -> Any:
    return typer.Option(*names, help=help_text, rich_help_panel="Neural models", **more)


def _transfer(help_text: str, *names: str, **more: Any) -> Any:
    return typer.Option(*names, help=help_text, rich_help_panel="Transfer", **more)


@with_reading_options
def train(
    output: Annotated[Path, typer.Option("--output", "-o", help="The model file to write.")],
    data: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[DATA]...", help="Labelled files or folders, in any known format."),
    ] = None,
    language: Annotated[str | None, typer.Option(help="A code such as es, or your own language file.")] = None,
    model: Annotated[str | None, typer.Option(help=_MODELS)] = None,
    task: Annotated[str, typer.Option(help="joint, intent or slots.")] = "joint",
    seed: Annotated[int, typer.Option(min=0, help="The same seed gives the same model.")] = 0,
    settings: Annotated[
        list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Change any setting of the recipe.")
    ] = None,
    encoder: Annotated[str | None, _neural("mbert, xlmr, beto, minilm, a hub name or a folder.")] = None,
    vectors: Annotated[Path | None, _neural("fastText or word2vec vectors, for a recurrent model.")] = None,
    dev: Annotated[list[Path] | None, _neural("Labelled data that picks the best epoch and calibrates.")] = None,
    epochs: Annotated[int | None, _neural("Passes over the data, in each stage.")] = None,
    batch_size: Annotated[int | None, _neural("Utterances in each update.")] = None,
    learning_rate: Annotated[float | None, _neural("The rate at the end of the warm-up.")] = None,
    preprocess: Annotated[bool, _neural("Hide stop words and punctuation from the model.", "--preprocess")] = False,
    source: Annotated[list[Path] | None, _transfer("Labelled data in a richer language.")] = None,
    scenario: Annotated[str | None, _transfer(_SCENARIOS)] = None,
    labels: Annotated[str, _transfer("union, or target for only the target's intents and slot labels.")] = "union",
    shots: Annotated[int | None, _transfer("Keep this many target rows of each intent.")] = None,
    from_model: Annotated[Path | None, _transfer("Go on from a model saved with --keep-weights.", "--from")] = None,
    keep_weights: Annotated[bool, _transfer("Save the weights that --from needs.", "--keep-weights")] = False,
    unlabelled: Annotated[Path | None, _transfer("Raw sentences, one a line, to teach a fast student.")] = None,
    teacher: Annotated[Path | None, _transfer("The trained model that labels --unlabelled.")] = None,
    *,
    reading: Reading,
) -> None:
    """Train a model on labelled sentences."""
    began = time.perf_counter()
    from farman.data.reading import read, read_lines
    from farman.training.train import train as train_parser

    if not (data or source or unlabelled):
        raise FarmanError("There is nothing to train on. Give DATA, as in: farman train commands.csv -o robot.farman")
    _check_output(output, [*(data or ()), *(source or ()), *(dev or ()), vectors, unlabelled, teacher])
    shorthands: dict[str, Any] = {"epochs": epochs, "batch_size": batch_size, "learning_rate": learning_rate}
    changes = dict(map(_setting, settings or ())) | {
        name: value for name, value in shorthands.items() if value is not None
    }
    checkpoint = output.with_name(f"{output.name}.checkpoint")
    parser = train_parser(
        read(*data, **reading) if data else (),
        language=language,
        model=model,
        task=task,
        seed=seed,
        source=read(*source, **reading) if source else None,
        scenario=scenario,
        labels=labels,
        shots=shots,
        dev=read(*dev, **reading) if dev else None,
        encoder=changes.pop("encoder", encoder),
        vectors=vectors,
        preprocess=preprocess,
        from_model=from_model,
        keep_weights=keep_weights,
        checkpoint=checkpoint,
        unlabelled=read_lines(unlabelled, **reading) if unlabelled else None,
        teacher=teacher,
        **changes,
    )
    parser.save(output)
    checkpoint.unlink(missing_ok=True)
    _summarise(parser, output, time.perf_counter() - began)


def _check_output(output: Path, inputs: list[Path | None]) -> None:
    if output.resolve() in [path.resolve() for path in inputs if path]:
        raise FarmanError(f"{output}: the model would replace a file that it is made from. Give -o another name.")
    if output.is_dir():
        raise FarmanError(f"{output}: this is a folder. Give -o the name of a file, such as robot.farman.")
    if output.is_file() and output.stat().st_size and not _is_model(output):
        raise FarmanError(f"{output}: this file is not a model, and would be lost. Give -o another name, or delete it.")


def _is_model(path: Path) -> bool:
    try:
        with ZipFile(path) as archive:
            return {"manifest.json", "arrays.safetensors"} <= set(archive.namelist())
    except (OSError, BadZipFile):
        return False


def _setting(written: str) -> tuple[str, Any]:
    from farman.training.recipes import SETTING_NAMES

    name, equals, value = (part.strip() for part in written.partition("="))
    name = name.replace("-", "_")
    if not equals or name not in SETTING_NAMES:
        raise FarmanError(f"--set {written}: give NAME=VALUE, with one of {', '.join(sorted(SETTING_NAMES))}.")
    for read in (int, float, lambda text: json.loads(text.lower().replace("none", "null"))):
        try:
            return name, read(value)
        except ValueError:
            continue
    return name, value


def _summarise(parser: "Parser", output: Path, seconds: float) -> None:
    from rich.filesize import decimal

    print(
        f"Trained {parser.info['model']} on {parser.info['rows']:,} rows in {seconds:.1f} s: "
        f"{len(parser.intents)} intents, {len(parser.labels)} slot labels."
    )
    print(f"Saved {output} ({decimal(output.stat().st_size)}).")
    for name, row in parser.info.get("contest", {}).items():
        kept = "fast" if row["fast_share"] == 1 else "neural"
        if "blend" in row:
            kept = f"a blend with {row['fast_share']:.0%} of fast, which scores {row['blend']:.1%}"
        print(f"Held-out {_CONTESTS[name]}: neural {row['neural']:.1%}, fast {row['fast']:.1%}. Kept {kept}.")
    if held_out := parser.info.get("held_out"):
        if "contest" not in parser.info:
            print(f"Held-out intent accuracy: {held_out['intent_accuracy']:.1%}")
        weakest = (f"{one['intent']} {one['accuracy']:.0%} of {one['rows']}" for one in held_out["weakest"])
        print(printable(f"Weakest intents: {', '.join(weakest)}"))
    elif parser.intents:
        print("Its confidence is uncalibrated, since no labelled rows of its language were held out.")
