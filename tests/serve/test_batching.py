import asyncio

import httpx
import pytest

from farman.serve.access import Access
from farman.serve.app import App
from farman.serve.batching import Batcher
from farman.serve.service import Service


@pytest.fixture
def turns(parser, monkeypatch):
    """The batches that the parser is given. It fails on the text `fault`."""
    given, parse_batch = [], parser.parse_batch

    def noting(texts, threshold=None):
        given.append(texts)
        if "fault" in texts:
            raise ValueError
        return parse_batch(texts, threshold)

    monkeypatch.setattr(parser, "parse_batch", noting)
    return given


def together(parser, *calls):
    async def run():
        batcher = Batcher(parser)
        return await asyncio.gather(*(batcher.parse(*call) for call in calls), return_exceptions=True)

    return asyncio.run(run())


@pytest.mark.parametrize("kind", ["linear", "onnx"])
def test_requests_share_turns_and_each_gets_its_own_parses(parser, turns, monkeypatch, kind):
    monkeypatch.setattr(parser.model.intent_scorer, "kind", kind)
    timers = [f"set a timer for {count} minutes" for count in range(300)]
    calls = [(["weather in Oslo"], None), (["zxqv", ""], None), (["zxqv"], 0), (timers, None), ([], None)]
    replies = together(parser, *calls)
    assert turns[0] == ["weather in Oslo", "zxqv", ""]
    assert replies == [parser.parse_batch(*call) for call in calls]


def test_a_fault_stays_with_its_own_request(parser, turns):
    before, fault, after = together(parser, (["a"],), (["fault"],), (["b"],))
    assert isinstance(fault, ValueError)
    assert (before[0].text, after[0].text) == ("a", "b")


def test_a_large_batch_holds_up_neither_health_nor_other_parses(parser, turns):
    app = App(Service(parser, "travel"), Access())
    turns.clear()

    async def run():
        async with httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://localhost") as client:
            batch = asyncio.create_task(client.post("/parse", json={"texts": ["weather in Oslo " * 10] * 1000}))
            while not turns:
                await asyncio.sleep(0)
            assert (await client.get("/health")).status_code == 200
            assert (await client.post("/parse", json={"text": "a"})).status_code == 200
            assert sum(map(len, turns)) < 100
            assert len((await batch).json()) == 1000

    asyncio.run(run())
