import pytest

import farman
from farman import Dataset, Example, Span
from farman.data import checks, splits


def found(data, kind):
    return [(finding.line, finding.message) for finding in checks.findings(data) if finding.kind == kind]


@pytest.fixture
def data(saved):
    lines = [
        "text,intent",
        "Para ya!,stop",
        "para ya,forward",
        "ve [dos](distance),forward",
        "anda [dos](distance),forward",
        "sigue [Dos](time),forward",
        "corre [[un](count) metro](distance),forward",
        "marcha [tres](Distance),forwrad",
    ]
    return farman.read(saved("\n".join(lines)))


def test_counts(data):
    assert checks.counts(data) == (
        {"forward": 5, "stop": 1, "forwrad": 1},
        {"distance": 3, "time": 1, "count": 1, "Distance": 1},
    )


@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        ("conflicting_intents", [(3, "'stop' at")]),
        ("conflicting_labels", [(6, "'dos' is 'time' here (once), but 'distance'")]),
        ("overlapping_spans", [(7, "'un metro' (distance)")]),
        ("similar_names", [(8, "'forwrad' (once) is nearly 'forward'"), (8, "'Distance' (once) is nearly 'distance'")]),
        ("few_examples", [(2, "'stop' has 1 example"), (8, "'forwrad'")]),
        ("shared_rows", []),
    ],
)
def test_each_finding_has_its_line(data, kind, expected):
    for (line, message), (expected_line, words) in zip(found(data, kind), expected, strict=True):
        assert line == expected_line and words in message


def test_rows_shared_between_files_or_splits(saved):
    train, test = saved("text,intent\nalto,stop\n", "a.csv"), saved("text,intent\nve,go\nALTO,stop\n", "b.csv")
    assert found(farman.read(train, test), "shared_rows") == [(3, f"'ALTO' is also at {train}:2.")]
    both = farman.read(saved("text,intent,split\nalto,stop,train\nalto,stop,test\n"))
    assert [line for line, _ in found(both, "shared_rows")] == [3]


def test_an_empty_span_made_in_python():
    assert len(found([Example("a b", "c", (Span(1, 2, "x"),))], "empty_span")) == 1


def test_short_or_numbered_names_are_not_misspellings():
    assert not found([Example(name, name) for name in ("x", "y", "room_1", "room_2", "room_12")], "similar_names")


@pytest.mark.parametrize(
    ("first", "second", "near"),
    [("a;b", "a#b", True), ("Go", "go", True), ("turn", "turns", True), ("go", "go", False), ("left", "lift_", False)],
)
def test_nearly_same(first, second, near):
    assert checks.nearly_same(first, second) == checks.nearly_same(second, first) == near


def test_split_keeps_shares_intents_and_duplicates():
    rows = [Example(f"text {index}", "ab"[index % 2]) for index in range(197)]
    data = Dataset([*rows, Example("TEXT 1", "b"), Example("Text  1", "b"), Example("lone", "c")])
    parts = splits.split(data, seed=1)
    assert [len(part) for part in parts] == pytest.approx([130, 30, 40], abs=2)
    assert sum(row.intent == "a" for row in parts[2]) == pytest.approx(20, abs=1)
    assert sorted(sum(row.text.lower().split() == ["text", "1"] for row in part) for part in parts) == [0, 0, 3]
    assert "c" in {row.intent for row in parts[0]}
    assert parts == splits.split(data, seed=1) != splits.split(data, seed=2)


def test_a_larger_draw_of_shots_holds_the_smaller():
    data = Dataset([Example(str(index), "ab"[index > 1]) for index in range(30)])
    few, more = splits.shots(data, 3), splits.shots(data, 5)
    assert checks.counts(more).intents == {"a": 2, "b": 5}
    assert all(row in more.examples for row in few)
