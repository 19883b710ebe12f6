import logging
import os
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

import farman
from farman import Example
from farman.cli.main import main
from farman.data.markup import parse_markup

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=100, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def public_data():
    """The folder of public data sets."""
    folder = os.environ.get("FARMAN_DATA")
    if not folder:
        pytest.skip("set FARMAN_DATA to the folder of public data sets")
    return Path(folder).resolve()


@pytest.fixture
def cli(capsys, monkeypatch, tmp_path):
    """Run `farman ...` in this process, and give its exit status, stdout and stderr."""

    def run(*arguments, stdin=b""):
        piped = tmp_path / ".stdin"
        piped.write_bytes(stdin.encode() if isinstance(stdin, str) else stdin)
        with piped.open(encoding="utf-8") as stream, pytest.raises(SystemExit) as ended:
            monkeypatch.setattr("sys.stdin", stream)
            main([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        return SimpleNamespace(status=ended.value.code or 0, out=out, err=err)

    yield run
    logging.getLogger("farman").handlers.clear()
    logging.getLogger("farman").setLevel(logging.NOTSET)


@pytest.fixture(scope="session")
def marked():
    """Make examples from `intent: text with [inline](markup)` lines."""

    def examples(lines):
        pairs = [line.split(": ", 1) for line in lines]
        return [Example((found := parse_markup(text)).text, intent, tuple(found.slots)) for intent, text in pairs]

    return examples


@pytest.fixture(scope="session")
def travel(marked):
    """A small model-written data set."""
    cities = ["Paris", "Lima", "New York", "Cairo", "São Paulo", "İzmir", "Oslo", "Quito"]
    foods = ["rice", "green tea", "milk", "brown bread", "eggs", "beans", "salt", "plums"]
    lines = []
    for at, (city, food) in enumerate(zip(cities, foods, strict=True)):
        lines += [
            f"fly: book a flight to [{city}](city)",
            f"fly: i want to fly to [{city}](city) tomorrow",
            f"weather: will it rain in [{city}](city)",
            f"weather: what is [{city}](city)'s weather like",
            f"buy: add [{food}](item) to my list",
            f"buy: we need [{food}](item) [{foods[at - 1]}](item) and [{foods[at - 3]}](item)",
            f"walk: walk [{at + 1}0 km](distance) with me",
            f"walk: let us walk for [{at + 2} miles](distance)",
        ]
    return marked(lines)


@pytest.fixture(scope="session")
def travel_parser(travel):
    return farman.train(travel, language="en")
