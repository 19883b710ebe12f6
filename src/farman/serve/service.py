"""What the server can do with its model, apart from HTTP."""

import asyncio
from collections.abc import Sequence
from typing import Any

from farman.errors import FarmanError
from farman.robot.limits import Limits, pose_after
from farman.robot.planner import Planner
from farman.robot.steps import Pose
from farman.runtime.parser import Parser
from farman.schema import Parse
from farman.serve.batching import Batcher
from farman.serve.examples import intent_phrases
from farman.serve.metrics import Metrics


class Service:
    """A loaded, warm model. `planner` is None unless it is a robot's."""

    def __init__(self, parser: Parser, name: str, examples: Sequence[str] = (), limits: Limits | None = None) -> None:
        self.parser = parser
        self.name = name
        self.metrics = Metrics()
        self.examples = list(examples or parser.info["examples"])
        self._intent_phrases = [] if self.examples else intent_phrases(parser)
        self._batcher = Batcher(parser)
        self._limits = limits or Limits()
        try:
            self.planner: Planner | None = Planner(parser, self._limits)
        except FarmanError:
            if limits:
                raise
            self.planner = None
        for text in self.examples or ["a 1"]:  # whatever is built on first use is built now
            parser.parse(text)
            if self.planner:
                self.planner.plan(text)

    def describe(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "language": self.parser.language.code,
            "intents": self.parser.intents,
            "labels": self.parser.labels,
            "robot": self.planner is not None,
            "examples": self.examples,
            "intent_phrases": self._intent_phrases,
            "training": {key: value for key, value in self.parser.info.items() if key != "examples"},
        }

    async def parse(self, texts: list[str], threshold: float | None = None) -> list[Parse]:
        parses = await self._batcher.parse(texts, threshold)
        self.metrics.count_parses(parses)
        return parses

    async def plan(self, text: str) -> dict[str, Any]:
        """A plan from the starting pose, with each motion that carries it out."""
        assert self.planner
        plan = await asyncio.to_thread(self.planner.plan, text)
        pose, motions = Pose(), []
        for index, step in enumerate(plan.steps):
            for motion in self._limits.motions(step, pose):
                pose = pose_after(motion, pose)
                motions.append({"step": index, **motion.to_dict(), "pose": pose.to_dict()})
        parses = [parse.to_dict() for parse in plan.parses]
        return {**plan.to_dict(), "pose": pose.to_dict(), "motions": motions, "parses": parses}
