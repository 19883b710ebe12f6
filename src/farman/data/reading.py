"""Reading labelled data, in whichever format its content shows."""

from pathlib import Path
from typing import Any

from farman.data.collector import Collector
from farman.data.formats import conll, delimited, jsonl, seq, word_tags
from farman.data.options import ReadOptions
from farman.data.source import Source
from farman.errors import FarmanError
from farman.files import StrPath
from farman.schema import Dataset


def read(*paths: StrPath, **options: Any) -> Dataset:
    """Read files and folders into one Dataset. The options are those of ReadOptions."""
    collector, chosen = Collector(), ReadOptions(**options)
    for path in map(Path, paths):
        if path.is_dir():
            seq.read(path, collector, chosen.encoding)
            continue
        source = Source.load(path, chosen.encoding)
        collector.file, first = source.name, "".join(source.head[:1])
        if first.startswith("{"):
            jsonl.read(source, collector)
        elif "<=>" in first:
            word_tags.read(source, collector)
        elif first.startswith("# "):
            conll.read(source, collector)
        else:
            delimited.read(source, collector, chosen)
    if collector.errors:
        raise FarmanError("\n".join(map(str, collector.errors[:10])))
    collector.losses.warn()
    return collector.dataset


def read_lines(path: StrPath, encoding: str | None = None) -> list[str]:
    """Unlabelled text: the lines of a file that are not blank."""
    return list(filter(None, map(str.strip, Source.load(Path(path), encoding).lines())))
