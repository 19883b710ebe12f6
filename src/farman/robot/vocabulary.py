"""The words that a plan may be made of: a language file's `[robot]` section, and what a model's corpus adds to it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches
from enum import StrEnum
from itertools import product

from farman.errors import FarmanError
from farman.text.normalise import Normaliser
from farman.text.tokens import Tokenizer
from farman.values.lexicon import Phrases

FORWARD, BACKWARD, TURN, STOP = INTENTS = ("forward", "backward", "turn", "stop")
_DEPENDENT_MARK = "..."


class Role(StrEnum):
    """What a word does in a command. The lower-case names are the section's keys; docs/robots.md explains each."""

    GO_VERB = "go_verbs"
    FORWARD_VERB = "forward_verbs"
    BACKWARD_VERB = "backward_verbs"
    TURN_VERB = "turn_verbs"
    LIGHT_VERB = "light_verbs"
    HALF_TURN = "half_turns"
    STOP = "stops"
    CANCEL = "cancels"
    FORWARD = "forward"
    BACKWARD = "backward"
    STRAIGHT = "straight"
    LEFT = "left"
    RIGHT = "right"
    SLOW = "slow"
    FAST = "fast"
    LITTLE = "little"
    ORIGIN = "origin"
    JOINER = "joiners"
    SEQUENCER = "sequencers"
    OPENER = "openers"
    BEFORE = "before"
    AFTER = "after"
    AGAIN = "again"
    RETURN = "returns"
    HESITATION = "hesitations"
    INTERJECTION = "interjections"
    LINK = "links"
    GOAL = "goals"
    WITHIN = "within"
    BESIDE = "beside"
    DELAY = "delays"
    PLACE = "places"
    FILLER = "fillers"
    COURTESY = "courtesies"
    LEAD = "leads"
    REQUEST = "requests"
    ABILITY = "abilities"
    NEGATION = "negations"
    CONDITION = "conditions"
    UNCLEAR = "unclear"
    REMARK = "remarks"

    DEPENDENT = "DEPENDENT"  # a verb form that is a command only after a request: `gires`, `turning`
    LEARNT = "LEARNT"  # from the model's corpus
    VALUE = "VALUE"
    UNKNOWN = "UNKNOWN"


Roles = frozenset[Role]
_PREFIXES = "negation_prefixes"
_KEYS = [*(role.value for role in Role if role.islower()), _PREFIXES]
_LEARNT_AS = {FORWARD: Role.FORWARD_VERB, BACKWARD: Role.BACKWARD_VERB, TURN: Role.TURN_VERB, STOP: Role.STOP}


class Vocabulary:
    """Gives phrases their roles. `carrier_words` are those that a model saw outside slots, by intent."""

    def __init__(self, tokenize: Tokenizer, carrier_words: Mapping[str, Iterable[str]]) -> None:
        section = _checked_section(tokenize)
        self._key = tokenize.key
        self._prefixes = tuple(map(tokenize.key, section.pop(_PREFIXES, [])))
        # Remarks are matched before the language's folds, since `avancé` and `avance` share a key.
        self._as_written = Normaliser({})
        self._remarks = {self._as_written(word) for word in _spell_out(section.pop(Role.REMARK, []))}

        listed: dict[tuple[str, ...], set[Role]] = defaultdict(set)
        spelling = {}
        for key, patterns in section.items():
            for pattern in patterns:
                roles = {Role(key), Role.DEPENDENT} if pattern.startswith(_DEPENDENT_MARK) else {Role(key)}
                for phrase in _spell_out([pattern.removeprefix(_DEPENDENT_MARK)]):
                    keys = tuple(tokenize(phrase).keys)
                    listed[keys] |= roles
                    spelling[keys] = phrase
        self.phrases = Phrases(tokenize, ((spelling[keys], frozenset(roles)) for keys, roles in listed.items()))
        self._single_words = {keys[0]: phrase for keys, phrase in spelling.items() if len(keys) == 1}
        self.learnt = _learn(carrier_words, {key for keys in listed for key in keys})

    def roles_of(self, key: str) -> Roles:
        """The listed roles of one token, by itself."""
        return self.phrases.meanings.get((key,), frozenset())

    def is_remark(self, written: str) -> bool:
        return bool(self._remarks) and self._as_written(written) in self._remarks

    def is_negated(self, key: str) -> bool:
        """Whether a word is a known one behind a negation prefix, as `axxinehnemi` is."""
        return any(
            key.startswith(prefix) and key.removeprefix(prefix) in self._single_words for prefix in self._prefixes
        )

    def nearest(self, word: str) -> str | None:
        """The known word that an unknown one may be a typing error for."""
        close = get_close_matches(self._key(word), self._single_words, n=1, cutoff=0.82)
        return self._single_words[close[0]] if close else None


def _learn(carrier_words: Mapping[str, Iterable[str]], listed: set[str]) -> dict[str, Roles]:
    """A word seen with one intent speaks for that intent, and one seen with several is a filler.

    The file has the last word on all that it mentions: `por la calle` there does not make `calle` a word of its own.
    """
    intents: dict[str, list[str]] = defaultdict(list)
    for intent in INTENTS:
        for key in set(carrier_words.get(intent, ())) - listed:
            intents[key].append(intent)
    return {
        key: frozenset({Role.LEARNT, _LEARNT_AS[seen[0]] if len(seen) == 1 else Role.FILLER})
        for key, seen in intents.items()
    }


def _spell_out(patterns: Iterable[str]) -> Iterator[str]:
    """`a|hacia la? derecha` is four phrases: a bar separates a word's choices, and `?` makes the word optional."""
    for pattern in patterns:
        choices = [word.replace("?", "|").split("|") for word in pattern.split()]
        yield from filter(None, (" ".join(filter(None, words)) for words in product(*choices)))


def _checked_section(tokenize: Tokenizer) -> dict[str, list[str]]:
    section, code = dict(tokenize.language.section("robot")), tokenize.language.code
    for key, phrases in section.items():
        if key not in _KEYS:
            raise FarmanError(f"In the language file for {code!r}, [robot] has {key!r}. Use: {', '.join(_KEYS)}.")
        if not isinstance(phrases, list) or not all(isinstance(phrase, str) and phrase for phrase in phrases):
            raise FarmanError(f"In the language file for {code!r}, [robot] {key} must be a list of quoted phrases.")
    if not section.get(Role.NEGATION):
        language = f"language ({code})" if code else "language (none was given)"
        raise FarmanError(
            f"This model cannot drive a robot: its {language} lists no negation words, so 'do not move' could move it. "
            "Train it with --language es, nah, en, fa, or a language file that has `negations` under [robot]."
        )
    return section
