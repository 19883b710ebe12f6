import json
import re

import pytest

import farman

PUBLIC = {
    "atis": 5871,
    "snips": 14484,
    "atis-fa/train.txt": 499,
    "atis-fa/dev.txt": 481,
    "atis-fa/test.txt": 480,
    "atis-fa/english-train.txt": 4478,
    "massive/en-US.jsonl": 16521,
    "massive/es-ES.jsonl": 16521,
    "massive/fa-IR.jsonl": 16521,
    "massive/zh-CN.jsonl": 16521,
    "massive-10": 3456,
    "injongo/eng": 1779,
    "injongo/twi": 3574,
    "injongo/zul": 3200,
    "xsid": 1600,
}


@pytest.mark.parametrize(("name", "count"), PUBLIC.items())
def test_public_data_loses_no_row(public_data, name, count):
    assert len(farman.read(public_data / name)) == count


def test_chinese_slots_are_the_annotated_characters(public_data):
    path = public_data / "massive-10/zh-CN.jsonl"
    for line, row in zip(path.read_text(encoding="utf-8").splitlines(), farman.read(path), strict=True):
        annotated = re.findall(r"\[(\w+) : (.*?)\]", json.loads(line)["annot_utt"])
        found = [(span.label, row.text[span.start : span.end].replace(" ", "")) for span in row.slots]
        assert found == [(label, words.replace(" ", "")) for label, words in annotated]


def test_jsonl_keeps_text_roles_values_and_lines(saved):
    slot = {"start": 3.0, "end": "6", "label": " city", "role": "to", "value": "Los Angeles"}
    dataset = farman.read(
        saved(json.dumps({"text": " to LA", "intent": "go", "slots": [slot]}) + '\n\n{"text": "a\u2028b", "intent": 3}')
    )
    assert dataset.examples == [
        farman.Example(" to LA", "go", (farman.Span(4, 6, "city", "to"),)),
        farman.Example("a\u2028b", "3"),
    ]
    assert dataset.synonyms == {"city": {"LA": "Los Angeles"}}
    assert [row.line for row in dataset] == [1, 3]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ('{"text": "a", "intent": "b"', "not JSON"),
        ('{"intent": "b"}', 'no "text"'),
        ('{"text": "a", "intent": ["b"]}', "must be text"),
        ('{"text": "a", "intent": "\\u001b[2J"}', "control character"),
        ('{"text": "a", "intent": "b", "split": "later"}', "not a split"),
        ('{"text": "a", "slots": [{"start": 0, "end": 2, "label": "x"}]}', "has 1 characters"),
        ('{"text": "a", "slots": [{"start": 0, "end": 0, "label": "x"}]}', "empty span"),
        ('{"text": "a", "slots": [{"start": 0, "end": 1}]}', '"label"'),
    ],
)
def test_a_bad_row_is_named_with_its_line(saved, refusal, row, cause):
    path = saved('{"text": "a", "intent": "b"}\n' + row)
    assert refusal(path).startswith(f"{path}:2: ") and cause in refusal(path)


def test_massive_gives_splits_and_language(saved, rows):
    row = {"locale": "zh-CN", "partition": "test", "intent": "alarm", "utt": "这周 5:00叫我"}
    path = saved(json.dumps(row | {"annot_utt": "[date : 这周] [time : 5:00] 叫我"}))
    assert rows(path) == [("这周 5:00叫我", "alarm", "这周=date", "5:00=time")]
    assert (farman.read(path).language, farman.read(path)[0].split) == ("zh-CN", "test")


def test_a_tagged_item_ends_at_its_tag(saved, rows):
    path = saved("به :O دی سی:B-state 5:30:I-time <=> flight\n")
    assert rows(path) == [("به دی سی 5:30", "flight", "دی سی=state", "5:30=time")]


def test_conll_with_and_without_comments(saved, rows):
    assert rows(saved("# text = Bis heute?\n# intent = a\n1\tBis\ta\tO\n2\theute\ta\tB-t\n3\t?\ta\tO\n")) == [
        ("Bis heute?", "a", "heute=t")
    ]
    assert rows(saved("-DOCSTART- O\n\ntext O\n# O\n1 B-n\n\nno O\n")) == [("text # 1", None, "1=n"), ("no", None)]


def test_seq_folders_take_their_split_from_their_name(saved, rows, refusal, tmp_path):
    for split in ("train", "valid"):
        files = [
            saved(content, f"d/{split}/{name}")
            for name, content in [("seq.in", "go  two\n"), ("seq.out", "O B-n\n\n"), ("label", "go")]
        ]
    assert [row.split for row in farman.read(tmp_path / "d")] == ["train", "dev"]
    assert rows(*files) == rows(tmp_path / "d/valid") == [("go  two", "go", "two=n")]
    saved("go\nstop\n", "d/valid/label")
    assert "seq.in has 1, seq.out has 2, label has 2" in refusal(tmp_path / "d")


def test_a_file_named_for_no_split_is_never_scored_on(saved, tmp_path):
    for name in ("train.csv", "test_set.csv", "more.csv"):
        saved(f"text,intent\n{name},a\n", f"d/{name}")
    assert [row.text for row in farman.read(tmp_path / "d").select("test")] == ["test_set.csv"]
