from functools import cache
from math import pi

import pytest
from hypothesis import given
from hypothesis import strategies as st
from unicode_rbnf import RbnfEngine

from farman.languages import load_language
from farman.schema import Point, Quantity
from farman.text.tokens import Tokenizer
from farman.values.reader import ValueReader

LANGUAGES = [None, "es", "en", "fa", "nah"]


@cache
def tokenizer(code):
    return Tokenizer(load_language(code))


@cache
def reader(code):
    return ValueReader(tokenizer(code))


def cases(table):
    return [(code, *row) if isinstance(row, tuple) else (code, row) for code, rows in table.items() for row in rows]


QUANTITIES = {
    None: [
        ("10km", 10_000, "m"),
        ("90°", pi / 2, "rad"),
        ("3m/s", 3, "m/s"),
        ("36 km/h", 10, "m/s"),
        ("30°/s", pi / 6, "rad/s"),
        ("-90", -90, None),
        ("−90", -90, None),
        ("+4", 4, None),
        ("۲٫۵", 2.5, None),
        ("۲٫۱۲۵", 2.125, None),
        ("٢٫٥", 2.5, None),
        ("2,5", 2.5, None),
        (".5 m", 0.5, "m"),
        ("0,125", 0.125, None),
        ("1,234.5", 1234.5, None),
        ("1.234.567", 1_234_567, None),
        ("1 500 mm", 1.5, "m"),
        ("1½ m", 1.5, "m"),
        ("1 1/2 m", 1.5, "m"),
        ("-3/4 m", -0.75, "m"),
        ("1 h 30 min", 5400, "s"),
        ("２０ ｃｍ", 0.2, "m"),
    ],
    "es": [
        ("treinta y cinco", 35, None),
        ("TREINTA, Y — CINCO 🙂", 35, None),
        ("diez y seis", 16, None),
        ("veintidos centimetros", 0.22, "m"),
        ("dos metros y medio", 2.5, "m"),
        ("menos dos metros y medio", -2.5, "m"),
        ("-2 metros y medio", -2.5, "m"),
        ("dos y medio metros", 2.5, "m"),
        ("metro y medio", 1.5, "m"),
        ("medio metro por segundo", 0.5, "m/s"),
        ("media vuelta", pi, "rad"),
        ("un cuarto de vuelta", pi / 2, "rad"),
        ("tres cuartos de vuelta", 1.5 * pi, "rad"),
        ("vuelta y media", 3 * pi, "rad"),
        ("una hora y cuarto", 4500, "s"),
        ("veinte y un cuarto", 20.25, None),
        ("dos metros y veinte centímetros", 2.2, "m"),
        ("un metro con veinte centímetros", 1.2, "m"),
        ("cero coma cero cinco", 0.05, None),
        ("dos punto veinticinco metros", 2.25, "m"),
        ("2,5", 2.5, None),
        ("2.5", 2.5, None),
        ("1.000", 1000, None),
        ("1.000,5", 1000.5, None),
        ("2 mil", 2000, None),
        ("un millón de metros", 1e6, "m"),
        ("90º", pi / 2, "rad"),
    ],
    "en": [
        ("2 point 5", 2.5, None),
        ("two point two five", 2.25, None),
        ("point five meters", 0.5, "m"),
        ("a hundred and five", 105, None),
        ("twelve hundred", 1200, None),
        ("1.5 million", 1.5e6, None),
        ("1,000", 1000, None),
        ("1.000", 1, None),
        ("minus forty-five degrees", -pi / 4, "rad"),
        ("one eighty degrees", pi, "rad"),
        ("half a metre", 0.5, "m"),
        ("a metre and a half", 1.5, "m"),
        ("two and a half meters", 2.5, "m"),
        ("a quarter turn", pi / 2, "rad"),
        ("three quarters of a turn", 1.5 * pi, "rad"),
        ("a full turn", 2 * pi, "rad"),
        ("half a meter a second", 0.5, "m/s"),
        ("a meter and a half a second", 1.5, "m/s"),
        ("two more feet", 0.6096, "m"),
        ("a whole turn", 2 * pi, "rad"),
        ("a hundred and three quarters", 100.75, None),
        ("5 feet 3 inches", 1.6002, "m"),
    ],
    "fa": [
        ("سی و پنج", 35, None),
        ("سي و يك", 31, None),
        ("یک و نیم", 1.5, None),
        ("دو متر و نیم", 2.5, "m"),
        ("۲٫۵", 2.5, None),
        ("۲/۵ متر", 2.5, "m"),
        ("۱٬۰۰۰", 1000, None),
        ("۲ هزار و ۵۰۰", 2500, None),
        ("دو ممیز پنج", 2.5, None),
        ("دو و پنج دهم", 2.5, None),
        ("منفی نود درجه", -pi / 2, "rad"),
        ("یه ربع ساعت", 900, "s"),
        ("نیم دور", pi, "rad"),
        ("بیست سانتی‌متر بر ثانیه", 0.2, "m/s"),
        ("بیست سانتی متر", 0.2, "m"),
    ],
    "nah": [
        ("cempohualli huan caxtolli", 35, None),
        ("sempoali wan kaxtoli", 35, None),
        ("cēmpōhualli huan caxtōlli huan ēyi", 38, None),
        ("ompohualli", 40, None),
        ("ome pohualli", 40, None),
        ("majtlaktli uan se", 11, None),
        ("matlactli omome", 12, None),
        ("caxtolli once", 16, None),
        ("nauhpohualli huan mahtlactli grados", pi / 2, "rad"),
        ("chiknawpowali grados", pi, "rad"),
        ("caxtolli huan eyi pohualli", 360, None),
        ("centzontli huan macuilpohualli huan ce", 501, None),
        ("cē metro huan tlahco", 1.5, "m"),
        ("tla'ko metro", 0.5, "m"),
        ("cuarenta y cinco", 45, None),
        ("20 cm", 0.2, "m"),
        ("20 km", 20_000, "m"),
    ],
}
UNREADABLE = {
    None: ["", "B12m4", "dos", "1.000", "1,000", "007", "3/4", "12/25/2020", "10:30", "1.2.3", "2-3", "20°C", "9" * 16],
    "es": ["1,500", "dos y tres", "unos metros", "metros", "cuarto", "millones", "un millón y medio", "2º", "mil mil"],
    "en": ["ten five", "seven thirty", "a", "a turn", "twenty third", "2,5", "5 pm", "minus -2", "point five", "3 2 m"],
    "fa": ["۱/۲ متر", "چهارم", "ساعت پنج", "دو سه متر", "بیست و پنج صدم"],
    "nah": ["once metros", "ome huan eyi", "caxtolli huan chicome"],
}
POINTS = {
    None: [("(2, -3)", 2, -3), ("(-2,3)", -2, 3), ("(1.5,2.5)", 1.5, 2.5), ("[0; 50 cm]", 0, 0.5), ("y=1 x=2", 2, 1)],
    "es": [("(2,5; 3)", 2.5, 3), ("x veinte y tres", 20, 3), ("2 en x y 3 en y", 2, 3), ("dos, menos tres", 2, -3)],
    "en": [("x equals two and y equals minus one", 2, -1), ("(twenty, one)", 20, 1)],
    "fa": [("(۲، -۳)", 2, -3), ("ایکس دو و ایگرگ سه", 2, 3)],
}


@pytest.mark.parametrize(("code", "text", "amount", "unit"), cases(QUANTITIES))
def test_quantities(code, text, amount, unit):
    assert reader(code).read(text) == Quantity(pytest.approx(amount), unit)


@pytest.mark.parametrize(("code", "text"), cases(UNREADABLE))
def test_what_has_no_single_reading_is_not_guessed(code, text):
    assert reader(code).read(text) is None


@pytest.mark.parametrize(("code", "text", "x", "y"), cases(POINTS))
def test_points(code, text, x, y):
    value = reader(code).read(text)
    assert isinstance(value, Point)
    assert value == (x, y)


@pytest.mark.parametrize("text", ["2 3", "2,3", "dos y tres", "dos coma tres", "dos tres"])
def test_two_bare_numbers_are_a_point_where_one_is_expected(text):
    assert reader("es").resolve(text, ["point"]) == Point(2, 3)


@pytest.mark.parametrize("text", ["(2, - 3)", "x-2 y 3", "(1, 2, 3)", "1 coma 2 coma 3", "(2 s, 3)", "x 2 x 3", "2"])
def test_a_doubtful_point_stays_text(text):
    assert reader("es").resolve(text, ["point"]) == text


def test_a_number_with_a_fraction_is_no_point():
    assert reader("es").resolve("dos y medio", ["point"]) == "dos y medio"
    assert reader("es").resolve("dos y medio y tres", ["point"]) == Point(2.5, 3)


def test_a_change_of_unit_leaves_no_float_error():
    assert reader("en").read("35 cm") == Quantity(0.35, "m")


@pytest.mark.parametrize("code", ["es", "en", "fa"])
def test_number_words_agree_with_unicode_rbnf(code):
    engine = RbnfEngine.for_language(code)
    for number in range(10_001):
        for text in set(engine.format_number(number).text_by_ruleset.values()):
            assert reader(code).read(text) == (number, None), text


def test_nahuatl_counts_in_twenties():
    ones = ["ce", "ome", "eyi", "nahui", "macuilli", "chicuace", "chicome", "chicueyi", "chiucnahui"]
    small = ["", *ones, "mahtlactli", *(f"mahtlactli huan {one}" for one in ones[:4])]
    small += ["caxtolli", *(f"caxtolli huan {one}" for one in ones[:4])]
    stems = ["cem", "om", "e", "nauh", "macuil", "chicuacem", "chicom", "chicue", "chiucnauh", "mahtlac"]
    scores = ["", *(f"{stem}pohualli" for stem in stems), *(f"{count} pohualli" for count in small[11:])]
    for number in range(1, 800):
        parts = ["centzontli" * (number // 400), scores[number % 400 // 20], small[number % 20]]
        text = " huan ".join(filter(None, parts))
        assert reader("nah").read(text) == (number, None), text


@pytest.mark.parametrize(
    ("texts", "label", "kinds"),
    [
        (["two meters", "3 m", "half a mile", "4", "a bit"], "distance", ["length", "number"]),
        (["8 mile", "Jaws", "300", "Alien", "Heat"], "film", []),
        (["two", "3", "me and Ana"], "guests", ["number"]),
        (["1 m/s", "20 degrees per second", "slowly"], "velocity", ["speed", "angular_speed"]),
        (["(1, 2)", "3 4", "five and six"], "place", ["point"]),
        (["seven thirty", "10:30", "5 pm", "six"], "", []),
        (["7", "nine", "5 pm"], "startTime", []),
        (["1999", "2020"], "depart_date.year", []),
        (["ten seconds", "1 min", "5"], "time", ["time", "number"]),
        (["20 degrees", "18°"], "temperature", []),
        (["757", "737", "747", "767", "72s", "dc10"], "aircraft", ["number"]),
        ([], "", []),
    ],
)
def test_a_label_holds_the_kind_that_most_of_its_texts_have(texts, label, kinds):
    assert reader("en").learn_kinds(texts, label) == kinds


def test_resolve_keeps_the_text_of_another_kind():
    resolve = reader("en").resolve
    assert resolve("8 mile", []) == "8 mile"
    assert resolve("8 mile", ["time"]) == "8 mile"
    assert resolve("0 m", ["length"]) == Quantity(0, "m")


def test_word_classes():
    keys = tokenizer("es")("gira -2,5 veintidós centímetros ° B12").keys
    assert list(map(reader("es").word_class, keys)) == [None, "number", "number", "length", "angle", None]


@pytest.mark.parametrize(
    ("code", "sentence", "found"),
    [
        ("es", "avanza dos metros y medio y gira treinta y cinco grados", "dos metros y medio|treinta y cinco grados"),
        ("es", "avanza un metro y media vuelta", "un metro|media vuelta"),
        ("es", "avanza más o menos dos metros", "dos metros"),
        ("es", "ve al punto (2, -3) y luego a x 1 y 2 y para", "(2, -3)|x 1 y 2"),
        ("es", "ve al punto 2 3", "2|3"),
        ("es", "ve a x veinte y tres y gira", "x veinte y tres"),
        ("en", "go to x 2 and y 3 and stop", "x 2 and y 3"),
        ("en", "make a turn and go 10km at 3m/s", "10km|3m/s"),
        ("en", "go a meter and a half, turn left", "a meter and a half"),
        ("en", "forward two turn left", "two"),
        ("nah", "xinemi ome metros huan ximocuepa ompohualli huan macuilli", "ome metros|ompohualli huan macuilli"),
        ("fa", "سی و پنج درجه بچرخ و دو متر برو", "سی و پنج درجه|دو متر"),
    ],
)
def test_find_gives_each_value_with_its_tokens(code, sentence, found):
    tokens = tokenizer(code)(sentence)
    places = [value.tokens for value in reader(code).find(tokens)]
    assert [sentence[tokens.starts[place[0]] : tokens.ends[place[-1]]] for place in places] == found.split("|")


def test_a_half_that_could_belong_to_either_unit_leaves_the_first_unread():
    found = reader("en").find(tokenizer("en")("go one meter and a half turn left"))
    assert "m" not in [value.unit for value, _ in found]


@cache
def soup(code):
    """Texts made of the words that the grammar knows, which reach further into it than random letters."""
    words = ["0", "1", "-2", "2,5", "1.000", "500", "9" * 400, *"½²/(),-xymsº"]
    for section in "numbers", "units":
        for setting in load_language(code).section(section).values():
            if isinstance(setting, dict):
                words += [names[0] for names in setting.values()]
            elif isinstance(setting, list):
                words += setting * 3
    return st.lists(st.sampled_from(words), max_size=7).map(" ".join)


@pytest.mark.parametrize("code", LANGUAGES)
@given(data=st.data())
def test_any_text_gives_a_finite_value_or_none(code, data):
    text = data.draw(st.text(max_size=30) | soup(code))
    value = reader(code).read(text)
    tokens = tokenizer(code)(text)
    found = reader(code).find(tokens)
    covered = [index for _, place in found for index in place]
    assert covered == sorted(set(covered))
    assert all(abs(value[0]) < float("inf") for value, _ in found)
    if isinstance(value, Quantity):
        assert found == [(value, range(len(tokens.keys)))]
    assert reader(code).resolve(text, ["point"]) is not None


@pytest.mark.parametrize(
    ("code", "spellings"),
    [
        ("es", ["muévete atrás", "muevete atras", "MUE\u0301VETE ATRA\u0301S"]),
        ("nah", ["xinemi", "xi nemi", "Xi  nēmi"]),
        ("nah", ["xinehnemi", "xinejnemi", "xine'nemi", "xineꞌnemi", "xi nenemi"]),
        ("nah", ["ximoquetza huan xicchihua", "ximoketsa wan xikchiwa", "ximoketsa uan xikchiua"]),
        ("nah", ["axcanah cualli", "axkana kuali", "axkanaj kwali"]),
        ("fa", ["آرام پائین", "ارام پایین"]),
    ],
)
def test_spellings_fold_together(code, spellings):
    assert len({tuple(tokenizer(code)(text).keys) for text in spellings}) == 1
