import numpy as np
import pytest
import tokenizers
from hypothesis import given
from hypothesis import strategies as st

from farman.languages import Language
from farman.runtime.onnx_inputs import InputReader, sentence
from farman.text.tokens import Tokenizer

tokenize = Tokenizer(Language())


@pytest.fixture(scope="module")
def splitter(encoder):
    return tokenizers.Tokenizer.from_file(str(encoder / "tokenizer.json"))


def rebuilt(text):
    tokens = tokenize(text)
    return sentence(tokens, range(len(tokens.keys)))[0]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Avanza,  10km!", "avanza 10km"),
        ("ve a (-2, 3)", "ve a (-2 3)"),
        ("明天，叫醒我", "明天叫醒我"),
        ("مي خواهم ۲", "میخواهم 2"),
    ],
)
def test_the_encoder_reads_a_whole_normalised_sentence(text, expected):
    assert rebuilt(text) == expected


def test_pieces_map_to_tokens_by_overlap(splitter):
    for pooling, expected in {"first": [0, 0, 1, 0, 0], "mean": [0, 0, 0.5, 0.5, 0]}.items():
        [window] = InputReader(splitter, pooling, None, [], 16)(tokenize("Avanza metros"))
        pieces = [splitter.id_to_token(piece) for piece in window.arrays["pieces"]]
        assert pieces == ["[CLS]", "avanza", "metro", "##s", "[SEP]"]
        assert window.arrays["pooling"].tolist() == [[0, 1, 0, 0, 0], expected]


@given(
    st.text(st.sampled_from("ab 1(明ی\u0301\u200c,") | st.characters(), max_size=80), st.sampled_from(["first", "mean"])
)
def test_windows_hold_every_token_and_never_overflow(splitter, text, pooling):
    tokens = tokenize(text + "a")
    for reader in InputReader(splitter, pooling, "ngrams", ["<a"], 8), InputReader(None, pooling, "words", ["a"], 8):
        windows = reader(tokens)
        assert {index for window in windows for index in window.tokens} == set(range(len(tokens.keys)))
        for window in windows:
            assert 0 < len(window.tokens) == len(window.arrays["rows"])
            assert len(window.arrays.get("pieces", window.tokens)) <= 8
            if reader.splitter:
                np.testing.assert_allclose(window.arrays["pooling"].sum(1), 1, rtol=1e-5)
