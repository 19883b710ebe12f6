"""The user's word lists: lookups and regexes mark tokens before scoring, and synonyms give values."""

from dataclasses import dataclass
from functools import cached_property

import regex

from farman.progress import log
from farman.runtime.scorer import Floats
from farman.text.tokens import Tokens

REGEX_SECONDS = 0.05


@dataclass
class Lexicon:
    """Lists are numbered. A match in list n marks its first token 2n and its others 2n + 1.

    Phrases are token keys joined by spaces.
    """

    phrases: list[list[str]]  # for each list
    patterns: list[list[str]]  # for each list
    synonyms: dict[str, dict[str, str]]  # slot label, or "" for any: phrase: canonical value
    weights: Floats  # (marks, tags): what a mark adds to a token's tag scores

    def marks(self, tokens: Tokens) -> list[tuple[int, int]]:
        """(token, mark) for each token of each match."""
        marks = []
        keys, lists_of = tokens.keys, self._lists_by_phrase
        for first, phrase in enumerate(keys):
            last = first
            while (lists := lists_of.get(phrase)) is not None:
                marks += [(at, 2 * number + (at > first)) for number in lists for at in range(first, last + 1)]
                if (last := last + 1) == len(keys):
                    break
                phrase += " " + keys[last]
        for number, pattern in self._compiled:
            try:
                matches = [match.span() for match in pattern.finditer(tokens.text, timeout=REGEX_SECONDS) if match[0]]
            except TimeoutError:
                log.warning("The regex %r was too slow on an utterance, and was skipped for it.", pattern.pattern)
                continue
            for covered in (tokens.covering(*match) for match in matches):
                marks += [(at, 2 * number + (at > covered.start)) for at in covered]
        return sorted(set(marks)) if marks else marks

    def canonical(self, label: str, phrase: str) -> str | None:
        return self.synonyms.get(label, {}).get(phrase) or self.synonyms.get("", {}).get(phrase)

    @cached_property
    def _lists_by_phrase(self) -> dict[str, tuple[int, ...]]:
        """A trie in one dict: each beginning of a phrase is a key too."""
        lists: dict[str, tuple[int, ...]] = {}
        for number, phrases in enumerate(self.phrases):
            alone = (number,)
            for phrase in phrases:
                lists[phrase] = lists.get(phrase, ()) + alone
                while (phrase := phrase.rpartition(" ")[0]) and phrase not in lists:
                    lists[phrase] = ()
        return lists

    @cached_property
    def _compiled(self) -> list[tuple[int, regex.Pattern[str]]]:
        return [(number, compile_pattern(one)) for number, patterns in enumerate(self.patterns) for one in patterns]


def compile_pattern(pattern: str) -> regex.Pattern[str]:
    return regex.compile(pattern, regex.IGNORECASE)
