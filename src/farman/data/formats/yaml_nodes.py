"""A YAML file as nodes, which know their line and keep every scalar as text (`intent: no` is no boolean)."""

import yaml

from farman.data.findings import FileError
from farman.data.source import Source

MAX_DEPTH = 50
MAX_ALIASED_CHARS = 1_000_000  # what a file's aliases may stand for, in all

_Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def load(source: Source) -> list[yaml.Node]:
    """The file's documents."""
    text = source.text()
    try:
        _check_limits(text, source.name)
        return list(yaml.compose_all(text, _Loader))
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 0
        remedy = "Check the indentation, with spaces and no tabs, and the | after `examples:`."
        raise FileError(source.name, line, f"not YAML ({error.problem}). {remedy}") from error
    except yaml.YAMLError as error:
        odd = yaml.reader.Reader.NON_PRINTABLE.search(text)
        line = text.count("\n", 0, odd.start()) + 1 if odd else 0
        raise FileError(source.name, line, "YAML allows no control character. Remove it.") from error


def _check_limits(text: str, file: str) -> None:
    """Measure the file from its events, before anything is built from it."""
    opened: list[tuple[str | None, int]] = []  # each open collection's anchor, and the size at its start
    anchored: dict[str | None, int] = {}
    size = aliased = 0
    for event in yaml.parse(text, _Loader):
        size += 1
        if isinstance(event, yaml.ScalarEvent):
            anchored[event.anchor] = len(event.value)
            size += len(event.value)
        elif isinstance(event, yaml.AliasEvent):
            size += anchored.get(event.anchor, 0)
            aliased += anchored.get(event.anchor, MAX_ALIASED_CHARS + 1 if event.anchor in dict(opened) else 0)
        elif isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, size))
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = opened.pop()
            anchored[anchor] = size - start
        line = event.start_mark.line + 1 if event.start_mark else 0
        if len(opened) > MAX_DEPTH:
            raise FileError(file, line, f"nested past the limit of {MAX_DEPTH} levels. Flatten it.")
        if aliased > MAX_ALIASED_CHARS:
            message = f"the aliases stand for over the limit of {MAX_ALIASED_CHARS:,} characters. Write them out."
            raise FileError(file, line, message)
