import subprocess
import sys
import unicodedata

import numpy as np
import pytest

import farman
from farman import Example, FarmanError, Span
from farman.languages import Language
from farman.training.neural import network
from farman.training.neural.export import TorchScorer
from farman.training.recipes import RECIPES

NEURAL = [name for name in RECIPES if name not in ("fast", "svm")]


@pytest.fixture(scope="module")
def parser(train, spanish):
    return train(spanish, "accurate", fallback=False)


def reading(parse):
    return parse.intent, [(slot.label, slot.value) for slot in parse.slots]


@pytest.mark.parametrize("model", NEURAL)
def test_each_recipe_learns_and_its_export_agrees_with_pytorch(model, train, spanish, spanish_test, networks, tmp_path):
    train(spanish, model, fallback=False, epochs=30 if "bert" in model else 15).save(tmp_path / "model")
    parser = farman.load(tmp_path / "model")

    scores = farman.evaluate(parser, spanish_test)
    assert scores.intent_accuracy >= 0.9
    assert scores.exact_match >= 0.65
    assert parser.model.calibration.calibrated

    # PyTorch reads these as one padded batch, and ONNX one by one.
    batch = [parser.tokenize(text) for text in ["gira", "palabras nunca vistas", *(row.text for row in spanish_test)]]
    exported, original = parser.model.intent_scorer.score_intents(batch), TorchScorer(networks[0]).score_intents(batch)
    for ours, theirs in zip(map(np.vstack, exported), map(np.vstack, original), strict=True):
        np.testing.assert_allclose(ours, theirs, atol=0.1 * np.abs(theirs).max() if networks[0].transformer else 1e-4)


def test_a_transformer_learns_on_a_processor_without_bfloat16(train, spanish, spanish_test, monkeypatch):
    monkeypatch.setattr(network, "_FAST_BFLOAT16", False)
    parser = train(spanish, "accurate", fallback=False, epochs=15)
    assert farman.evaluate(parser, spanish_test).exact_match >= 0.65


@pytest.mark.parametrize("family", ["xlm-roberta", "distilbert"])
def test_other_families_of_encoder_export_for_any_length(family, train, spanish, encoder, networks, tmp_path):
    from transformers import AutoConfig, AutoModel, AutoTokenizer

    sizes = {"vocab_size": 100, "hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2}
    AutoModel.from_config(AutoConfig.for_model(family, max_position_embeddings=48, **sizes)).save_pretrained(tmp_path)
    AutoTokenizer.from_pretrained(encoder).save_pretrained(tmp_path)
    parser = train(spanish, encoder=tmp_path, epochs=1, frozen_layers=1)
    batch = [parser.tokenize(text) for text in ["gira", "retrocede 5 metros " * 9]]
    exported, original = parser.model.intent_scorer.score_intents(batch), TorchScorer(networks[0]).score_intents(batch)
    np.testing.assert_allclose(np.vstack(exported[1]), np.vstack(original[1]), atol=0.1)


def test_svm_learns_intents_and_leaves_slots_to_fast(spanish, spanish_test, tmp_path):
    farman.train(spanish, model="svm", language="es").save(tmp_path / "model")
    parser = farman.load(tmp_path / "model")
    assert farman.evaluate(parser, spanish_test).exact_match == 1
    assert parser.parse("xqzj wvvk").intent is None
    with pytest.raises(FarmanError, match="only intents"):
        farman.train(spanish, model="svm", task="slots")


@pytest.mark.parametrize("intents", [["turn"], ["turn", "forward"]])
def test_svm_takes_one_or_two_intents(intents, spanish):
    rows = [row for row in spanish if row.intent in intents]
    assert farman.evaluate(farman.train(rows, model="svm", task="intent"), rows).intent_accuracy == 1


def test_the_tasks_train_apart(train, spanish):
    intents = train(spanish, "bigru", task="intent", epochs=5).parse("retrocede dos metros")
    assert (intents.intent, intents.slots) == ("backward", [])
    slots = train(spanish, "bilstm-crf", task="slots", epochs=5).parse("retrocede dos metros").to_dict()
    assert "intent" not in slots
    assert [slot["text"] for slot in slots["slots"]] == ["dos metros"]


def test_a_parse_does_not_depend_on_its_batch(parser, spanish_test):
    texts = [row.text for row in spanish_test] + ["", "gira " * 60]
    assert parser.parse_batch(texts) == [parser.parse(text) for text in texts]


def test_spellings_of_one_sentence_parse_alike(parser):
    plain = parser.parse("robot ve hacia atrás dos metros")
    assert plain.intent == "backward"
    for text in [
        "ROBOT VE HACIA ATRÁS DOS METROS",
        unicodedata.normalize("NFD", "robot ve hacia atrás dos metros"),
        "Robot, ve hacia atrás — dos metros 🙂",
    ]:
        assert (reading(parser.parse(text)), parser.parse(text).confidence) == (reading(plain), plain.confidence)


def test_gibberish_gets_no_intent(parser):
    assert parser.parse("xqzj wvvk pflm").intent is None
    assert parser.parse("xqzj wvvk pflm", threshold=0).intent


def test_text_longer_than_the_window_is_read_to_its_end(parser):
    text = "avanza dos metros " * 60 + "avanza 12 metros"
    slots = parser.parse(text, threshold=0).slots
    assert (slots[0].start, slots[-1].end) == (len("avanza "), len(text))


def test_preprocessing_hides_stop_words_and_keeps_offsets(train, spanish, networks):
    language = Language("xx", {"preprocessing": {"stop_words": ["Y", "la", "a", "de"]}})
    parser = train(spanish, "bilstm", preprocess=True, language=language, word_dropout=0, epochs=40)
    assert not {"y", "la"} & set(networks[0].names.vocabulary)
    text = "¡Gira treinta y dos grados a la derecha!"
    found = [(slot.label, text[slot.start : slot.end]) for slot in parser.parse(text).slots]
    assert found == [("angle", "treinta y dos grados"), ("turn", "derecha")]
    assert parser.parse("a la", threshold=0).intent
    scorer = parser.model.intent_scorer
    with_them, without = (
        scorer.score_intents([parser.tokenize(one)])[0] for one in ("gira a la (derecha)", "gira derecha")
    )
    assert (with_them == without).all()


def test_an_intent_with_one_example_is_never_held_out(train, spanish):
    rows = [*spanish, Example("alto ahora mismo", "stop", (Span(5, 16, "time"),))]
    parser = train(rows, "bilstm", held_out=0.5, epochs=25)
    parse = parser.parse("alto ahora mismo", threshold=0)
    assert (parse.intent, {slot.label for slot in parse.slots}) == ("stop", {"time"})


def test_parsing_needs_neither_pytorch_nor_the_encoder(parser, tmp_path):
    parser.save(tmp_path / "model")
    program = (
        "import sys; sys.modules.update(torch=None, transformers=None, huggingface_hub=None, scipy=None, onnx=None);"
        "import farman; print(farman.load(sys.argv[1]).parse('avanza dos metros').intent)"
    )
    assert subprocess.check_output([sys.executable, "-c", program, tmp_path / "model"], text=True) == "forward\n"


def test_an_encoder_with_code_of_its_own_is_refused(spanish, tmp_path):
    (tmp_path / "config.json").write_text('{"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}')
    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    with pytest.raises(FarmanError, match="cannot load this encoder"):
        farman.train(spanish, model="bert", encoder=tmp_path)
    assert not (tmp_path / "ran").exists()


def test_the_real_minilm_learns_and_reads_another_language(spanish, spanish_test):
    settings = {"epochs": 3, "batch_size": 8, "head_learning_rate": 1e-2, "fallback": False}
    parser = farman.train(spanish, model="accurate", language="es", **settings)
    assert farman.evaluate(parser, spanish_test).intent_accuracy == 1
    assert parser.parse("rotate ninety degrees to the left", threshold=0).intent == "turn"
    assert len(parser.model.intent_scorer.graph) < 130e6
