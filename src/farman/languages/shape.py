"""Checks that the settings in a user's language file have the names and types that farman reads."""

from collections.abc import Callable
from difflib import get_close_matches
from typing import Any, NamedTuple

from farman.errors import FarmanError
from farman.files import StrPath


class _Shape(NamedTuple):
    fits: Callable[[Any], bool]
    wanted: str


def _is_text(value: Any) -> bool:
    return isinstance(value, str) and bool(value.strip())


def _is_words(value: Any) -> bool:
    return isinstance(value, list) and all(map(_is_text, value))


def _marks(*allowed: str) -> _Shape:
    wanted = f"a list of marks from {list(allowed)}"
    return _Shape(lambda value: isinstance(value, list) and all(mark in allowed for mark in value), wanted)


def _numbered(least: int) -> Callable[[str, Any], bool]:
    return lambda name, words: name.isdecimal() and len(name) < 16 and int(name) >= least and _is_words(words)


_WORDS = _Shape(_is_words, 'a list of words, such as ["a", "b"]')
_NUMBER_LISTS = "joiners added_halves articles bound decimal_words minus idioms x_axis y_axis axis_links pair_joiners"
_SETTINGS = {
    "spelling": {"prefixes": _WORDS, "suffixes": _WORDS},
    "numbers": dict.fromkeys(_NUMBER_LISTS.split(), _WORDS)
    | {
        "base": _Shape(lambda base: base in (10, 20), "10 or 20"),
        "decimal_marks": _marks(".", ",", "/"),
        "thousands_marks": _marks(".", ","),
    },
    "units": dict.fromkeys(("per", "of", "joiners", "modifiers", "verbs", "singular"), _WORDS),
}
# For each table: the test of one entry, and an entry to imitate.
_TABLES: dict[str, tuple[Callable[[str, Any], bool], str]] = {
    "spelling.folds": (lambda written, key: bool(written) and isinstance(key, str), '"á" = "a"'),
    "numbers.words": (_numbered(0), '2 = ["two"]'),
    "numbers.scales": (_numbered(10), '100 = ["hundred"]'),
    "numbers.fractions": (_numbered(2), '4 = ["quarter"]'),
    "units.names": (lambda _, words: _is_words(words), 'm = ["metre"], with quotes around a size like "0.84 m"'),
}


def check_shape(path: StrPath, sections: dict[str, Any]) -> None:
    """Raise a FarmanError for the first wrong setting. Sections that other parts read are theirs to check."""
    for section, settings in sections.items():
        if not isinstance(settings, dict):
            raise FarmanError(f"{path}: {section!r} stands outside every section. Put it under one, such as [numbers].")
        if section in _SETTINGS:
            for name, value in settings.items():
                _check_setting(path, section, name, value)
        elif meant := get_close_matches(section, _SETTINGS, 1, 0.75):
            raise FarmanError(f"{path}: no section is named {section!r}. Write [{meant[0]}].")


def _check_setting(path: StrPath, section: str, name: str, value: Any) -> None:
    if (table := f"{section}.{name}") in _TABLES:
        fits, example = _TABLES[table]
        if not isinstance(value, dict):
            raise FarmanError(f"{path}: [{table}] must be a table, with entries like {example}.")
        for key, entry in value.items():
            if not fits(key, entry):
                raise FarmanError(f"{path}: in [{table}], {key!r} = {entry!r} is wrong. Write entries like {example}.")
    elif name not in _SETTINGS[section]:
        tables = [table.partition(".")[2] for table in _TABLES if table.startswith(section)]
        known = ", ".join([*tables, *_SETTINGS[section]])
        raise FarmanError(f"{path}: [{section}] has no setting {name!r}. Use these names: {known}.")
    elif not (shape := _SETTINGS[section][name]).fits(value):
        raise FarmanError(f"{path}: in [{section}], {name} must be {shape.wanted}, not {value!r}.")
