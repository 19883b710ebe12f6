"""A folder of three files with a line for each row: `seq.in` (words), `seq.out` (tags) and `label` (intent)."""

from collections import defaultdict
from contextlib import ExitStack
from itertools import zip_longest
from pathlib import Path

from farman.data.collector import Collector
from farman.data.findings import FileError
from farman.data.fitting import flat, one_line, without_roles, without_word_lists
from farman.data.losses import Losses
from farman.data.source import Location, Source
from farman.data.tags import spans_from_tags, tagged_words, word_bounds
from farman.errors import FarmanError
from farman.files import replacing
from farman.schema import Dataset, Example

FILES = ("seq.in", "seq.out", "label")


def read(folder: Location, collector: Collector) -> None:
    columns = {
        name: Source.load(folder / name, collector.options.encoding).text().removesuffix("\n").split("\n")
        for name in FILES
        if name == "seq.in" or (folder / name).exists()
    }
    rows = min(map(len, columns.values()))
    if any(line.strip() for lines in columns.values() for line in lines[rows:]):
        counts = ", ".join(f"{name} has {len(lines)}" for name, lines in columns.items())
        raise FileError(folder, 0, f"the files differ in their number of lines ({counts}). Give a row one in each.")
    collector.file = str(folder / "seq.in")
    for number, (text, tags, intent) in enumerate(zip_longest(*(columns.get(name, ()) for name in FILES)), 1):
        if (text := (text or "").strip()) or (tags or "").strip() or (intent or "").strip():
            with collector.at(number):
                collector.add(text, intent, () if tags is None else spans_from_tags(word_bounds(text), tags.split()))


def write(dataset: Dataset, folder: Path, losses: Losses) -> None:
    """Each split gets a folder of its own. No file is replaced until all are written."""
    parts: dict[Path, list[tuple[str, str, str]]] = defaultdict(list)
    has_splits = any(example.split for example in dataset)
    for example in without_word_lists(dataset, losses):
        if has_splits and not example.split:
            losses.add("row(s) of no split put in train", example.place)
        parts[folder / (example.split or "train") if has_splits else folder].append(_lines(example, losses))
    for earlier in [*folder.glob("seq.in"), *folder.glob("*/seq.in")]:
        if earlier.parent not in parts:
            raise FarmanError(f"{earlier}: these earlier rows would mix with the new ones. Choose an empty folder.")
    with ExitStack() as drafts:
        for part, rows in parts.items():
            for name, lines in zip(FILES, zip(*rows, strict=True), strict=True):
                drafts.enter_context(replacing(part / name)).write_bytes("\n".join([*lines, ""]).encode())


def _lines(example: Example, losses: Losses) -> tuple[str, str, str]:
    example = one_line(flat(without_roles(example, losses), losses), losses)
    text = example.text
    words = tagged_words(text, example.slots)
    if len(words) != len(text.split()):
        losses.add("text(s) given a space where a slot starts or ends inside a word (CoNLL needs none)", example.place)
        text = " ".join(text[start:end] for start, end, _ in words)
    if "\0" in text or text.startswith("\ufeff"):  # either would pass for a sign of the file's encoding
        losses.add("text(s) written with \ufffd for a NUL or a byte order mark", example.place)
        text = text.replace("\0", "\ufffd").replace("\ufeff", "\ufffd")
    if spaced := sum(" " in span.label for span in example.slots):
        losses.add("slot label(s) written with _ for each space", example.place, spaced)
    return text, " ".join(tag.replace(" ", "_") for _, _, tag in words), example.intent or ""
