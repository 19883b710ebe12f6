"""The choices that a reader may need from its user."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class ReadOptions:
    text_column: str | None = None
    intent_column: str | None = None  # "none" for a sheet that has only slots
    tags_column: str | None = None  # "none" to leave the tags unread
    slot_columns: str | Sequence[str] | None = None  # headers, or one string of them with commas between
    sheet: str | None = None
    agent_language: str | None = None  # of a Dialogflow agent that has several
    encoding: str | None = None
