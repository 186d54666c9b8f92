"""The manual's examples.

A block with `title="FILE"` is written to that file. In a `console` block, each `$` line is run in a project whose
adapter.py is the naive handler, and must print the lines below it. Other blocks are only parsed.
"""

import ast
import os
import re
import shlex
import subprocess
import sys
from itertools import takewhile
from pathlib import Path

import click
import pytest
from adopt.helpers import NAIVE, invoke
from harness import REPO
from markdown_it import MarkdownIt

from handlercheck.cli import handlercheck
from handlercheck.plan import parse_plan
from handlercheck.userfiles import parse_toml, parse_yaml

PAGES = [REPO / "README.md", *sorted((REPO / "docs").glob("*.md"))]


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text())


def blocks(page, language=None):
    fences = (token for token in tokens(page) if token.type == "fence")
    return [fence for fence in fences if language is None or fence.info == language]


def pages_with(language):
    return pytest.mark.parametrize(
        "page", [page for page in PAGES if blocks(page, language)], ids=lambda page: page.stem
    )


def run_example(example):
    line, *shown = example.strip().splitlines()
    status = int(found[1]) if (found := re.search(r"# exit status (\d)", line)) else 0
    program, *arguments = shlex.split(line, comments=True)
    if program == "handlercheck":
        output = invoke("", *arguments, status=status)
    else:
        done = subprocess.run([sys.executable, "-m", program, *arguments], capture_output=True, text=True)
        output = done.stdout + done.stderr
        assert done.returncode == status, output
    assert [each for each in shown if each not in output] == [], output


@pages_with("console")
def test_the_sessions_run_as_shown(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTEST_XDIST_WORKER", raising=False)  # or syrupy leaves its summary to our controller
    Path("adapter.py").write_text(NAIVE)
    for block in blocks(page):
        if title := re.search(r'title="(.+)"', block.info):
            Path(title[1]).parent.mkdir(exist_ok=True)
            Path(title[1]).write_text(block.content)
        elif block.info == "console":
            for example in re.split(r"(?m)^\$ ", block.content)[1:]:
                run_example(example)


@pages_with("sh")
def test_other_command_lines_have_real_options(page):
    lines = "".join(block.content for block in blocks(page, "sh")).replace("\\\n", " ")
    for line in re.findall(r"(?m)^(?:\S+/)?handlercheck (.*)", lines):
        words = shlex.split(line, comments=True)
        command, arguments = handlercheck, list(takewhile(lambda word: word not in (">", "|", "&&"), words))
        while isinstance(command, click.Group):
            command = command.get_command(click.Context(command), arguments.pop(0))
        command.make_context(command.name, arguments)


@pages_with("toml")
def test_plans_are_valid(page):
    for block in blocks(page, "toml"):
        parse_plan(parse_toml(block.content, page.name))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_other_code_parses_and_links_lead_somewhere(page):
    for block in blocks(page, "python"):
        ast.parse(block.content)
    for block in blocks(page, "yaml"):
        parse_yaml(block.content, page.name)
    links = (
        child.attrs["href"] for token in tokens(page) for child in token.children or () if child.type == "link_open"
    )
    assert [
        link for link in links if "://" not in link and not os.path.exists(page.parent / link.partition("#")[0])
    ] == []


def test_the_adapter_example_binds(tmp_path):
    (tmp_path / "adapter.py").write_text(blocks(REPO / "docs/adapters.md", "python")[0].content)
    invoke("doctor", tmp_path / "adapter.py", status=0)
