"""Pretrained word vectors: fastText `.vec`, and word2vec text and binary, plain or compressed."""

import tempfile
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import IO

from farman.errors import FarmanError
from farman.files import StrPath
from farman.runtime.scorer import Floats

COMMONEST = 50_000
_LONGEST_WORD = 4096


def read_vectors(path: StrPath, words: Collection[str], key: Callable[[str], str]) -> dict[str, Floats]:
    """By key, the vectors of `words` and of the file's commonest. Of two spellings of one key, the commoner wins."""
    from gensim import utils
    from gensim.models import KeyedVectors

    # Real files run to gigabytes, so records are sifted unparsed, and gensim reads only those that are kept.
    kept: dict[str, bytes] = {}
    try:
        with utils.open(Path(path).resolve(), "rb") as file, tempfile.TemporaryDirectory() as folder:
            count, size = map(int, file.readline(100).removeprefix(b"\xef\xbb\xbf").split())
            binary = _is_binary(file, size)
            rank = -1
            for rank, (word, numbers) in enumerate(_binary_records(file, size) if binary else _text_records(file)):
                found = key(word.decode(errors="replace"))
                if found and (rank < COMMONEST or found in words):
                    kept.setdefault(found, numbers)
            if rank + 1 < count or not kept:
                raise EOFError(f"it ends after {rank + 1:,} of its {count:,} words")
            sifted = Path(folder) / "vectors"
            records = (b"%d %b" % record for record in enumerate(kept.values()))
            sifted.write_bytes(b"%d %d\n" % (len(kept), size) + b"".join(records))
            return dict(zip(kept, KeyedVectors.load_word2vec_format(str(sifted), binary=binary).vectors, strict=True))
    except (OSError, ValueError, EOFError) as error:
        raise FarmanError(
            f"{path}: cannot read these word vectors ({getattr(error, 'strerror', None) or str(error)[:80]}). "
            "Give a fastText .vec file or a word2vec file: its first line is the number of words and their size."
        ) from error


def _is_binary(file: IO[bytes], size: int) -> bool:
    start = file.tell()
    numbers = file.readline(_LONGEST_WORD + 32 * size).partition(b" ")[2]
    file.seek(start)
    return len(numbers.split()) < size or bool(numbers.translate(None, b"0123456789+-.eE \r\n"))


def _text_records(file: IO[bytes]) -> Iterator[tuple[bytes, bytes]]:
    for line in file:
        word, _, numbers = line.partition(b" ")
        if numbers:
            yield word, numbers


def _binary_records(file: IO[bytes], size: int) -> Iterator[tuple[bytes, bytes]]:
    pending = b""
    while chunk := file.read(1 << 20):
        pending, at = pending + chunk, 0
        while 0 <= (space := pending.find(b" ", at)) < len(pending) - 4 * size:
            yield pending[at:space], pending[space + 1 : (at := space + 1 + 4 * size)]
        pending = pending[at:]
