"""A JSON document whose objects know their line, and check the type of what is taken from them."""

import json
import re
from collections.abc import Iterator
from typing import Any

from farman.data.findings import FileError, RowError
from farman.data.source import Source

_NEXT_BRACE = re.compile(r'(?:[^"{}]++|"(?:[^"\\]++|\\.)*+")*+([{}])')
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")


class Node(dict[str, Any]):
    __slots__ = ("line",)
    line: int

    def text(self, key: str, default: str | None = None) -> str:
        value = default if self.get(key) is None else self[key]
        if not isinstance(value, str):
            raise RowError(f'"{key}" is missing, or is not text. Export the file again.')
        return value

    def texts(self, key: str) -> list[str]:
        return self._list(key, str)

    def nodes(self, key: str) -> list["Node"]:
        return self._list(key, Node)

    def named_nodes(self, key: str) -> dict[str, "Node"]:
        value = self.get(key) or {}
        if not isinstance(value, dict) or not all(isinstance(item, Node) for item in value.values()):
            raise RowError(f'"{key}" must hold an object for each name. Export the file again.')
        return value

    def _list(self, key: str, kind: type) -> list[Any]:
        value = self.get(key) or []
        if not isinstance(value, list) or not all(isinstance(item, kind) for item in value):
            raise RowError(f'"{key}" must be a list of {"texts" if kind is str else "objects"}. Export the file again.')
        return value


def load(source: Source) -> Node:
    """The document. A list at the top becomes an object with that list under "items"."""
    text = source.text()
    lines = _object_lines(text)

    def node(pairs: list[tuple[str, Any]]) -> Node:
        made = Node(pairs)
        made.line = next(lines)
        if len(made) < len(pairs):
            raise FileError(source.name, made.line, "this object has one key twice, and one would be lost. Merge them.")
        return made

    try:
        document = json.loads(text, object_pairs_hook=node)
        if _SURROGATE.search(text):
            json.dumps(document, ensure_ascii=False).encode()  # half of a surrogate pair is not text
    except json.JSONDecodeError as error:
        raise FileError(source.name, error.lineno, f"not JSON ({error.msg}, column {error.colno}). Mend it.") from error
    except (ValueError, RecursionError) as error:
        raise FileError(source.name, 0, f"cannot read this JSON ({error}). Export the file again.") from error
    if not isinstance(document, Node):
        document = Node(items=document)
        document.line = 1
    return document


def _object_lines(text: str) -> Iterator[int]:
    """The first line of each object, in the order in which they close, as the decoder meets them."""
    opened, line = [], 1
    for brace in _NEXT_BRACE.finditer(text):
        line += brace[0].count("\n")
        if brace[1] == "{":
            opened.append(line)
        else:
            yield opened.pop()
