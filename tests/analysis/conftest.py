import pytest

import farman
from farman.data.markup import parse_markup
from farman.schema import Dataset, Example

CITIES = ["Tehran", "Accra", "Durban", "Puebla", "New York", "Lima"]
PHRASES = {
    "travel": ["book a flight to [{}](city)", "i need a plane ticket to [{}](city)", "fly me to [{}](city) please"],
    "weather": ["is it raining in [{}](city)", "what is the weather in [{}](city)", "forecast for [{}](city) today"],
    "music": ["play some songs from [{}](city)", "put on radio [{}](city)", "play music made in [{}](city)"],
}


@pytest.fixture(scope="session")
def rows():
    marked = [
        (parse_markup(phrase.format(city)), intent)
        for intent, phrases in PHRASES.items()
        for phrase in phrases
        for city in CITIES
    ]
    return Dataset([Example(row.text, intent, tuple(row.slots)) for row, intent in marked])


@pytest.fixture(scope="session")
def parser(rows):
    return farman.train(rows)


@pytest.fixture
def model_file(parser, tmp_path):
    parser.save(tmp_path / "model.farman")
    return tmp_path / "model.farman"


@pytest.fixture
def data_file(rows, tmp_path):
    farman.write(rows, tmp_path / "rows.csv")
    return tmp_path / "rows.csv"
