import pytest

import farman
from farman.serve.examples import read_examples


def test_a_text_file_gives_its_first_lines(tmp_path):
    path = tmp_path / "examples.txt"
    path.write_bytes("\ufeffhola, robot\r\n\r\nسلام\r\nhola, robot\r\n".encode())
    assert read_examples(path) == ["hola, robot", "سلام"]


def test_labelled_data_gives_a_row_of_each_intent_in_turn(tmp_path, travel_data):
    farman.write(travel_data, path := tmp_path / "travel.jsonl")
    intents = {row.text: row.intent for row in travel_data}
    offered = [intents[text] for text in read_examples(path)]
    assert len(offered) == 8
    assert set(offered[:3]) == set(intents.values())


def test_a_missing_or_broken_file_is_named(tmp_path):
    (tmp_path / "broken.jsonl").write_text('{"text": ')
    for name in ["missing.txt", "broken.jsonl"]:
        with pytest.raises(farman.FarmanError, match=name):
            read_examples(tmp_path / name)
