"""From an utterance to a plan.

    text ─▶ words ─▶ screening ─▶ commands ─▶ their order ─▶ the model's check of each ─▶ steps ─▶ limits

The vocabulary and the model read each command apart, and the robot moves only when they agree.
"""

from dataclasses import replace
from weakref import WeakKeyDictionary

from farman.errors import FarmanError
from farman.robot.amounts import step_for
from farman.robot.commands import Command
from farman.robot.limits import Limits
from farman.robot.ordering import in_order
from farman.robot.screening import QUESTION_MARKS, calls_for_stop, screen
from farman.robot.sequence import Clause, split_commands
from farman.robot.steps import Plan, Pose, Stop
from farman.robot.vocabulary import BACKWARD, FORWARD, INTENTS, STOP, Role, Vocabulary
from farman.robot.words import JOINERS, ORDERS, Refusal, Word, read_words, refuse
from farman.runtime.parser import Parser
from farman.schema import Parse
from farman.values.reader import ValueReader

MAX_WORDS = 200
_SLOTS = ("angle", "coordinate", "distance", "time", "turn", "velocity")
# Beside a stop, these ask for something that stopping at once does not do.
_MORE_THAN_A_STOP = JOINERS | ORDERS | {Role.VALUE, Role.NEGATION, Role.CONDITION, Role.PLACE, Role.REMARK}

_readers: WeakKeyDictionary[Parser, tuple[Vocabulary, ValueReader]] = WeakKeyDictionary()


def plan(parser: Parser, text: str, limits: Limits | None = None, pose: Pose | None = None) -> Plan:
    """Turn an utterance into a robot's steps, or refuse it. `pose` is where the robot stands."""
    return Planner(parser, limits).plan(text, pose)


class Planner:
    """Plans with one model. Raises a FarmanError if the model cannot drive safely. Safe to share between threads."""

    def __init__(self, parser: Parser, limits: Limits | None = None) -> None:
        if missing := [intent for intent in INTENTS if intent not in parser.intents]:
            raise FarmanError(
                f"This model cannot drive a robot: it lacks the intents {', '.join(missing)}. "
                f"Use a built-in one, such as robot-es, or train on sentences labelled {', '.join(INTENTS)}."
            )
        if set(_SLOTS).isdisjoint(parser.labels):  # else unread amounts would be learnt as fillers
            raise FarmanError(
                f"This model cannot drive a robot: it has none of the slots {', '.join(_SLOTS)}. "
                "Mark them in its corpus and train again."
            )
        if parser not in _readers:
            _readers[parser] = Vocabulary(parser.tokenize, parser.carrier_words), ValueReader(parser.tokenize)
        self.parser = parser
        self.limits = limits or Limits()
        self._vocabulary, self._values = _readers[parser]

    def plan(self, text: str, pose: Pose | None = None) -> Plan:
        parse = self.parser.parse(text)
        tokens, parses = self.parser.tokenize(text), [parse]
        if len(tokens.keys) > MAX_WORDS:
            return _standing_still(parse, [], f"this has more than {MAX_WORDS} words", parses)
        words = read_words(tokens, parse, self._vocabulary, self._values)
        try:
            screen(text, words, self._vocabulary.nearest)
            clauses = in_order(split_commands(text, words))
            if len(clauses) > 1:
                parses = self.parser.parse_batch(clause.text for clause in clauses)
            assumed: list[str] = []
            steps = []
            for clause, reading in zip(clauses, parses, strict=True):
                command = _directed(clause, reading)
                steps.append(step_for(command, self.limits, assumed))
                _check_agreement(command, reading)
            if breach := self.limits.breach(steps, pose or Pose()):
                refuse(breach)
        except Refusal as refusal:
            return _standing_still(parse, words, str(refusal), parses)
        return Plan(text, steps, None, assumed, parses)


def _directed(clause: Clause, parse: Parse) -> Command:
    """A learnt word that several intents share may still say backward, and only the model can tell."""
    command = clause.command
    left_open = command.intent == FORWARD and not command.roles & {Role.FORWARD, Role.FORWARD_VERB}
    if left_open and parse.intent == BACKWARD and any(Role.LEARNT in word.roles for word in clause.words):
        return replace(command, intent=BACKWARD)
    return command


def _check_agreement(command: Command, parse: Parse) -> None:
    if command.intent in (STOP, parse.intent) or (command.point and parse.intent in (FORWARD, BACKWARD)):
        return
    if parse.intent is None:
        refuse(f"the model is not sure that {parse.text!r} is a command")
    refuse(f"the words of {parse.text!r} say {command.intent}, but the model reads {parse.intent}")


def _standing_still(parse: Parse, words: list[Word], reason: str, parses: list[Parse]) -> Plan:
    """A stop needs no proof: the model's best guess or a stop word is enough, whatever else was said."""
    guessed = any(best.intent == STOP for best in (parse.ranking or [])[:1])
    said = calls_for_stop(words)
    if not guessed and not said:
        return Plan(parse.text, [], reason, parses=parses)
    only_a_stop = QUESTION_MARKS.isdisjoint(parse.text) and not any(word.has(_MORE_THAN_A_STOP) for word in words)
    understood = guessed and said and only_a_stop
    return Plan(parse.text, [Stop()], None if understood else reason, parses=parses)
