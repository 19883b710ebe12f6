"""Intents and slots for languages with a few hundred labelled examples."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from farman.version import __version__ as __version__

if TYPE_CHECKING:
    from farman.analysis.check import check as check
    from farman.analysis.evaluate import evaluate as evaluate
    from farman.analysis.folds import cross_validate as cross_validate
    from farman.analysis.suggest import suggest as suggest
    from farman.data.reading import read as read
    from farman.data.writing import write as write
    from farman.errors import FarmanError as FarmanError
    from farman.robot.builtin import load as load
    from farman.robot.planner import plan as plan
    from farman.runtime.parser import Parser as Parser
    from farman.schema import Dataset as Dataset
    from farman.schema import Example as Example
    from farman.schema import Parse as Parse
    from farman.schema import Point as Point
    from farman.schema import Quantity as Quantity
    from farman.schema import Slot as Slot
    from farman.schema import Span as Span
    from farman.training.train import train as train

# Imported on first use, so that a program that only parses never loads the training libraries.
_HOMES = {
    "Dataset": "schema",
    "Example": "schema",
    "FarmanError": "errors",
    "Parse": "schema",
    "Parser": "runtime.parser",
    "Point": "schema",
    "Quantity": "schema",
    "Slot": "schema",
    "Span": "schema",
    "check": "analysis.check",
    "cross_validate": "analysis.folds",
    "evaluate": "analysis.evaluate",
    "load": "robot.builtin",
    "plan": "robot.planner",
    "read": "data.reading",
    "suggest": "analysis.suggest",
    "train": "training.train",
    "write": "data.writing",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'farman' has no attribute {name!r}")
    globals()[name] = value = getattr(import_module(f"farman.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return __all__
