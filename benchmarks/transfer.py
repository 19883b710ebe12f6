"""Accuracy of the neural models and of transfer, through the saved int8 model, on one core.

python benchmarks/transfer.py [--keep DIR] [ROW]...

With --keep, models and checkpoints stay in DIR: a finished model is reused, and an interrupted one resumes.
"""

import argparse
import logging
import tempfile
import time
from pathlib import Path

import torch
from public_data import data_folder, print_header, print_row

import farman

DATA = data_folder()
PERSIAN = "massive/fa-IR.jsonl"

# name: target, source, what train is given besides, and the rows scored as (file, split, noise)
ROWS = {
    "atis-fa": (
        "atis-fa/train.txt",
        "atis-fa/english-train.txt",
        {"language": "fa"},
        [("atis-fa/dev.txt", "dev", 0), ("atis-fa/test.txt", "test", 0)],
    ),
    "massive": (
        "massive-10/fa-IR.jsonl",
        "massive/en-US.jsonl",
        {"keep_weights": True},
        [(PERSIAN, "test", 0), (PERSIAN, "test", 0.3)],
    ),
    "student": ("massive-10/fa-IR.jsonl", None, {}, [(PERSIAN, "test", 0)]),
    "twi": ("injongo/twi/train-374.jsonl", "injongo/eng/train.jsonl", {}, [("injongo/twi/test.jsonl", "test", 0)]),
    "zero-shot": (None, "massive/en-US.jsonl", {"language": "fa"}, [(PERSIAN, "test", 0)]),
    "bilstm-crf": ("atis/train", None, {"model": "bilstm-crf", "dev": "atis/dev"}, [("atis/test", "test", 0)]),
    "bert-crf-english": (
        "atis/train",
        None,
        {
            "model": "bert-crf",
            "encoder": "sentence-transformers/all-MiniLM-L12-v2",
            "dev": "atis/dev",
            "epochs": 12,
            "batch_size": 32,
            "learning_rate": 2e-4,
            "head_learning_rate": 3e-3,
        },
        [("atis/test", "test", 0)],
    ),
    "bert-crf-mbert": (
        "atis-fa/train.txt",
        None,
        {"model": "bert-crf", "language": "fa"},
        [("atis-fa/dev.txt", "dev", 0), ("atis-fa/test.txt", "test", 0)],
    ),
}


def trained(name, folder):
    """The row's model file, and the CPU-minutes that it took, or None if it was there already."""
    path, checkpoint = folder / f"{name}.farman", folder / f"{name}.checkpoint"
    if path.exists():
        return path, None
    target, source, options, _ = ROWS[name]
    options = options | {"source": source and farman.read(DATA / source), "checkpoint": checkpoint}
    if "dev" in options:
        options["dev"] = farman.read(DATA / options["dev"])
    if name == "student":
        options["teacher"] = trained("massive", folder)[0]
        options["unlabelled"] = [row.text for row in farman.read(DATA / PERSIAN).select("train")]
    resumed, began = checkpoint.exists(), time.process_time()
    farman.train(farman.read(DATA / target) if target else (), **options).save(path)
    return path, None if resumed else (time.process_time() - began) / 60


def main():
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("rows", nargs="*", metavar="ROW", help=", ".join(ROWS))
    arguments.add_argument("--keep", type=Path)
    given = arguments.parse_args()
    if unknown := set(given.rows) - set(ROWS):
        arguments.error(f"no row {unknown.pop()}: choose from {', '.join(ROWS)}")
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%X")
    logging.getLogger("farman").setLevel(logging.INFO)
    torch.set_num_threads(1)
    print_header("row", "scored on", "intent accuracy", "slot F1", "exact match", "ECE", "fast's share", "CPU-minutes")
    with tempfile.TemporaryDirectory() as scratch:
        for name in given.rows or ROWS:
            path, minutes = trained(name, given.keep or Path(scratch))
            parser = farman.load(path)
            kept = ", ".join(f"{row['fast_share']:.0%}" for row in parser.info.get("contest", {}).values())
            for file, split, noise in ROWS[name][3]:
                scores = farman.evaluate(parser, farman.read(DATA / file), split=split, noise=noise)
                shares = (scores.intent_accuracy, scores.slot_f1, scores.exact_match)
                cells = [name, f"{split}, noise {noise}" if noise else split, *(f"{100 * one:.1f}" for one in shares)]
                print_row(*cells, f"{scores.ece:.3f}", kept, "" if minutes is None else f"{minutes:.1f}")


if __name__ == "__main__":
    main()
