"""Tables of figures on the terminal."""

from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Table

from farman.cli.display import printable


def show_table(headers: Sequence[str], rows: Iterable[Sequence[str | int | float]]) -> None:
    """The first column holds names, which are never read as markup or cut short. A float shows as a percentage."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for index, header in enumerate(headers):
        table.add_column(header, justify="right" if index else "left", overflow="fold")
    for row in rows:
        table.add_row(*map(_cell, row))
    # Wider than any terminal, so that a narrow one never folds a figure in two.
    Console(markup=False, highlight=False, emoji=False, width=1000).print(table, "")


def _cell(value: str | int | float) -> str:
    if isinstance(value, str):
        return printable(value)
    return f"{value:.1%}" if isinstance(value, float) else f"{value:,}"
