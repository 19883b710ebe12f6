"""A data file's bytes and text, within the size limits."""

import io
import json
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, repeat
from pathlib import Path

from farman.data.findings import FileError

MAX_BYTES = 500_000_000  # of a file, and of a zip once unpacked
MAX_ZIP_FILES = 50_000
CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_HEAD_LINES = 200

Location = Path | zipfile.Path


@dataclass
class Source:
    name: str
    content: bytes
    encoding: str | None = None

    @classmethod
    def load(cls, path: Location, encoding: str | None = None) -> "Source":
        try:
            size = path.stat().st_size if isinstance(path, Path) else path.root.getinfo(path.at).file_size
            if size <= MAX_BYTES:
                with path.open("rb") as stream:
                    content = stream.read(size if path.is_file() else MAX_BYTES + 1)  # a pipe states no size
                size = len(content)
        except OSError as error:
            raise FileError(path, 0, f"cannot read it ({error.strerror or error}). Check the path.") from error
        if size > MAX_BYTES:
            raise FileError(path, 0, f"over the limit of {MAX_BYTES // 10**6} MB. Split it into smaller files.")
        return cls(str(path), content, encoding)

    def lines(self, keep_marks: bool = False) -> Iterator[str]:
        """The lines with their ends. Only CR and LF end one. Files that were joined have byte order marks inside."""
        marked = json.detect_encoding(self.content)  # for any text: UTF-8, unless its first bytes show another UTF
        encoding = (self.encoding or marked) if marked == "utf-8" else marked
        try:
            lines = io.TextIOWrapper(io.BytesIO(self.content), encoding, newline="")
            yield from lines if keep_marks else map(str.removeprefix, lines, repeat("\ufeff"))
        except LookupError as error:
            raise FileError(
                self.name, 0, f"no encoding is named {encoding!r}. Try --encoding utf-8, cp1252 or cp1256."
            ) from error
        except UnicodeError as error:
            raise FileError(
                self.name,
                self.content.decode(encoding, "replace").partition("\ufffd")[0].count("\n") + 1,
                f"this is not {encoding.upper()} text. Save the file as UTF-8, or name its code "
                "page with --encoding (cp1252 for Western European, cp1256 for Persian and Arabic).",
            ) from error

    def text(self) -> str:
        """The whole text, with LF for every line end."""
        return "".join(self.lines()).replace("\r\n", "\n").replace("\r", "\n")

    @cached_property
    def head(self) -> list[str]:
        """The first lines that are not blank, by which the format is told."""
        return list(islice(filter(None, (line[:100_000].strip() for line in self.lines())), _HEAD_LINES))

    def archive(self) -> zipfile.ZipFile:
        """The file as a zip that is whole and within the limits."""
        try:
            archive = zipfile.ZipFile(io.BytesIO(self.content))
            archive.filename = self.name
            members = archive.infolist()
            if len(members) > MAX_ZIP_FILES or sum(member.file_size for member in members) > MAX_BYTES:
                raise FileError(
                    self.name,
                    0,
                    f"unpacks to over the limit of {MAX_BYTES // 10**6} MB or {MAX_ZIP_FILES:,} files. "
                    "Split it into smaller files.",
                )
            if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
                raise zipfile.BadZipFile("an unusual compression method")
            if any(CONTROL.search(member.filename) for member in members):
                raise zipfile.BadZipFile("a control character in a file's name")
            if damaged := archive.testzip():
                raise zipfile.BadZipFile(f"{damaged!r} is damaged")
        except FileError:
            raise
        except Exception as error:  # zipfile and zlib share no error type
            raise FileError(self.name, 0, f"cannot unpack it ({error}). Save or export it again.") from error
        return archive
