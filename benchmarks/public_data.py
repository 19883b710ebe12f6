"""What the benchmarks share: where the public data sets are, and how a table is printed."""

import os
import sys
from pathlib import Path


def data_folder() -> Path:
    if not (folder := os.environ.get("FARMAN_DATA")):
        sys.exit("Set FARMAN_DATA to the folder of public data sets; docs/benchmarks.md lists them.")
    return Path(folder).resolve()


def print_header(*names: str) -> None:
    print()
    print_row(*names)
    print("|" + "---|" * len(names))


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
