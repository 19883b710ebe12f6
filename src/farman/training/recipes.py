"""Each named model is a recipe: plain settings, any of which a caller can change by name."""

from dataclasses import asdict, fields, is_dataclass, replace
from typing import Any, Literal, TypeVar, get_args, get_origin, get_type_hints

from farman.errors import FarmanError
from farman.training.linear.recipe import LinearRecipe
from farman.training.neural.settings import Architecture, NeuralRecipe, Sampling, Schedule
from farman.training.svm import SvmRecipe

Recipe = LinearRecipe | SvmRecipe | NeuralRecipe
Part = TypeVar("Part")

# The robot paper gives its recurrent models no epochs or learning rate.
_RECURRENT = Schedule(epochs=20, min_updates=600, batch_size=64, learning_rate=1e-2, dropout=0.2, word_dropout=0.1)
_BERT = Schedule(min_updates=300, head_learning_rate=1e-3, dropout=0.1)

RECIPES: dict[str, Recipe] = {
    "fast": LinearRecipe(),
    "accurate": NeuralRecipe(
        Architecture("minilm", "mean", "ngrams", embedding_size=64, rnn="lstm", units=128, crf=True, linked_tags=True),
        Schedule(
            epochs=6,
            min_updates=1200,
            max_updates=1200,
            batch_size=16,
            learning_rate=1.5e-4,
            head_learning_rate=5e-3,
            weight_decay=0.01,
            dropout=0.1,
            word_dropout=0.1,
            label_smoothing=0.05,
        ),
        Sampling(source_ratio=3, swap_rate=0.3, switch_rate=0.3, typo_rate=0.15),
        fallback=True,
    ),
    "svm": SvmRecipe(),
    "bilstm": NeuralRecipe(Architecture(embedding="words", rnn="lstm"), _RECURRENT),
    "bigru": NeuralRecipe(Architecture(embedding="words", rnn="gru"), _RECURRENT),
    "bilstm-crf": NeuralRecipe(Architecture(embedding="words", rnn="lstm", crf=True), _RECURRENT),
    "cnn-bilstm": NeuralRecipe(Architecture(embedding="words", filters=240, rnn="lstm"), _RECURRENT),
    "bert": NeuralRecipe(Architecture("mbert"), replace(_BERT, epochs=3, batch_size=16, learning_rate=1e-4)),
    "bert-crf": NeuralRecipe(
        Architecture("mbert", crf=True), replace(_BERT, epochs=20, batch_size=128, learning_rate=5e-5)
    ),
}

# The least and the most that a setting may be. Any other number may be 0 or more.
_SHARES = ["intent_weight", "label_smoothing", "swap_rate", "switch_rate", "typo_rate"]
_COUNTS = ["epochs", "max_updates", "batch_size", "embedding_size", "units"]
_BOUNDS: dict[str, tuple[float, float]] = (
    dict.fromkeys(_SHARES, (0, 1))
    | dict.fromkeys(_COUNTS, (1, 1e9))
    | dict.fromkeys(["dropout", "word_dropout", "warmup"], (0, 0.99))
    | {"held_out": (0, 0.5), "window": (8, 1e9), "cost": (1e-9, 1e9)}
)


def settings_of(recipe: Recipe) -> dict[str, Any]:
    """A recipe as one flat table."""
    flat: dict[str, Any] = {}
    for name, value in asdict(recipe).items():
        flat |= value if isinstance(value, dict) else {name: value}
    return flat


SETTING_NAMES = frozenset(name for recipe in RECIPES.values() for name in settings_of(recipe))


def find_recipe(name: str, settings: dict[str, Any]) -> Recipe:
    if name not in RECIPES:
        raise FarmanError(f"There is no model {name!r}. Choose from {', '.join(RECIPES)}.")
    known = settings_of(RECIPES[name])
    if unknown := sorted(settings.keys() - known.keys()):
        raise FarmanError(f"The {name} model has no setting {unknown[0]!r}. It has {', '.join(known)}.")
    if "min_updates" in known and settings.keys() & {"epochs", "batch_size"}:
        settings = {"min_updates": 0} | settings  # whoever sets these gets just what they set
    recipe = _changed(RECIPES[name], settings)
    if isinstance(recipe, NeuralRecipe):
        parts = recipe.architecture
        if not (parts.encoder or (parts.embedding and parts.rnn)):
            raise FarmanError(f"The {name} model needs an encoder, or else both an embedding and an rnn.")
    return recipe


def _changed(part: Part, settings: dict[str, Any]) -> Part:
    assert is_dataclass(part) and not isinstance(part, type)
    hints, changes = get_type_hints(type(part)), {}
    for field in fields(part):
        if is_dataclass(value := getattr(part, field.name)):
            changes[field.name] = _changed(value, settings)
        elif field.name in settings:
            changes[field.name] = _checked(field.name, settings[field.name], hints[field.name])
    return replace(part, **changes)


def _checked(name: str, value: Any, hint: Any) -> Any:
    kinds = [hint] if get_origin(hint) is Literal else list(get_args(hint) or [hint])
    choices = [choice for kind in kinds for choice in get_args(kind)]
    if float in kinds or int in kinds:
        least, most = _BOUNDS.get(name, (0, 1e9))
        fits = type(value) in (int, float if float in kinds else int) and least <= value <= most
        wanted = (
            f"a {'' if float in kinds else 'whole '}number from {least:g}{f' to {most:g}' if most < 1e9 else ' up'}"
        )
    else:
        fits = value in choices or type(value) in kinds
        wanted = " or ".join(choices) or ("true or false" if bool in kinds else "a name")
    if not (fits or (value is None and type(None) in kinds)):
        raise FarmanError(f"The setting {name} is {wanted}, not {value!r}.")
    return value
