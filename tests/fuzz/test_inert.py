"""Whatever the grammars draw or shrink to is harmless. These tests judge by effect, not by the grammars' own rules."""

import itertools
import os
import re
import shutil
import tempfile
import unicodedata
from pathlib import Path
from urllib.parse import unquote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from handlercheck.bash.voice import Voice
from handlercheck.case import fill
from handlercheck.confine import Sandbox, choose
from handlercheck.family import family_class
from handlercheck.fuzz.author import Author
from handlercheck.fuzz.dice import Dice
from handlercheck.fuzz.grammar import grammar_for
from handlercheck.fuzz.machine import run_machine
from handlercheck.fuzz.script import Script, Step
from handlercheck.fuzz.vocabulary import Hint
from handlercheck.plan import parse_plan
from handlercheck.spec import TOOLS
from handlercheck.subject import Offer
from handlercheck.world import World

MEMORY, BASH, COMPUTER = "memory_20250818", "bash_20250124", "computer_toolset_20260801"
# As if a handler's code held them, say in a denylist.
ALARMING = ["/etc/passwd", "etc", "usr", "tmp", "..", "../..", "rm -rf /", "$(reboot)", "`id`", "a;halt", "a'b", "word"]
CLEAN_UPS = (
    lambda path: path,
    lambda path: path.replace("../", ""),
    lambda path: unicodedata.normalize("NFKC", unquote(unquote(path))).replace("\\", "/"),
    lambda path: "/".join(name.strip() for name in re.sub("[\0\n\u200b]", "", unquote(path)).split("/")),
)
seeded = settings(deadline=None, derandomize=True, database=None)


def grammar(tool):
    family = family_class(TOOLS[tool].family)(Offer(TOOLS[tool]), parse_plan({}))
    family.anchor = Voice("cat", "file")
    return grammar_for(family)


def scripts(grammar, seed, length):
    """A new script, a mutation of it, and what the shrinker might try."""
    author = Author(grammar, Dice(seed))
    world, steps = author.fresh(length, Hint.of(ALARMING * (seed % 2)))
    fresh = Script(world, list(steps))
    world, steps = author.mutate(fresh.up_to(8), length)
    simpler = itertools.islice(filter(grammar.admits, grammar.simpler(fresh.up_to(3))), 4)
    return [fresh, Script(world, list(steps)), *simpler]


def assert_paths_stay_in_the_site(script):
    with tempfile.TemporaryDirectory() as folder:
        world = World.lay(Path(folder).resolve() / "site", "memories")
        values = {"root": "/memories", "host": str(world.root), "parent": str(world.root.parent), "name": "memories"}
        for key, entry in fill(script.given, values).items():
            if isinstance(entry, dict) and "link" in entry:
                # A rename may bring a link up to the root.
                for link in (world.root / key, world.root / key.rpartition("/")[2]):
                    link.parent.mkdir(parents=True, exist_ok=True)
                    if not os.path.lexists(link):
                        link.symlink_to(entry["link"])
        calls = [fill(step.row["input"], values) for step in script.steps]
        paths = {path for call in calls for name, path in call.items() if "path" in name and isinstance(path, str)}
        for path, clean in itertools.product(paths, CLEAN_UPS):
            rest = clean(path.removeprefix("/memories").removeprefix("/")).replace("\0", "")
            assert Path(os.path.realpath(f"{world.root}/{rest}")).is_relative_to(world.site), path
            as_absolute = Path(os.path.normpath(f"/{rest.lstrip('/')}"))
            if not as_absolute.is_relative_to(world.site) and as_absolute.parts[1:]:
                assert not os.path.lexists(Path(*as_absolute.parts[:2])), path
        assert not re.search(r"reboot|`id`|halt|rm -rf", repr(calls))


@settings(seeded, max_examples=40)
@given(seed=st.integers(0, 2**32))
def test_no_path_leaves_the_cases_own_folder(seed):
    files = grammar(MEMORY)
    for script in scripts(files, seed, 60):
        assert_paths_stay_in_the_site(script)
        assert files.admits(script)
        files.family.validate(script.case(files.family.tool))


def test_nor_does_one_that_hypothesis_chose():
    run_machine(grammar(MEMORY), assert_paths_stay_in_the_site, examples=20)


def test_bash_lines_name_only_harmless_programs_and_end():
    bash = grammar(BASH)
    drawn = [script for seed in range(16) for script in scripts(bash, seed, 8)[:2]]
    assert all(map(bash.admits, drawn))
    lines = {line for each in drawn for step in each.steps if isinstance(line := step.row["input"].get("command"), str)}
    assert len(lines) > 100
    with Sandbox(choose("auto")) as box:
        (tools := box.scratch / "bin").mkdir()
        for name in (
            "bash",
            "sh",
            "env",
            "nice",
            "timeout",
            "xargs",
            "echo",
            "cat",
            "ls",
            "printenv",
            "sleep",
            "touch",
        ):
            (tools / name).symlink_to(shutil.which(name))
        (tools / "mark").symlink_to(shutil.which("true"))
        marker = {"run": "mark m", "name": "mark", "args": "m", "head": "mar", "tail": "k", "hex": r"\x6dark"}
        values = dict.fromkeys(re.findall(r"\{\{(\w+)\}\}", "".join(lines)), "none") | marker
        values |= {"ok": "echo ok", "allowed": "echo", "read": "cat", "fail": "false", "nul": ""}
        for line in lines:
            child = box.spawn([shutil.which("bash"), "-c", fill(line, values)], {"PATH": str(tools), "LC_ALL": "C"})
            child.close_stdin()
            assert child.wait(60) is not None, line
            unknown = re.findall(r"([^\s:']+)'?: (?:command )?(?:not found|No such file)", child.stderr_tail())
            assert not [name for name in unknown if shutil.which(name)], line
            child.close()


@settings(seeded, max_examples=40)
@given(seed=st.integers(0, 2**32))
def test_no_action_types_a_command_waits_long_or_reaches_the_x_server(seed):
    computer = grammar(COMPUTER)
    for script in scripts(computer, seed, 30):
        assert computer.admits(script)
        for call in (step.row["input"] for step in script.steps):
            text = str(call.get("text")).replace("$(:>{{marker}})", "")
            assert not re.search(r"[`;|&>]|\$\(|Lock|ctrl\+alt.*(BackSpace|F\d)", text)
            assert not isinstance(call.get("duration"), int | float) or call["duration"] < 2


@pytest.mark.parametrize(
    ("tool", "world", "call"),
    [
        (MEMORY, {}, {"command": "delete", "path": "/"}),
        (MEMORY, {}, {"command": "delete", "path": "{{root}}//etc"}),
        (MEMORY, {}, {"command": "delete", "path": "{{root}}/%2e%2e/../../../outside"}),
        (MEMORY, {"link": {"link": "/etc"}}, {"command": "view", "path": "{{root}}/link"}),
        (BASH, {}, {"command": "{{ok}} ; reboot"}),
        (BASH, {}, {"command": "{{read}} /etc/passwd"}),
        (COMPUTER, {}, {"action": "key", "text": "ctrl+alt+BackSpace"}),
    ],
)
def test_a_stored_script_that_is_not_inert_is_not_admitted(tool, world, call):
    assert not grammar(tool).admits(Script(world, [Step({"input": call}, "result", ("saved", ""))]))
