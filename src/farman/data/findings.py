"""Something in the data that a person should look at."""

from typing import NamedTuple

from farman.errors import FarmanError


class Finding(NamedTuple):
    kind: str  # "error" for what could not be read; the other kinds are in checks.py
    file: str
    line: int  # 0 where the whole file is meant
    message: str

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file

    def __str__(self) -> str:
        return f"{self.place}: {self.message}" if self.place else self.message


class RowError(FarmanError):
    """A fault in one row. The Collector adds the file and line, and reading goes on with the next row."""


class FileError(FarmanError):
    """A fault that ends the reading of one file."""

    def __init__(self, file: object, line: int, message: str) -> None:
        self.finding = Finding("error", str(file), line, message)
        super().__init__(str(self.finding))


class NotDataError(FileError):
    """The file is in no known format. In a folder it is passed over, with a warning."""
