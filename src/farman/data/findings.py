"""Something in the data that a person should look at."""

from typing import NamedTuple


class Finding(NamedTuple):
    kind: str  # "error" for what could not be read; the other kinds are in checks.py
    file: str
    line: int  # 0 where the format has no lines
    message: str

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file

    def __str__(self) -> str:
        return f"{self.place}: {self.message}" if self.place else self.message


class RowError(ValueError):
    """A fault in one row. The reader adds the file and line, and goes on to the next."""
