"""What refuses an utterance outright: a word that is not accounted for, a negation, a condition or a question."""

import re
from collections.abc import Callable

from farman.robot.vocabulary import Role
from farman.robot.words import (
    AMOUNTS,
    CONTENT,
    HEADINGS,
    JOINERS,
    LINKS,
    ORDERS,
    PACES,
    SIDES,
    STOPS,
    VERBS,
    Word,
    refuse,
)

QUESTION_MARKS = frozenset("?¿؟？՞፧")

# These are no tokens, yet they say something: arrows, pointing hands and signs that forbid, and the comma of `,5`.
_TELLING_MARKS = re.compile(r"[\u2194-\u21aa\u2b05-\u2b07➡⤴⤵🔃🔄👈👉🚫⛔❌❎🛑✋🙅]|(?<!\S),\d+")
# Nor are bytes that failed to decode, and without them `1½ metros` would be one metre.
_LOST_LETTERS = re.compile("[\ud800-\udfff\ufffd\0]")
_REASONS = {
    Role.NEGATION: "{} is a negation",
    Role.CONDITION: "{} sets a condition that the robot cannot sense or wait for",
    Role.REMARK: "{} is a remark, not a command",
    Role.UNCLEAR: "{} can mean more than one motion",
}
_LINKED = HEADINGS | AMOUNTS | PACES | {Role.LEARNT}
_ASKING = frozenset({Role.LEAD, Role.REQUEST, Role.ABILITY})
_POLITE = frozenset({Role.REQUEST, Role.ABILITY, Role.COURTESY})
_SETS_OFF = JOINERS | STOPS | _ASKING | {Role.FILLER, Role.HESITATION, Role.COURTESY}


def screen(text: str, words: list[Word], nearest: Callable[[str], str | None]) -> None:
    """Raise a Refusal unless each word has a place in a command. `nearest` gives the known word closest to a typo."""
    if _LOST_LETTERS.search(text):
        refuse("some letters were lost, as happens to text that is not UTF-8")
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
        if word.has(LINKS):
            _check_link(words, at)
        elif word.has(ORDERS):
            _check_leads_to_verb(word, words[at + 1 :])
        elif word.kind == "time" and _may_be_delay(words[:at], words[at + 1 :]):
            refuse(f"{word} may set a delay, and the robot cannot wait")
        elif Role.DEPENDENT in word.roles and not roles & _ASKING and not _follows_command(words[:at]):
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
    if Role.WITHIN in word.roles and (target.kind == "time" or Role.LITTLE in target.roles):
        # `dos metros en diez segundos` is a speed. With no amount before it, `en diez segundos` is a delay.
        before = next((word for word in reversed(words[:at]) if word.has(AMOUNTS | JOINERS)), None)
        if not before or before.kind not in ("length", "angle"):
            refuse(f"{word} before {target} sets a delay, and the robot cannot wait")
    elif Role.WITHIN in word.roles and target.kind == "length":
        refuse(f"{word} before {target} may say where to start, and not how far to go")
    elif Role.BESIDE in word.roles and target.has(SIDES) and not any(map(_says_to_turn, words)):
        refuse(f"{word} before {target} may say where something is, and not where to turn")


def _follows_command(before: list[Word]) -> bool:
    """For a verb form that cannot command by itself: `sigue girando`, `before turning`, `avanza y luego giras`."""
    if before and before[-1].has(VERBS | ORDERS):
        return True
    return bool(before) and Role.SEQUENCER in before[-1].roles and any(word.has(VERBS) for word in before)


def _says_to_turn(word: Word) -> bool:
    return word.kind == "angle" or word.has(frozenset({Role.TURN_VERB, Role.HALF_TURN}))


def _check_leads_to_verb(order: Word, after: list[Word]) -> None:
    """`after turning left` names a command. `after two meters` does not, and in `after, turn left` it means `then`."""
    wanted = {Role.DEPENDENT} if Role.DEPENDENT in order.roles else VERBS
    if not after or after[0].after_pause or after[0].roles.isdisjoint(wanted):
        refuse(_REASONS[Role.CONDITION].format(order))


def _may_be_delay(before: list[Word], after: list[Word]) -> bool:
    """For a time between these words: `پنج ثانیه دیگه`, `one second, go forward`, or an opening `بعد پنج ثانیه`."""
    if after and Role.DELAY in after[0].roles:
        return True
    if any(word.has(CONTENT | LINKS) for word in before):
        return False
    return bool(after and after[0].after_pause) or bool(before and Role.SEQUENCER in before[-1].roles)


def _linked(words: list[Word], at: int) -> Word | None:
    """What a preposition or an article introduces."""
    target = next((word for word in words[at:] if not word.has(LINKS | {Role.HESITATION})), None)
    return target if target and target.has(_LINKED) else None


def _is_place(word: Word) -> bool:
    return word.kind == "point" or Role.ORIGIN in word.roles
