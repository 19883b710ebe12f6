"""Each command from process start to exit, on a small and a large input, in CPU seconds on one core."""

from pathlib import Path
from tempfile import TemporaryDirectory

from processes import FARMAN, measure, write_lines
from public_data import data_folder, print_header, print_row

import farman
from farman.robot.builtin import CORPORA


def main(scratch):
    folder = data_folder()
    small, large = folder / "injongo/twi/train-374.jsonl", folder / "massive/es-ES.jsonl"
    texts = [row.text for row in farman.read(large)]
    commands = [row.text for row in farman.read(CORPORA / "es/train.csv")]
    one, many = write_lines(scratch / "one.txt", commands[:1]), write_lines(scratch / "many.txt", texts)
    few, orders = write_lines(scratch / "few.txt", texts[:200]), write_lines(scratch / "orders.txt", commands * 10)
    little, big, sheet = scratch / "small.farman", scratch / "large.farman", scratch / "out.xlsx"

    def show(name, *runs):
        cells = []
        for size, arguments, *stdin in runs:
            cost = measure(FARMAN, *arguments, stdin=next(iter(stdin), None), statuses=(0, 1))
            cells += [size, f"{cost.cpu_seconds:.2f} s, {cost.megabytes:.0f} MB"]
        print_row(f"`{name}`", *cells, *[""] * (4 - len(cells)))

    print_header("command", "small input", "cost", "large input", "cost")
    show("--help", ("", ["--help"]))
    show("train", ("374 rows", ["train", small, "-o", little]), ("11,514 rows", ["train", large, "-o", big]))
    show("parse --json", ("1 line", ["parse", little, "--json"], one), ("16,521 lines", ["parse", big, "--json"], many))
    show("evaluate", ("374 rows", ["evaluate", little, small]), ("2,974 rows", ["evaluate", big, large]))
    show("check", ("374 rows", ["check", small]), ("16,521 rows", ["check", large]))
    show("convert", ("374 rows", ["convert", small, "-o", sheet]), ("16,521 rows", ["convert", large, "-o", sheet]))
    suggest = [["suggest", big, lines, "-o", scratch / f"{lines.stem}.xlsx"] for lines in (few, many)]
    show("suggest", ("200 lines", suggest[0]), ("16,521 lines", suggest[1]))
    drive = ["drive", "robot-es", "--json"]
    show("drive --json", ("1 line", drive, one), (f"{10 * len(commands):,} lines", drive, orders))


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Path(folder))
