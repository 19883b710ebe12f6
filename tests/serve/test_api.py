import json

import pytest
from prometheus_client.parser import text_string_to_metric_families

import farman
from farman.serve.shapes import MAX_BATCH_TEXTS, MAX_BODY_BYTES

TEXTS = ["book a flight from Lima to Oslo", "", "😀 set a timer for 3 minutes", "zxqv wvkj"]


def test_replies_are_the_objects_of_parse_json(client, cli, model_file):
    printed = [json.loads(line) for line in cli("parse", model_file, "--json", stdin="\n".join(TEXTS)).out.splitlines()]
    assert printed[2]["slots"][0]["value"] == {"amount": 180.0, "unit": "s"}
    assert client.post("/parse", json={"texts": TEXTS}).json() == printed
    assert [client.post("/parse", json={"text": text}).json() for text in TEXTS] == printed
    assert client.post("/parse", json={"texts": []}).json() == []


@pytest.mark.parametrize("path", ["/parse", "/model/parse"])
def test_control_characters_come_back_as_they_went(client, path):
    assert client.post(path, json={"text": "a\0b\x1b\n"}).json()["text"] == "a\0b\x1b\n"


def test_threshold_zero_never_abstains(client):
    assert client.post("/parse", json={"text": "zxqv wvkj"}).json()["intent"] is None
    assert client.post("/parse", json={"text": "zxqv wvkj", "threshold": 0}).json()["intent"] is not None


@pytest.mark.parametrize("path", ["/parse", "/model/parse"])
@pytest.mark.parametrize("content_type", ["application/x-www-form-urlencoded", "text/plain", ""])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_the_content_type_does_not_matter(client, path, content_type, encoding):
    body = '{"text": "هوا a+b%20"}'.encode(encoding)
    assert client.post(path, content=body, headers={"content-type": content_type}).json()["text"] == "هوا a+b%20"


@pytest.mark.parametrize("path", ["/parse", "/model/parse"])
@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"{",
        b"text=hello",
        b"[]",
        b"null",
        b"{}",
        b'{"text": 5}',
        b'{"text": null}',
        b'{"text": "\\ud800"}',
        b'{"\\udfff": "a"}',
        b'{"text": "\xed\xa0\x80"}',
        b'{"text": "caf\xe9"}',
        pytest.param(b"[" * 100_000, id="nested"),
    ],
)
def test_a_malformed_body_gets_400(client, path, body):
    assert client.post(path, content=body).status_code == 400


@pytest.mark.parametrize(
    ("body", "named"),
    [
        ('{"text": "a", "texts": ["b"]}', '"texts"'),
        ('{"texts": "a"}', "texts"),
        ('{"texts": ["a", 1]}', "texts.1"),
        ('{"text": "a", "treshold": 0}', "treshold"),
        ('{"text": "a", "threshold": 2}', "threshold"),
        ('{"text": "a", "threshold": NaN}', "threshold"),
    ],
)
def test_an_error_names_the_field(client, body, named):
    reply = client.post("/parse", content=body)
    assert reply.status_code == 400
    assert named in reply.json()["detail"]


def test_text_length_and_batch_size_are_limited(client):
    assert client.post("/parse", json={"text": "😀" * 5000}).status_code == 200
    assert len(client.post("/parse", json={"texts": ["a"] * MAX_BATCH_TEXTS}).json()) == MAX_BATCH_TEXTS
    for body in [{"text": "a" * 5001}, {"texts": ["a", "a" * 5001]}, {"texts": ["a"] * (MAX_BATCH_TEXTS + 1)}]:
        assert client.post("/parse", json=body).status_code == 422
    assert client.post("/model/parse", json={"text": "a" * 5001}).status_code == 422


def test_body_size_is_limited_whether_or_not_it_is_stated(client):
    fits = b'{"text": "a"}'.ljust(MAX_BODY_BYTES)
    assert client.post("/parse", content=fits).status_code == 200
    assert client.post("/parse", content=fits + b" ").status_code == 413
    assert client.post("/parse", content=iter([fits, b" "])).status_code == 413


def test_model_is_described_without_its_training_sentences(client, travel_data):
    reply = client.get("/model")
    described = reply.json()
    assert sorted(described["intents"]) == ["book_flight", "getWeather", "set_timer"]
    assert described["labels"] == ["city", "duration", "place"]
    assert (described["language"], described["robot"], described["examples"]) == ("en", False, [])
    assert described["training"]["model"] == "fast"
    assert described["intent_phrases"] == ["book flight", "get weather", "set timer"]
    assert not any(row.text in reply.text for row in travel_data)
    assert client.post("/plan", json={"text": "a"}).status_code == 404


def test_metrics_count_requests_and_intents_under_bounded_labels(client):
    client.post("/parse", json={"texts": [TEXTS[0], TEXTS[0], "zxqv wvkj"]})
    client.post("/parse", content="{")
    client.get("/my-private-words")
    report = client.get("/metrics").text
    counts = {
        (sample.name, *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(report)
        for sample in family.samples
    }
    assert counts["farman_parses_total", "book_flight"] == 2
    assert counts["farman_parses_total", ""] == 1
    for labels in [("/parse", "200"), ("/parse", "400"), ("other", "404")]:
        assert counts["farman_request_seconds_count", *labels] == 1
    assert "private" not in report


def test_a_fault_is_logged_without_the_text(client, parser, monkeypatch, caplog):
    def fail(texts, threshold):
        raise KeyError(texts[0])

    monkeypatch.setattr(parser, "parse_batch", fail)
    assert client.post("/parse", json={"text": "my private words"}).status_code == 500
    assert "KeyError in /parse" in caplog.text
    assert "private" not in caplog.text


def test_plan_is_what_drive_prints_with_its_motions(connect, cli):
    client = connect(farman.load("robot-es"))
    text = "retrocede medio metro y gira a la derecha"
    plan = client.post("/plan", json={"text": text}).json()
    motions, parses = plan.pop("motions"), plan.pop("parses")
    assert [parse["intent"] for parse in parses] == ["backward", "turn"]
    assert plan == json.loads(cli("drive", "robot-es", text, "--json").out)
    assert [(motion["step"], motion["action"]) for motion in motions] == [(0, "move"), (1, "turn")]
    assert motions[-1]["pose"] == {"x_m": -0.5, "y_m": 0.0, "yaw_rad": -1.5708}

    refusal = client.post("/plan", json={"text": "no avances"}).json()
    assert refusal["refused"]
    assert refusal["motions"] == []


def test_a_wrong_request_is_shown_a_right_one(client):
    replies = [client.get("/parse"), client.get("/docs"), client.post("/parse", json=["a"])]
    replies.append(client.post("/parse", json={"query": "a"}))
    assert [reply.status_code for reply in replies] == [405, 404, 400, 400]
    assert all('"text"' in reply.json()["detail"] for reply in replies)
    assert replies[0].headers["allow"] == "POST"
