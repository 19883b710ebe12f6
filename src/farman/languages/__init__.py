"""What farman knows about a language: one TOML file each, in this folder or the user's own."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from farman.errors import FarmanError
from farman.files import StrPath
from farman.progress import log

_FOLDER = Path(__file__).parent
_ALIASES = {"nhe": "nah", "nch": "nah", "nhw": "nah", "nci": "nah", "spa": "es", "eng": "en", "fas": "fa", "pes": "fa"}


@dataclass(frozen=True)
class Language:
    """A code and the sections of its file. A language with no file has no sections."""

    code: str | None = None
    sections: dict[str, Any] = field(default_factory=dict)

    def section(self, name: str) -> dict[str, Any]:
        return self.sections.get(name, {})


def load_language(name: StrPath | Language | None) -> Language:
    """Find a language by its code (`fa`, `fa-IR`) or the path of its file."""
    if isinstance(name, Language):
        return name
    if not name:
        return Language()
    if Path(name).suffix == ".toml" or Path(name).is_file():
        return _read(Path(name))
    code = str(name).strip().lower().replace("_", "-").partition("-")[0]
    code = _ALIASES.get(code, code)
    if not code.isalpha():
        raise FarmanError(f"{name}: neither a language code, such as 'es', nor a language file.")
    bundled = _FOLDER / f"{code}.toml"
    if bundled.exists():
        return _read(bundled)
    log.info("farman has no file for the language %r, so its number words stay text. See docs/languages.md.", code)
    return Language(code)


def _read(path: Path) -> Language:
    import tomllib

    from farman.languages.shape import check_shape

    try:
        sections = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise FarmanError(f"{path}: cannot read this language file ({error}). It must be UTF-8 TOML.") from error
    code = str(sections.pop("code", path.stem))
    check_shape(path, sections)
    return Language(code, sections)
