"""How much `farman check` and `farman suggest` help with labelling.

python benchmarks/labelling.py [check] [suggest] [--split dev] [--seeds 3]
"""

import argparse
from dataclasses import replace
from random import Random
from statistics import fmean

from public_data import data_folder, print_header, print_row

import farman

FLIPPED_SHARE = 0.05
FIRST_ROWS, ROUNDS, ROUND_ROWS = 300, 8, 100


def flipped_rows_found(rows, seed):
    """Of the rows given a wrong intent, how many there are, and how many are among that many top suspects."""
    random = Random(seed)
    intents = sorted({row.intent for row in rows})
    flipped = set(random.sample(range(len(rows)), round(FLIPPED_SHARE * len(rows))))
    spoiled = [replace(row, line=index) for index, row in enumerate(rows)]
    for index in sorted(flipped):
        spoiled[index].intent = random.choice([intent for intent in intents if intent != rows[index].intent])
    suspects = farman.check(spoiled, suspects=len(flipped)).suspects
    return len(flipped), sum(suspect.example.line in flipped for suspect in suspects)


def measure_check(folder):
    print_header("data", "flipped rows", "among that many top suspects")
    for path in ("snips/train", "massive-10/fa-IR.jsonl", "injongo/twi/train-374.jsonl"):
        flipped, found = flipped_rows_found(farman.read(folder / path).examples, seed=0)
        print_row(path, flipped, f"{found} ({found / flipped:.1%})")


def learning_curves(data, split, seed):
    """Exact match and words labelled, by the number of rows: for suggested picks and for random ones."""
    pool = data.select("train").examples
    Random(seed).shuffle(pool)
    by_text = {row.text: row for row in pool}

    def trained_on(rows):
        parser = farman.train(rows, language="fa", seed=seed)
        scores = farman.evaluate(parser, data, split=split)
        return parser, (100 * scores.exact_match, sum(len(row.text.split()) for row in rows))

    labelled, suggested = pool[:FIRST_ROWS], {}
    for rounds_left in reversed(range(ROUNDS + 1)):
        parser, suggested[len(labelled)] = trained_on(labelled)
        if rounds_left:
            picks = farman.suggest(parser, by_text, ROUND_ROWS, labelled=labelled, seed=seed)
            labelled = labelled + [by_text[pick.text] for pick in picks]
    # Random picks need no model, so only the halfway and the last round are trained.
    sizes = (FIRST_ROWS + ROUNDS * ROUND_ROWS // 2, len(labelled))
    return suggested, {FIRST_ROWS: suggested[FIRST_ROWS]} | {size: trained_on(pool[:size])[1] for size in sizes}


def measure_suggest(folder, split, seeds):
    data = farman.read(folder / "massive/fa-IR.jsonl")
    suggested, random = zip(*(learning_curves(data, split, seed) for seed in range(seeds)), strict=True)

    def cells(curves, size):
        if size not in curves[0]:
            return "", ""
        exact, words = zip(*(curve[size] for curve in curves), strict=True)
        return f"{fmean(exact):.1f} ({', '.join(f'{one:.1f}' for one in exact)})", f"{fmean(words):,.0f}"

    print_header("rows", "suggested: exact match", "words", "random: exact match", "words")
    for size in suggested[0]:
        print_row(size, *cells(suggested, size), *cells(random, size))
    last = max(suggested[0])
    goal = fmean(curve[last][0] for curve in random)
    reached = [size for size in suggested[0] if fmean(curve[size][0] for curve in suggested) >= goal]
    if reached:
        print(f"\nSuggested picks pass random's {goal:.1f} at {reached[0]} rows: {1 - reached[0] / last:.0%} fewer.")
    else:
        print(f"\nSuggested picks never reach random's {goal:.1f}.")


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("parts", nargs="*", default=["check", "suggest"])
    options.add_argument("--split", default="test")
    options.add_argument("--seeds", type=int, default=3)
    chosen = options.parse_args()
    folder = data_folder()
    if "check" in chosen.parts:
        measure_check(folder)
    if "suggest" in chosen.parts:
        measure_suggest(folder, chosen.split, chosen.seeds)
