"""How the time and memory of `fast` grow at ten times the size, in CPU seconds on one core.

The large inputs are made from MASSIVE by adding typing errors, so they measure cost and say nothing of accuracy.
python benchmarks/scale.py [rows] [intents] [stdin] [length] [lookup]
"""

import sys
import time
from dataclasses import replace
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from processes import FARMAN, measure, write_lines
from public_data import data_folder, print_header, print_row

import farman
from farman.text.noise import add_noise


def show(job, size, cost):
    print_row(job, size, f"{cost.cpu_seconds:.1f} s", f"{cost.megabytes:.0f} MB")


def train(rows, scratch):
    farman.write(farman.Dataset(rows), scratch / "rows.jsonl")
    return measure(FARMAN, "train", scratch / "rows.jsonl", "-o", scratch / "large.farman")


def milliseconds(parser, texts):
    began = time.process_time()
    for text in texts:
        parser.parse(text)
    return f"{1000 * (time.process_time() - began) / len(texts):.2f} ms"


def main(jobs, scratch):
    data = farman.read(data_folder() / "massive/en-US.jsonl")
    rows, texts = data.select("train").examples, [row.text for row in data.select("test")]
    few = data.with_examples(rows[::10])
    farman.train(few).save(model := scratch / "small.farman")
    print_header("job", "size", "time", "peak memory")
    if "rows" in jobs:
        for copies in (1, 10):
            grown = [row for seed in range(copies) for row in add_noise(rows, 0.1, seed)]
            show("train, 60 intents", f"{len(grown):,} rows", train(grown, scratch))
    if "intents" in jobs:
        for parts in (2, 17):  # each intent splits into parts, each marked by a word of its own
            grown = [
                replace(row, text=f"{row.text} topic{at % parts}", intent=f"{row.intent}{at % parts}")
                for at, row in enumerate(rows)
            ]
            show("train, 11,514 rows", f"{len({row.intent for row in grown}):,} intents", train(grown, scratch))
    if "stdin" in jobs:
        noisy = [row.text for seed in range(6) for row in add_noise(data, 0.05, seed)]
        for count in (100_000, 1_000_000):
            lines = write_lines(scratch / "lines.txt", (noisy[at % len(noisy)] for at in range(count)))
            show(
                "`parse --json` from stdin", f"{count:,} lines", measure(FARMAN, "parse", model, "--json", stdin=lines)
            )
    if "length" in jobs:
        for size in (500, 5000):
            long_texts = [" ".join(texts[at : at + 300])[:size] for at in range(0, 2600, 200)]
            print_row("one parse", f"{size:,} characters", milliseconds(farman.load(model), long_texts), "")
    if "lookup" in jobs:
        words, random = sorted({word for row in rows for word in row.text.split()}), Random(0)
        table = [" ".join(random.sample(words, random.randint(2, 3))) for _ in range(100_000)]
        farman.train(replace(few, lookups={"place_name": table})).save(listed := scratch / "listed.farman")
        for size, path in (("no lookup table", model), ("100,000 lookup entries", listed)):
            print_row("one parse", size, milliseconds(farman.load(path), texts), "")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(sys.argv[1:] or ["rows", "intents", "stdin", "length", "lookup"], Path(folder))
