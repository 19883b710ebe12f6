"""`fast` beside spaCy on massive-10/fa-IR, each on one core, in CPU time.

python benchmarks/speed.py [--spacy PYTHON]; `make benchmarks` builds spaCy's environment.
"""

import argparse
import json
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from processes import FARMAN, measure, write_lines
from public_data import data_folder, print_header, print_row

import farman

PEERS = Path(__file__).with_name("peers")
SPACY_EPOCHS, ROUNDS = 15, 3
TRAIN = """
import sys, time, farman
rows, train = farman.read(sys.argv[1]), farman.train
began = time.process_time()
parser = train(rows, language="fa")
print(time.process_time() - began)
parser.save(sys.argv[2])
"""


def main(spacy_python, scratch):
    folder = data_folder()
    train = farman.read(folder / "massive-10/fa-IR.jsonl")
    test = farman.read(folder / "massive/fa-IR.jsonl").select("test")
    farman.write(train, rows := scratch / "train.jsonl")
    seen = {row.text for row in train}
    all_texts = write_lines(scratch / "all.txt", (row.text for row in test))
    texts = write_lines(scratch / "new.txt", dict.fromkeys(row.text for row in test if row.text not in seen))
    first = write_lines(scratch / "first.txt", [test[0].text])
    pythons = {"spacy": spacy_python, "farman": sys.executable}
    training = {
        "spacy": measure(spacy_python, PEERS / "spacy_train.py", "fa", rows, scratch / "spacy", SPACY_EPOCHS),
        "farman": measure(sys.executable, "-c", TRAIN, rows, scratch / "farman"),
    }

    def run(library, mode, lines):
        return measure(pythons[library], PEERS / "parse_once.py", library, scratch / library, lines, mode)

    def medians(mode, lines, figure):
        """The two take turns, so that a change in the machine's load falls on both."""
        rounds = [[figure(run(library, mode, lines)) for library in pythons] for _ in range(ROUNDS)]
        return [median(column) for column in zip(*rounds, strict=True)]

    def show(name, theirs, ours, form):
        print_row(name, form(theirs), form(ours), f"{theirs / ours:.1f}×")

    def reported(cost):
        return json.loads(cost.output)[0]

    print_header("", "spaCy", "farman", "ratio")
    show("training, calibration included", *(float(cost.output) for cost in training.values()), "{:.1f} s".format)
    show("one parse, median", *medians("one", texts, reported), lambda seconds: f"{1000 * seconds:.2f} ms")
    show("batch, utterances a second", *medians("batch", texts, reported), lambda seconds: f"{1 / seconds:,.0f}")
    start = medians("first", first, lambda cost: cost.cpu_seconds)
    show("process start to first parse, in Python", *start, "{:.2f} s".format)
    command = median(measure(FARMAN, "parse", scratch / "farman", "--json", stdin=first).cpu_seconds for _ in range(5))
    show("the same, by `farman parse`", start[0], command, "{:.2f} s".format)
    show("peak memory, one by one", *(run(library, "one", texts).megabytes for library in pythons), "{:.0f} MB".format)
    batches = [run(library, "batch", all_texts) for library in pythons]
    show("peak memory, one batch", *(cost.megabytes for cost in batches), "{:.0f} MB".format)
    streamed = measure(FARMAN, "parse", scratch / "farman", "--json", stdin=all_texts).megabytes
    show("the same, by `farman parse`", batches[0].megabytes, streamed, "{:.0f} MB".format)
    golds = [[row.intent, [list(span[:3]) for span in sorted(row.slots)]] for row in test]
    exact = [sum(map(list.__eq__, json.loads(cost.output)[1], golds)) / len(golds) for cost in batches]
    print_row("exact match", *(f"{100 * share:.1f}" for share in exact), "")


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--spacy", default=PEERS.parent.parent / ".venv-spacy/bin/python", help="a Python with spaCy")
    with TemporaryDirectory() as folder:
        main(options.parse_args().spacy, Path(folder))
