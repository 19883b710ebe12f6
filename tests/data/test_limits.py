import zipfile

import openpyxl

from farman.data import source


def test_a_file_over_the_limit_is_refused_unread(tmp_path, refusal):
    with (path := tmp_path / "huge.csv").open("wb") as file:
        file.truncate(source.MAX_BYTES + 1)
    assert "over the limit of 500 MB" in refusal(path)


def test_a_zip_is_measured_unpacked(tmp_path, refusal, monkeypatch):
    monkeypatch.setattr(source, "MAX_BYTES", 10**6)
    with zipfile.ZipFile(path := tmp_path / "agent.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name in "ab":
            archive.writestr(f"{name}.json", " " * 600_000)
    assert "unpacks to over the limit" in refusal(path)


def test_a_stray_far_cell_is_refused(tmp_path, refusal):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["CA1000000"] = "text", "x"
    book.save(tmp_path / "far.xlsx")
    assert "1,000,000 rows and 79 columns" in refusal(tmp_path / "far.xlsx")


def test_yaml_aliases_work_up_to_their_limit(saved, rows, refusal):
    shared = "nlu:\n- intent: a\n  examples: &same |\n    - b\n- intent: c\n  examples: *same\n"
    assert rows(saved(shared)) == [("b", "a"), ("b", "c")]
    doubling = "".join(f"k{level + 1}: &a{level + 1} [*a{level}, *a{level}]\n" for level in range(60))
    assert "aliases" in refusal(saved(f"nlu:\nk0: &a0 [x]\n{doubling}"))
    assert "aliases" in refusal(saved("nlu:\n  &loop [*loop]"))


def test_deep_nesting_is_refused(saved, refusal):
    assert "50 levels" in refusal(saved("nlu:\n  " + "[" * 51 + "]" * 51))
    assert "nest" in refusal(saved("nlu:\n  " + "[" * 100_000))
    assert "cannot read this JSON" in refusal(saved("[" * 100_000))
