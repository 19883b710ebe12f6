"""How an utterance's commands bear on one another: their order, and words that take one back or refer to it."""

import math
from itertools import groupby, pairwise

from farman.robot.commands import Command
from farman.robot.sequence import Clause
from farman.robot.vocabulary import BACKWARD, STOP, TURN, Role
from farman.robot.words import CONTENT, HEADINGS, JOINERS, ORDERS, SIDES, Word, refuse
from farman.schema import Quantity


def in_order(clauses: list[Clause]) -> list[Clause]:
    """The clauses in the order in which they are to run. Raises a Refusal where one casts doubt on another."""
    words = [word for clause in clauses for word in clause.words]
    _check_nothing_dangles(words, len(clauses))
    if any(clause.command.intent != STOP for clause in clauses):
        _check_cancels(words)
    for first, second in pairwise(clauses):
        _check_not_taken_back(first, second, words)
    clauses = _reordered(clauses, words)
    for at, clause in enumerate(clauses):
        _check_references(clause, [earlier.command for earlier in clauses[:at]])
    return clauses


def _check_nothing_dangles(words: list[Word], commands: int) -> None:
    if Role.JOINER in words[-1].roles or (Role.SEQUENCER in words[-1].roles and commands == 1):
        refuse(f"nothing follows {words[-1]}")
    for _, group in groupby(words, lambda word: word.has(JOINERS)):
        stretch = list(group)
        if (again := _first(stretch, Role.AGAIN)) and not any(word.has(CONTENT) for word in stretch):
            refuse(f"{again} does not say what to repeat")


def _check_cancels(words: list[Word]) -> None:
    """Only a closing `and wait` is a stop in its place."""
    for at, word in enumerate(words):
        if Role.CANCEL in word.roles:
            if not (at and words[at - 1].has(JOINERS)):
                refuse(f"{word} takes the command back")
            if any(later.has(CONTENT) for later in words[at + 1 :]):
                refuse(f"{word} sets a delay, and the robot cannot wait")


def _check_not_taken_back(first: Clause, second: Clause, words: list[Word]) -> None:
    """`right then, back up` may hold no turn, and `turn left, uh, turn right` only one."""
    one, other = first.command, second.command
    if len(one.words) == 1 and one.words[0] is words[0] and Role.INTERJECTION in one.roles:
        refuse(f"{words[0]} may only be a way to start talking")
    between = words[words.index(one.words[-1]) + 1 : words.index(other.words[0])]
    if STOP in (one.intent, other.intent) or any(word.has(JOINERS) for word in between):
        return
    if (hesitation := _first(between, Role.HESITATION)) and (one.intent == TURN) == (other.intent == TURN):
        refuse(f"after {hesitation}, {second.text!r} may be a correction; put a joiner between commands")
    if _meaning(one) == _meaning(other):
        refuse(f"{second.text!r} may be one command, said twice; put a joiner between commands")


def _reordered(clauses: list[Clause], words: list[Word]) -> list[Clause]:
    if opener := _first(words[len(clauses[0].words) :], Role.OPENER):
        refuse(f"{opener} puts the commands out of order")
    orders = [word for word in words if word.has(ORDERS)]
    if not orders:
        return clauses
    # Among three commands, `before` may look either way. `stop before turning` asks for no turn.
    plain = all(clause.command.intent != STOP and clause.command.is_solid for clause in clauses)
    if len(orders) > 1 or len(clauses) != 2 or not plain or any(word.has(JOINERS) for word in words):
        refuse(f"{orders[0]} can only put two complete motions in order")
    opens = orders[0] in clauses[0].words
    return clauses[::-1] if opens == (Role.BEFORE in orders[0].roles) else clauses


def _check_references(clause: Clause, earlier: list[Command]) -> None:
    """A default must not stand in for a side, a direction or a distance that an earlier motion may be meant to give."""
    command = clause.command
    if command.intent == STOP or command.point:
        return
    if command.intent == TURN:
        if (again := _first(clause.words, Role.AGAIN)) and not command.roles & SIDES and not _reverses(command):
            refuse(f"{again} refers to an earlier turn; give the side")
        return
    undirected = not command.roles & (HEADINGS | {Role.FORWARD_VERB, Role.BACKWARD_VERB})
    if earlier and earlier[-1].intent == BACKWARD and undirected:
        refuse(f"{clause.text!r} may go on backward, or go forward; give the direction")
    if earlier and (back := _first(command.words, Role.RETURN)):
        if _reverses(earlier[-1]):
            refuse(f"after a half turn, {back} may mean forward or backward")
        if not command.has_amount and any(motion.intent not in (TURN, STOP) for motion in earlier):
            refuse(f"{back} may mean all the way; give a distance, or name the origin")


def _reverses(command: Command) -> bool:
    """Whether it leaves the robot facing the other way."""
    if command.intent == TURN and command.extent and isinstance(angle := command.extent.value, Quantity):
        return math.isclose(abs(angle.amount), math.pi if angle.unit else 180)
    return command.is_half_turn


def _meaning(command: Command) -> object:
    amounts = [word.value for word in command.words if word.value]
    return command.intent, command.roles & SIDES, amounts


def _first(words: list[Word], role: Role) -> Word | None:
    return next((word for word in words if role in word.roles), None)
