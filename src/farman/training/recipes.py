"""Each named model is a recipe: plain settings."""

from dataclasses import fields, replace
from typing import Any

from farman.errors import FarmanError
from farman.training.linear.recipe import LinearRecipe

RECIPES = {"fast": LinearRecipe()}


def find_recipe(name: str, settings: dict[str, Any]) -> LinearRecipe:
    if name not in RECIPES:
        raise FarmanError(f"There is no model {name!r}. Choose from {', '.join(RECIPES)}.")
    known = [field.name for field in fields(RECIPES[name])]
    if unknown := sorted(settings.keys() - known):
        raise FarmanError(f"The {name} model has no setting {unknown[0]!r}. It has {', '.join(known)}.")
    return replace(RECIPES[name], **settings)
