"""The choices that a reader may need from its user."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class ReadOptions:
    text_column: str | None = None
    intent_column: str | None = None  # "none" for a sheet that has only slots
    tags_column: str | None = None
    slot_columns: str | Sequence[str] | None = None  # headers, or one string of them with commas between
    sheet: str | None = None
    encoding: str | None = None
