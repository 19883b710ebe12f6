"""The manual's commands and Python run as printed, and its links lead somewhere."""

import doctest
import os
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import unquote

import httpx
import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGES = sorted(
    page.relative_to(ROOT).as_posix()
    for pattern in ("*.md", "docs/**/*.md", "examples/**/*.md", "benchmarks/**/*.md", "src/**/*.md")
    for page in ROOT.glob(pattern)
)
INPUTS = ("examples", "src/farman/robot/corpora")
SET_UP = ("pip", "make", "git", "python", "python3", "source")
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
SCORE = re.compile(r"(best guess: \S+ )?[\d.]+%")


def text_of(page):
    return (ROOT / page).read_text(encoding="utf-8")


def commands(kind, block):
    """Each command's words, with the output that the block shows for it."""
    block = block.replace("\\\n", "")
    entries = re.split(r"^\$ ", block, flags=re.MULTILINE) if kind == "console" else block.splitlines()
    for entry in entries:
        command, _, shown = entry.partition("\n")
        if words := shlex.split(command, comments=True):
            yield words, shown


def comparable(output):
    """Lines without their layout and their scores, which move a little with any change to training."""
    return [" ".join(SCORE.sub("%", line).split()) for line in output.splitlines() if line.strip() not in ("", "...")]


class Reader:
    """Follows a page from top to bottom."""

    def __init__(self, page, cli, servers):
        self.page, self.cli, self.servers = page, cli, servers
        self.names = {}
        self.url = None

    def shell(self, words, shown):
        match words:
            case ["cd", folder]:
                os.chdir(folder)
            case ["farman", "serve", *arguments]:
                self.serve(arguments)
            case ["farman", *arguments]:
                ended = self.cli(*arguments)
                assert ended.status == 0, f"{shlex.join(words)}\n{ended.err}"
                printed = comparable(ended.out + ended.err)
                assert [line for line in comparable(shown) if line not in printed] == [], ended.out + ended.err
            case ["curl", address, "-d", body] if address.startswith("localhost:8000/"):
                path = address.removeprefix("localhost:8000")
                assert httpx.post(self.url + path, content=body, trust_env=False).status_code == 200
            case _:
                assert words[0] in SET_UP, f"this test cannot run: {shlex.join(words)}"

    def serve(self, arguments):
        pytest.importorskip("fastapi", reason="needs the serve extra")
        command = [sys.executable, "-m", "farman", "serve", *arguments, "--port", "0"]
        environment = os.environ | {"FARMAN_TOKEN": ""}
        server = self.servers.enter_context(
            subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, encoding="utf-8")
        )
        self.servers.callback(server.terminate)
        ready = server.stderr.readline()
        found = re.search(r"http://\S+", ready)
        assert found, ready
        self.url = found[0]

    def python(self, block):
        if ">>>" not in block:
            exec(compile(block, self.page, "exec"), self.names)
            return
        examples = doctest.DocTestParser().get_doctest(block, self.names, self.page, self.page, 0)
        runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
        report = []
        assert not runner.run(examples, out=report.append, clear_globs=False).failed, "".join(report)
        self.names = examples.globs


@pytest.mark.parametrize("page", ["README.md", "docs/tutorial.md", "docs/python-api.md", "docs/robots.md"])
def test_a_page_runs_as_printed(page, cli, tmp_path, monkeypatch):
    for folder in INPUTS:  # without what an earlier reader of the tutorial wrote
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("*.farman", "*.xlsx"))
    monkeypatch.chdir(tmp_path)
    blocks = [block for block in FENCE.findall(text_of(page)) if block[0] in ("sh", "console", "python", "pycon")]
    assert blocks
    with ExitStack() as servers:
        reader = Reader(page, cli, servers)
        for kind, block in blocks:
            if kind.startswith("py"):
                reader.python(block)
            else:
                for words, shown in commands(kind, block):
                    reader.shell(words, shown)


def anchors(page):
    """The names that GitHub gives a page's headings."""
    headings = re.findall(r"^#+ +(.+)", FENCE.sub("", text_of(page)), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES)
def test_relative_links_resolve(page):
    prose = re.sub(r"`[^`]*`", "", FENCE.sub("", text_of(page)))
    broken = []
    for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", prose):
        name, _, anchor = unquote(link).partition("#")
        target = (ROOT / page).parent / name if name else ROOT / page
        if not target.exists() or (anchor and target.suffix == ".md" and anchor not in anchors(target)):
            broken.append(link)
    assert broken == []
