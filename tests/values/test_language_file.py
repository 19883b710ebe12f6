import re
from pathlib import Path

import pytest

from farman.errors import FarmanError
from farman.languages import load_language
from farman.languages.shape import check_shape
from farman.schema import Quantity
from farman.text.tokens import Tokenizer
from farman.values.reader import ValueReader


def reader_of(tmp_path, toml):
    path = tmp_path / "mine.toml"
    path.write_text(toml, encoding="utf-8")
    return ValueReader(Tokenizer(load_language(path)))


def test_the_manuals_example_adds_a_language(tmp_path):
    page = (Path(__file__).parents[2] / "docs/languages.md").read_text(encoding="utf-8")
    reader = reader_of(tmp_path, re.search(r"```toml\n(.*?)```", page, re.DOTALL)[1])
    assert reader.read("vinte e tres metros e meio") == Quantity(23.5, "m")
    assert reader.read("duas braças") == Quantity(4.4, "m")


@pytest.mark.parametrize("code", ["es", "en", "fa", "nah"])
def test_bundled_files_have_the_shape_asked_of_a_users(code):
    assert check_shape(code, load_language(code).sections) is None


@pytest.mark.parametrize(
    ("toml", "cause"),
    [
        ("[numbers", "TOML"),
        ("numbers = 3", "outside every section"),
        ("[number]", "Write [numbers]"),
        ("[spelling]\nprefixes = 'xi'", "prefixes must be a list"),
        ("[spelling.folds]\na = 1", "'a' = 1"),
        ("[numbers]\njoiner = ['e']", "no setting 'joiner'"),
        ("[numbers]\nbase = 12", "10 or 20"),
        ("[numbers]\nwords = ['um']", "must be a table"),
        ("[numbers.words]\num = 1", '2 = ["two"]'),
        ("[numbers.fractions]\n0 = ['nada']", "[numbers.fractions]"),
        ("[numbers.words]\n1 = ['um']\n2 = ['UM']", "two meanings"),
        ("[numbers.words]\n1 = ['...']", "holds no word"),
        ("[units.names]\nm = ['x']\ncm = ['x']", "two meanings"),
        ("[units.names]\nleague = ['légua']", "'league'"),
        ("[units.names]\n'0 m' = ['nada']", "'0 m'"),
    ],
)
def test_a_malformed_file_gets_its_cause(tmp_path, toml, cause):
    with pytest.raises(FarmanError, match=re.escape(cause)):
        reader_of(tmp_path, toml).read("1")


def test_teens_and_halves_that_need_no_joiner(tmp_path):
    (tmp_path / "tr.toml").write_text(
        '[numbers]\nadded_halves = ["buçuk"]\nwords = {1 = ["bir"], 5 = ["beş"], 10 = ["on"]}\n'
        '[units.names]\nh = ["saat"]',
        "utf-8",
    )
    reader = ValueReader(Tokenizer(load_language(tmp_path / "tr.toml")))
    assert [reader.read(text).amount for text in ("on beş", "bir buçuk saat", "5 buçuk")] == [15, 5400, 5.5]
