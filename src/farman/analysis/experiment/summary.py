"""From a grid's records to its tables and plots: the mean and standard deviation over seeds."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import fmean, stdev
from typing import Any, NamedTuple

from farman.analysis.experiment.grid import AXES, Settings, describe
from farman.analysis.experiment.run import Record
from farman.data.formats.delimited import text_cell
from farman.files import replacing
from farman.metrics import HEADLINES, TITLES

_TABLE_SCORES = ("intent_accuracy", "intent_macro_f1", "token_accuracy", "slot_f1", "slot_macro_f1", "exact_match")
_CURVES = {"noise": "Share of the words with a typing error", "shots": "Target examples of each intent"}


class Cell(NamedTuple):
    """The runs that differ only in their seed, on one test set at one noise rate."""

    settings: Settings
    seeds: list[dict[str, float]]

    def spread(self, score: str) -> tuple[float | None, float | None]:
        """The mean, and the sample standard deviation if there are two seeds or more."""
        values = [scores[score] for scores in self.seeds if score in scores]
        return fmean(values) if values else None, stdev(values) if len(values) > 1 else None


def summarise(title: str, records: Sequence[Record], folder: Path) -> str:
    """Write results.md, results.csv, and a plot for each of noise and shots that varies. Gives the Markdown."""
    cells = _cells(records)
    names = _names(cells)
    markdown = _markdown(title, cells, names, [record for record in records if "error" in record])
    with replacing(folder / "results.md") as draft:
        draft.write_text(markdown, encoding="utf-8")
    with replacing(folder / "results.csv") as draft, draft.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow([*names, "seeds", *(f"{score}_{part}" for score in TITLES for part in ("mean", "std"))])
        for cell in cells:
            settings = [_as_text(cell.settings.get(name)) for name in names]
            writer.writerow([*settings, len(cell.seeds), *(part for score in TITLES for part in cell.spread(score))])
    for axis in _CURVES:
        _plot(cells, axis, folder / f"{axis}.png")
    return markdown


def _cells(records: Iterable[Record]) -> list[Cell]:
    seeds = defaultdict(list)
    for record in records:
        settings = [(name, value) for name, value in record["settings"].items() if name != "seed"]
        for result in record.get("results", []):
            seeds[*settings, ("test", result["test"]), ("noise", result["noise"])].append(result["scores"])
    return [Cell(dict(settings), scores) for settings, scores in seeds.items()]


def _names(cells: Sequence[Cell]) -> list[str]:
    """Every setting of any cell, the main axes first."""
    names = dict.fromkeys(name for cell in cells for name in cell.settings)
    return [*(name for name in AXES if name in names), *(name for name in names if name not in AXES)]


def _telling(cells: Sequence[Cell], names: Iterable[str]) -> list[str]:
    """The settings that tell cells apart: each main axis that varies, and any other that those do not settle."""
    chosen: list[str] = []
    for name in names:
        known = chosen if name not in (*AXES, "test", "noise") else []
        before, after = ({tuple(map(cell.settings.get, some)) for cell in cells} for some in (known, [*known, name]))
        if len(after) > len(before):
            chosen.append(name)
    return chosen


def _markdown(title: str, cells: Sequence[Cell], names: list[str], failures: Sequence[Record]) -> str:
    lines = [f"# {_escaped(title)}", ""]
    if cells:
        shown = _telling(cells, names)
        scores = [score for score in _TABLE_SCORES if any(cell.spread(score)[0] is not None for cell in cells)]
        fixed = [name for name in names if len({cell.settings.get(name) for cell in cells}) == 1]
        note = ", ".join(f"{name}={_escaped(cells[0].settings[name])}" for name in fixed)
        lines += [
            "In percent: the mean ± standard deviation over seeds." + (f" In all rows: {note}." if note else ""),
            "",
        ]
        rows = [[*shown, "seeds", *map(TITLES.__getitem__, scores)], ["---"] * len(shown) + ["--:"] * (1 + len(scores))]
        for cell in cells:
            settings = [_escaped(cell.settings.get(name, "")) for name in shown]
            figures = [" ± ".join(f"{100 * x:.1f}" for x in cell.spread(score) if x is not None) for score in scores]
            rows.append([*settings, str(len(cell.seeds)), *figures])
        lines += [f"| {' | '.join(row)} |" for row in rows] + [""]
    if failures:
        lines += ["## Failed runs", ""]
        lines += [f"- {_escaped(describe(one['settings']))}: {_escaped(one['error'])}" for one in failures]
        lines.append("")
    return "\n".join(lines)


def _escaped(value: Any) -> str:
    return re.sub(r"[\\`*|<>\[\]$]", r"\\\g<0>", " ".join(str(value).split()))


def _as_text(value: Any) -> Any:
    return text_cell(value) if isinstance(value, str) else value


def _plot(cells: Sequence[Cell], axis: str, path: Path) -> None:
    """A line for each set of cells that differ only in `axis`, and a panel for each score and data set."""
    groups = defaultdict(list)
    for cell in cells:
        if axis in cell.settings:
            groups[*(item for item in cell.settings.items() if item[0] != axis)].append(cell)
    lines = [sorted(line, key=lambda cell: cell.settings[axis]) for line in groups.values() if len(line) > 1]
    if not lines:
        return
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    firsts = [line[0] for line in lines]
    scores = [score for score in HEADLINES if any(cell.spread(score)[0] is not None for cell in firsts)]
    # With one task, exact match says little more than the task's own score.
    if all(cell.settings.get("task", "joint") != "joint" for cell in firsts):
        scores = [score for score in scores if score != "exact_match"] or scores
    corpora = list(dict.fromkeys(cell.settings["data"] for cell in firsts))
    with rc_context({"text.parse_math": False}), replacing(path) as draft:
        figure = Figure(figsize=(4 * len(scores) + 3, 3.2 * len(corpora)), layout="constrained")
        for corpus, panels in zip(corpora, figure.subplots(len(corpora), len(scores), squeeze=False), strict=True):
            own = [line for line in lines if line[0].settings["data"] == corpus]
            names = _telling([line[0] for line in own], [name for name in _names(firsts) if name != axis]) or ["model"]
            handles = {}
            for number, line in enumerate(own):
                label = _label(line[0], names)
                for score, panel in zip(scores, panels, strict=True):
                    if drawn := _draw(panel, line, axis, score, f"C{number}", "os^"[number // 10 % 3]):
                        handles[label] = drawn
            for score, panel in zip(scores, panels, strict=True):
                panel.set(title=corpus, xlabel=_CURVES[axis], ylabel=f"{TITLES[score]}, %")
                panel.grid(alpha=0.3)
            panels[-1].legend(handles.values(), handles, loc="upper left", bbox_to_anchor=(1, 1), fontsize="small")
        figure.savefig(draft, dpi=120)


def _label(cell: Cell, names: list[str]) -> str:
    values = {name: cell.settings[name] for name in names if name in cell.settings}
    return " ".join(Path(value).name if isinstance(value, str) else f"{name}={value}" for name, value in values.items())


def _draw(panel: Any, line: list[Cell], axis: str, score: str, colour: str, marker: str) -> Any:
    spreads = [(cell.settings[axis], *cell.spread(score)) for cell in line]
    points = [(x, 100 * mean, 100 * (deviation or 0)) for x, mean, deviation in spreads if mean is not None]
    if not points:
        return None
    panel.set_xticks([x for x, _, _ in points])
    return panel.errorbar(*zip(*points, strict=True), color=colour, marker=marker, markersize=4, capsize=2)
