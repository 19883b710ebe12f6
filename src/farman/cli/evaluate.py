"""farman evaluate"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from farman.cli.reading import Reading, with_reading_options
from farman.errors import FarmanError

if TYPE_CHECKING:
    from farman.analysis.evaluate import Evaluation


@with_reading_options
def evaluate(
    paths: Annotated[
        list[str], typer.Argument(metavar="MODEL DATA...", help="A model and labelled data. With --folds, only data.")
    ],
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object, with scores from 0 to 1.")] = False,
    split: Annotated[
        str | None, typer.Option(metavar="NAME", help="The rows to score: test by default, or train with --folds.")
    ] = None,
    noise: Annotated[float, typer.Option(metavar="RATE", help="The share of the words given a typing error.")] = 0.0,
    report: Annotated[Path | None, typer.Option(metavar="FILE.html", help="Also write a page with each error.")] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="Fixes the typing errors and the folds.")] = 0,
    folds: Annotated[
        int | None, typer.Option(metavar="K", help="Cross-validate: train K models, each without the rows it scores.")
    ] = None,
    language: Annotated[str | None, typer.Option(metavar="CODE", help="With --folds: as for train.")] = None,
    model: Annotated[str | None, typer.Option(metavar="NAME", help="With --folds: as for train.")] = None,
    *,
    reading: Reading,
) -> None:
    """Score a model on labelled data, or cross-validate the data itself."""
    import farman
    from farman.cli.lines import print_json
    from farman.progress import log
    from farman.robot.builtin import MODELS

    if report and report.suffix.lower() not in (".html", ".htm"):
        raise FarmanError(f"{report}: a report is a web page. Give --report a name that ends in .html.")
    training = {name: value for name, value in {"language": language, "model": model}.items() if value}
    if folds is None:
        if len(paths) < 2:
            raise FarmanError("Give a model and then data, or cross-validate with: farman evaluate --folds 5 DATA")
        if training:
            raise FarmanError("--language and --model go only with --folds: a trained model has its own.")
        parser, data = farman.load(paths[0]), farman.read(*paths[1:], **reading)
        evaluation = farman.evaluate(parser, data, split=split or "test", noise=noise, seed=seed, report=report)
    else:
        if paths[0].endswith(".farman") or paths[0] in MODELS:
            raise FarmanError(f"{paths[0]}: --folds trains its own models. Give it only data.")
        data = farman.read(*paths, **reading)
        evaluation = farman.cross_validate(
            data, folds, split=split or "train", noise=noise, seed=seed, report=report, **training
        )
    if as_json:
        print_json([evaluation.to_dict()])
    else:
        _show(evaluation)
    if report:
        log.info("Wrote %s", report)


def _show(evaluation: "Evaluation") -> None:
    from farman.cli.tables import show_table
    from farman.metrics import TITLES

    shared = ["Precision", "Recall", "F1"]
    if intents := evaluation.intents.items():
        rows = [(name, one.support, one.precision, one.recall, one.f1, one.exact_match) for name, one in intents]
        show_table(["Intent", "Rows", *shared, "Exact"], rows)
    if slots := evaluation.slots.items():
        rows = [(name, one.support, one.precision, one.recall, one.f1, one.token_accuracy) for name, one in slots]
        show_table(["Slot", "Spans", *shared, "Tokens"], rows)
    overall = [(TITLES[name], value) for name, value in evaluation.measured().items()]
    show_table([f"{evaluation.rows:,} rows", "Score"], overall)
    if evaluation.intents:
        print(evaluation.abstention)
