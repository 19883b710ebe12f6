"""Scoring a model on labelled rows."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from farman.data.losses import counted
from farman.errors import FarmanError
from farman.files import StrPath
from farman.metrics import Outcome, Scores, score
from farman.progress import log
from farman.runtime.parser import Parser
from farman.schema import MAX_UTTERANCE_CHARS, OUT_OF_SCOPE, Dataset, Example
from farman.text.noise import add_noise

NOISE_CURVE = (0.0, 0.1, 0.2, 0.3, 0.4, 0.5)


@dataclass(frozen=True)
class Abstention:
    """What the model's default threshold costs and saves, counted on intents."""

    right: int  # right answers with no threshold
    right_given_up: int
    wrong: int
    wrong_withheld: int

    @classmethod
    def count(cls, outcomes: Sequence[Outcome], withheld: Sequence[bool]) -> "Abstention":
        right: list[bool] = []
        wrong: list[bool] = []
        for outcome, abstains in zip(outcomes, withheld, strict=True):
            if outcome.found_intent not in (None, OUT_OF_SCOPE):
                (right if outcome.intent_right else wrong).append(abstains)
        return cls(len(right), sum(right), len(wrong), sum(wrong))

    def __str__(self) -> str:
        def of(part: int, whole: int, what: str) -> str:
            return f"{part:,} of {counted(whole, what)} ({part / whole:.1%})"

        effects = [f"gives up {of(self.right_given_up, self.right, 'right answer')}"] if self.right else []
        effects += [f"withholds {of(self.wrong_withheld, self.wrong, 'wrong answer')}"] if self.wrong else []
        return f"The default threshold {' and '.join(effects) or 'withholds nothing'}."


@dataclass(frozen=True, repr=False)
class Evaluation(Scores):
    """Scores without abstention, as the papers give them, and the rows behind them."""

    abstention: Abstention
    outcomes: list[Outcome]

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"abstention": asdict(self.abstention)}


def evaluate(
    parser: Parser,
    data: Iterable[Example],
    *,
    split: str = "test",
    noise: float = 0.0,
    seed: int = 0,
    report: StrPath | None = None,
) -> Evaluation:
    """Score a model on one split of the data.

    `noise` is the share of the words that get a typing error first. `report` is an HTML file to write.
    """
    require_parser(parser)
    examples = rows_of(data, split)
    if not parser.intents and not any(example.slots for example in examples):
        raise FarmanError("This model finds only slots, and these rows have none. Give it data with slots.")
    if not parser.labels and all(example.intent is None for example in examples):
        raise FarmanError("This model finds only intents, and these rows have none. Give it data with intents.")
    method = f"A {parser.info['model']} model, scored without abstention"
    return evaluate_parts([(parser, examples)], method, noise=noise, seed=seed, report=report)


def evaluate_parts(
    parts: Iterable[tuple[Parser, list[Example]]], method: str, *, noise: float, seed: int, report: StrPath | None
) -> Evaluation:
    """Score each model on its own rows, and pool the outcomes. `method` heads the report."""
    curve = NOISE_CURVE if report else ()
    by_rate: dict[float, list[Outcome]] = {rate: [] for rate in (noise, *curve)}
    withheld: list[bool] = []
    for parser, examples in parts:
        parsed = {rate: outcomes_of(parser, examples, rate, seed) for rate in by_rate}
        for rate, outcomes in parsed.items():
            by_rate[rate] += outcomes
        texts = [outcome.example.text for outcome in parsed[noise]]
        withheld += [parse.intent is None for parse in parser.parse_batch(texts)]

    outcomes = by_rate[noise]
    if any(outcome.found_spans for outcome in outcomes) and not any(outcome.gold_spans for outcome in outcomes):
        log.warning("These rows have no slots, so each slot that the model finds counts against its exact match.")
    evaluation = Evaluation(**vars(score(outcomes)), abstention=Abstention.count(outcomes, withheld), outcomes=outcomes)
    if report:
        from farman.analysis.report import write_report

        notes = [f"{method}, with a typing error in {noise:.0%} of the words." if noise else f"{method}."]
        notes += [str(evaluation.abstention)] if evaluation.intents else []
        write_report(report, evaluation, outcomes, {rate: score(by_rate[rate]) for rate in curve}, notes)
    return evaluation


def require_parser(parser: object) -> None:
    if not isinstance(parser, Parser):
        raise FarmanError("The first argument is a trained parser. For a file or a name, pass farman.load(model).")


def rows_of(data: Iterable[Example], split: str) -> list[Example]:
    """The rows of a split, of which there must be some."""
    data = Dataset.of(data)
    if not data:
        raise FarmanError("The data has no labelled rows.")
    examples = data.select(split).examples
    if not examples:
        splits = ", ".join(sorted({example.split or "" for example in data}))
        raise FarmanError(f"{data[0].file or 'The data'} has no '{split}' rows. Choose with --split among: {splits}.")
    return examples


def outcomes_of(parser: Parser, examples: list[Example], noise: float = 0.0, seed: int = 0) -> list[Outcome]:
    """Each row beside its parse, without abstention."""
    examples = add_noise(examples, noise, seed) if noise else examples
    for example in examples:
        if len(example.text) > MAX_UTTERANCE_CHARS:
            raise FarmanError(f"{example.place}: over {MAX_UTTERANCE_CHARS:,} characters. Shorten or remove the row.")
    parses = parser.parse_batch([example.text for example in examples], threshold=0)
    # A joint model that saw no slot in training still misses each gold one.
    slots = bool(parser.labels) or parser.info["task"] == "joint"
    return [Outcome.of(*row, parser.tokenize, slots=slots) for row in zip(examples, parses, strict=True)]
