from random import Random

import pytest

from farman import Example, FarmanError, Span
from farman.text.noise import add_noise, typo


def test_all_five_errors_occur():
    random = Random(0)
    typed = {"ab"[:start] + new + "ab"[end:] for start, end, new in (typo("ab", "x", random) for _ in range(200))}
    assert typed == {"xab", "axb", "xb", "ax", "aab", "abb", "a", "b", "ba"}


def test_spans_move_with_their_words_even_inside_one():
    row = Example("aaaa bbbbcccc dddd aaaa", "go", (Span(9, 18, "place"),))
    for noisy in add_noise([row] * 200, 1.0):
        start, end, *_ = noisy.slots[0]
        before, inside, after = noisy.text[:start], noisy.text[start:end], noisy.text[end:]
        assert before.count("b") >= 3 and before.count(" ") == 1
        assert inside.count("c") >= 3 and inside.count("d") >= 3 and inside.count(" ") == 1
        assert after.startswith(" ")


def test_the_rate_is_a_share_of_the_words():
    rows = [Example("alpha bravo delta kilo zulu", "go")] * 400
    changed = [word not in rows[0].text.split() for row in add_noise(rows, 0.3) for word in row.text.split()]
    assert sum(changed) / len(changed) == pytest.approx(0.3, abs=0.03)
    assert add_noise(rows, 0.3, seed=1) == add_noise(rows, 0.3, seed=1)
    assert add_noise(rows, 0) == rows


def test_a_percentage_is_refused():
    with pytest.raises(FarmanError, match="from 0 to 1"):
        add_noise([], 30)
