"""The options that every command with DATA shares."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

import typer

Reading = dict[str, Any]  # keywords for `farman.read`

_OPTIONS = {
    "text_column": ("HEADER", "The column of sentences, if it is not named 'text'."),
    "intent_column": ("HEADER", "The column of intents, if it is not named 'intent'; 'none' for only slots."),
    "tags_column": ("HEADER", "The column of BIO tags, if the sheet has several."),
    "slot_columns": ("HEADER,...", "Columns that each hold the words of one slot."),
    "sheet": ("NAME", "The sheet of a workbook to read."),
    "agent_language": ("CODE", "The language to read, of a Dialogflow agent that has several."),
    "encoding": ("NAME", "The code page of files that are not Unicode, such as cp1252."),
}


def with_reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """Replace a command's keyword parameter `reading` with the reader options, and pass them to it as one dict."""

    @wraps(command)
    def run(**arguments: Any) -> None:
        given = {name: arguments.pop(name) for name in _OPTIONS}
        command(**arguments, reading={name: value for name, value in given.items() if value is not None})

    parameters = [own for own in inspect.signature(command).parameters.values() if own.name != "reading"]
    for name, (metavar, help_text) in _OPTIONS.items():
        option = typer.Option(f"--{name.replace('_', '-')}", metavar=metavar, help=help_text, rich_help_panel="Reading")
        annotation = Annotated[str | None, option]
        parameters.append(inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation))
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run
