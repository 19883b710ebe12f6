import csv
import json

import openpyxl
import pytest
import yaml

import farman
from farman import Dataset, Example, Span
from farman.data.formats import jsonl

FORMULAS = ["=1+1", "+2 m", "-90 grados", "@Ana", "'=quoted", "'tis"]


@pytest.fixture
def splits(saved):
    lines = [json.dumps({"text": f"{split} row", "intent": "a", "split": split}) for split in ("dev", "test", "train")]
    return saved("\n".join(lines))


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv", "out.tsv", "out.xlsx", "out.conll", "out"])
def test_splits_stay_apart(cli, splits, tmp_path, name):
    assert cli("convert", splits, "-o", tmp_path / name).status == 0
    assert [row.text for row in farman.read(tmp_path / name).select("train")] == ["train row"]


def test_rasa_takes_one_split_at_a_time(cli, splits, rows, tmp_path):
    refused = cli("convert", splits, "-o", output := tmp_path / "out.yml")
    assert refused.status == 2 and "--split" in refused.err and not output.exists()
    assert cli("convert", splits, "-o", output, "--split", "test").status == 0
    assert rows(output) == [("test row", "a")]


def test_reader_options_and_to(cli, saved, tmp_path):
    path = saved("frase;clase\nsí;yes\n".encode("cp1252"))
    options = ["--text-column", "frase", "--intent-column", "clase", "--encoding", "cp1252", "--to", "rasa"]
    assert cli("convert", path, "-o", tmp_path / "out.txt", *options).status == 0
    assert yaml.safe_load((tmp_path / "out.txt").read_bytes())["nlu"] == [{"intent": "yes", "examples": "- sí\n"}]


def test_an_input_or_an_unknown_format_is_refused_as_output(cli, saved, tmp_path):
    path = saved("text,intent,notes\na,b,keep me\n", "mine.csv")
    assert cli("convert", path, "-o", path).status == 2 and "keep me" in path.read_text()
    assert ".jsonl, .csv" in cli("convert", path, "-o", tmp_path / "out.doc").err
    assert "--to one of: jsonl, csv" in cli("convert", path, "-o", tmp_path / "out.csv", "--to", "doc").err


def test_a_file_that_is_read_as_part_of_a_folder_is_refused_as_output(cli, saved, tmp_path):
    path = saved("text,intent,notes\na,b,keep me\n", "data/mine.csv")
    assert cli("convert", path.parent, "-o", path).status == 2 and "keep me" in path.read_text()
    assert cli("convert", path.parent, "-o", path.with_name("new.jsonl")).status == 0
    words = saved("a  b\n", "seq/seq.in")
    saved("greet\n", "seq/label")
    assert "is an input" in cli("convert", words, "-o", words.parent).err


def test_a_dash_is_stdout(cli, saved, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = saved("text,intent\nışık,on\n")
    assert json.loads(cli("convert", path, "-o", "-").out) == {"text": "ışık", "intent": "on", "slots": []}
    assert "- ışık" in cli("convert", path, "-o", "-", "--to", "rasa").out
    assert cli("convert", path, "-o", "-", "--to", "seq").status == 2 and not (tmp_path / "-").exists()


def test_a_formula_stays_text(tmp_path):
    examples = [Example(text, text) for text in FORMULAS]
    for name in ("out.csv", "out.xlsx"):
        farman.write(examples, tmp_path / name)
        assert farman.read(tmp_path / name).examples == examples
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        assert not any(cell[0] in "=+-@" for row in csv.reader(file) for cell in row)
    cells = openpyxl.load_workbook(tmp_path / "out.xlsx").active["A"][1:]
    assert [(cell.value, cell.data_type, cell.number_format) for cell in cells] == [
        (text, "s", "@") for text in FORMULAS
    ]


def test_an_interrupted_write_leaves_the_earlier_file(saved, tmp_path, monkeypatch):
    def interrupted(dataset, path, losses):
        path.write_text("half")
        raise KeyboardInterrupt

    path = saved("earlier", "out.jsonl")
    monkeypatch.setattr(jsonl, "write", interrupted)
    with pytest.raises(KeyboardInterrupt):
        farman.write([Example("a", "b")], path)
    assert path.read_text() == "earlier" and list(tmp_path.iterdir()) == [path]


def test_a_cell_too_long_for_xlsx_is_not_cut(tmp_path):
    with pytest.raises(farman.FarmanError, match="32,767"):
        farman.write([Example("a" * 40_000, "b")], tmp_path / "out.xlsx")


def test_new_rows_do_not_mix_with_an_earlier_folder(cli, splits, tmp_path):
    cli("convert", splits, "-o", tmp_path / "out")
    assert "would mix" in cli("convert", splits, "-o", tmp_path / "out", "--split", "dev").err


def test_word_lists_survive_rasa_and_are_counted_elsewhere(tmp_path, caplog):
    row = Example("to LA", "go", (Span(3, 5, "city", "to"),))
    dataset = Dataset([row], {"": {"LA": "Los Angeles", "NY": "New York"}}, {"city": ["Lima"]}, {"zip": [r"\d{5}"]})
    farman.write(dataset, tmp_path / "out.yml")
    back = farman.read(tmp_path / "out.yml")
    assert (back.examples, back.synonyms[""], back.lookups, back.regexes) == (
        [row],
        dataset.synonyms[""],
        dataset.lookups,
        dataset.regexes,
    )
    assert not caplog.text
    farman.write(dataset, tmp_path / "out.csv")
    assert farman.read(tmp_path / "out.csv").synonyms == {"city": {"LA": "Los Angeles"}}
    assert all(f"1 {lost} left out" in caplog.text for lost in ("synonym", "lookup phrase", "regex pattern"))


def test_a_slot_inside_a_word(tmp_path, rows, caplog):
    examples = [Example("ya eSoweto", "go", (Span(4, 10, "place"),))]
    farman.write(examples, tmp_path / "out.conll")
    assert rows(tmp_path / "out.conll") == [("ya eSoweto", "go", "Soweto=place")] and not caplog.text
    farman.write(examples, tmp_path / "out")
    assert rows(tmp_path / "out") == [("ya e Soweto", "go", "Soweto=place")] and "inside a word" in caplog.text


@pytest.mark.parametrize("text", ["a:O <=> b", "a\nnlu:\nb", "\ufeffa"])
def test_a_text_that_looks_like_another_format_stays_a_cell(tmp_path, text):
    farman.write(examples := [Example(text, "go")], tmp_path / "out.csv")
    assert farman.read(tmp_path / "out.csv").examples == examples
