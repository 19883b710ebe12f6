"""Finding a model by its path, or by the name of one that comes with farman."""

from pathlib import Path

from farman.errors import FarmanError
from farman.files import StrPath
from farman.runtime.parser import Parser

LANGUAGES = ("es", "nah", "en", "fa")
CORPORA = Path(__file__).with_name("corpora")
MODELS = {f"robot-{code}": Path(__file__).with_name("models") / f"robot-{code}.farman" for code in LANGUAGES}


def load(model: StrPath) -> Parser:
    """Load a model file, or a built-in model: `robot-es`, `robot-nah`, `robot-en` or `robot-fa`."""
    if isinstance(model, str) and model in MODELS and not Path(model).is_file():
        return Parser.load(MODELS[model])
    if not Path(model).exists():
        raise FarmanError(f"{model}: no such model. Give a file that `farman train` wrote, or {', '.join(MODELS)}.")
    return Parser.load(model)
