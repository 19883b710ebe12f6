"""How long each data format takes to write and to read: python benchmarks/reading.py [--rows N] [FORMAT ...]"""

import argparse
import os
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

import farman
from farman.data.writing import FORMATS


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("formats", nargs="*", default=FORMATS)
    options.add_argument("--rows", type=int, default=100_000)
    asked = options.parse_args()
    folder = os.environ.get("FARMAN_DATA") or sys.exit("Set FARMAN_DATA to the folder of public data sets.")
    massive = islice(cycle(farman.read(Path(folder, "massive/es-ES.jsonl"))), asked.rows)
    rows = [farman.Example(f"{row.text} {number}", row.intent, row.slots) for number, row in enumerate(massive)]
    print(f"| {asked.rows:,} rows | write, s | read, s |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for format in asked.formats:
            start = time.process_time()
            farman.write(rows, Path(scratch, format), format)
            written = time.process_time()
            count = len(farman.read(Path(scratch, format)))
            print(f"| {format} | {written - start:.1f} | {time.process_time() - written:.1f} |", flush=True)
            assert count == len(rows)


if __name__ == "__main__":
    main()
