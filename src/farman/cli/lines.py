"""Utterances in and JSON out, a line each."""

import codecs
import io
import json
import os
import sys
from collections.abc import Iterable, Iterator
from typing import Any

import orjson

from farman.schema import MAX_UTTERANCE_CHARS

_READ_BYTES = 1 << 17


def input_batches(texts: list[str] | None) -> Iterator[list[str]]:
    """The arguments or, if there are none, stdin's lines as they arrive: in large batches from a file, singly if typed.

    Memory stays constant, because a line is kept only to one character past the limit, at which it is refused.
    """
    if texts:
        yield texts
        return
    decode = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder("utf-8-sig")("surrogateescape"), True).decode
    unfinished = ""
    while block := os.read(sys.stdin.fileno(), _READ_BYTES):
        *lines, unfinished = (unfinished + decode(block)).split("\n")
        unfinished = unfinished[: MAX_UTTERANCE_CHARS + 1]
        if lines:
            yield [line[: MAX_UTTERANCE_CHARS + 1] for line in lines]
    if unfinished := unfinished + decode(b"", final=True):
        yield [unfinished.removesuffix("\n")[: MAX_UTTERANCE_CHARS + 1]]


def print_json(objects: Iterable[dict[str, Any]]) -> None:
    sys.stdout.buffer.write(b"".join(map(_json_line, objects)))
    sys.stdout.buffer.flush()


def _json_line(fields: dict[str, Any]) -> bytes:
    try:
        return orjson.dumps(fields, option=orjson.OPT_APPEND_NEWLINE)
    except orjson.JSONEncodeError:  # a lone surrogate, which only an escape can carry
        return json.dumps(fields).encode() + b"\n"
