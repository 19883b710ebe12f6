import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from farman.languages import Language, load_language
from farman.text.tokens import Tokenizer

tokenize = Tokenizer(Language())
TRICKY = "ab İßé\u0301ā'’ʼ´-−–—+.,٫۲5°/()😀\u200c\u200f\u0640\ufe0f\ufe70میهايك中กั\n\0\ud800"
texts = st.text() | st.lists(st.sampled_from([*TRICKY, "می ", " ها", "xi "])).map("".join)


def words(text):
    tokens = tokenize(text)
    return [text[start:end] for start, end in zip(tokens.starts, tokens.ends, strict=True)]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("canción rápida", unicodedata.normalize("NFD", "canción rápida")),
        ("서울 がっこう", unicodedata.normalize("NFD", "서울 がっこう")),
        ("GIRA Rápido STRASSE", "gira rápido straße"),
        ("İZMİR IŞIK", "izmir ışık"),
        ("يك كتاب", "یک کتاب"),
        ("بـــرو", "برو"),
        ("\u200fبرو\u200f \u202bجلو\u202c", "برو جلو"),
        ("می\u200cروم کتاب\u200cها", "میروم کتابها"),
        ("نمی روم کتاب های من", "نمی\u200cروم کتاب\u200cهای من"),
        ("۲٫۵ ٣", "2.5 3"),
        ("ne'nemi ne’nemi neʼnemi neꞌnemi", "ne'nemi " * 4),
        ("cempōhualli", "cempohualli"),
        ("gira, — por favor - ya 👍🏽❤️!", "gira por favor ya"),
    ],
)
def test_ways_of_typing_one_thing_give_the_same_keys(one, other):
    assert tokenize(one).keys == tokenize(other).keys


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("10km 90° 3m/s", ["10", "km", "90", "°", "3", "m", "/", "s"]),
        ("B12m4", ["B12m4"]),
        ("-90 (-2, 3) (2,-3)", ["-90", "(", "-2", "3", ")", "(", "2", "-3", ")"]),
        ("ngo-5 3-4", ["ngo", "5", "3", "4"]),
        ("2,5 y ۲٫۵.", ["2,5", "y", "۲٫۵"]),
        ("xine’nemi 'ome'", ["xine’nemi", "ome"]),
        ("İİ go", ["İİ", "go"]),
        ("明天9点", ["明", "天", "9", "点"]),
        ("東京へ", ["東", "京", "へ"]),
        ("สวัสดี", ["ส", "วั", "ส", "ดี"]),
        ("ខ្មែរ", ["ខ្", "មែ", "រ"]),
        ("नमस्ते दुनिया", ["नमस्ते", "दुनिया"]),
        ("کمی آب هاتف", ["کمی", "آب", "هاتف"]),
    ],
)
def test_tokens_are_these_exact_characters(text, expected):
    assert words(text) == expected


def test_a_language_joins_its_own_prefixes():
    nahuatl = Tokenizer(load_language("nhe"))
    assert nahuatl("Xi nemi").keys == nahuatl("xinemi").keys


@pytest.mark.parametrize("language", [None, "nah", "fa"])
@given(text=texts)
def test_offsets_slice_the_original_text(language, text):
    tokenizer = Tokenizer(load_language(language))
    tokens, previous = tokenizer(text), 0
    for key, start, end in zip(tokens.keys, tokens.starts, tokens.ends, strict=True):
        assert previous <= start < end <= len(text)
        assert key == tokenizer.key(text[start:end])
        assert key.split() == [key]
        previous = end
    assert tokenizer.has_token(text) == bool(tokens.keys)


@pytest.mark.parametrize(("name", "code"), [("fa-IR", "fa"), ("ES_mx", "es"), ("nch", "nah"), ("zu", "zu")])
def test_language_codes(name, code):
    assert load_language(name).code == code
