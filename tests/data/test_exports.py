import shutil

import pytest

import farman

RASA = """\
version: "3.1"
nlu:
- intent: fly
  examples: |
    - to [NYC](city:New York)
    # a note
    - from [LA]{"entity": "city", "role": "from", "group": "1", "value": "Los Angeles"}
    - see [Rome][{"entity": "city"}, {"entity": "film"}]
    no dash
- intent: no
  metadata: {sentiment: low}
  examples:
  - text: |
      not [Oslo](city)
    metadata: {by: me}
- synonym: New York
  examples: |
    - big apple
- regex: zip
  examples: |
    - \\d{5}
- lookup: city
  examples: |
    - Lima
"""


def test_rasa_yaml(saved, rows, caplog):
    path = saved(RASA)
    assert rows(path) == [
        ("to NYC", "fly", "NYC=city"),
        ("from LA", "fly", "LA=city@from"),
        ("see Rome", "fly", "Rome=city", "Rome=film"),
        ("not Oslo", "no", "Oslo=city"),
    ]
    assert all(lost in caplog.text for lost in ("1 entity group", "2 metadata blocks", "1 line among the examples"))
    dataset = farman.read(path)
    assert [row.line for row in dataset] == [5, 7, 8, 13]
    assert dataset.synonyms == {"city": {"NYC": "New York", "LA": "Los Angeles"}, "": {"big apple": "New York"}}
    assert (dataset.regexes, dataset.lookups) == ({"zip": [r"\d{5}"]}, {"city": ["Lima"]})


def test_a_rasa_folder_with_stories_beside_it(saved, tmp_path):
    saved(RASA, "data/nlu/test_drive.yml")
    saved("stories:\n- story: a\n  steps:\n  - intent: fly\n", "data/stories.yml")
    saved("slots:\n  query:\n    type: text\n", "data/domain.yml")
    saved(b"\0\xff", "data/._nlu.yml")
    assert len(farman.read(tmp_path / "data").select("train")) == 4


@pytest.mark.parametrize(
    "block",
    ["- intent: a\n  examples: >\n    - b\n    - c", "- intents: a", "- intent: a\n  example: b", "- intent: [a"],
)
def test_a_malformed_rasa_block_is_refused_with_its_line(saved, refusal, block):
    path = saved(f"nlu:\n{block}")
    assert refusal(path).startswith((f"{path}:2: ", f"{path}:3: "))


def test_rasa_json(saved, caplog):
    entity = {"start": 3, "end": 6, "entity": "city", "value": "New York", "role": "to"}
    data = {
        "common_examples": [{"text": "to NYC", "intent": "fly", "entities": [entity]}],
        "entity_synonyms": [{"value": "Lima", "synonyms": ["LIM"]}],
        "regex_features": [{"name": "zip", "pattern": "[0-9]{5}"}],
        "lookup_tables": [{"name": "city", "elements": ["Oslo"]}, {"name": "film", "elements": "films.txt"}],
    }
    dataset = farman.read(saved({"rasa_nlu_data": data}))
    assert (dataset[0].slots, dataset[0].line) == ((farman.Span(3, 6, "city", "to"),), 4)
    assert dataset.synonyms == {"city": {"NYC": "New York"}, "": {"LIM": "Lima"}}
    assert (dataset.regexes, dataset.lookups) == ({"zip": ["[0-9]{5}"]}, {"city": ["Oslo"]})
    assert "1 lookup table in another file" in caplog.text


@pytest.mark.parametrize("use_synonyms", [True, False])
def test_snips_lists_go_to_the_slots_that_their_entity_fills(saved, rows, use_synonyms):
    parts = [{"text": "to "}, {"text": "Oslo", "entity": "city", "slot_name": "goal"}]
    city = {"use_synonyms": use_synonyms, "data": [{"value": "Lima", "synonyms": ["LIM"]}]}
    path = saved({"language": "en", "intents": {"fly": {"utterances": [{"data": parts}]}}, "entities": {"city": city}})
    assert rows(path) == [("to Oslo", "fly", "Oslo=goal")]
    dataset = farman.read(path)
    assert dataset.language == "en"
    assert dataset.lookups == {"goal": ["Lima", "LIM"] if use_synonyms else ["Lima"]}
    assert dataset.synonyms == ({"goal": {"Lima": "Lima", "LIM": "Lima"}} if use_synonyms else {})


def test_luis_ends_are_inclusive_and_children_are_kept(saved, rows, caplog):
    size = {"entity": "Size", "startPos": 2, "endPos": 4, "role": "main"}
    order = {"entity": "Order", "startPos": 2, "endPos": 10, "children": [size]}
    utterances = [{"text": "a big pizza", "intent": "Buy", "entities": [order]}]
    app = {
        "luis_schema_version": "7.0.0",
        "utterances": utterances,
        "closedLists": [{"name": "Size", "subLists": [{"canonicalForm": "L", "list": ["big"]}]}],
        "phraselists": [{"name": "Food", "words": "pizza, soup"}, {"name": "Off", "words": "x", "activated": False}],
        "regex_entities": [{"name": "Code", "regexPattern": "x[0-9]"}],
        "patterns": [{"pattern": "a {Order}", "intent": "Buy"}],
    }
    assert (
        rows(saved(app))
        == rows(saved(utterances, "batch"))
        == [("a big pizza", "Buy", "big=Size@main", "big pizza=Order")]
    )
    dataset = farman.read(saved(app))
    assert dataset.lookups == {"Size": ["L", "big"], "Food": ["pizza", "soup"]}
    assert (dataset.synonyms["Size"]["big"], dataset.regexes) == ("L", {"Code": ["x[0-9]"]})
    assert "1 LUIS pattern left out" in caplog.text


def test_a_key_given_twice_would_lose_rows(saved, refusal):
    assert ":2: this object has one key twice" in refusal(saved('{"intents":\n{"a": {},\n"a": {}}}'))


def test_dialogflow_as_a_folder_and_as_a_zip(saved, rows, tmp_path, caplog):
    parts = [{"text": "ve", "meta": "@sys.ignore"}, {"text": " a"}, {"text": " Lima", "meta": "@city", "alias": "goal"}]
    saved({"language": "es"}, "in/bot/agent.json")
    saved({"name": "go/city"}, "in/bot/intents/go_city.json")
    saved(
        [{"data": parts}, {"data": [{"text": "@city"}], "isTemplate": True}], "in/bot/intents/go_city_usersays_es.json"
    )
    saved([{"data": [{"text": "go"}]}], "in/bot/intents/go_city_usersays_en.json")
    saved({"name": "city"}, "in/bot/entities/city.json")
    saved([{"value": "Lima", "synonyms": ["Lima", "LIM"]}], "in/bot/entities/city_entries_es.json")
    saved({"name": "zip", "isRegexp": True}, "in/bot/entities/zip.json")
    saved([{"value": "[0-9]{5}", "synonyms": ["[0-9]{5}"]}], "in/bot/entities/zip_entries_es.json")
    zips = [
        shutil.make_archive(tmp_path / name, "zip", tmp_path / root) for name, root in [("a", "in"), ("b", "in/bot")]
    ]
    for path in [tmp_path / "in/bot", *zips]:
        assert rows(path) == [("ve a Lima", "go/city", "Lima=goal")]
        dataset = farman.read(path)
        assert (dataset.language, dataset.synonyms["goal"]["LIM"], dataset.regexes) == (
            "es",
            "Lima",
            {"zip": ["[0-9]{5}"]},
        )
    assert "1 template phrase" in caplog.text and "1 phrase in other languages" in caplog.text
    assert rows(zips[0], agent_language="en") == [("go", "go/city")]


@pytest.mark.parametrize(
    ("name", "examples", "slots"),
    [
        ("rasa-arabic", 120, 0),
        ("rasa-financial", 578, 258),
        ("rasa-legacy-json", 121, 88),
        ("luis", 215, 144),
        ("dialogflow-es", 58, 54),
        ("snips", 29, 45),
        ("snips-metrics", 301, 558),
    ],
)
def test_real_exports(public_data, name, examples, slots):
    dataset = farman.read(public_data / "formats" / name)
    assert (len(dataset), sum(len(row.slots) for row in dataset)) == (examples, slots)
