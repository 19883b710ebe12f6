"""farman serve"""

import os
from pathlib import Path
from typing import Annotated

import typer

from farman.data.garbage import collection_paused
from farman.errors import require_extra


def serve(
    model: Annotated[str, typer.Argument(metavar="MODEL", help="A model file, or a built-in name such as robot-es.")],
    host: Annotated[
        str, typer.Option(help="The address to listen on. Beyond loopback it needs FARMAN_TOKEN or --no-auth.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port; 0 picks a free one.")] = 8000,
    workers: Annotated[int, typer.Option(min=1, help="How many processes answer requests.")] = 1,
    no_auth: Annotated[bool, typer.Option("--no-auth", help="With no FARMAN_TOKEN, answer anyone.")] = False,
    examples: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Sentences for the page to offer: lines of text, or data.")
    ] = None,
    limits: Annotated[Path | None, typer.Option(metavar="FILE", help="A robot's limits, as in `drive`.")] = None,
) -> None:
    """Serve a model over HTTP, with a page to try it on and Rasa's NLU endpoints."""
    require_extra("serve", "farman serve")
    with collection_paused():  # until the application is built, which saves a tenth of the start
        from farman.robot.limits import Limits
        from farman.serve.access import TOKEN_VARIABLE, Access
        from farman.serve.examples import read_examples
        from farman.serve.server import Settings, run

        access = Access(os.environ.get(TOKEN_VARIABLE, "").strip() or None, anyone=no_auth)
        offered = tuple(read_examples(examples)) if examples else ()
        run(Settings(model, access, offered, Limits.read(limits) if limits else None), host, port, workers)
