"""A folder of three files with a line for each row: `seq.in` (words), `seq.out` (tags) and `label` (intent)."""

from itertools import zip_longest

from farman.data.collector import Collector
from farman.data.source import Location, Source
from farman.data.tags import spans_from_tags, word_bounds
from farman.errors import FarmanError

FILES = ("seq.in", "seq.out", "label")


def read(folder: Location, collector: Collector, encoding: str | None) -> None:
    columns = {
        name: Source.load(folder / name, encoding).text().rstrip().replace("\r\n", "\n").replace("\r", "\n").split("\n")
        for name in FILES
        if (folder / name).exists()
    }
    if len(set(map(len, columns.values()))) > 1:
        counts = ", ".join(f"{name} has {len(lines)}" for name, lines in columns.items())
        raise FarmanError(f"{folder}: the files differ in their number of lines ({counts}). Give each row one in each.")
    collector.file = str(folder / "seq.in")
    for number, (text, tags, intent) in enumerate(zip_longest(*(columns.get(name, ()) for name in FILES)), 1):
        if (text := text.strip()) or (tags or "").strip() or (intent or "").strip():
            with collector.at(number):
                collector.add(text, intent, () if tags is None else spans_from_tags(word_bounds(text), tags.split()))
