"""How long each data format takes to write and to read: python benchmarks/reading.py [--rows N] [FORMAT ...]"""

import argparse
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

from public_data import data_folder, print_header, print_row

import farman
from farman.data.writing import FORMATS


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("formats", nargs="*", default=FORMATS)
    options.add_argument("--rows", type=int, default=100_000)
    asked = options.parse_args()
    massive = islice(cycle(farman.read(data_folder() / "massive" / "es-ES.jsonl")), asked.rows)
    rows = [farman.Example(f"{row.text} {number}", row.intent, row.slots) for number, row in enumerate(massive)]
    print_header(f"{asked.rows:,} rows", "write, s", "read, s")
    with tempfile.TemporaryDirectory() as scratch:
        for format in asked.formats:
            start = time.process_time()
            farman.write(rows, Path(scratch, format), format)
            written = time.process_time()
            count = len(farman.read(Path(scratch, format)))
            print_row(format, f"{written - start:.1f}", f"{time.process_time() - written:.1f}")
            assert count == len(rows)


if __name__ == "__main__":
    main()
