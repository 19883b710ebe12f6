"""The accuracy, abstention and calibration of `fast`, with default settings, on each data set's test rows.

python benchmarks/accuracy.py [NAME]...
"""

import sys
import time

from public_data import data_folder, print_header, print_row

import farman

# training data: test data, and the noise rates to score it at
SETS = {
    "atis-fa/train.txt": [("atis-fa/test.txt", 0), ("atis-fa/dev.txt", 0)],
    "massive-10/fa-IR.jsonl": [("massive/fa-IR.jsonl", 0), ("massive/fa-IR.jsonl", 0.3)],
    "massive-10/es-ES.jsonl": [("massive/es-ES.jsonl", 0)],
    "massive-10/zh-CN.jsonl": [("massive/zh-CN.jsonl", 0)],
    "injongo/zul/train.jsonl": [("injongo/zul/test.jsonl", 0)],
    "injongo/twi/train-374.jsonl": [("injongo/twi/test.jsonl", 0)],
    "massive/fa-IR.jsonl": [("massive/fa-IR.jsonl", 0)],
    "atis/train": [("atis/test", 0)],
    "snips/train": [("snips/test", 0)],
    "clinc/train.jsonl": [("clinc/test.jsonl", 0)],
}


def main(names):
    folder = data_folder()
    print_header("train", "rows", "CPU s", "test", "intent", "slot F1", "exact match", "ECE", "right, but withheld")
    for name, tests in SETS.items():
        if names and not any(part in name for part in names):
            continue
        data = farman.read(folder / name)
        began = time.process_time()
        parser = farman.train(data)
        seconds = f"{time.process_time() - began:.1f}"
        for test, noise in tests:
            scores = farman.evaluate(parser, farman.read(folder / test), noise=noise)
            slot_f1 = f"{100 * scores.slot_f1:.1f}" if parser.labels else ""
            withheld = scores.abstention.right_given_up / scores.abstention.right
            print_row(
                name.partition(".")[0],
                f"{parser.info['rows']:,}",
                seconds,
                f"noise {noise}" if noise else "dev" if "dev" in test else "test",
                f"{100 * scores.intent_accuracy:.1f}",
                slot_f1,
                f"{100 * scores.exact_match:.1f}",
                f"{scores.ece:.3f}",
                f"{withheld:.1%}",
            )
        if name.startswith("clinc"):
            outside = parser.parse_batch((folder / "clinc/out-of-scope-test.txt").read_text("utf-8").splitlines())
            rejected = sum(parse.intent is None for parse in outside) / len(outside)
            answered = scores.intent_accuracy * (1 - withheld)
            print(
                f"\nclinc: {rejected:.1%} of out-of-scope lines rejected; {answered:.1%} of the rest answered rightly."
            )


if __name__ == "__main__":
    main(sys.argv[1:])
