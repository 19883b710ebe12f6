"""From a scenario to the stages of training, and the rows that each of their epochs draws."""

from collections.abc import Sequence
from random import Random

from farman.training.augment import Augmenter
from farman.training.corpus import Row
from farman.training.neural.loop import Stage
from farman.training.neural.settings import NeuralRecipe
from farman.training.transfer import SCENARIOS, Material


def stages(material: Material, recipe: NeuralRecipe, listed: dict[str, list[str]]) -> list[Stage]:
    target, source = material.target.rows, material.source.rows
    sampling, labels, tokenizer = recipe.sampling, material.target.labels, material.target.tokenizer

    def changed(rows: Sequence[Row], stock: Sequence[Row], random: Random, swaps: float, typos: float) -> list[Row]:
        if not (swaps or typos):
            return list(rows)
        seed = random.getrandbits(63)
        return Augmenter(stock, labels, tokenizer, seed, swap_rate=swaps, typo_rate=typos, listed=listed).copies(rows)

    def alone(name: str, rows: Sequence[Row]) -> Stage:
        return Stage(
            name, len(rows), lambda random: changed(rows, rows, random, sampling.swap_rate, sampling.typo_rate)
        )

    borrowed = _source_rows_per_epoch(len(target), len(source), recipe)

    def mixed(random: Random) -> list[Row]:
        drawn = changed(random.sample(source, borrowed), target, random, sampling.switch_rate, 0)
        return changed(target, target, random, sampling.swap_rate, sampling.typo_rate) + drawn

    by_name = {
        "target": alone("the target", target),
        "source": alone("the source", source),
        "mixed": Stage("the target and the source", len(target) + borrowed, mixed),
    }
    return [by_name[name] for name in SCENARIOS[material.scenario]]


def _source_rows_per_epoch(target: int, source: int, recipe: NeuralRecipe) -> int:
    schedule, ratio = recipe.schedule, recipe.sampling.source_ratio
    if ratio is None:
        return source
    # Where updates are capped, the source gives way first: the more target rows there are, the less it adds.
    room = schedule.max_updates * schedule.batch_size // schedule.epochs - target
    return min(source, round(ratio * target), max(room, target // 4))
