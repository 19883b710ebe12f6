import json
import os
import zipfile
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import farman
from farman import FarmanError

FIXTURE = Path(__file__).with_name("format-1")
MODEL = FIXTURE / "linear.farman"


def rewritten(path, change):
    with zipfile.ZipFile(MODEL) as old, zipfile.ZipFile(path, "w") as new:
        manifest = json.loads(old.read("manifest.json"))
        change(manifest)
        for name in old.namelist():
            new.writestr(name, json.dumps(manifest) if name == "manifest.json" else old.read(name))
    return path


def test_a_model_of_format_1_still_gives_its_parses():
    """The files in format-1 stand for users' models, so they are never made again."""
    parser = farman.load(MODEL)
    for line in (FIXTURE / "parses.jsonl").read_text("utf-8").splitlines():
        expected = json.loads(line, parse_float=lambda number: pytest.approx(float(number), abs=1e-3))
        assert parser.parse(expected["text"]).to_dict() == expected


def test_saving_changes_no_parse(travel, travel_parser, tmp_path):
    travel_parser.save(tmp_path / "m.farman")
    loaded, texts = farman.load(tmp_path / "m.farman"), [row.text[2:] for row in travel]
    assert loaded.parse_batch(texts) == travel_parser.parse_batch(texts)
    assert loaded.info == travel_parser.info
    assert loaded.language == travel_parser.language


def test_an_interrupted_save_leaves_the_earlier_model(travel_parser, tmp_path, monkeypatch):
    path = tmp_path / "m.farman"
    path.write_bytes(b"earlier")

    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(zipfile.ZipFile, "writestr", interrupt)
    with pytest.raises(KeyboardInterrupt):
        travel_parser.save(path)
    assert path.read_bytes() == b"earlier"
    assert list(tmp_path.iterdir()) == [path]


def test_each_kind_of_wrong_file_is_named(tmp_path):
    (tmp_path / "short").write_bytes(MODEL.read_bytes()[:-100])
    with zipfile.ZipFile(tmp_path / "foreign", "w") as archive:
        archive.writestr("manifest.json", "{}")
    with zipfile.ZipFile(tmp_path / "bomb", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("manifest.json", bytes(257 << 20))
    rewritten(tmp_path / "newer", lambda manifest: manifest.update(format_version=99))
    rewritten(tmp_path / "damaged", lambda manifest: manifest.pop("intents"))
    messages = {
        "short": "cut short",
        "foreign": "not a farman model",
        "bomb": "unpacks to",
        "newer": "Upgrade farman",
        "damaged": "damaged",
        "absent": "no such model",
        ".": "cannot open",
    }
    for name, message in messages.items():
        with pytest.raises(FarmanError, match=message):
            farman.load(tmp_path / name)


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("models") / "m.farman"


@given(st.floats(0, 1), st.binary(min_size=1, max_size=8))
def test_any_corruption_gives_a_parser_or_an_error(scratch, place, junk):
    content = bytearray(MODEL.read_bytes())
    at = int(place**0.1 * len(content))  # mostly near the end, where the zip's directory is
    content[at : at + len(junk)] = junk
    scratch.write_bytes(content)
    with suppress(FarmanError):
        assert farman.load(scratch).parse("will it rain in Lima").intent == "weather"


@given(st.integers(0, 99), st.sampled_from([None, 7, "x", [], {}, [[99]], [["x"]], ["x"], {"x": 1}]))
def test_any_wrong_manifest_gives_a_parser_or_an_error(scratch, field, value):
    rewritten(scratch, lambda manifest: manifest.update({list(manifest)[field % len(manifest)]: value}))
    with suppress(FarmanError):
        texts = ["will it rain in Lima", "add milk to my list", "walk 3 km with me", "fly to NYC"]
        assert len(farman.load(scratch).parse_batch(texts)) == 4


def test_a_pipe_or_device_is_never_replaced(travel_parser, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(FarmanError, match="name of a file"):
        travel_parser.save(tmp_path / "pipe")
