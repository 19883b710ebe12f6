"""What refuses an utterance outright: a word that is not accounted for, a negation, a condition or a question."""

import re
from collections.abc import Callable

from farman.robot.vocabulary import Role
from farman.robot.words import AMOUNTS, HEADINGS, JOINERS, PACES, SIDES, STOPS, VERBS, Word, refuse

QUESTION_MARKS = frozenset("?¿؟？՞፧")

# These are no tokens, yet they say something: arrows, pointing hands and signs that forbid, and the comma of `,5`.
_TELLING_MARKS = re.compile(r"[\u2194-\u21aa\u2b05-\u2b07➡⤴⤵🔃🔄👈👉🚫⛔❌❎🛑✋🙅]|(?<!\S),\d+")
_REASONS = {
    Role.NEGATION: "{} is a negation",
    Role.CONDITION: "{} sets a condition that the robot cannot sense or wait for",
    Role.REMARK: "{} is a remark, not a command",
    Role.UNCLEAR: "{} can mean more than one motion",
}
_LINKS = frozenset({Role.LINK, Role.WITHIN, Role.PLACE})
_LINKED = HEADINGS | AMOUNTS | PACES | {Role.LEARNT}
_ASKING = frozenset({Role.LEAD, Role.REQUEST, Role.ABILITY})
_POLITE = frozenset({Role.REQUEST, Role.ABILITY, Role.COURTESY})
_SETS_OFF = JOINERS | STOPS | _ASKING | {Role.FILLER, Role.COURTESY}


def screen(text: str, words: list[Word], nearest: Callable[[str], str | None]) -> None:
    """Raise a Refusal unless each word has a place in a command. `nearest` gives the known word closest to a typo."""
    for role, reason in _REASONS.items():
        for word in words:
            if role in word.roles:
                refuse(reason.format(word))
    if mark := _TELLING_MARKS.search(text):
        refuse(f"{mark[0][:40]!r} is not understood here")
    roles = frozenset().union(*(word.roles for word in words))
    if not QUESTION_MARKS.isdisjoint(text) and not roles & _POLITE:
        refuse("this is a question, not a command")
    for at, word in enumerate(words):
        if Role.PLACE in word.roles and not ((goal := _linked(words, at)) and _is_place(goal)):
            refuse(f"{word} leads to no coordinates, and the robot cannot sense any other goal")
    for word in words:
        if Role.UNKNOWN in word.roles:
            guess = nearest(word.text)
            refuse(f"{word} is not understood here" + (f" (did you mean {guess!r}?)" if guess else ""))
    for at, word in enumerate(words):
        if word.has(_LINKS):
            _check_link(words, at)
        elif Role.DELAY in word.roles and at and words[at - 1].kind == "time":
            refuse(f"{word} after {words[at - 1]} sets a delay, and the robot cannot wait")
        elif Role.DEPENDENT in word.roles and not roles & _ASKING and not (at and words[at - 1].has(VERBS)):
            refuse(f"{word} speaks of moving, but nothing asks for it")
        elif word.has(_ASKING) and not roles & (VERBS | STOPS | {Role.LEARNT, Role.REQUEST}):
            refuse(f"{word} is followed by no command")
        elif Role.ABILITY in word.roles and not roles & (AMOUNTS | SIDES | STOPS | {Role.COURTESY, Role.HALF_TURN}):
            refuse(f"{word} may only ask what the robot can do; give an amount, or say please")


def calls_for_stop(words: list[Word]) -> bool:
    """Whether a stop word stands apart, as it does not in `ve para la cocina` or `no pares`."""
    for before, word, after in zip([None, *words], words, [*words[1:], None], strict=False):
        if not word.has(STOPS) or (before and Role.NEGATION in before.roles and not word.after_pause):
            continue
        if not before or not after or word.after_pause or after.after_pause:
            return True
        if before.has(_SETS_OFF) or after.has(_SETS_OFF):
            return True
    return False


def _check_link(words: list[Word], at: int) -> None:
    word, target = words[at], _linked(words, at)
    if not target:
        refuse(f"{word} leads to no amount or direction")
    if Role.WITHIN in word.roles and target.kind == "time":
        # `dos metros en diez segundos` is a speed. With no amount before it, `en diez segundos` is a delay.
        before = next((word for word in reversed(words[:at]) if word.has(AMOUNTS | JOINERS)), None)
        if not before or before.kind not in ("length", "angle"):
            refuse(f"{word} before {target} sets a delay, and the robot cannot wait")
    elif Role.WITHIN in word.roles and target.kind == "length":
        refuse(f"{word} before {target} may say where to start, and not how far to go")


def _linked(words: list[Word], at: int) -> Word | None:
    """What a preposition or an article introduces."""
    target = next((word for word in words[at:] if not word.has(_LINKS)), None)
    return target if target and target.has(_LINKED) else None


def _is_place(word: Word) -> bool:
    return word.kind == "point" or Role.ORIGIN in word.roles
