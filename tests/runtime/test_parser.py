import subprocess
import sys
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

import farman
from farman import FarmanError, Quantity
from farman.runtime import linear


def reading(parse):
    return parse.intent, [(slot.label, slot.text) for slot in parse.slots]


def test_a_parse_has_the_documented_shape(travel_parser):
    parse = travel_parser.parse("walk 3km with me").to_dict()
    assert list(parse) == ["text", "intent", "confidence", "ranking", "slots"]
    assert parse["ranking"][0] == {"intent": "walk", "confidence": parse["confidence"]}
    (slot,) = parse["slots"]
    assert 0.5 < slot.pop("confidence") <= 1
    assert slot == {"label": "distance", "start": 5, "end": 8, "text": "3km", "value": {"amount": 3000, "unit": "m"}}


def test_an_unseen_value_is_found_by_its_context(travel_parser):
    assert reading(travel_parser.parse("book a flight to Nairobi")) == ("fly", [("city", "Nairobi")])


@pytest.mark.parametrize("change", [str.upper, str.lower, lambda text: unicodedata.normalize("NFD", text)])
@pytest.mark.parametrize("city", ["São Paulo", "İzmir"])
def test_case_and_normal_form_change_nothing(travel_parser, change, city):
    text = f"what is {city}'s weather like"
    plain, changed = travel_parser.parse(text), travel_parser.parse(change(text))
    assert changed.ranking == plain.ranking
    assert reading(changed) == ("weather", [("city", change(city))])


def test_pauses_and_emoji_change_nothing(travel_parser):
    parse = travel_parser.parse("😀 let us, walk — for 5, miles!")
    assert parse.ranking == travel_parser.parse("let us walk for 5 miles").ranking
    assert [slot.value for slot in parse.slots] == [pytest.approx(Quantity(8046.72, "m"))]


def test_slots_of_one_label_side_by_side(travel_parser):
    assert [slot.text for slot in travel_parser.parse("we need milk green tea and salt").slots] == [
        "milk",
        "green tea",
        "salt",
    ]


@pytest.mark.parametrize("text", ["", " \t", "?!", "😀", "xqzj vvkp", "Ωμέγα", "recite ancient Norse poetry"])
def test_it_abstains_on_what_it_does_not_know(travel_parser, text):
    assert travel_parser.parse(text).intent is None


def test_a_threshold_replaces_the_default_rule(travel_parser):
    assert travel_parser.parse("xqzj", threshold=0).intent in travel_parser.intents
    assert travel_parser.parse("", threshold=0).intent is None
    confidence = travel_parser.parse("rain").confidence
    assert travel_parser.parse("rain", confidence).intent == "weather"
    assert travel_parser.parse("rain", confidence + 1e-4).intent is None


def test_the_longest_utterance_is_read_to_its_end(travel_parser):
    text = "book a flight to Lima".rjust(5000, "a").replace("aaaa", "aaa ", 1240).replace("abook", " book")
    assert travel_parser.parse(text, threshold=0).slots[-1].end == 5000
    with pytest.raises(FarmanError, match="limit is 5,000"):
        travel_parser.parse(text + "a")


@given(st.lists(st.text() | st.lists(st.sampled_from(["fly", "to", "Lima's", "5", "km", "."])).map(" ".join)))
def test_any_batch_parses_as_its_texts_do_alone(travel_parser, texts):
    parses = travel_parser.parse_batch(texts)
    assert parses == [travel_parser.parse(text) for text in texts]
    for parse in parses:
        assert 0 <= sum(ranked.confidence for ranked in parse.ranking) <= 1.001
        assert all(slot.text and slot.text == parse.text[slot.start : slot.end] for slot in parse.slots)


def test_threads_and_a_full_cache_change_nothing(travel, travel_parser, monkeypatch):
    monkeypatch.setattr(linear, "_CACHE_BYTES", 4000)
    cramped = farman.train(travel, language="en")
    texts = [f"{row.text} w{number}" for number, row in enumerate(travel * 4)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(cramped.parse, texts)) == travel_parser.parse_batch(texts)


def test_parsing_loads_no_training_library():
    code = "import sys, farman; farman.load('robot-es').parse('gira'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"torch", "sklearn", "scipy", "matplotlib", "typer"} & set(loaded)


def test_a_slot_never_holds_part_of_a_quantity(travel_parser):
    (slot,) = travel_parser.parse("walk two thousand one hundred and twenty five km with me", threshold=0).slots
    assert slot.value == (2_125_000, "m")
