import os
import re
import subprocess
import sys
from contextlib import contextmanager
from types import SimpleNamespace

import pytest

pytest.importorskip("fastapi", reason="needs the serve extra")

from fastapi.testclient import TestClient

import farman
from farman import Dataset, Example, Span
from farman.serve.access import Access
from farman.serve.app import App
from farman.serve.service import Service

CITIES = ["Lima", "Quito", "New York", "NYC", "Tehran", "Lagos", "Accra", "Oslo"]


def row(intent, *parts):
    text, slots = "", []
    for part in parts:
        words, *names = (part,) if isinstance(part, str) else part
        if names:
            slots.append(Span(len(text), len(text) + len(words), *names))
        text += words
    return Example(text, intent, tuple(slots))


@pytest.fixture(scope="session")
def travel_data():
    rows = []
    for count, (here, there) in enumerate(zip(CITIES, CITIES[3:] + CITIES[:3], strict=True), 2):
        origin, destination = (here, "city", "origin"), (there, "city", "destination")
        rows += [
            row("book_flight", "book a flight from ", origin, " to ", destination),
            row("book_flight", "I need a flight to ", destination, " from ", origin),
            row("getWeather", "what is the weather in ", (here, "place")),
            row("getWeather", "get the weather for ", (there, "place"), " please"),
            row("set_timer", "set a timer for ", (f"{count} minutes", "duration")),
            row("set_timer", "remind me in ", (f"{count * 5} seconds", "duration")),
        ]
    return Dataset(rows, synonyms={"": {"NYC": "New York"}})


@pytest.fixture(scope="session")
def parser(travel_data):
    return farman.train(travel_data, language="en")


@pytest.fixture(scope="session")
def model_file(parser, tmp_path_factory):
    path = tmp_path_factory.mktemp("served") / "travel.farman"
    parser.save(path)
    return path


@pytest.fixture
def connect(parser):
    """Make a client of an application in this process."""

    def make(model=parser, **access):
        return TestClient(App(Service(model, "travel.farman"), Access(**access)), base_url="http://127.0.0.1:8000")

    return make


@pytest.fixture
def client(connect):
    return connect()


@pytest.fixture(scope="session")
def serving():
    """Run `farman serve` on a free loopback port for the length of a `with` block."""

    @contextmanager
    def start(*arguments, token=""):
        command = [sys.executable, "-m", "farman", "serve", *map(str, arguments), "--port", "0"]
        environment = os.environ | {"FARMAN_TOKEN": token}
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
        with subprocess.Popen(command, env=environment, **pipes) as process:
            try:
                ready = process.stdout.readline()
                found = re.search(r"http://127\.0\.0\.1:(\d+)", ready)
                assert found, ready
                yield SimpleNamespace(url=found[0], port=int(found[1]), process=process)
            finally:
                process.terminate()

    return start
