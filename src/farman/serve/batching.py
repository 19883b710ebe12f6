"""Sharing one model fairly among many requests."""

import asyncio
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from farman.runtime.parser import Parser
from farman.schema import Parse

# The text that the model reads in one turn: enough to batch well, and a few milliseconds of a linear model's time.
_TURN_CHARS = 1500
# The event loop needs this many passes to send a turn's replies, read the sockets, and queue what they held.
_PASSES_BETWEEN_TURNS = 4


class _Job(NamedTuple):
    texts: list[str]
    chars: int
    threshold: float | None
    parses: asyncio.Future[list[Parse]]


class Batcher:
    """Parses in short turns. Texts that wait together share a turn, and a large batch takes many.

    No request waits for others to arrive, and between turns the event loop answers everything else.
    """

    def __init__(self, parser: Parser) -> None:
        self._parser = parser
        # A neural turn is long and frees the GIL, so it gets a thread. A linear one is over before a thread wakes.
        self._threaded = {parser.model.intent_scorer.kind, parser.model.slot_scorer.kind} != {"linear"}
        self._waiting: deque[_Job] = deque()
        self._working: asyncio.Task[None] | None = None

    async def parse(self, texts: list[str], threshold: float | None = None) -> list[Parse]:
        parses: list[Parse] = []
        for part, chars in _parts(texts):
            job = _Job(part, chars, threshold, asyncio.get_running_loop().create_future())
            self._waiting.append(job)
            if self._working is None or self._working.done():
                self._working = asyncio.create_task(self._work())
            parses += await job.parses
        return parses

    async def _work(self) -> None:
        while self._waiting:
            await self._run(self._next_turn())
            for _ in range(_PASSES_BETWEEN_TURNS):
                await asyncio.sleep(0)

    def _next_turn(self) -> list[_Job]:
        jobs = [self._waiting.popleft()]
        room = _TURN_CHARS - jobs[0].chars
        while self._waiting and self._waiting[0].chars <= room and self._waiting[0].threshold == jobs[0].threshold:
            jobs.append(self._waiting.popleft())
            room -= jobs[-1].chars
        return jobs

    async def _run(self, jobs: list[_Job]) -> None:
        arguments = [text for job in jobs for text in job.texts], jobs[0].threshold
        parse = self._parser.parse_batch
        try:
            parses = iter(await asyncio.to_thread(parse, *arguments) if self._threaded else parse(*arguments))
        except Exception as error:
            if len(jobs) > 1:  # so that one request's fault does not become its neighbours'
                for job in jobs:
                    await self._run([job])
            elif not jobs[0].parses.cancelled():
                jobs[0].parses.set_exception(error)
            return
        for job in jobs:
            share = [next(parses) for _ in job.texts]
            if not job.parses.cancelled():
                job.parses.set_result(share)


def _parts(texts: list[str]) -> Iterator[tuple[list[str], int]]:
    """Runs of texts that fit one turn, each with its size."""
    start = chars = 0
    for end, text in enumerate(texts, 1):
        chars += len(text) + 1
        if chars >= _TURN_CHARS or end == len(texts):
            yield texts[start:end], chars
            start, chars = end, 0
