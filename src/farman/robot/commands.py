"""One command: the words that belong to it, checked against one another."""

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import NoReturn

from farman.robot.vocabulary import BACKWARD, FORWARD, STOP, TURN, Role, Roles
from farman.robot.words import AMOUNTS, HEADINGS, PACES, SIDES, STOPS, VERBS, Word, refuse
from farman.schema import Point, Quantity

_MOTIONS = (FORWARD, BACKWARD, TURN)  # a verb that fits several, such as `go`, means the first that is left
_STRAIGHT = (FORWARD, BACKWARD)
_INTENTS_BY_ROLE: dict[Role, tuple[str, ...]] = {
    Role.FORWARD_VERB: (FORWARD,),
    Role.BACKWARD_VERB: (BACKWARD,),
    Role.TURN_VERB: (TURN,),
    Role.HALF_TURN: (TURN,),
    Role.STOP: (STOP,),
    Role.CANCEL: (STOP,),
    Role.FORWARD: (FORWARD,),
    Role.BACKWARD: (BACKWARD,),
    Role.STRAIGHT: _STRAIGHT,
    Role.LEFT: (TURN,),
    Role.RIGHT: (TURN,),
    Role.ORIGIN: _STRAIGHT,
}
_INTENTS_BY_KIND = {
    "length": _STRAIGHT,
    "speed": _STRAIGHT,
    "point": _STRAIGHT,
    "angle": (TURN,),
    "angular_speed": (TURN,),
}
# Each command has room for one extent, one time and one speed.
_FIELDS_BY_KIND = {"time": "time", "speed": "speed", "angular_speed": "speed"}


@dataclass(frozen=True, slots=True)
class Command:
    """`words` are those with content: verbs, headings, amounts and paces."""

    words: list[Word]
    intent: str
    roles: Roles
    extent: Word | None = None  # how far: a length, an angle, a place, or `a little`
    time: Word | None = None
    speed: Word | None = None

    @property
    def has_verb(self) -> bool:
        return bool(self.roles & (VERBS | STOPS))

    @property
    def has_amount(self) -> bool:
        return bool(self.extent or self.time or self.is_half_turn)

    @property
    def is_half_turn(self) -> bool:
        """A phrase that is also a plain turn verb is a half turn only with no side: `da la vuelta (a la derecha)`."""
        phrases = [word for word in self.words if Role.HALF_TURN in word.roles]
        return any(Role.TURN_VERB not in word.roles or not self.roles & SIDES for word in phrases)

    @property
    def is_solid(self) -> bool:
        """Whether it says enough to stand with nothing to set it off: two of a verb, a heading and an amount."""
        return self.has_verb + bool(self.roles & HEADINGS) + self.has_amount >= 2

    @property
    def point(self) -> Point | None:
        if Role.ORIGIN in self.roles:
            return Point(0.0, 0.0)
        return self.extent.value if self.extent and isinstance(self.extent.value, Point) else None


def read_command(words: list[Word], has_learnt_words: bool) -> Command:
    """Raises a Refusal unless the words say one thing. With learnt words in the utterance, one may be its verb."""
    intent = _intent(words)
    for pair in SIDES, PACES:
        stated = {role: word for word in words for role in word.roles & pair}
        if len(stated) > 1:
            _contradiction(*stated.values())
    fields: dict[str, Word] = {}
    for word in words:
        if word.has(AMOUNTS):
            name = _FIELDS_BY_KIND.get(word.kind or "", "extent")
            if fields.setdefault(name, word) is not word:
                _contradiction(fields[name], word)
    command = Command(words, intent, frozenset().union(*(word.roles for word in words)), **fields)
    if intent != STOP:
        _check_verbs(words)
        if not _says_to_move(command) and not (has_learnt_words and command.has_amount):
            refuse(f"{words[0]} does not say how to move")
    return command


def _intent(words: list[Word]) -> str:
    options = [_possible_intents(word) for word in words]
    for intent in (*_MOTIONS, STOP):
        if all(intent in possible for possible in options):
            return intent
    for at, word in enumerate(words):
        for earlier, possible in zip(words[:at], options, strict=False):
            if not possible & options[at]:
                _contradiction(earlier, word)
    return _contradiction(words[0], words[-1])


def _possible_intents(word: Word) -> set[str]:
    intents = {intent for role in word.roles for intent in _INTENTS_BY_ROLE.get(role, ())}
    return intents or set(_INTENTS_BY_KIND.get(word.kind or "", _MOTIONS))


def _check_verbs(words: list[Word]) -> None:
    """Two verbs share a command only side by side (`sigue girando`), or when one is light (`take a left turn`)."""
    verbs = [at for at, word in enumerate(words) if word.has(VERBS) and Role.LEARNT not in word.roles]
    for first, second in pairwise(verbs):
        beside = second == first + 1 and not words[first].has(HEADINGS)
        if not beside and Role.LIGHT_VERB not in words[first].roles | words[second].roles:
            refuse(f"it is unclear whether {words[first]} and {words[second]} are one command or two")


def _says_to_move(command: Command) -> bool:
    if command.intent == TURN and command.time and not command.has_verb:  # `five seconds left`
        return False
    if command.roles & ((VERBS - {Role.LIGHT_VERB}) | HEADINGS):
        return True
    if command.point:  # `inicio` alone is only a word
        return command.has_verb or Role.ORIGIN not in command.roles
    amount = command.extent.value if command.extent else None
    if not isinstance(amount, Quantity):
        return False
    if amount.unit == "rad":  # `media vuelta` needs no verb, but `treinta grados` may be the weather
        return command.has_verb or math.isclose(math.remainder(amount.amount, math.pi), 0, abs_tol=1e-9)
    return False


def _contradiction(first: Word, second: Word) -> NoReturn:
    refuse(f"{first} and {second} do not fit in one command")
