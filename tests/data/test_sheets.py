import datetime

import openpyxl
import pytest

import farman
from farman.data.reading import read_leniently

CLEAN = 'text,intent\navanza [dos metros](distance),forward\n"¡para, ya!",stop\n'
ROWS = [("avanza dos metros", "forward", "dos metros=distance"), ("¡para, ya!", "stop")]


@pytest.fixture
def workbook(tmp_path):
    def save(merge=None, **sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, cells in sheets.items():
            sheet = book.create_sheet(name)
            for row in cells:
                sheet.append(row)
            if merge:
                sheet.merge_cells(merge)
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return save


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("utf-8-sig") + "text,intent\n".encode("utf-8-sig"),
        "text;intent\navanza [dos metros](distance);forward\n¡para, ya!;stop",
        "sep=|\ntext|intent\navanza [dos metros](distance)|forward\n¡para, ya!|stop",
        "text\tintent\navanza [dos metros](distance)\tforward\n¡para, ya!\tstop",
        "Text\nRobot orders, 2026\n,\n" + CLEAN.replace("text,intent", " TEXT , Intent") + "\n,\n",
        'text, intent\n avanza [ dos metros ]( distance ) , forward\xa0\n "¡para, ya!",\u200fstop ,\n',
        'id,category,intent,utterance\n1,a,forward,avanza [dos metros](distance)\n2,b,stop,"¡para, ya!"',
    ],
)
def test_a_sheet_as_people_save_it_reads_as_the_clean_one(saved, rows, content):
    assert rows(saved(content)) == ROWS


def test_a_legacy_code_page_needs_its_name(saved, rows, refusal):
    path = saved(CLEAN.encode("cp1252"))
    assert f"{path}:3" in refusal(path) and "--encoding" in refusal(path)
    assert rows(path, saved(CLEAN.encode("utf-8-sig"), "new.csv"), encoding="cp1252") == ROWS * 2
    assert "no encoding is named 'klingon'" in refusal(path, encoding="klingon")


def test_unknown_headers_are_listed_and_can_be_chosen(saved, rows, refusal):
    path = saved("Órdenes\nEspañol;Náhuatl;Intención\navanza;xinehnemi;forward\npara;ximoquetza;stop\n")
    assert f"{path}:2" in refusal(path) and "'Español', 'Náhuatl', 'Intención'" in refusal(path)
    assert "--intent-column" in refusal(path, text_column="náhuatl")
    assert rows(path, text_column="NÁHUATL", intent_column="intención") == [
        ("xinehnemi", "forward"),
        ("ximoquetza", "stop"),
    ]


def test_two_columns_that_could_be_the_text_are_not_guessed_between(saved, refusal):
    assert "--text-column" in refusal(saved("phrase,sentence,intent\na,b,c\n"))
    assert "header of its own" in refusal(saved("text,text,intent\na,b,c\n"))


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_a_sheet_that_farman_wrote_reads_beside_one_that_needs_options(workbook, rows, refusal, tmp_path, suffix):
    theirs = workbook(Notas=[["x"]], Datos=[["frase", "clase"], ["para", "stop"]])
    farman.write([farman.Example("alto", "stop")], ours := tmp_path / f"next.{suffix}")
    assert rows(theirs, ours, text_column="frase", intent_column="clase", sheet="Datos") == [
        ("para", "stop"),
        ("alto", "stop"),
    ]
    assert "'text', 'intent'" in refusal(ours, text_column="frase")


@pytest.mark.parametrize("header", ["IOB", "etiquetas"])
@pytest.mark.parametrize("tags", ["O B-d I-d", '"O, B-d, I-d"', "\"['O', 'B-d', 'I-d']\""])
def test_a_column_of_tags(saved, rows, header, tags):
    path = saved(f"phrase,category,{header}\navanza dos metros,forward,{tags}\n")
    assert rows(path) == [("avanza dos metros", "forward", "dos metros=d")]


def test_tags_may_count_punctuation_as_words(saved, rows, refusal):
    assert rows(saved("text;intent;tags\n¡gira 2,5 grados!;turn;O O B-a I-a O\n"))[0][2] == "2,5 grados=a"
    assert ":2: 3 words but 2 tags" in refusal(saved("text;intent;tags\ngira 2 grados;turn;O B-a\n"))


def test_each_language_takes_the_tags_that_fit_it(saved, rows, refusal):
    path = saved("es,t1,nah,t2,intent\nve dos metros,O B-d I-d,xiyauh ome,O B-d,go\n")
    assert rows(path, text_column="nah") == [("xiyauh ome", "go", "ome=d")]
    path = saved("es,t1,nah,t2,intent\nve dos,O B-d,ome xiyauh,B-d O,go\n")
    assert "--tags-column" in refusal(path, text_column="nah")
    assert rows(path, text_column="nah", tags_column="t2") == [("ome xiyauh", "go", "ome=d")]


def test_a_column_for_each_slot(saved, rows):
    path = saved("text,intent,Who,Where\ncall Ana and Anabel,call,ana,\nya eSoweto,go,,Soweto\n")
    assert rows(path, slot_columns="who, where") == [
        ("call Ana and Anabel", "call", "Ana=who"),
        ("ya eSoweto", "go", "Soweto=where"),
    ]


def test_a_slot_value_found_twice_or_not_at_all_is_reported_with_its_cell(saved, refusal):
    message = refusal(saved("text,intent,x,y\ngo to 2 2,go,2,\ngo to 1 3,go,1,4\n"), slot_columns=["x", "y"])
    assert "cell C2: '2' is in the text 2 times" in message and "cell D3: '4' is not in the text" in message


def test_unlabelled_rows_are_counted_and_skipped(saved, rows, caplog):
    path = saved(CLEAN + "gira,\nsube\n")
    assert rows(path) == ROWS
    assert f"2 unlabelled rows skipped. The first is at {path}:4" in caplog.text


def test_a_sheet_may_have_only_slots(saved, rows):
    assert rows(saved("text\nve [dos](d)\npara\n")) == [("ve dos", None, "dos=d"), ("para", None)]
    assert rows(saved("id,text\n1,ve [dos](d)\n"), intent_column="none") == [("ve dos", None, "dos=d")]


def test_all_errors_come_in_one_run_with_the_rows_that_read(saved, tmp_path):
    path = saved('text,intent\nve [dos(d),go\npara,stop\nhola, tú,greet\n"a" b,c\n[](d) x,go\nalto,stop\n"open,x\n')
    dataset, errors = read_leniently(path, tmp_path / "absent.csv")
    assert [(row.text, row.line) for row in dataset] == [("para", 3), ("alto", 7)]
    assert [error.line for error in errors] == [2, 4, 5, 6, 8, 0]


def test_tsv_without_quoting_keeps_its_quotation_marks(saved, rows):
    assert rows(saved('text\tintent\n"Yesterday" please\tplay\n')) == [('"Yesterday" please', "play")]


def test_a_workbook_with_a_margin_numbers_and_merged_cells(workbook):
    cells = [[], [None, "Orders"], [None, "Text", "Intent"], [None, "para", "stop"], [None, "alto"], [None, 90, 7]]
    dataset = farman.read(workbook(merge="C4:C5", Notes=[["read me"]], Data=cells, Empty=[]))
    assert [(row.text, row.intent, row.line) for row in dataset] == [
        ("para", "stop", 4),
        ("alto", "stop", 5),
        ("90", "7", 6),
    ]


def test_several_sheets_need_a_choice(workbook, rows, refusal):
    path = workbook(es=[["text", "intent"], ["para", "stop"]], nah=[["text", "intent"], ["ximoquetza", "stop"]])
    assert "'es', 'nah'. Choose one with --sheet" in refusal(path)
    assert "'es', 'nah'" in refusal(path, sheet="fa")
    assert rows(path, sheet="NAH") == [("ximoquetza", "stop")]


def test_a_cell_that_the_spreadsheet_mangled_is_reported(workbook, refusal):
    message = refusal(workbook(a=[["text", "intent"], ["#NAME?", "turn"], [datetime.date(2026, 1, 2), "go"]]))
    assert "cell A2 holds #NAME?" in message and "cell A3 holds 2026-01-02" in message


def test_names_that_differ_only_in_case_are_pointed_out(saved, caplog):
    farman.read(saved(CLEAN + "alto,Stop\n"))
    assert ":4: 'Stop' and 'stop' differ only in case" in caplog.text
