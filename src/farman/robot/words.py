"""An utterance as a row of words, each with its roles or its value. Every token lands in exactly one."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NoReturn

from farman.robot.vocabulary import Role, Roles, Vocabulary
from farman.schema import Parse, Point, Quantity
from farman.text.tokens import Tokens
from farman.values.reader import Found, ValueReader, kind_of
from farman.values.units import POINT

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
ORDERS = frozenset({Role.BEFORE, Role.AFTER})
LINKS = frozenset({Role.LINK, Role.GOAL, Role.WITHIN, Role.BESIDE, Role.PLACE})

_BEFORE_A_POINT = frozenset({Role.GOAL, Role.PLACE})
_DIRECTED = HEADINGS | STOPS | {Role.FORWARD_VERB, Role.BACKWARD_VERB, Role.HALF_TURN}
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
    values = {found.tokens.start: found for found in reader.find(tokens)}
    points = _bare_points(tokens, parse, values.values(), reader)
    in_slots = {at for slot in parse.slots for at in tokens.covering(slot.start, slot.end)}
    words: list[Word] = []
    at = 0
    while at < len(tokens.keys):
        roles, end = _phrase(tokens, at, vocabulary, values)
        led_to = words and words[-1].has(_BEFORE_A_POINT)  # `about two, three` is no point
        found, value = (led_to and points.get(at)) or values.get(at), None
        if found and found.tokens.stop > end:
            end, value = found.tokens.stop, found.value
            again = any(Role.AGAIN in vocabulary.roles_of(key) for key in tokens.keys[at:end])  # `ten more degrees`
            roles = frozenset({Role.VALUE, Role.AGAIN} if again else {Role.VALUE})
        elif not roles:
            roles, end = _unlisted(tokens.keys[at], at in in_slots, vocabulary), at + 1
        elif Role.FILLER in roles and roles & SIDES:  # `turn right now` has a side, and `back up right now` has none
            roles = roles - SIDES if _ends_directed(words) else roles & SIDES
        written = (tokens.text[tokens.starts[i] : tokens.ends[i]] for i in range(at, end))
        if Role.REQUEST not in roles and any(map(vocabulary.is_remark, written)):
            roles = frozenset({Role.REMARK})
        start, stop = tokens.starts[at], tokens.ends[end - 1]
        words.append(Word(tokens.text[start:stop], start, stop, roles, _pause_before(tokens, at), value))
        at = end
    return words


def _bare_points(tokens: Tokens, parse: Parse, values: Collection[Found], reader: ValueReader) -> dict[int, Found]:
    """Points such as `2, 3`, which only their slot tells from two numbers, by their first token."""
    points = {}
    for slot in parse.slots:
        covered = tokens.covering(slot.start, slot.end)
        inside = [found for found in values if found.tokens.start in covered]
        # With a unit, `dos, tres metros` is more likely a rough distance.
        if slot.label == "coordinate" and all(kind_of(found.value) == "number" for found in inside):
            stop = max([covered.stop, *(found.tokens.stop for found in inside)])  # a slot may end inside a number
            point = reader.resolve(tokens.text[slot.start : tokens.ends[stop - 1]], [POINT])
            if isinstance(point, Point):
                points[covered.start] = Found(point, range(covered.start, stop))
    return points


def _phrase(tokens: Tokens, at: int, vocabulary: Vocabulary, values: dict[int, Found]) -> tuple[Roles, int]:
    """The roles of the longest phrase at a token, and where it ends."""
    nothing: tuple[Roles, int] = frozenset(), at
    roles, end = vocabulary.phrases.match(tokens.keys, at) or nothing
    for inner in range(at + 1, end):
        # `do a 180` must not take the number out of `do a 180 degree turn`, nor `luego de` a word out of `de frente`.
        cuts_value = inner in values and values[inner].tokens.stop > end
        if cuts_value or (roles & ORDERS and vocabulary.phrases.skip(tokens.keys, inner) > end):
            return vocabulary.phrases.match(tokens.keys[:inner], at) or nothing
    if end > at + 1 and _pause_before(tokens, at) and _pause_before(tokens, at + 1):
        # `¡Para! Adelante…` opens with a stop, though `para adelante` is a heading.
        alone = vocabulary.roles_of(tokens.keys[at])
        # `good turn` is praise, but `good, turn` is a command.
        praise = Role.UNCLEAR in roles and Role.FILLER in alone and vocabulary.roles_of(tokens.keys[at + 1]) & VERBS
        if alone & STOPS or praise:
            return alone, at + 1
    return roles, end


def _ends_directed(words: list[Word]) -> bool:
    """Whether the command that these words end in already says which way to go."""
    last = next((word for word in reversed(words) if word.has(_DIRECTED | VERBS | JOINERS)), None)
    return bool(last and last.has(_DIRECTED))


def _unlisted(key: str, in_slot: bool, vocabulary: Vocabulary) -> Roles:
    if vocabulary.is_negated(key):
        return frozenset({Role.NEGATION})
    # Inside a slot, a word is part of an amount or a side that could not be read.
    if key in vocabulary.learnt and not in_slot:
        return vocabulary.learnt[key]
    return frozenset({Role.UNKNOWN})


def _pause_before(tokens: Tokens, at: int) -> bool:
    return at == 0 or not _PAUSE_MARKS.isdisjoint(tokens.text[tokens.ends[at - 1] : tokens.starts[at]])
