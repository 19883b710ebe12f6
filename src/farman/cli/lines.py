"""Utterances in and JSON out, a line each."""

import codecs
import io
import json
import os
import re
import sys
from collections.abc import Iterable, Iterator
from typing import Any

import orjson

from farman.schema import MAX_UTTERANCE_CHARS

_READ_BYTES = 1 << 14
_UNDECODED = re.compile("[\udc80-\udcff\0]")  # bytes that are not UTF-8, and the zeros of UTF-16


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


def line_fault(line: str) -> str | None:
    """Why a line cannot be read, if it cannot."""
    if len(line) > MAX_UTTERANCE_CHARS:
        return f"The utterance is over the limit of {MAX_UTTERANCE_CHARS:,} characters. Split it into sentences."
    if _UNDECODED.search(line):
        return "The utterance is not UTF-8 text. Save or convert the input as UTF-8."
    return None


def print_json(objects: Iterable[dict[str, Any]]) -> None:
    sys.stdout.buffer.write(b"".join(map(_json_line, objects)))
    sys.stdout.buffer.flush()


def _json_line(fields: dict[str, Any]) -> bytes:
    try:
        return orjson.dumps(fields, option=orjson.OPT_APPEND_NEWLINE)
    except orjson.JSONEncodeError:  # a lone surrogate, which only an escape can carry
        return json.dumps(fields).encode() + b"\n"
