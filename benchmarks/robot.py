"""How often the built-in robot models plan rightly, and how often they move wrongly.

python benchmarks/robot.py [commands] [massive] [--set first] [--split dev] [--list]
"""

import argparse
import json
import math
from collections import Counter
from pathlib import Path

from public_data import data_folder, print_header, print_row

import farman
from farman.robot.builtin import LANGUAGES
from farman.robot.limits import Limits
from farman.robot.steps import Goto, Move, Turn
from farman.text.noise import add_noise

SETS = {
    "first": Path(__file__).with_name("robot_commands"),
    "second": Path(__file__).with_name("robot_commands") / "second",
}
MASSIVE = {"es": "es-ES", "en": "en-US", "fa": "fa-IR"}
TYPO_RATE, TYPO_SEEDS = 0.3, range(5)
LIMITS = Limits()


def close(a, b):
    return math.isclose(a, b, abs_tol=1e-3)


def speed_matches(speed, usual, wanted):
    if "speed" in wanted:
        return speed < usual if wanted["speed"] == "slow" else speed > usual
    return close(speed, wanted.get("speed_m_s", usual))


def step_matches(step, wanted):
    if step.action != wanted["action"]:
        return False
    match step:
        case Move(distance, speed):
            far = wanted["distance_m"] if "distance_m" in wanted else wanted["short"] * LIMITS.short_step_m
            return close(distance, far) and speed_matches(speed, LIMITS.speed_m_s, wanted)
        case Turn(angle, speed):
            usual = LIMITS.turn_speed_rad_s
            return close(angle, wanted["angle_rad"]) and speed_matches(speed or usual, usual, wanted)
        case Goto(x, y):
            return close(x, wanted["x_m"]) and close(y, wanted["y_m"])
    return True


def outcome(plan, wanted):
    """`wrong` is any motion but the one asked for. `still` is a command that was not carried out."""
    if len(plan.steps) == len(wanted) and all(map(step_matches, plan.steps, wanted)):
        return "right"
    return "wrong" if plan.moves else "still" if wanted else "right"


def share(count, total):
    return f"{count} ({count / total:.1%})"


def measure_commands(folder, listing):
    print_header("language", "commands", "wholly right", "refused", "other rows", "wrong motion", "with typos")
    misses = []
    for code in LANGUAGES:
        parser = farman.load(f"robot-{code}")
        rows = [json.loads(line) for line in (folder / f"{code}.jsonl").read_text(encoding="utf-8").splitlines()]
        clean = [farman.Example(row["text"], None) for row in rows]
        counts = Counter()
        for seed in None, *TYPO_SEEDS:
            for row, example in zip(rows, clean if seed is None else add_noise(clean, TYPO_RATE, seed), strict=True):
                plan = farman.plan(parser, example.text)
                result = outcome(plan, row["steps"])
                if seed is None:
                    counts[result if row["steps"] or result == "wrong" else "other"] += 1
                else:
                    counts["wrong with typos"] += result == "wrong"
                if result == "wrong" or (result == "still" and seed is None):
                    misses.append(f"- {result}: {example.text} → {plan.refused or plan.steps}; wanted {row['steps']}")
        commands = sum(bool(row["steps"]) for row in rows)
        print_row(
            code,
            commands,
            share(counts["right"], commands),
            share(counts["still"], commands),
            len(rows) - commands,
            share(counts["wrong"], len(rows)),
            f"{counts['wrong with typos'] / len(rows) / len(TYPO_SEEDS):.1%}",
        )
    if listing:
        print("", *misses, sep="\n")


def measure_massive(folder, split):
    print_header("language", "sentences", "that move the robot", "which")
    for code, locale in MASSIVE.items():
        parser = farman.load(f"robot-{code}")
        rows = farman.read(folder / "massive" / f"{locale}.jsonl").select(split)
        moving = [row.text for row in rows if farman.plan(parser, row.text).moves]
        print_row(code, len(rows), len(moving), "; ".join(moving))


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("parts", nargs="*", default=["commands", "massive"])
    options.add_argument("--set", choices=SETS, default="second")
    options.add_argument("--split", choices=["dev", "test"], default="test")
    options.add_argument("--list", action="store_true", help="print each miss; a set is not blind once these are read")
    arguments = options.parse_args()
    if "commands" in arguments.parts:
        measure_commands(SETS[arguments.set], arguments.list)
    if "massive" in arguments.parts:
        measure_massive(data_folder(), arguments.split)


if __name__ == "__main__":
    main()
