"""Cutting an utterance into its commands, in the one way that makes sense of them all."""

from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple, NoReturn

from farman.robot.commands import Command, read_command
from farman.robot.vocabulary import STOP, TURN, Role
from farman.robot.words import CONTENT, JOINERS, ORDERS, PACES, SIDES, Refusal, Word, refuse

_LONGEST_COMMAND = 10  # words with content


class Gap(IntEnum):
    """What stands between two words with content, by how firmly it parts them."""

    NOTHING = 0
    PAUSE = 1
    AND = 2
    THEN = 3


class Clause(NamedTuple):
    """A command, and its part of the utterance."""

    command: Command
    text: str
    words: list[Word]


class _Reading(NamedTuple):
    """A way to cut the words so far. The best has the fewest commands, and then the firmest cuts."""

    cost: tuple[int, int]
    commands: tuple[Command, ...]
    tied: bool = False


def split_commands(text: str, words: list[Word]) -> list[Clause]:
    """Raises a Refusal where no way of cutting makes sense, or several do."""
    places = [at for at, word in enumerate(words) if word.has(CONTENT)]
    if not places:
        refuse("there is no command in this")
    content = [words[at] for at in places]
    gaps = [Gap.THEN, *(_gap(words[before + 1 : at + 1]) for before, at in pairwise(places))]
    commands = _best_reading(content, gaps, any(Role.LEARNT in word.roles for word in words))

    edges, taken = [0], 0
    for command in commands[:-1]:
        taken += len(command.words)
        edges.append(_edge(words, places[taken - 1], places[taken]))
    parts = [words[start:end] for start, end in pairwise([*edges, len(words)])]
    if len(parts) == 1:
        return [Clause(commands[0], text, words)]
    return [Clause(command, _text_of(text, part), part) for command, part in zip(commands, parts, strict=True)]


def _best_reading(content: list[Word], gaps: list[Gap], has_learnt_words: bool) -> tuple[Command, ...]:
    # readings[end] holds the best reading of content[:end] for each place where its last command may start.
    readings: list[list[_Reading]] = [[_Reading((0, 0), ())], *([] for _ in content)]
    for start in range(len(content)):
        for end in range(start + 1, min(start + _LONGEST_COMMAND, len(content)) + 1) if readings[start] else ():
            if not _may_span(content[start:end], gaps[start:end]):
                continue
            try:
                command = read_command(content[start:end], has_learnt_words)
            except Refusal:
                continue
            before = [r for r in readings[start] if not start or _may_follow(r.commands[-1], gaps[start], command)]
            if before:
                (count, firmness), commands, tied = _cheapest(before)
                readings[end].append(_Reading((count + 1, firmness - gaps[start]), (*commands, command), tied))
    if not readings[-1] or (best := _cheapest(readings[-1])).tied:
        _explain(content, gaps, readings, has_learnt_words)
    return best.commands


def _explain(content: list[Word], gaps: list[Gap], readings: list[list[_Reading]], has_learnt_words: bool) -> NoReturn:
    """Refuse, for the first stretch between joiners that has no reading."""
    joined = [at for at, gap in enumerate(gaps) if gap >= Gap.AND]
    for start, end in pairwise([*joined, len(content)]):
        if not readings[end]:
            read_command(content[start : min(end, start + _LONGEST_COMMAND)], has_learnt_words)  # it may know why
            refuse(f"it is unclear whether {content[start]} starts a command of its own")
    refuse("it is unclear where one command ends and the next begins")


def _cheapest(readings: list[_Reading]) -> _Reading:
    best, *others = sorted(readings, key=lambda reading: reading.cost)
    return best._replace(tied=True) if others and others[0].cost == best.cost else best


def _may_span(words: list[Word], gaps: list[Gap]) -> bool:
    """A joiner ends a command, except where it only adds a pace: `avanza, y despacio`."""
    return all(
        gap <= Gap.PAUSE or (gap == Gap.AND and (_only_paces(words[:at]) or _only_paces(words[at:])))
        for at, gap in enumerate(gaps)
        if at
    )


def _only_paces(words: list[Word]) -> bool:
    return all(word.roles <= PACES for word in words)


def _may_follow(first: Command, gap: Gap, second: Command) -> bool:
    """Whether two commands stand apart. The weaker the gap between them, the more each must say by itself."""
    if gap == Gap.THEN or first.intent == second.intent == STOP:
        return True
    if second.intent == STOP:  # `avanza, ¡para!` takes the command back
        return gap == Gap.AND or first.has_amount or (gap == Gap.PAUSE and first.is_solid)
    if first.intent == STOP:  # `stop forward motion` is one command
        return gap >= Gap.PAUSE and (second.has_verb or second.is_solid)
    if _may_restate(first, second):
        return False
    solid = first.is_solid and second.is_solid
    if first.has_verb and second.has_verb:
        return gap >= Gap.PAUSE or solid
    if gap == Gap.AND:  # `go forward and left` may be a diagonal
        return all(command.has_verb or command.is_solid or command.has_amount for command in (first, second))
    return solid and _way(first) != _way(second) and (gap == Gap.PAUSE or first.has_verb == second.has_verb)


def _may_restate(first: Command, second: Command) -> bool:
    """`sigue derecho y avanza dos metros` may be one move, and `ve y gira` one turn."""
    if first.roles & CONTENT == {Role.GO_VERB}:
        return True
    if first.intent != second.intent or (first.has_amount and second.has_amount):
        return False
    return first.intent != TURN or (first.roles | second.roles) & SIDES != SIDES


def _way(command: Command) -> object:
    # With no joiner, two sides are more likely a contradiction than two turns, unless each has its own angle.
    return (
        command.roles & SIDES if command.intent == TURN and command.extent and not command.has_verb else command.intent
    )


def _gap(words: list[Word]) -> Gap:
    """From the words after one with content, up to and with the next."""
    if any(word.has(ORDERS | {Role.SEQUENCER}) for word in words):
        return Gap.THEN
    if any(Role.JOINER in word.roles for word in words):
        return Gap.AND
    return Gap.PAUSE if any(word.after_pause for word in words) else Gap.NOTHING


def _edge(words: list[Word], last: int, first: int) -> int:
    """Where a clause starts, among the fillers and links between two commands."""
    between = range(last + 1, first + 1)
    marked = [at for at in between if words[at].has(JOINERS | ORDERS)] or [
        at for at in between if words[at].after_pause
    ]
    return marked[0] if marked else last + 1


def _text_of(text: str, part: list[Word]) -> str:
    said = [word for word in part if not word.has(JOINERS | ORDERS)]
    return text[said[0].start : said[-1].end]
