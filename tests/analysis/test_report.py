import re
from html.parser import HTMLParser

import pytest

import farman
from farman import Example, Span
from farman.analysis.report import bootstrap_intervals


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.source = path.read_text(encoding="utf-8")
        self.feed(self.source)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attributes)

    def handle_data(self, data):
        self.text += data


@pytest.fixture
def report(parser, tmp_path):
    def write(examples):
        farman.evaluate(parser, examples, report=tmp_path / "report.html")
        return Page(tmp_path / "report.html")

    return write


def test_the_command_writes_one_page_with_every_part(cli, model_file, data_file, tmp_path):
    assert cli("evaluate", model_file, data_file, "--report", tmp_path / "out" / "report.html").status == 0
    page = Page(tmp_path / "out" / "report.html")
    for part in ("bootstrap interval", "Typing noise", "Reliability", "Confusion", "Intents", "Slots", "Errors (0)"):
        assert part in page.text
    assert not page.tags & {"script", "link", "img"}
    assert "://" not in page.source


def test_users_text_stays_text(report):
    markup = '"><blink onclick="x">{{ 1 }}</blink>'
    page = report([Example(f"{markup} music", markup, (Span(0, len(markup), markup),), file=markup, line=3)])
    assert f"{markup}:3" in page.text
    assert "blink" not in page.tags
    assert "onclick" not in page.attributes


def test_direction_follows_most_of_the_letters(report):
    page = report([Example("alexa یک آهنگ پخش کن", "a"), Example("تهران is where I want to fly", "b")])
    assert re.search(r'<p dir="rtl">(<mark[^>]*>)?alexa', page.source)
    assert re.search(r'<p dir="ltr">(<mark[^>]*>)?تهران', page.source)


def test_an_error_shows_nested_gold_spans_beside_the_found_ones(report):
    page = report([Example("fly me to New York please", "travel", (Span(10, 18, "city"), Span(14, 18, "county")))])
    assert '<mark class="right">New </mark><mark class="wrong">York<bdi>city</bdi><bdi>county</bdi>' in page.source
    assert '<mark class="right">New York<bdi>city</bdi></mark>' in page.source


def test_intervals_match_the_binomial_ones(parser):
    outcomes = farman.evaluate(parser, [Example("play music", intent) for intent in ("music", "other")]).outcomes
    intervals = bootstrap_intervals(outcomes * 200)
    assert intervals["intent_accuracy"] == pytest.approx((0.451, 0.549), abs=0.008)
