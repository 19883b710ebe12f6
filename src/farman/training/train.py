"""`farman.train`: checks what it is given, and hands it to the recipe's trainer."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from farman.data import splits
from farman.errors import FarmanError, require_extra
from farman.files import StrPath
from farman.languages import Language, load_language
from farman.progress import log
from farman.runtime.model import Model
from farman.runtime.parser import Parser
from farman.schema import Dataset, Example
from farman.text.tokens import Tokenizer
from farman.training.assemble import provenance
from farman.training.corpus import settle_task, trainable
from farman.training.distillation import label_lines
from farman.training.linear.recipe import LinearRecipe
from farman.training.models import linear_model, neural_model, svm_model
from farman.training.neural.settings import NeuralOptions, NeuralRecipe
from farman.training.recipes import Recipe, find_recipe, settings_of
from farman.training.svm import SvmRecipe
from farman.training.transfer import SCENARIOS, Material, compare_labels, number_labels, settle_scenario

_PUNCTUATION = list("()[]{}/:#&@")  # the other marks are never tokens
_LIBRARIES = {
    LinearRecipe: ("numpy", "scipy"),
    SvmRecipe: ("numpy", "scipy", "scikit-learn"),
    NeuralRecipe: ("numpy", "scipy", "torch", "transformers", "tokenizers", "onnx", "onnxruntime"),
}


def train(
    data: Iterable[Example] = (),
    *,
    language: StrPath | Language | None = None,
    model: str | None = None,
    task: str = "joint",
    seed: int = 0,
    source: Iterable[Example] | None = None,
    scenario: str | None = None,
    labels: str = "union",
    shots: int | None = None,
    dev: Iterable[Example] | None = None,
    encoder: StrPath | None = None,
    vectors: StrPath | None = None,
    preprocess: bool = False,
    from_model: Parser | StrPath | None = None,
    keep_weights: bool = False,
    checkpoint: StrPath | None = None,
    unlabelled: Iterable[str] | None = None,
    teacher: Parser | StrPath | None = None,
    **settings: Any,
) -> Parser:
    """Train a parser. The same data, settings and seed give the same model.

    `model` is `fast`, or `accurate` when there is a `source`. The other keywords are the options of `farman train`,
    and any setting of the recipe. A neural run writes its `checkpoint` after each epoch, and resumes from it.
    """
    lines = _lines(unlabelled, teacher)
    master, earlier = _load(teacher) if teacher else None, _load(from_model).model if from_model else None
    default = "accurate" if (source is not None or lines) and not master else "fast"
    name = model or (earlier.info["model"] if earlier else default)
    recipe = _recipe(name, settings | ({"encoder": os.fspath(encoder)} if encoder else {}), earlier)
    if master and (name != "fast" or source is not None):
        raise FarmanError("With --teacher, only a fast student is trained. Leave out --model and --source.")
    if keep_weights and lines:
        raise FarmanError("A student has no neural weights to keep. Train the teacher first, then give --teacher.")
    _check_kind(name, recipe, scenario, {"--dev": dev, "--vectors": vectors, "--keep-weights": keep_weights or None})

    data = Dataset.of(data).select("train")
    tokenizer = Tokenizer(load_language(language or data.language or (master.language if master else None)))
    target = trainable(data, tokenizer, task)
    if master:
        borrowed = label_lines(master, lines, target, task)
    else:
        borrowed = _rows(source, "train", "--source", tokenizer, task)
        if target and borrowed:
            compare_labels(target, borrowed)
    task = settle_task(target + borrowed, task)
    scenario = settle_scenario(scenario, bool(target), bool(borrowed))
    numbering = number_labels(target, borrowed, earlier, tokenizer, task, labels)
    target = [] if scenario == "source" else target if shots is None else _shots(target, shots, seed)
    borrowed = [] if scenario == "target" else borrowed
    material = Material.of(numbering, target, borrowed, scenario, _rows(dev, "dev", "--dev", tokenizer, task), data)
    dropped = _dropped(tokenizer, name) if preprocess else []

    if isinstance(recipe, NeuralRecipe):
        options = NeuralOptions(vectors, dropped, earlier, keep_weights, Path(checkpoint) if checkpoint else None)
        trained = neural_model(material, recipe, seed, options)
    elif isinstance(recipe, SvmRecipe):
        trained = svm_model(material, recipe, seed, dropped)
    else:
        trained = linear_model(material, recipe, seed)
    info = {"model": name, "task": task, "seed": seed, "recipe": settings_of(recipe), "held_out": None}
    info |= provenance(target + borrowed, _LIBRARIES[type(recipe)])
    if borrowed:
        info |= {"scenario": scenario, "source_rows": len(borrowed), "teacher": master and master.info["model"]}
    if not (target or material.dev):
        trained.calibration = replace(trained.calibration, calibrated=False)
        trained.info["held_out"] = None
        log.warning("This model is uncalibrated: it has seen no labelled row of the target language.")
    parser = Parser(replace(trained, info=info | trained.info))
    if lines and not master:
        own = data.with_examples(target)
        return train(own, language=tokenizer.language, task=task, seed=seed, teacher=parser, unlabelled=lines)
    return parser


def _load(model: Parser | StrPath) -> Parser:
    return model if isinstance(model, Parser) else Parser.load(model)


def _lines(unlabelled: Iterable[str] | None, teacher: Parser | StrPath | None) -> list[str]:
    if isinstance(unlabelled, str | os.PathLike):
        raise FarmanError("`unlabelled` is a list of sentences. Read the file's lines first.")
    lines = [line for line in unlabelled or () if line.strip()]
    if not lines and (teacher or unlabelled is not None):
        raise FarmanError("The teacher has no sentences to label. Give --unlabelled a file with one on each line.")
    return lines


def _recipe(name: str, settings: dict[str, Any], earlier: Model | None) -> Recipe:
    if not earlier:
        return find_recipe(name, settings)
    if not earlier.weights:
        raise FarmanError("The --from model has no weights to go on from. Train a neural one with --keep-weights.")
    parts = earlier.weights["architecture"]
    if name != earlier.info["model"] or any(settings.get(part, value) != value for part, value in parts.items()):
        raise FarmanError(
            f"The --from model is {earlier.info['model']}, and its network cannot change. "
            "Leave out --model, --encoder and the settings of the network's parts."
        )
    return find_recipe(name, settings | parts)


def _check_kind(name: str, recipe: Recipe, scenario: str | None, neural_only: dict[str, Any]) -> None:
    if isinstance(recipe, NeuralRecipe):
        require_extra("neural", f"The {name} model")
        return
    given = [option for option, value in neural_only.items() if value is not None]
    given += [f"--scenario {scenario}"] if len(SCENARIOS.get(scenario or "", ())) > 1 else []
    if given:
        raise FarmanError(f"{given[0]} is for the neural models, and {name} is not one. Try --model accurate.")


def _shots(examples: list[Example], count: int, seed: int) -> list[Example]:
    if count < 1:
        raise FarmanError(f"--shots is 1 or more, not {count}. For none, choose --scenario source.")
    return list(splits.shots(Dataset(examples), count, seed))


def _rows(rows: Iterable[Example] | None, split: str, option: str, tokenizer: Tokenizer, task: str) -> list[Example]:
    if rows is None:
        return []
    if not (usable := trainable(Dataset.of(rows).select(split), tokenizer, task)):
        raise FarmanError(f"{option} has no rows. Where a file holds several splits, only `{split}` is read.")
    return usable


def _dropped(tokenizer: Tokenizer, name: str) -> list[str]:
    """The robot paper's preprocessing. Keys are in lower case already."""
    if name == "fast":
        raise FarmanError("--preprocess is for the papers' models. Give --model, such as svm or bilstm.")
    words = tokenizer.language.section("preprocessing").get("stop_words", [])
    if not words:
        log.warning("This language's file lists no [preprocessing] stop_words, so only punctuation is dropped.")
    return sorted({*map(tokenizer.key, words), *_PUNCTUATION})
