import logging

import numpy as np
import pytest
from gensim.models import KeyedVectors

from farman import FarmanError
from farman.training.neural import vectors
from farman.training.neural.vectors import read_vectors

WORDS = ["Avanza", "avanza", "retrocede", "recula", "común", "raro", "metros"]


@pytest.fixture(scope="module")
def table():
    table = KeyedVectors(8)
    rows = 3 * np.random.default_rng(0).normal(size=(len(WORDS), 8))
    rows[3] = rows[2]
    table.add_vectors(WORDS, rows)
    return table


@pytest.mark.parametrize("name", ["words.vec", "words.bin", "words.vec.gz", "words.bin.gz"])
def test_the_commonest_and_the_training_words_are_kept(name, table, tmp_path, monkeypatch):
    table.save_word2vec_format(str(tmp_path / name), binary="bin" in name)
    monkeypatch.setattr(vectors, "COMMONEST", 5)
    found = read_vectors(tmp_path / name, {"metros"}, str.lower)
    assert list(found) == ["avanza", "retrocede", "recula", "común", "metros"]
    np.testing.assert_array_equal([found["avanza"], found["metros"]], table[["Avanza", "metros"]])


@pytest.mark.parametrize(
    "content",
    [b"\xef\xbb\xbf2 2\r\nuno 1 2 \r\ndos 3 4 \r\n\r\n", b"2 2\nuno 1 2\ndos 3.0 4e0"],
    ids=["windows", "bare"],
)
def test_files_as_people_save_them(content, tmp_path):
    (tmp_path / "words.vec").write_bytes(content)
    assert read_vectors(tmp_path / "words.vec", (), str)["dos"].tolist() == [3, 4]


@pytest.mark.parametrize(
    "content", [b"", b"uno 1 2\n", b"3 2\nuno 1 2\n", b"2 2\nuno 1 2\ndos 1 x\n", b"\xba\x16O/\x0c"]
)
def test_a_bad_file_is_named(content, tmp_path):
    (tmp_path / "words.vec").write_bytes(content)
    with pytest.raises(FarmanError, match=r"words\.vec: cannot read these word vectors"):
        read_vectors(tmp_path / "words.vec", (), str)


def test_a_word_that_training_never_saw_is_read_by_its_vector(train, spanish, table, tmp_path, caplog):
    table.save_word2vec_format(str(tmp_path / "words.vec"))
    caplog.set_level(logging.INFO, "farman")
    first = train(spanish, "bilstm", vectors=tmp_path / "words.vec", keep_weights=True)
    assert "The vectors cover 3 of 29 training words" in caplog.text
    for parser in first, train(spanish, "bilstm", from_model=first, epochs=1):
        assert parser.parse("recula dos metros", threshold=0).intent == "backward"
