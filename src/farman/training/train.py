"""`farman.train`."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from farman.files import StrPath
from farman.languages import Language, load_language
from farman.runtime.parser import Parser
from farman.schema import Dataset, Example
from farman.text.tokens import Tokenizer
from farman.training.assemble import assemble, provenance
from farman.training.calibration import summarise
from farman.training.corpus import Corpus, settle_task, trainable
from farman.training.linear import train_linear
from farman.training.recipes import find_recipe


def train(
    data: Iterable[Example],
    *,
    language: StrPath | Language | None = None,
    model: str = "fast",
    task: str = "joint",
    seed: int = 0,
    **settings: Any,
) -> Parser:
    """Train a parser. The same data, settings and seed give the same model."""
    recipe = find_recipe(model, settings)
    data = Dataset.of(data).select("train")
    tokenizer = Tokenizer(load_language(language or data.language))
    examples = trainable(data, tokenizer, task)
    task = settle_task(examples, task)
    corpus = Corpus.prepare(examples, tokenizer, task)
    scorer, calibration, lexicon, held_out = train_linear(corpus, data, recipe, seed)
    info = {"model": model, "task": task, "seed": seed, "recipe": asdict(recipe)} | provenance(examples)
    info["held_out"] = summarise(held_out, corpus.intents) if held_out else None
    return Parser(assemble(corpus, scorer, scorer, calibration, lexicon, info))
