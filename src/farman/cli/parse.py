"""`farman parse`."""

import sys
from typing import Annotated

import typer

from farman.cli.display import show_parse
from farman.cli.lines import input_batches, line_fault, print_json
from farman.errors import FarmanError


def parse(
    model: Annotated[str, typer.Argument(help="A model file, or a built-in name such as robot-es.")],
    text: Annotated[list[str] | None, typer.Argument(help="Utterances. With none, one a line from stdin.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")] = False,
    threshold: Annotated[
        float | None,
        typer.Option(min=0, max=1, help="Abstain under this confidence, in place of the model's own rule."),
    ] = None,
) -> None:
    """Find the intent and slots of each utterance."""
    from farman.robot.builtin import load

    parser = load(model)
    count = refused = 0
    for lines in input_batches(text):
        faults = list(map(line_fault, lines))
        if text and any(faults):
            raise FarmanError(next(filter(None, faults)))
        parses = parser.parse_batch(
            ["" if fault else line for line, fault in zip(lines, faults, strict=True)], threshold
        )
        rows = list(zip(lines, parses, faults, strict=True))
        if as_json:
            print_json(
                one.to_dict() | {"text": line, "error": fault} if fault else one.to_dict() for line, one, fault in rows
            )
        for number, (_, one, fault) in enumerate(rows, count + 1):
            if fault:
                print(f"Error: stdin:{number}: {fault}", file=sys.stderr)
                refused += 1
            elif not as_json and one.text.strip():
                show_parse(one)
        sys.stdout.flush()
        count += len(lines)
    if refused:
        raise typer.Exit(2)
