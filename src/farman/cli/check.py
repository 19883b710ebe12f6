"""farman check"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from farman.cli.reading import Reading, with_reading_options
from farman.data.losses import counted
from farman.errors import FarmanError

if TYPE_CHECKING:
    from farman.analysis.check import Review


@with_reading_options
def check(
    data: Annotated[list[str], typer.Argument(metavar="DATA...", help="Labelled files or folders.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    suspects: Annotated[
        int | None,
        typer.Option(min=0, metavar="N", help="List the N likeliest wrong intents, not only the clear ones; 0 skips."),
    ] = None,
    language: Annotated[str | None, typer.Option(metavar="CODE", help="A language code or file.")] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="Fixes the folds.")] = 0,
    *,
    reading: Reading,
) -> None:
    """Count the labels, and list each error, contradiction and suspect row with its file and line."""
    import farman
    from farman.cli.lines import print_json

    review = farman.check(*data, language=language, suspects=suspects, seed=seed, **reading)
    if as_json:
        print_json([review.to_dict()])
    else:
        _show(review)
    if review.errors:
        first = review.errors[0]
        raise FarmanError(f"{counted(len(review.errors), 'error')} to fix before training, the first at {first.place}.")


def _show(review: "Review") -> None:
    from farman.cli.tables import show_table

    if review.intents:
        show_table(["Intent", "Rows"], review.intents.most_common())
    if review.slots:
        show_table(["Slot", "Spans"], review.slots.most_common())
    _list("Probably mislabelled, the likeliest first", review.suspects)
    for kind in dict.fromkeys(finding.kind for finding in review.findings):
        _list(kind.replace("_", " ").capitalize(), [finding for finding in review.findings if finding.kind == kind])
    _list("Errors", review.errors)
    found = {"error": len(review.errors), "finding": len(review.findings), "suspect": len(review.suspects)}
    print(f"{counted(review.rows, 'row')} read: {', '.join(counted(count, what) for what, count in found.items())}.")


def _list(title: str, items: Sequence[object]) -> None:
    from farman.cli.display import printable

    if items:
        print(f"{title} ({len(items):,})", *(f"  {printable(str(item))}" for item in items), "", sep="\n")
