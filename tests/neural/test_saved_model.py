import json
from pathlib import Path

import pytest

import farman

FIXTURE = Path(__file__).with_name("fixture")


def loosely(fields):
    """int8 sums differ a little from one processor to another."""
    return fields | {"confidence": pytest.approx(fields["confidence"], abs=0.03)}


def test_a_saved_neural_model_still_parses_as_it_did():
    parser = farman.load(FIXTURE / "neural.farman")
    assert parser.model.intent_scorer.kind == "onnx"
    for line in (FIXTURE / "parses.jsonl").read_text(encoding="utf-8").splitlines():
        saved = json.loads(line, object_hook=lambda fields: loosely(fields) if "confidence" in fields else fields)
        found = parser.parse(saved["text"]).to_dict()
        assert found | {"ranking": found["ranking"][:1]} == saved | {"ranking": saved["ranking"][:1]}
