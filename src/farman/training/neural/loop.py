"""The one training loop: warm-up and decay, the best epoch on dev rows, and a checkpoint to resume from."""

import math
import pickle
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import Any, NamedTuple, Self

import torch
from torch import Tensor

from farman.errors import FarmanError
from farman.files import replacing
from farman.progress import log, track
from farman.training.corpus import Row
from farman.training.neural.batches import Labelled, bucketed, collate
from farman.training.neural.network import Network
from farman.training.neural.settings import Schedule

_MAX_GRADIENT_NORM = 1.0
_SMALL_BATCH = 16


class Stage(NamedTuple):
    """A run of epochs with an optimiser of its own. `draw` gives one epoch's rows, `size` of them."""

    name: str
    size: int
    draw: Callable[[Random], Sequence[Row]]


@dataclass
class Progress:
    """All that a checkpoint holds. `stage` and `epoch` say what is still to come."""

    run: str
    stage: int = 0
    epoch: int = 0
    weights: dict[str, Tensor] = field(default_factory=dict)
    optimiser: dict[str, Any] = field(default_factory=dict)
    best_score: float = -math.inf
    best_weights: dict[str, Tensor] = field(default_factory=dict)


class Plan(NamedTuple):
    epochs: int
    batch_size: int
    passes: int  # over the rows, in each epoch
    updates: int  # the most in each epoch

    @classmethod
    def of(cls, rows: int, schedule: Schedule) -> Self:
        roomy = rows * schedule.epochs // max(schedule.min_updates, 1)
        batch_size = min(schedule.batch_size, max(roomy, _SMALL_BATCH))
        per_pass = math.ceil(rows / batch_size)
        passes = max(1, round(schedule.min_updates / (per_pass * schedule.epochs)))
        epochs = min(schedule.epochs, math.ceil(schedule.max_updates / (per_pass * passes)))
        return cls(epochs, batch_size, passes, schedule.max_updates // epochs)


class Trainer:
    """Trains a network in place.

    `judge` scores the network as it stands; with it, each stage ends on its best epoch. `run` names the data and
    settings, so that no other run resumes from the `checkpoint`.
    """

    def __init__(
        self,
        network: Network,
        schedule: Schedule,
        seed: int = 0,
        judge: Callable[[], float] | None = None,
        checkpoint: Path | None = None,
        run: str = "",
    ) -> None:
        self.network, self.schedule, self.seed = network, schedule, seed
        self.judge, self.checkpoint = judge, checkpoint
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self.scaler = torch.amp.GradScaler(enabled=self.device.type == "cuda")
        network.dropout.p, network.word_dropout = schedule.dropout, schedule.word_dropout
        if network.transformer:
            network.transformer.freeze(schedule.frozen_layers, not schedule.tune_word_table)
            network.word_table_changed |= schedule.tune_word_table
        self.weights = {name: weight for name, weight in network.named_parameters() if weight.requires_grad}
        self.progress = self._resume(run)

    def fit(self, stages: Sequence[Stage]) -> None:
        self.network.to(self.device)
        self._load(self.progress.weights)
        for stage in stages[self.progress.stage :]:
            self._fit_stage(stage)
            self._load(self.progress.best_weights)
            self.progress = Progress(self.progress.run, self.progress.stage + 1)
        self.network.cpu().eval()

    def _fit_stage(self, stage: Stage) -> None:
        plan = Plan.of(stage.size, self.schedule)
        optimiser = self._optimiser()
        if self.progress.optimiser:
            optimiser.load_state_dict(self.progress.optimiser)
        updates = min(math.ceil(stage.size * plan.passes / plan.batch_size), plan.updates)
        left = updates * (plan.epochs - self.progress.epoch)
        for _ in track(self._updates(stage, plan, optimiser), f"Training on {stage.name}", left):
            pass

    def _updates(self, stage: Stage, plan: Plan, optimiser: torch.optim.AdamW) -> Iterator[None]:
        for epoch in range(self.progress.epoch, plan.epochs):
            # Each epoch has its own seed, so a resumed run ends with the weights of an unbroken one.
            random = Random(f"{self.seed} {stage.name} {epoch}")
            torch.manual_seed(random.getrandbits(63))
            rows = [row for _ in range(plan.passes) for row in stage.draw(random)]
            batches = bucketed(rows, self.network.reader, plan.batch_size, random)[: plan.updates]
            self.network.train()
            loss = 0.0
            for index, batch in enumerate(batches):
                loss += self._update(optimiser, batch, (epoch + (index + 0.5) / len(batches)) / plan.epochs)
                yield
            self._end_epoch(f"Epoch {epoch + 1} of {plan.epochs} on {stage.name}", loss / len(batches), optimiser)

    def _optimiser(self) -> torch.optim.AdamW:
        rate, head_rate = self.schedule.learning_rate, self.schedule.head_learning_rate or self.schedule.learning_rate
        groups: dict[tuple[float, bool], list[Tensor]] = {}
        for name, weight in self.weights.items():
            is_head = self.network.transformer is not None and not name.startswith("transformer.")
            groups.setdefault((head_rate if is_head else rate, weight.ndim > 1), []).append(weight)
        return torch.optim.AdamW(
            [
                {"params": weights, "peak": peak, "weight_decay": self.schedule.weight_decay * decays}
                for (peak, decays), weights in groups.items()
            ],
            fused=True,
        )

    def _update(self, optimiser: torch.optim.AdamW, batch: Sequence[Labelled], done: float) -> float:
        warmup = self.schedule.warmup
        for group in optimiser.param_groups:
            group["lr"] = group["peak"] * (done / warmup if done < warmup else (1 - done) / (1 - warmup))
        loss = self.network.loss(collate(batch, self.device), self.schedule)
        if not loss.isfinite():
            raise FarmanError("Training diverged: the loss is no longer a number. Lower --learning-rate.")
        self.scaler.scale(loss).backward()
        self.scaler.unscale_(optimiser)
        torch.nn.utils.clip_grad_norm_(self.weights.values(), _MAX_GRADIENT_NORM)
        self.scaler.step(optimiser)
        self.scaler.update()
        optimiser.zero_grad()
        return loss.item()

    def _end_epoch(self, name: str, loss: float, optimiser: torch.optim.AdamW) -> None:
        progress = self.progress
        progress.epoch += 1
        if self.judge:
            score = self.judge()
            log.info(f"{name}: loss {loss:.3f}, dev {score:.1%}")
            if score >= progress.best_score:
                progress.best_score = score
                progress.best_weights = {name: weight.detach().clone() for name, weight in self.weights.items()}
        else:
            log.info(f"{name}: loss {loss:.3f}")
        if self.checkpoint:
            with replacing(self.checkpoint) as draft:
                torch.save(vars(progress) | {"weights": self.weights, "optimiser": optimiser.state_dict()}, draft)

    def _resume(self, run: str) -> Progress:
        if not (self.checkpoint and self.checkpoint.exists()):
            return Progress(run)
        try:
            saved = Progress(**torch.load(self.checkpoint, map_location=self.device, weights_only=True))
        except (OSError, RuntimeError, EOFError, TypeError, pickle.UnpicklingError):
            log.warning(f"{self.checkpoint}: cannot read this checkpoint, so training starts afresh.")
            return Progress(run)
        if saved.run != run:
            log.warning(f"{self.checkpoint}: this checkpoint is of other data or settings, so training starts afresh.")
            return Progress(run)
        log.info(f"Resuming from {self.checkpoint}, after epoch {saved.epoch}.")
        return saved

    def _load(self, weights: dict[str, Tensor]) -> None:
        self.network.load_state_dict(weights, strict=False)
