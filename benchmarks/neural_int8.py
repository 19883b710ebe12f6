"""Exact match lost to int8, on the 2,033 Persian dev rows of MASSIVE.

python benchmarks/transfer.py --keep models massive
python benchmarks/neural_int8.py models/massive.farman
"""

import sys
from dataclasses import replace

import torch
from public_data import data_folder, print_header, print_row

import farman
from farman.training.neural.export import TorchScorer, export
from farman.training.neural.network import Network
from farman.training.neural.weights import KeptWeights

DATA = data_folder()


def main():
    torch.set_num_threads(1)
    model = farman.load(sys.argv[1] if sys.argv[1:] else sys.exit(__doc__)).model
    kept = KeptWeights.restore(model.weights)
    network = Network(kept.architecture, kept.names)
    kept.copy_to(network)
    data = farman.read(DATA / "massive/fa-IR.jsonl")
    scorers = {
        "float32, in PyTorch": TorchScorer(network),
        "int8 with `reduce_range`, as saved": export(network),
        "int8 without it": export(network, reduce_range=False),
    }
    print_header("weights", "intent accuracy", "slot F1", "exact match")
    for name, scorer in scorers.items():
        parser = farman.Parser(replace(model, intent_scorer=scorer, slot_scorer=scorer))
        scores = farman.evaluate(parser, data, split="dev")
        shares = (scores.intent_accuracy, scores.slot_f1, scores.exact_match)
        print_row(name, *(f"{100 * share:.2f}" for share in shares))


if __name__ == "__main__":
    main()
