"""The `farman` command: finds the subcommand, and turns a user's mistake into one message and exit status 2."""

import logging
import sys
from importlib import import_module
from io import TextIOWrapper
from typing import Annotated

import typer

from farman.errors import FarmanError
from farman.progress import log
from farman.version import __version__

# Each is a module in this package with a function of the same name.
COMMANDS = ("train", "parse", "evaluate", "check", "convert", "suggest", "experiment", "drive", "serve")


class _Stderr(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix = "Warning: " if record.levelno >= logging.WARNING else ""
        print(prefix + record.getMessage(), file=sys.stderr)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"farman {__version__}")
        raise typer.Exit


def _farman(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Print the version.")] = False,
) -> None:
    """Turn an utterance into an intent and its slots, from a few hundred labelled examples."""


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
    app.callback()(_farman)
    # Loading only the command that was asked for keeps start-up short.
    for name in [name for name in arguments[:1] if name in COMMANDS] or COMMANDS:
        app.command()(getattr(import_module(f"farman.cli.{name}"), name))
    log.handlers = [_Stderr()]
    log.setLevel(logging.INFO)
    try:
        app(arguments, prog_name="farman")
    except FarmanError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
