import json

import pytest

import farman


def parse(client, text):
    return client.post("/model/parse", json={"text": text, "message_id": "1"}).json()


def outline(reply):
    """A reply's keys and types, without its values."""
    if isinstance(reply, dict):
        return {key: outline(value) for key, value in reply.items()}
    return [outline(reply[0])] if isinstance(reply, list) else type(reply)


def test_replies_have_the_shapes_of_a_real_rasa_server(client, public_data):
    def real(name):
        return json.loads((public_data / "rasa-replies" / f"{name}.json").read_bytes())

    assert outline(parse(client, "what is the weather in Lima")) == outline(real("parse"))
    assert outline(client.get("/status").json()) == outline(real("status"))
    assert client.get("/version").json() == real("version")
    assert client.post("/model/parse").json() | {"message": ""} == real("error_no_body") | {"message": ""}
    assert outline(client.post("/model/parse", content="{").json()) == outline(real("error_bad_json"))


def test_entities_have_roles_and_synonyms(client):
    reply = parse(client, "book a flight from NYC to Oslo")
    assert reply["intent"] == reply["intent_ranking"][0]
    assert reply["intent"]["name"] == "book_flight"
    assert reply["text_tokens"] == [[0, 4], [5, 6], [7, 13], [14, 18], [19, 22], [23, 25], [26, 30]]
    assert [[entity[key] for key in ("entity", "role", "value", "start", "end")] for entity in reply["entities"]] == [
        ["city", "origin", "New York", 19, 22],
        ["city", "destination", "Oslo", 26, 30],
    ]


def test_a_quantity_stays_text(client):
    assert parse(client, "set a timer for 3 minutes")["entities"][0]["value"] == "3 minutes"


@pytest.mark.parametrize("text", ["zxqv wvkj", "", "/zxqv{wvkj}", '/zxqv{"a":' + "[" * 300 + "]" * 300 + "}"])
def test_an_abstention_is_nlu_fallback(client, text):
    reply = parse(client, text)
    assert reply["intent"]["name"] == reply["intent_ranking"][0]["name"] == "nlu_fallback"


def test_a_button_states_its_own_parse(client):
    assert parse(client, "/restart")["intent"] == {"name": "restart", "confidence": 1.0}
    entities = parse(client, '/inform{"city": ["Lima", "Oslo"], "seats": 2}')["entities"]
    assert [(each["entity"], each["value"]) for each in entities] == [("city", "Lima"), ("city", "Oslo"), ("seats", 2)]


def test_a_model_with_only_slots_has_no_intent(connect, travel_data):
    client = connect(farman.train(travel_data, task="slots"))
    reply = parse(client, "what is the weather in Lima")
    assert reply["intent"] == {"name": None, "confidence": 0.0}
    assert reply["entities"][0]["value"] == "Lima"
    assert client.post("/parse", json={"text": "Lima"}).json().keys() == {"text", "slots"}
