import pytest

import farman
from farman import Dataset, Example, FarmanError, Span


def slots(parser, text):
    return [(slot.label, slot.text, slot.value) for slot in parser.parse(text).slots]


def test_a_synonym_gives_the_value_however_it_is_typed(travel):
    parser = farman.train(Dataset(travel, synonyms={"": {"the Big Apple": "New York"}, "item": {"cha": "green tea"}}))
    assert slots(parser, "book a flight to THE BIG APPLE") == [("city", "THE BIG APPLE", "New York")]
    assert slots(parser, "add cha to my list") == [("item", "cha", "green tea")]
    assert slots(parser, "will it rain in cha") == [("city", "cha", "cha")]


def test_a_lookup_entry_that_no_example_holds_is_found(travel, tmp_path):
    towns = [f"town{number}x" for number in range(5000)] + ["Fly Creek by the Lake"]
    farman.train(Dataset(travel, lookups={"city": towns})).save(tmp_path / "m.farman")
    parse = farman.load(tmp_path / "m.farman").parse("i want to fly to fly creek by the lake tomorrow")
    assert (parse.intent, [slot.text for slot in parse.slots]) == ("fly", ["fly creek by the lake"])


def test_a_regex_tells_apart_what_context_cannot(marked):
    rows = [f"find: find [{number * 1237 + 1000}](zip)" for number in range(8, 20)]
    rows += [f"find: find [{number * 123457}](order)" for number in range(1, 9)]
    parser = farman.train(Dataset(marked(rows), regexes={"zip": [r"\b\d{5}\b"], "order": [r"\b\d{6}\b"]}))
    assert [slots(parser, f"find {number}")[0][0] for number in ("70707", "707070", "۷۰۷۰۷")] == ["zip", "order", "zip"]


def test_a_regex_cannot_hang_a_parse(travel, caplog):
    parser = farman.train(Dataset(travel, regexes={"city": [r"(q|qq)+$"]}))
    assert parser.parse("book a flight to " + "q" * 200 + "z").ranking[0].intent == "fly"
    assert "too slow" in caplog.text


@pytest.mark.parametrize("pattern", ["(unclosed", "(a{9999}){9999}"])
def test_a_bad_regex_is_named(travel, pattern):
    with pytest.raises(FarmanError, match="of 'city'"):
        farman.train(Dataset(travel, regexes={"city": [pattern]}))


def test_roles_come_back_out():
    cities = ["Lima", "Oslo", "Rome", "Baku", "Kiev"]
    spans = (Span(5, 9, "city", "origin"), Span(13, 17, "city", "goal"))
    parser = farman.train([Example(f"from {a} to {b}", "fly", spans) for a in cities for b in cities])
    found = parser.parse("from Doha to Lima").to_dict()["slots"]
    assert [(slot["label"], slot["role"]) for slot in found] == [("city", "origin"), ("city", "goal")]


def test_a_listed_value_alone_speaks_for_its_intent(travel):
    rows = [*travel, Example("oats", "buy", (Span(0, 4, "item"),))]
    parser = farman.train(Dataset(rows, lookups={"item": ["quinoa"]}))
    assert (parser.parse("quinoa").intent, slots(parser, "quinoa")) == ("buy", [("item", "quinoa", "quinoa")])


def test_a_synonym_may_stand_for_a_quantity(travel):
    parser = farman.train(Dataset(travel, synonyms={"distance": {"a marathon": "42 km"}}), language="en")
    assert slots(parser, "let us walk for a marathon") == [("distance", "a marathon", (42_000, "m"))]
