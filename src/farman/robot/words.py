"""An utterance as a row of words, each with its roles or its value. Every token lands in exactly one."""

from dataclasses import dataclass
from typing import NoReturn

from farman.robot.vocabulary import Role, Roles, Vocabulary
from farman.schema import Parse, Point, Quantity
from farman.text.tokens import Tokens
from farman.values.reader import Found, ValueReader, kind_of

VERBS = frozenset(
    {Role.GO_VERB, Role.FORWARD_VERB, Role.BACKWARD_VERB, Role.TURN_VERB, Role.LIGHT_VERB, Role.HALF_TURN}
)
STOPS = frozenset({Role.STOP, Role.CANCEL})
SIDES = frozenset({Role.LEFT, Role.RIGHT})
HEADINGS = SIDES | {Role.FORWARD, Role.BACKWARD, Role.STRAIGHT}
PACES = frozenset({Role.SLOW, Role.FAST})
AMOUNTS = frozenset({Role.VALUE, Role.LITTLE, Role.ORIGIN})
CONTENT = VERBS | STOPS | HEADINGS | PACES | AMOUNTS
JOINERS = frozenset({Role.JOINER, Role.SEQUENCER})

_PAUSE_MARKS = frozenset(",;.!?…—–\n،؛؟。、，！？।")


@dataclass(frozen=True, slots=True)
class Word:
    """A word, a set phrase or a value. `start` and `end` are offsets into the utterance."""

    text: str
    start: int
    end: int
    roles: Roles
    after_pause: bool
    value: Quantity | Point | None = None

    def __str__(self) -> str:
        return repr(self.text if len(self.text) <= 40 else self.text[:40] + "…")

    def has(self, roles: Roles) -> bool:
        return not self.roles.isdisjoint(roles)

    @property
    def kind(self) -> str | None:
        """The kind of its value: length, angle, time, point and so on."""
        return None if self.value is None else kind_of(self.value)


class Refusal(Exception):
    """Why an utterance must not move the robot."""


def refuse(reason: str) -> NoReturn:
    raise Refusal(reason)


def read_words(tokens: Tokens, parse: Parse, vocabulary: Vocabulary, reader: ValueReader) -> list[Word]:
    """Take the longest phrase or value at each token; a phrase wins a tie."""
    values = _values(tokens, parse, reader)
    in_slots = {at for slot in parse.slots for at in tokens.covering(slot.start, slot.end)}
    words: list[Word] = []
    at = 0
    while at < len(tokens.keys):
        roles, end = _phrase(tokens, at, vocabulary, values)
        value = None
        if at in values and values[at].tokens.stop > end:
            roles, end, value = frozenset({Role.VALUE}), values[at].tokens.stop, values[at].value
        elif not roles:
            roles, end = _unlisted(tokens.keys[at], at in in_slots, vocabulary), at + 1
        if any(vocabulary.is_remark(tokens.text[tokens.starts[i] : tokens.ends[i]]) for i in range(at, end)):
            roles = frozenset({Role.REMARK})
        start, stop = tokens.starts[at], tokens.ends[end - 1]
        words.append(Word(tokens.text[start:stop], start, stop, roles, _pause_before(tokens, at), value))
        at = end
    return words


def _values(tokens: Tokens, parse: Parse, reader: ValueReader) -> dict[int, Found]:
    """The utterance's values, by their first token."""
    values = reader.find(tokens)
    for slot in parse.slots:
        # Only its slot tells that `2, 3` is a point. With a unit, `dos, tres metros` is more likely a rough distance.
        if isinstance(slot.value, Point):
            covered = tokens.covering(slot.start, slot.end)
            inside = [
                found for found in values if found.tokens.start < covered.stop and found.tokens.stop > covered.start
            ]
            if all(kind_of(found.value) == "number" and found.tokens.stop <= covered.stop for found in inside):
                values = [found for found in values if found not in inside] + [Found(slot.value, covered)]
    return {found.tokens.start: found for found in values}


def _phrase(tokens: Tokens, at: int, vocabulary: Vocabulary, values: dict[int, Found]) -> tuple[Roles, int]:
    """The roles of the longest phrase at a token, and where it ends."""
    nothing: tuple[Roles, int] = frozenset(), at
    roles, end = vocabulary.phrases.match(tokens.keys, at) or nothing
    for inner in range(at + 1, end):
        # `do a 180` is a phrase, but it must not take the number out of `do a 180 degree turn`.
        if inner in values and values[inner].tokens.stop > end:
            return vocabulary.phrases.match(tokens.keys[:inner], at) or nothing
    if end > at + 1 and _pause_before(tokens, at) and _pause_before(tokens, at + 1):
        # `¡Para! Adelante…` opens with a stop, though `para adelante` is a heading.
        alone = vocabulary.phrases.meanings.get((tokens.keys[at],), frozenset())
        if alone & STOPS:
            return alone, at + 1
    return roles, end


def _unlisted(key: str, in_slot: bool, vocabulary: Vocabulary) -> Roles:
    if vocabulary.is_negated(key):
        return frozenset({Role.NEGATION})
    # Inside a slot, a word is part of an amount or a side that could not be read.
    if key in vocabulary.learnt and not in_slot:
        return vocabulary.learnt[key]
    return frozenset({Role.UNKNOWN})


def _pause_before(tokens: Tokens, at: int) -> bool:
    return at == 0 or not _PAUSE_MARKS.isdisjoint(tokens.text[tokens.ends[at - 1] : tokens.starts[at]])
